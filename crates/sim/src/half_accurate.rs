//! The class of the paper's figures 12 and 13: half of the graders give the teacher's mark, and half a random one.

use gradus_core::Scale;
use rand::Rng;

use crate::allocation::Design;
use crate::error::Error;
use crate::invented::{Invented, InventedReview};

/// The two ways to read the paper's description of who reviews whom in its half-accurate class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Accurate graders review one half of the work, and random graders the other, as the paper's text says.
    Split,
    /// Everyone is allocated at random.
    Mixed,
}

impl Design {
    /// The class of the paper's figures 12 and 13: the first half of the students give the teacher's mark, and the rest
    /// a random one. Marks are 0..=`top_mark`, and the teacher's are uniform.
    ///
    /// # Errors
    /// [`Reading::Split`] needs more students in each half than reviews each.
    pub fn half_accurate(self, reading: Reading, top_mark: u32, rng: &mut impl Rng) -> Result<Invented, Error> {
        let accurate_count = self.students / 2;
        let allocation = match reading {
            Reading::Mixed => self.allocate(rng),
            Reading::Split => self.allocate_in_two_groups(accurate_count, rng)?,
        };
        let mut random_mark = || f64::from(rng.random_range(0..=top_mark));
        let truth: Vec<f64> = (0..self.students).map(|_| random_mark()).collect();
        let reviews = allocation.into_iter().map(|(author, grader)| {
            let grade = if grader < accurate_count { truth[author] } else { random_mark() };
            InventedReview { author, grader, grade }
        });
        let scale = Scale::new(0.0, top_mark.into())?;
        Invented::new(scale, truth.clone(), reviews)
    }

    /// An allocation in which the first `first_size` students review only each other, and so do the rest.
    fn allocate_in_two_groups(self, first_size: usize, rng: &mut impl Rng) -> Result<Vec<(usize, usize)>, Error> {
        let mut allocation = Self::new(first_size, self.reviews)?.allocate(rng);
        let second_group = Self::new(self.students - first_size, self.reviews)?.allocate(rng);
        allocation.extend(second_group.into_iter().map(|(author, grader)| (author + first_size, grader + first_size)));
        Ok(allocation)
    }
}
