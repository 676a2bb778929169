//! Which reviews a set of grades was fitted to.

use crate::Class;

/// The multiplier of the Fowler–Noll–Vo hash of 64 bits.
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;

/// A hash of a class's reviews. It is not saved, so loaded grades have none, and it counts for nothing in equality.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin(Option<u64>);

impl Origin {
    pub fn of(class: &Class) -> Self {
        let reviews = class.reviews().iter();
        let words =
            reviews.flat_map(|review| [review.submission.0.into(), review.grader.0.into(), review.grade.to_bits()]);
        // Turned round each time, so that the high bits of a grade reach the low ones of the hash.
        Self(Some(words.fold(0, |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(FNV_PRIME))))
    }

    /// Whether the class may have those reviews.
    pub fn may_be(self, class: &Class) -> bool {
        self.0.is_none() || self.0 == Self::of(class).0
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
