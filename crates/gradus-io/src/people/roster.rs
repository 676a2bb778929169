//! A table of everyone in a course.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Id, Person};

use super::columns::{IDS, PersonColumns, is_student, turned_round};
use super::matching::{Key, best_match, keys};
use super::weekly_groups::{WeeklyGroups, take_weekly_groups};
use crate::cells::{self, folded};
use crate::error::InputError;
use crate::file::{Cursor, Held, Line, RawTable, Sheet, open_table};
use crate::findings::{Findings, in_file};
use crate::gradebook;

/// A table is a roster if it has an address in one of this many rows under its header.
const MAX_ROWS_TO_ADDRESS: usize = 10;
/// Headers of ids that no two students share.
const UNIQUE_IDS: [&str; 6] = ["id", "student_id", "user_id", "username", "student_number", "orgdefinedid"];

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// As the class's files have it.
    pub id: String,
    /// Empty for one who works alone.
    pub group: String,
    /// The groups that hold for one assignment alone, by its name.
    pub groups_by_assignment: BTreeMap<String, String>,
}

impl Student {
    /// Their group in an assignment, or an empty text. Reviews that name no assignment are of the only one with groups.
    pub fn group_in(&self, assignment: &str) -> &str {
        let is_only = assignment.is_empty() && self.groups_by_assignment.len() == 1;
        let own = self.groups_by_assignment.iter().find(|(name, _)| is_only || folded(name) == folded(assignment));
        own.map_or(&self.group, |(_, group)| group)
    }

    /// Every group that they are in.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &String> {
        self.groups_by_assignment.values().chain([&self.group]).filter(|group| !group.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    /// In the order of their ids.
    pub students: Vec<Student>,
    /// Those of whom the roster says more than the id.
    pub people: BTreeMap<Id, Person>,
}

/// Reads a table of students, with a column of ids, addresses or names, and optionally `group`. A gradebook will do.
pub fn read_roster(path: &Path) -> Result<Vec<Student>, InputError> {
    let mut findings = Findings::default();
    let roster = read(path, &Held::default(), None, &BTreeSet::new(), &mut findings)?;
    findings.finish()?;
    Ok(roster.students)
}

/// The students of a roster or a gradebook, by the column that best fits the ids of a class, if there are any yet.
pub(crate) fn read(
    path: &Path,
    held: &Held,
    sheet_name: Option<&str>,
    known_ids: &BTreeSet<&str>,
    findings: &mut Findings,
) -> Result<Roster, Diagnostic> {
    let table = open_table(path, held, sheet_name, |table| find_header(table).is_some(), findings)?;
    let header = find_header(&table).ok_or_else(|| {
        let error = Diagnostic::error(Kind::Column, "no header was found").at(in_file(path));
        error.with_advice("put `id`, `email` or `name` above the students")
    })?;
    let mut sheet = Sheet::read(header, findings);
    let columns = PersonColumns::of(&sheet);
    let weekly_groups = take_weekly_groups(&mut sheet, &columns, findings);
    drop_repeats(&mut sheet, &columns);

    let usual_key = usual_key(&sheet, &columns);
    let keys = keys(&sheet, (0..sheet.names.len()).filter(|&column| Some(column) != columns.group));
    let by_address = columns.address.map(|column| Key::of_column(&sheet, column)).filter(|key| {
        // Where files go by both, addresses are the ids, since two students never share one.
        key.ids.iter().any(|id| known_ids.contains(id.as_str())) && key.ids.iter().all(|id| !id.is_empty())
    });
    let key = match &by_address {
        _ if known_ids.is_empty() => &usual_key,
        Some(key) if known_ids.iter().any(|id| !cells::is_address(id)) && has_names(&sheet, &columns, known_ids) => key,
        _ => best_match(&sheet, &keys, known_ids)?.key,
    };
    let roster = read_lines(&sheet, key, &columns, weekly_groups, known_ids, findings)?;
    if roster.students.is_empty() {
        let error = Diagnostic::error(Kind::Missing, "the roster has no student").at(in_file(path));
        return Err(error.with_advice("add them under the header"));
    }
    Ok(roster)
}

/// The first row with a known header for ids, or else the row above the first address.
fn find_header(table: &RawTable) -> Option<Cursor<'_>> {
    let has_ids = |row: &Cursor<'_>| row.names().iter().any(|name| IDS.contains(&name.as_str())).then_some(());
    let above_addresses = || {
        let has_address = |row: &Cursor<'_>| row.cells().any(cells::is_address);
        let header = table.likely_header().filter(|header| !has_address(header))?;
        let mut below = table.likely_header()?;
        (0..MAX_ROWS_TO_ADDRESS).any(|_| below.advance() && has_address(&below)).then_some(header)
    };
    table.find(has_ids).map(|(header, ())| header).or_else(above_addresses)
}

