//! Arithmetic on several systems at once. Each system has its own *lane*, and all share a walk over the reviews.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

/// The number of draws that are solved for at once.
pub(super) const DRAWS_PER_BATCH: usize = 8;
/// Long sums go in chunks of so many, so that single precision does not lose their later terms.
const CHUNK: usize = 1024;

/// One number for each of the systems: an `f64` for the means, or a [`Batch`] for draws.
pub(super) trait Lanes:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
    /// The ratio in each lane. It is 0 in a lane that has reached 0/0, which is then left as it is.
    fn ratio(self, denominator: Self) -> Self;

    /// Whether every lane is at most that of `limit`.
    fn is_at_most(self, limit: Self) -> bool;
}

impl Lanes for f64 {
    fn ratio(self, denominator: Self) -> Self {
        self / denominator.max(f64::MIN_POSITIVE)
    }

    fn is_at_most(self, limit: Self) -> bool {
        self <= limit
    }
}

/// One number for each of several draws.
///
/// A large class's time goes into fetching these from memory at random. So they have single precision, which is far
/// finer than the draws' own sampling error, and none lies across two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Batch([f32; DRAWS_PER_BATCH]);

impl Batch {
    /// +1 or −1 in each lane, by the bits.
    pub fn signs(bits: u8) -> Self {
        Self(from_fn(|lane| if bits & (1 << lane) == 0 { 1.0 } else { -1.0 }))
    }

    /// The mean over the lanes of their squares.
    pub fn mean_square(self) -> f64 {
        f64::from((self * self).0.iter().sum::<f32>()) / DRAWS_PER_BATCH as f64
    }

    fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

impl Add for Batch {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl Sub for Batch {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul for Batch {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f64> for Batch {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self * Self([factor as f32; DRAWS_PER_BATCH])
    }
}

impl Lanes for Batch {
    fn ratio(self, denominator: Self) -> Self {
        self.zip(denominator, |numerator, denominator| numerator / denominator.max(f32::MIN_POSITIVE))
    }

    fn is_at_most(self, limit: Self) -> bool {
        self.0.iter().zip(&limit.0).all(|(value, limit)| value <= limit)
    }
}

/// The sum of `term(index)` over the indices below `len`.
pub(super) fn sum<L: Lanes>(len: usize, mut term: impl FnMut(usize) -> L) -> L {
    let mut total = L::default();
    for start in (0..len).step_by(CHUNK) {
        total = total + (start..len.min(start + CHUNK)).map(&mut term).fold(L::default(), L::add);
    }
    total
}

/// The sum of the values at these indices.
pub(super) fn sum_at<L: Lanes>(indices: &[u32], values: &[L]) -> L {
    indices.iter().map(|&index| values[index as usize]).fold(L::default(), L::add)
}

/// Adds an amount to the total at each of these indices.
pub(super) fn add_at<L: Lanes>(indices: &[u32], totals: &mut [L], amount: L) {
    for &index in indices {
        let total = &mut totals[index as usize];
        *total = *total + amount;
    }
}
