//! Values that one request leaves in memory for a later one.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use crate::sync::lock;

/// Keeps the latest values, each under an id that can go into a URL or a form. An id is never used twice,
/// and cannot be guessed from another, since assistants share the server.
pub(crate) struct Cache<T> {
    capacity: usize,
    /// The key of the hash that an id ends in.
    key: RandomState,
    entries: Mutex<Entries<T>>,
}

struct Entries<T> {
    last_id: u64,
    by_id: BTreeMap<u64, T>,
}

impl<T: Clone> Cache<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, key: RandomState::new(), entries: Mutex::new(Entries { last_id: 0, by_id: BTreeMap::new() }) }
    }

    /// Stores a value, and returns its id. If the cache is full, the oldest value is dropped.
    pub fn insert(&self, value: T) -> String {
        let mut entries = lock(&self.entries);
        entries.last_id += 1;
        let id = entries.last_id;
        entries.by_id.insert(id, value);
        if entries.by_id.len() > self.capacity {
            entries.by_id.pop_first();
        }
        self.id_of(id)
    }

    fn id_of(&self, number: u64) -> String {
        format!("{number}-{:016x}", self.key.hash_one(number))
    }

    fn number_in(&self, id: &str) -> Option<u64> {
        let number = id.split('-').next()?.parse().ok()?;
        constant_time_eq::constant_time_eq(id.as_bytes(), self.id_of(number).as_bytes()).then_some(number)
    }

    /// The value of an id, as a request gives it.
    pub fn get(&self, id: &str) -> Option<T> {
        let id = self.number_in(id)?;
        lock(&self.entries).by_id.get(&id).cloned()
    }

    /// Changes the value of an id, if it is still kept.
    pub fn replace(&self, id: &str, value: T) {
        if let Some(id) = self.number_in(id) {
            lock(&self.entries).by_id.entry(id).and_modify(|kept| *kept = value);
        }
    }

    pub fn remove(&self, id: &str) {
        if let Some(id) = self.number_in(id) {
            lock(&self.entries).by_id.remove(&id);
        }
    }
}
