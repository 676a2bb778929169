//! A table of everyone in a course.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Id, Person};

use super::columns::{IDS, is_student, person};
use super::matching::{Key, best_match, keys};
use crate::cells::{self, folded};
use crate::error::InputError;
use crate::file::{Cursor, Held, RawTable, Sheet, open_table};
use crate::findings::{Findings, in_file};
use crate::schema::stem;

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// As the class's files have it.
    pub id: String,
    /// Empty for one who works alone.
    pub group: String,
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
    let sheet = Sheet::read(header, findings);
    let group_column = sheet.names.iter().position(|name| ["group", "team"].contains(&stem(name)));

    let roster = if known_ids.is_empty() {
        read_lines(&sheet, &usual_key(&sheet), group_column, known_ids, findings)?
    } else {
        let keys = keys(&sheet, (0..sheet.names.len()).filter(|&column| Some(column) != group_column));
        read_lines(&sheet, best_match(&sheet, &keys, known_ids)?.key, group_column, known_ids, findings)?
    };
    if roster.students.is_empty() {
        let error = Diagnostic::error(Kind::Missing, "the roster has no student").at(in_file(path));
        return Err(error.with_advice("add them under the header"));
    }
    Ok(roster)
}

fn find_header(table: &RawTable) -> Option<Cursor<'_>> {
    let has_ids = |row: &Cursor<'_>| row.names().iter().any(|name| IDS.contains(&name.as_str())).then_some(());
    table.find(has_ids).map(|(header, ())| header)
}

/// The best column of ids that is filled for most students.
fn usual_key(sheet: &Sheet) -> Key {
    let columns: Vec<usize> = IDS.iter().filter_map(|name| sheet.column(name)).collect();
    let mostly_filled = columns.iter().find(|&&column| 2 * sheet.filled(column).count() > sheet.lines.len());
    let column = mostly_filled.or(columns.first()).copied().unwrap_or_default();
    if sheet.names[column] == "first_name" {
        let [given_name_first, _] = Key::of_names(sheet);
        given_name_first
    } else {
        Key::of_column(sheet, column)
    }
}

fn read_lines(
    sheet: &Sheet,
    key: &Key,
    group_column: Option<usize>,
    known_ids: &BTreeSet<&str>,
    findings: &mut Findings,
) -> Result<Roster, Diagnostic> {
    let known_spellings: HashMap<String, &str> = known_ids.iter().map(|&id| (folded(id), id)).collect();
    let mut group_spellings = HashMap::new();
    let mut seen = BTreeSet::new();
    let mut roster = Roster::default();
    for (line, id) in sheet.lines.iter().zip(&key.ids).filter(|(line, _)| is_student(line)) {
        let mut fail = |kind: Kind, message: String, advice: &str| {
            findings.add(Diagnostic::error(kind, message).at(sheet.place(line)).with_advice(advice));
        };
        let group = cells::id(line.get(group_column)).map_err(|error| error.at(sheet.place(line)))?.into_owned();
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
        let person = person(sheet, line, id);
        if person != Person::default() {
            roster.people.insert(id.into(), person);
        }
        roster.students.push(Student { id: id.to_owned(), group });
    }
    roster.students.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(roster)
}
