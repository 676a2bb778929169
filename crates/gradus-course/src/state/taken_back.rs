//! Which decisions are in force.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gradus_store::{Decision, Entry, Revision, WorkKey};

/// The decisions that have been taken back, wholly or for some submissions.
#[derive(Clone, Debug, Default)]
pub(super) struct TakenBack {
    wholly: BTreeSet<Revision>,
    partly: BTreeMap<Revision, Vec<WorkKey>>,
}

impl TakenBack {
    /// A take-back can itself be taken back, but only by a later one, so one pass from the end settles them all.
    pub fn among(entries: &[Arc<Entry>]) -> Self {
        let mut taken_back = Self::default();
        for entry in entries.iter().rev() {
            let Decision::TakeBack { revision, only } = &entry.decision else { continue };
            if !taken_back.is_in_force(entry.revision) {
                continue;
            }
            match only {
                Some(work) => taken_back.partly.entry(*revision).or_default().push(work.clone()),
                None => drop(taken_back.wholly.insert(*revision)),
            }
        }
        taken_back
    }

    /// Whether a decision holds, perhaps with [`exceptions`](Self::exceptions).
    pub fn is_in_force(&self, revision: Revision) -> bool {
        !self.wholly.contains(&revision)
    }

    /// The submissions for which a decision has been taken back one by one.
    pub fn exceptions(&self, revision: Revision) -> &[WorkKey] {
        self.partly.get(&revision).map_or(&[], Vec::as_slice)
    }
}
