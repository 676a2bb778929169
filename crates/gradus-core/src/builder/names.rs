//! Numbers names as they arrive, and then in text order.

use std::collections::HashMap;

/// Distinct names, each with an index in the order of arrival.
#[derive(Clone, Debug, Default)]
pub(super) struct NameTable {
    indices: HashMap<Box<str>, u32>,
}

/// The names of a [`NameTable`] in text order. A name's *rank* is its place in that order.
pub(super) struct SortedNames {
    names: Vec<String>,
    ranks_by_arrival: Vec<u32>,
}

impl NameTable {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The index of a name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        let index = self.indices.len() as u32;
        self.indices.insert(name.into(), index);
        index
    }

    pub fn into_sorted(self) -> SortedNames {
        let mut entries: Vec<(Box<str>, u32)> = self.indices.into_iter().collect();
        entries.sort_unstable();
        let mut names = Vec::with_capacity(entries.len());
        let mut ranks_by_arrival = vec![0; entries.len()];
        for ((name, arrival_index), rank) in entries.into_iter().zip(0..) {
            names.push(name.into());
            ranks_by_arrival[arrival_index as usize] = rank;
        }
        SortedNames { names, ranks_by_arrival }
    }
}

impl SortedNames {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The rank of the name that [`NameTable::intern`] gave this index.
    pub fn rank(&self, arrival_index: u32) -> u32 {
        self.ranks_by_arrival[arrival_index as usize]
    }

    pub fn name(&self, rank: u32) -> &str {
        &self.names[rank as usize]
    }
}
