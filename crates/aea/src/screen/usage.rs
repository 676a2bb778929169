//! Which words the scored essays use.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::{Key, Word, content, counted};

/// For each content word, the number of scored essays that have it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    essays: usize,
    users: BTreeMap<Key, usize>,
}

/// A scored essay is measured against the others alone, so that it is treated as a new one will be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    Scored,
    New,
}

impl Usage {
    pub fn new(essays: &[Vec<Word<'_>>]) -> Self {
        let distinct = essays.iter().flat_map(|essay| counted(content(essay))).map(|(word, _)| word);
        Self { essays: essays.len(), users: counted(distinct).into_iter().collect() }
    }

    /// The number of other essays that have the word, and their share.
    pub fn of(&self, word: Key, among: Among) -> (usize, f64) {
        let own = usize::from(among == Among::Scored);
        let users = self.users.get(&word).map_or(0, |users| users.saturating_sub(own));
        (users, users as f64 / self.essays.saturating_sub(own).max(1) as f64)
    }
}
