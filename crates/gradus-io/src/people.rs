//! Tables with one row a person: the roster, and the matching of a class's ids to such rows.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::cells::{self, folded};
use crate::file::{Line, Records, Sheet, open_table};
use crate::problem::{Findings, InputError, Problem, quoted};
use crate::schema::stem;

/// Headers of ids, the best first.
const IDS: [&str; 14] = [
    "id",
    "student_id",
    "user_id",
    "email",
    "email_address",
    "e_mail",
    "username",
    "id_number",
    "student_number",
    "student",
    "name",
    "full_name",
    "submission",
    "first_name",
];

/// No more columns than this are tried as ids.
const MAX_KEYS: usize = 100;

/// One row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// As the class's files have it.
    pub id: String,
    /// Empty for one who works alone.
    pub group: String,
}

/// Canvas has rows that are no students.
pub(crate) fn is_student(line: &Line) -> bool {
    let others = ["Manual Posting", "Muted", "Points Possible", "Student, Test", "Test Student"];
    !line.cells.iter().any(|cell| others.contains(&cell.as_str())) && (line.get(0), line.get(1)) != ("Student", "Test")
}

/// One way to name each line of a table.
pub(crate) struct Key {
    pub header: String,
    pub ids: Vec<String>,
}

/// Each of these columns; `Last, First` turned round; and the given and family names joined, in both orders.
pub(crate) fn keys(sheet: &Sheet, places: impl IntoIterator<Item = usize>) -> Vec<Key> {
    let key = |header: String, of: &dyn Fn(&Line) -> String| {
        let id =
            |line: &Line| cells::id(&of(line)).ok().filter(|_| is_student(line)).unwrap_or_default().trim().to_owned();
        Key { header, ids: sheet.lines.iter().map(id).collect() }
    };
    let mut keys = Vec::new();
    for place in places.into_iter().take(MAX_KEYS) {
        let header = || quoted(sheet.header.get(place));
        keys.push(key(header(), &|line| line.get(place).to_owned()));
        if sheet.filled(place).any(|cell| cell.contains(", ")) {
            keys.push(key(header(), &|line| line.get(place).rsplit(", ").collect::<Vec<_>>().join(" ")));
        }
    }
    let place = |names: [&str; 2], usual: usize| names.iter().find_map(|name| sheet.place(name)).unwrap_or(usual);
    let (given, family) = (place(["first_name", "firstname"], 0), place(["last_name", "surname"], 1));
    for (a, b) in [(given, family), (family, given)] {
        keys.push(key("the name".to_owned(), &|line| format!("{} {}", line.get(a), line.get(b))));
    }
    keys
}

/// The key that fits these ids best, and the line of each id that it has. Letter case does not matter.
pub(crate) fn best_key<'a>(
    sheet: &Sheet,
    keys: Vec<Key>,
    ids: &BTreeSet<&'a str>,
) -> Result<(Key, HashMap<&'a str, usize>), Problem> {
    let mut fits = Vec::new();
    for key in keys {
        let mut lines: HashMap<String, Vec<usize>> = HashMap::new();
        key.ids
            .iter()
            .enumerate()
            .filter(|(_, id)| !id.is_empty())
            .for_each(|(line, id)| lines.entry(folded(id)).or_default().push(line));
        let found: Vec<(&str, Vec<usize>)> =
            ids.iter().filter_map(|&id| Some((id, lines.get(&folded(id))?.clone()))).collect();
        fits.push((key, found));
    }
    fits.sort_by_key(|(_, found)| std::cmp::Reverse(found.len()));
    let mut fits = fits.into_iter();
    let (key, found) = fits.next().filter(|(_, found)| !found.is_empty()).ok_or_else(|| {
        let example = quoted(ids.first().unwrap_or(&""));
        sheet.problem(
            &sheet.header,
            format!("no student matches: no column holds ids such as {example}, so check that it is the same course"),
        )
    })?;
    if let Some((other, _)) = fits.find(|(_, other)| other.len() == found.len() && *other != found) {
        let message = format!(
            "the match is ambiguous, as {} and {} fit equally well and disagree: remove one",
            key.header, other.header
        );
        return Err(sheet.problem(&sheet.header, message));
    }
    let mut taken = HashMap::new();
    for (id, lines) in &found {
        let line = &sheet.lines[lines[lines.len() - 1]];
        if lines.len() > 1 {
            return Err(sheet.problem(
                line,
                format!("the match is ambiguous, as {} is in two rows: use ids that tell them apart", quoted(id)),
            ));
        } else if let Some(other) = taken.insert(lines[0], id) {
            return Err(sheet.problem(
                line,
                format!(
                    "the match is ambiguous, as both {} and {} are this student: spell them alike",
                    quoted(id),
                    quoted(other)
                ),
            ));
        }
    }
    Ok((key, found.into_iter().map(|(id, lines)| (id, lines[0])).collect()))
}

