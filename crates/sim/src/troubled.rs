//! Classes in which some graders are lazy, random or in league.

use gradus_core::SettingError;
use rand::Rng;

use crate::ancestral::written;
use crate::{Design, Error, Invented, Pg1Population};

/// What the troubled graders do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// They give everything the top mark.
    Lazy,
    /// They give uniformly random marks.
    Random,
    /// They give each other the top mark, and grade the rest honestly.
    Colluding,
    /// They give each other three tenths of the scale more than they honestly would, which is harder to see.
    Inflating,
}

impl Design {
    /// A class drawn from PG1-bias, whose first `count` students then make trouble.
    ///
    /// From the same state of `rng`, every count gives the same class but for those students' reviews.
    pub fn troubled(
        self,
        population: &Pg1Population,
        trouble: Trouble,
        count: usize,
        rng: &mut impl Rng,
    ) -> Result<Invented, Error> {
        SettingError::require(
            count <= self.students,
            "the number of troubled graders",
            "at most that of the students",
        )?;
        let (honest, scale) = (self.pg1(population, rng)?, population.scale);
        let reviews = honest.class().reviews().iter().map(|review| {
            let (author, grader, random) = (review.submission.index(), review.grader.index(), rng.random());
            let grade = match trouble {
                _ if grader >= count => review.grade,
                Trouble::Colluding | Trouble::Inflating if author >= count => review.grade,
                Trouble::Lazy | Trouble::Colluding => scale.max(),
                Trouble::Inflating => written(review.grade + 0.3 * scale.range(), scale, population.step),
                Trouble::Random => written(scale.grade_at(random), scale, population.step),
            };
            (author, grader, grade)
        });
        Invented::new(scale, honest.class().roster().submissions().map(|id| honest.truth(id)).collect(), reviews)
    }
}
