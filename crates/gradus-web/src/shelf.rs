//! Things that one request leaves for the next, in memory.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::desk::lock;

/// It keeps the latest `ROOM`.
pub(crate) struct Shelf<T, const ROOM: usize>(Mutex<BTreeMap<u64, T>>);

impl<T: Clone, const ROOM: usize> Shelf<T, ROOM> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn put(&self, thing: T) -> u64 {
        let mut things = lock(&self.0);
        let number = things.last_key_value().map_or(1, |(last, _)| last + 1);
        things.insert(number, thing);
        things.retain(|kept, _| kept + ROOM as u64 > number);
        number
    }

    pub fn get(&self, number: &str) -> Option<T> {
        lock(&self.0).get(&number.parse().ok()?).cloned()
    }
}
