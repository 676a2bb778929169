//! Finds each student's line in a gradebook.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gradus_core::Diagnostic;
use gradus_core::records::{Id, Person};

use crate::file::Sheet;
use crate::people::{Key, best_match};

/// The index of each student's line, by their id. A student who has none is left out.
///
/// A gradebook may know the students by something other than their ids. Where their addresses, their other ids of one
/// kind or their names find more of them, those are used.
pub(super) fn find_lines<'a>(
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
