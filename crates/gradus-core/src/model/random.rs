//! Seeded random numbers that are the same on every machine.

use rand::SeedableRng;

/// The portable generator behind every random choice.
pub type Stream = rand_chacha::ChaCha8Rng;

/// One of a seed's independent streams: take one for each repeat.
pub fn stream(seed: u64, index: u64) -> Stream {
    let mut rng = Stream::seed_from_u64(seed);
    rng.set_stream(index);
    rng
}
