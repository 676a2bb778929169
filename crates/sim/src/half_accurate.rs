//! The class of the paper's figures 12 and 13: half of the graders give the teacher's mark, and half a random one.

use gradus_core::Scale;
use rand::Rng;

use crate::{Design, Error, Invented};

/// The two ways to read the paper's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Accurate graders review one half of the work, and random graders the other, as the text says.
    Split,
    /// Everyone is allocated at random.
    Mixed,
}

impl Design {
    /// Marks are 0..=`top_mark`, and the teacher's are uniform. The first half of the students are the accurate ones.
    ///
    /// # Errors
    /// Split needs more students in each half than reviews each.
    pub fn half_accurate(self, reading: Reading, top_mark: u32, rng: &mut impl Rng) -> Result<Invented, Error> {
        let half = self.students / 2;
        let pairs = match reading {
            Reading::Mixed => self.allocate(rng),
            Reading::Split => {
                let mut pairs = Self::new(half, self.reviews)?.allocate(rng);
                let others = Self::new(self.students - half, self.reviews)?.allocate(rng);
                pairs.extend(others.into_iter().map(|(author, grader)| (author + half, grader + half)));
                pairs
            }
        };
        let mut random_mark = || f64::from(rng.random_range(0..=top_mark));
        let truth: Vec<f64> = (0..self.students).map(|_| random_mark()).collect();
        let reviews = pairs.into_iter().map(|(u, v)| (u, v, if v < half { truth[u] } else { random_mark() }));
        Invented::new(Scale::new(0.0, top_mark.into())?, truth.clone(), reviews)
    }
}
