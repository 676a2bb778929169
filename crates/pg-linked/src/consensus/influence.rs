//! How far one review can move the consensus.
//!
//! A review's *gap* is its distance from what the consensus expects of its grader. The gap counts in full up to a limit
//! on each side, and only in part past it. What counts never falls as the mark rises, and no limit depends on the mark
//! that it bounds. So a higher review never lowers the consensus.

/// The bound on a review's gap in one direction.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    /// How far the gap counts in full, as a share of the scale.
    pub limit: f64,
    /// The share of the rest that counts.
    pub tail_slope: f64,
}

impl Bound {
    pub const NONE: Self = Self { limit: f64::INFINITY, tail_slope: 1.0 };

    /// The bound that lies a share of the way from this one to another.
    pub fn toward(self, other: Self, share: f64) -> Self {
        Self {
            limit: self.limit + share * (other.limit - self.limit),
            tail_slope: self.tail_slope + share * (other.tail_slope - self.tail_slope),
        }
    }

    /// The share of a gap of this size that counts.
    fn weight(self, size: f64) -> f64 {
        if size <= self.limit { 1.0 } else { (self.limit + self.tail_slope * (size - self.limit)) / size }
    }
}

/// The bounds on one review's gap.
#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub below: Bound,
    pub above: Bound,
}

impl Influence {
    pub const FULL: Self = Self { below: Bound::NONE, above: Bound::NONE };

    /// The share of a gap that counts, from 0 to 1.
    pub fn weight(self, gap: f64) -> f64 {
        if gap < 0.0 { self.below.weight(-gap) } else { self.above.weight(gap) }
    }
}
