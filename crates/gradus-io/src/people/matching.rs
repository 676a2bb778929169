//! Finds which column of a table has a class's ids, and the line of each.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use super::columns::{PersonColumns, is_student, turned_round, without_hash};
use crate::cells::{self, folded};
use crate::file::{Line, Sheet};

/// No more columns than this are tried as ids.
const MAX_KEYS: usize = 100;

/// One way to name each line of a table.
pub(crate) struct Key {
    /// What a message calls it.
    pub description: String,
    /// For each line. It is empty for a line that is no student.
    pub ids: Vec<String>,
    /// Why the first cell that is no id is none.
    pub fault: Option<Diagnostic>,
}

impl Key {
    fn new(sheet: &Sheet, description: String, text_of: impl Fn(&Line) -> String) -> Self {
        let mut key = Self { description, ids: Vec::new(), fault: None };
        for line in &sheet.lines {
            let text = if is_student(line) { text_of(line) } else { String::new() };
            let id = cells::id(&text).map_err(|error| key.fault.get_or_insert(error.at(sheet.place(line))));
            key.ids.push(id.unwrap_or_default().trim().to_owned());
        }
        key
    }

    pub(super) fn of_column(sheet: &Sheet, column: usize) -> Self {
        let is_brightspaces = sheet.lines.iter().all(|line| line.cells.last().is_some_and(|cell| cell == "#"));
        let text_of =
            |line: &Line| if is_brightspaces { without_hash(line.get(column)) } else { line.get(column) }.to_owned();
        Self::new(sheet, quoted(sheet.header.get(column)), text_of)
    }

    /// The given and the family name joined, in that order and in the other. Without such headers, the first two columns.
    pub(super) fn of_names(sheet: &Sheet) -> [Self; 2] {
        let (given, family) = PersonColumns::of(sheet).name_parts.unwrap_or((0, 1));
        let joined = |first: usize, second: usize| {
            Self::new(sheet, "the name".to_owned(), |line| format!("{} {}", line.get(first), line.get(second)))
        };
        [joined(given, family), joined(family, given)]
    }

    /// Those of the ids that it has, each with all its lines. Letter case does not matter, and nor do
    /// apostrophes, which Moodle leaves out of the names of files.
    fn find<'a>(&self, ids: &BTreeSet<&'a str>) -> Vec<(&'a str, Vec<usize>)> {
        let mut lines: HashMap<String, Vec<usize>> = HashMap::new();
        for (line, id) in self.ids.iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            lines.entry(comparable(id)).or_default().push(line);
        }
        ids.iter().filter_map(|&id| Some((id, lines.get(&comparable(id))?.clone()))).collect()
    }
}

fn comparable(id: &str) -> String {
    folded(id).replace(['\'', '’'], "")
}

/// Each of these columns, also with `Family, Given` turned round; and the given and family names joined.
pub(crate) fn keys(sheet: &Sheet, columns: impl IntoIterator<Item = usize>) -> Vec<Key> {
    let mut keys = Vec::new();
    for column in columns.into_iter().take(MAX_KEYS) {
        keys.push(Key::of_column(sheet, column));
        if sheet.filled(column).any(|cell| cell.contains(", ")) {
            keys.push(Key::new(sheet, quoted(sheet.header.get(column)), |line| turned_round(line.get(column))));
        }
    }
    keys.extend(Key::of_names(sheet));
    keys
}

/// The key that fits some ids best.
pub(crate) struct Matching<'k, 'a> {
    pub key: &'k Key,
    /// The index of the line of each id that the key has.
    pub lines: HashMap<&'a str, usize>,
}

/// Fails if no key has any of the ids, or if the best one leaves a doubt about who is who.
pub(crate) fn best_match<'k, 'a>(
    sheet: &Sheet,
    keys: &'k [Key],
    ids: &BTreeSet<&'a str>,
) -> Result<Matching<'k, 'a>, Diagnostic> {
    let mut candidates: Vec<_> = keys.iter().map(|key| (key, key.find(ids))).collect();
    candidates.sort_by_key(|(_, found)| Reverse(found.len()));
    let Some(((key, found), others)) = candidates.split_first().filter(|((_, found), _)| !found.is_empty()) else {
        if let Some(fault) = keys.iter().filter_map(|key| key.fault.clone()).find(|fault| fault.kind == Kind::Identity)
        {
            return Err(fault);
        }
        let example = quoted(ids.first().unwrap_or(&""));
        let error =
            Diagnostic::error(Kind::Identity, format!("no student matches: no column holds ids such as {example}"));
        return Err(error.at(sheet.place(&sheet.header)).with_advice("check that it is the same course"));
    };
    let ambiguous = |line: &Line, cause: String, advice: &str| {
        let error = Diagnostic::error(Kind::Identity, format!("the match is ambiguous, as {cause}"));
        error.at(sheet.place(line)).with_advice(advice)
    };
    let lines_by_id: HashMap<&str, &Vec<usize>> = found.iter().map(|(id, lines)| (*id, lines)).collect();
    let disagrees = |(id, lines): &(&str, Vec<usize>)| lines_by_id.get(id).is_some_and(|&ours| ours != lines);
    if let Some((rival, _)) = others.iter().find(|(_, other)| other.len() == found.len() && other.iter().any(disagrees))
    {
        let cause = format!("{} and {} fit equally well and disagree", key.description, rival.description);
        return Err(ambiguous(&sheet.header, cause, "remove one"));
    }

    let mut id_of_line = HashMap::new();
    for (id, lines) in found {
        let last_line = &sheet.lines[lines[lines.len() - 1]];
        if lines.len() > 1 {
            return Err(ambiguous(last_line, format!("{} is in two rows", quoted(id)), "use ids that tell them apart"));
        }
        if let Some(other) = id_of_line.insert(lines[0], *id) {
            let cause = format!("both {} and {} are this student", quoted(id), quoted(other));
            return Err(ambiguous(last_line, cause, "spell them alike"));
        }
    }
    Ok(Matching { key, lines: id_of_line.into_iter().map(|(line, id)| (id, line)).collect() })
}
