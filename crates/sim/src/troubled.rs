//! Classes in which some graders are lazy, random or in league.

use gradus_core::SettingError;
use rand::Rng;

use crate::allocation::Design;
use crate::ancestral::Pg1Population;
use crate::error::Error;
use crate::invented::{Invented, InventedReview};
use crate::rounding::round_onto_scale;

/// What [`Trouble::Inflating`] adds to a mark, as a share of the scale. Chosen by hand.
const INFLATION: f64 = 0.3;

/// How some graders of an invented class depart from honest marking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// The graders give everything the top mark.
    Lazy,
    /// The graders give uniformly random marks.
    Random,
    /// The graders give each other the top mark, and grade the rest honestly.
    Colluding,
    /// The graders give each other three tenths of the scale more than they honestly would, which is harder to see.
    Inflating,
}

impl Design {
    /// A class drawn from PG1-bias, whose first `count` students then mark as `trouble` says.
    ///
    /// From the same state of `rng`, every count gives the same class but for those students' reviews.
    pub fn troubled(
        self,
        population: &Pg1Population,
        trouble: Trouble,
        count: usize,
        rng: &mut impl Rng,
    ) -> Result<Invented, Error> {
        let count_is_valid = count <= self.students;
        SettingError::require(count_is_valid, "the number of troubled graders", "at most that of the students")?;
        let Pg1Population { scale, step, .. } = *population;
        let honest = self.pg1(population, rng)?;
        let is_troubled = |student: usize| student < count;
        let reviews = honest.class().reviews().iter().map(|review| {
            let author = review.submission.index();
            let grader = review.grader.index();
            // Drawn for every review, so that the random numbers do not depend on the count.
            let random_share = rng.random();
            let grade = match trouble {
                _ if !is_troubled(grader) => review.grade,
                Trouble::Colluding | Trouble::Inflating if !is_troubled(author) => review.grade,
                Trouble::Lazy | Trouble::Colluding => scale.max(),
                Trouble::Inflating => round_onto_scale(review.grade + INFLATION * scale.range(), scale, step),
                Trouble::Random => round_onto_scale(scale.grade_at(random_share), scale, step),
            };
            InventedReview { author, grader, grade }
        });
        let truth = honest.class().roster().submissions().map(|id| honest.truth(id)).collect();
        Invented::new(scale, truth, reviews)
    }
}
