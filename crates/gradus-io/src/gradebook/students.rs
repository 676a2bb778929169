//! Finds each student's line in a gradebook.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gradus_core::Diagnostic;
use gradus_core::records::{Id, Person};

use super::grade::GradebookGrade;
use super::layout::Layout;
use super::worksheet::participant;
use crate::cells::folded;
use crate::file::Sheet;
use crate::people::{Key, PersonColumns, best_match};

/// The lines that get the grade of each id: a student's one, or those of a group's members.
pub(super) type Lines<'a> = HashMap<&'a str, Vec<usize>>;

/// Finds the lines by Moodle's numbers where both sides have them, then by ids, and last by the name of a group.
pub(super) fn find_lines<'a>(
    sheet: &Sheet,
    layout: Layout,
    keys: &[Key],
    grades: &[&'a GradebookGrade],
    people: &BTreeMap<Id, Person>,
) -> Result<Lines<'a>, Diagnostic> {
    let columns = PersonColumns::of(sheet);
    let groups = lines_by_group(sheet, layout, &columns);
    let numbers: HashMap<&str, usize> = match layout {
        Layout::Worksheet(_) => {
            sheet.lines.iter().zip(0..).filter_map(|(line, index)| Some((participant(line)?, index))).collect()
        }
        _ => HashMap::new(),
    };

    let mut lines = Lines::new();
    let mut others = BTreeSet::new();
    for grade in grades {
        for id in &grade.authors {
            // A group's number is no participant's, though it may equal one.
            let of_group = groups.get(&letters_of(id)).filter(|_| !grade.participants.is_empty()).cloned();
            let is_theirs =
                |&index: &usize| grade.participants.len() > 1 || could_be_named(id, &columns.name(&sheet.lines[index]));
            let numbered = grade.participants.iter().filter_map(|number| numbers.get(number.as_str()).copied());
            let found = of_group.unwrap_or_else(|| numbered.filter(is_theirs).collect());
            if found.is_empty() {
                others.insert(&**id);
            } else {
                lines.insert(id, found);
            }
        }
    }
    if others.is_empty() {
        return Ok(lines);
    }

    let group_ids: Vec<&str> = others.iter().copied().filter(|id| groups.contains_key(&letters_of(id))).collect();
    let students = find_students(sheet, keys, &others, people);
    match students {
        Ok(found) => lines.extend(found.into_iter().map(|(id, line)| (id, vec![line]))),
        Err(error) if lines.is_empty() && group_ids.is_empty() => return Err(error),
        Err(_) => {}
    }
    for id in group_ids {
        lines.entry(id).or_insert_with(|| groups[&letters_of(id)].clone());
    }
    Ok(lines)
}

/// A name as it survives in the name of a file: `Team_A` becomes `Team A`.
fn letters_of(name: &str) -> String {
    folded(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether an id from a download can be that of the student of this name, which is empty if it is hidden.
fn could_be_named(id: &str, name: &str) -> bool {
    let id_letters = letters_of(id);
    let is_hidden = name.is_empty() || id.ends_with(')') && name.ends_with(|c: char| c.is_ascii_digit());
    is_hidden
        || id.starts_with("Participant")
        || name.split_whitespace().map(letters_of).any(|word| id_letters.contains(&word))
}

/// The lines of each group, by its [`letters_of`]. In a worksheet of any language, the group comes last before the grade.
fn lines_by_group(sheet: &Sheet, layout: Layout, columns: &PersonColumns) -> HashMap<String, Vec<usize>> {
    let before_grade = if let Layout::Worksheet(worksheet) = layout { worksheet.grade.checked_sub(1) } else { None };
    let column = columns.group.or(before_grade.filter(|&column| column > 1 && Some(column) != columns.address));
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, line) in sheet.lines.iter().enumerate() {
        groups.entry(letters_of(line.get(column))).or_default().push(index);
    }
    groups.remove("");
    groups
}

/// The index of each student's line, by their id. A student who has none is left out.
///
/// A gradebook may know the students by something other than their ids. Where their addresses, their other ids of one
/// kind or their names find more of them, those are used.
fn find_students<'a>(
    sheet: &Sheet,
    keys: &[Key],
    ids: &BTreeSet<&'a str>,
    people: &BTreeMap<Id, Person>,
) -> Result<HashMap<&'a str, usize>, Diagnostic> {
    let mut best = best_match(sheet, keys, ids).map(|matching| matching.lines);
    let known = || ids.iter().filter_map(|&id| Some((id, people.get(id)?)));
    let mut try_aliases = |aliases: Vec<(&'a str, &String)>| {
        let found = find_by_alias(sheet, keys, &aliases);
        if found.len() > best.as_ref().map_or(0, HashMap::len) {
            best = Ok(found);
        }
    };
    try_aliases(known().filter_map(|(id, person)| Some((id, person.address.as_ref()?))).collect());
    let kinds: BTreeSet<&String> = known().flat_map(|(_, person)| person.other_ids.keys()).collect();
    for kind in kinds {
        try_aliases(known().filter_map(|(id, person)| Some((id, person.other_ids.get(kind)?))).collect());
    }
    try_aliases(known().filter_map(|(id, person)| Some((id, person.name.as_ref()?))).collect());
    best
}

/// Each id comes with its alias. Nobody is found if two have the same alias, or if the gradebook leaves a doubt.
fn find_by_alias<'a>(sheet: &Sheet, keys: &[Key], aliases: &[(&'a str, &String)]) -> HashMap<&'a str, usize> {
    let distinct: BTreeSet<&str> = aliases.iter().map(|(_, alias)| alias.as_str()).collect();
    if distinct.is_empty() || distinct.len() < aliases.len() {
        return HashMap::new();
    }
    let lines = best_match(sheet, keys, &distinct).map(|matching| matching.lines).unwrap_or_default();
    aliases.iter().filter_map(|&(id, alias)| Some((id, *lines.get(alias.as_str())?))).collect()
}