/// The students of a roster or a gradebook, by the column that best fits the ids of a class, if there are any yet.
pub(crate) fn roster(path: &Path, known: &BTreeSet<&str>, findings: &mut Findings) -> Result<Vec<Student>, Problem> {
    let is_header =
        |records: &Records<'_>| records.names().iter().any(|name| IDS.contains(&name.as_str())).then_some(());
    let text = open_table(path, |text| text.find(is_header).is_some(), findings)?;
    let (records, ()) = text
        .find(is_header)
        .ok_or_else(|| text.problem(None, "no header was found: put `id`, `email` or `name` above the students"))?;
    let sheet = Sheet::read(records, findings);
    let group = sheet.names.iter().position(|name| ["group", "team"].contains(&stem(name)));
    let key = if known.is_empty() {
        let is_used = |&place: &usize| 2 * sheet.filled(place).count() > sheet.lines.len();
        let places = || IDS.iter().filter_map(|name| sheet.place(name));
        let place = places().find(is_used).or(places().next()).unwrap_or_default();
        let mut keys = keys(&sheet, [place]);
        keys.swap_remove(if sheet.names[place] == "first_name" { keys.len() - 2 } else { 0 })
    } else {
        best_key(&sheet, keys(&sheet, (0..sheet.names.len()).filter(|&place| Some(place) != group)), known)?.0
    };
    let spelled: HashMap<String, &str> = known.iter().map(|&id| (folded(id), id)).collect();
    let (mut students, mut seen, mut groups) = (Vec::new(), BTreeSet::new(), HashMap::new());
    for (line, id) in sheet.lines.iter().zip(&key.ids).filter(|(line, _)| is_student(line)) {
        let group = cells::id(line.get(group)).map_err(|why| sheet.problem(line, why))?.into_owned();
        let first = groups.entry(folded(&group)).or_insert_with(|| group.clone());
        if *first != group {
            let message = format!(
                "the groups {} and {} may be one: spell them alike, or less alike",
                quoted(first),
                quoted(&group)
            );
            findings.errors.push(sheet.problem(line, message));
        } else if id.is_empty() {
            findings.errors.push(sheet.problem(
                line,
                format!("there is no id under {}: fill in one line of text, or remove the row", key.header),
            ));
        } else if !seen.insert(id) {
            findings.errors.push(
                sheet.problem(line, format!("{} is in the roster twice: use ids that tell them apart", quoted(id))),
            );
        }
        students.push(Student { id: spelled.get(&folded(id)).map_or(id.as_str(), |id| id).to_owned(), group });
    }
    students.sort_by(|a, b| a.id.cmp(&b.id));
    Some(students)
        .filter(|students| !students.is_empty())
        .ok_or_else(|| text.problem(None, "the roster has no student: add them under the header"))
}

/// Reads a table of students, with a column of ids, addresses or names, and optionally `group`. A gradebook will do.
pub fn read_roster(path: &Path) -> Result<Vec<Student>, InputError> {
    let mut findings = Findings::default();
    let students = roster(path, &BTreeSet::new(), &mut findings)?;
    findings.errors.unless_empty().map(|()| students)
}
