//! A pull is all that the platform has of an assignment, so it stands in place of the earlier pulls.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use gradus_store::{Decision, Entry, Revision};

use super::taken_back::TakenBack;

/// The pulls that a later one replaces. Taking that one back brings back the one before it.
pub(super) fn replaced_pulls(entries: &[Arc<Entry>], taken_back: &TakenBack) -> BTreeSet<Revision> {
    let mut seen = HashSet::new();
    let mut replaced = BTreeSet::new();
    for entry in entries.iter().rev().filter(|entry| taken_back.is_in_force(entry.revision)) {
        let Decision::Import(import) = &entry.decision else { continue };
        let Some((source, part)) = import.source.as_ref().zip(import.assignments.first()) else { continue };
        if !seen.insert((source, part.key)) {
            replaced.insert(entry.revision);
        }
    }
    replaced
}
