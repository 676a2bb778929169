//! Hashes that stand for words and n-grams.

use std::hash::Hasher;

use fnv::FnvHasher;

/// A word or an n-gram, as an FNV-1a hash, which is the same on every machine. A saved scorer holds these, and no
/// essay.
pub(crate) type Key = u64;

/// The key of a piece of text.
pub(crate) fn hash_bytes(bytes: &[u8]) -> Key {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// The key of several words in this order.
pub(crate) fn hash_sequence(keys: impl IntoIterator<Item = Key>) -> Key {
    let mut hasher = FnvHasher::default();
    for key in keys {
        hasher.write(&key.to_le_bytes());
    }
    hasher.finish()
}