/// Whether any of the ids is the name of someone in the table.
fn has_names(sheet: &Sheet, columns: &PersonColumns, ids: &BTreeSet<&str>) -> bool {
    let names: HashSet<String> = sheet.lines.iter().map(|line| folded(&turned_round(&columns.name(line)))).collect();
    ids.iter().any(|id| names.contains(&folded(&turned_round(id))))
}

/// A student may be listed once for each section. Rows are one student's if they have the same address, name and group.
fn drop_repeats(sheet: &mut Sheet, columns: &PersonColumns) {
    let ids: Vec<usize> =
        columns.address.into_iter().chain(UNIQUE_IDS.iter().filter_map(|name| sheet.column(name))).collect();
    let identity = |line: &Line| {
        let ids: Vec<String> = ids.iter().map(|&column| folded(line.get(column))).collect();
        ids.iter().any(|id| !id.is_empty()).then(|| (ids, folded(&columns.name(line))))
    };
    let in_groups: HashSet<_> =
        sheet.lines.iter().filter(|line| !line.get(columns.group).is_empty()).filter_map(identity).collect();
    let mut seen = HashSet::new();
    sheet.lines.retain(|line| {
        let Some(identity) = identity(line) else { return true };
        let group = line.get(columns.group);
        let has_group_elsewhere = group.is_empty() && in_groups.contains(&identity);
        !has_group_elsewhere && seen.insert((identity, group.to_owned()))
    });
}

/// The best column of ids that is filled for most students. Addresses go before names.
fn usual_key(sheet: &Sheet, columns: &PersonColumns) -> Key {
    let is_name = |column: &usize| {
        columns.full_name == Some(*column) || columns.name_parts.is_some_and(|(given, _)| given == *column)
    };
    // A worksheet's first column has numbers that hold for one assignment.
    let is_worksheet = gradebook::is_worksheet(sheet) && columns.address.is_some();
    let known = IDS.iter().filter_map(|name| sheet.column(name)).filter(|&column| !is_worksheet || column > 0);
    let (names, ids): (Vec<usize>, Vec<usize>) = known.partition(is_name);
    let candidates: Vec<usize> = ids.into_iter().chain(columns.address).chain(names).collect();
    let mostly_filled = candidates.iter().find(|&&column| 2 * sheet.filled(column).count() > sheet.lines.len());
    let column = mostly_filled.or(candidates.first()).copied().unwrap_or_default();
    if columns.name_parts.is_some() && is_name(&column) {
        let [given_name_first, _] = Key::of_names(sheet);
        given_name_first
    } else {
        Key::of_column(sheet, column)
    }
}

fn read_lines(
    sheet: &Sheet,
    key: &Key,
    columns: &PersonColumns,
    mut weekly_groups: WeeklyGroups,
    known_ids: &BTreeSet<&str>,
    findings: &mut Findings,
) -> Result<Roster, Diagnostic> {
    if let Some(fault) = &key.fault {
        return Err(fault.clone());
    }
    let known_spellings: HashMap<String, &str> = known_ids.iter().map(|&id| (folded(id), id)).collect();
    let mut group_spellings = HashMap::new();
    let mut seen = BTreeSet::new();
    let mut roster = Roster::default();
    for (line, id) in sheet.lines.iter().zip(&key.ids).filter(|(line, _)| is_student(line)) {
        let mut fail = |kind: Kind, message: String, advice: &str| {
            findings.add(Diagnostic::error(kind, message).at(sheet.place(line)).with_advice(advice));
        };
        let group = cells::id(line.get(columns.group)).map_err(|error| error.at(sheet.place(line)))?.into_owned();
        let first_spelling = group_spellings.entry(folded(&group)).or_insert_with(|| group.clone());
        if *first_spelling != group {
            let message = format!("the groups {} and {} may be one", quoted(first_spelling), quoted(&group));
            fail(Kind::Group, message, "spell them alike, or less alike");
        } else if id.is_empty() {
            let message = format!("there is no id under {}", key.description);
            fail(Kind::Missing, message, "fill in one line of text, or remove the row");
        } else if !seen.insert(id) {
            fail(Kind::Identity, format!("{} is in the roster twice", quoted(id)), "use ids that tell them apart");
        }

        let id = known_spellings.get(&folded(id)).copied().unwrap_or(id);
        let person = columns.person(line, id);
        if person != Person::default() {
            roster.people.insert(id.into(), person);
        }
        let groups_by_assignment = weekly_groups.remove(&line.row).unwrap_or_default();
        roster.students.push(Student { id: id.to_owned(), group, groups_by_assignment });
    }
    roster.students.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(roster)
}
