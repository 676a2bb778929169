//! Classes to try the product on, by the name of the model that they are drawn from.

use gradus_core::stream;

use crate::allocation::Design;
use crate::ancestral::{BivariatePopulation, PaasPopulation, Pg1Population};
use crate::error::Error;
use crate::invented::Invented;

/// Invented grades are multiples of this many points. Chosen by hand, so that they look like typed ones.
const GRADE_STEP: f64 = 0.1;

/// A model's default population, with grades that look typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Population {
    /// PG1-bias: a true grade, a grader's bias and noise.
    #[default]
    Pg1,
    /// PG-bivariate: graders who correlate with the teacher.
    Bivariate,
    /// PAAS: whole marks, from graders of differing accuracy.
    Paas,
}

impl Population {
    /// Every population, with the name that it is chosen by.
    pub const ALL: &[(Self, &str)] = &[(Self::Pg1, "pg1"), (Self::Bivariate, "bivariate"), (Self::Paas, "paas")];

    /// Invents a class on 0..10. The same design and seed give the same class.
    pub fn invent(self, design: Design, seed: u64) -> Result<Invented, Error> {
        let mut rng = stream(seed, 0);
        match self {
            Self::Pg1 => design.pg1(&Pg1Population { step: GRADE_STEP, ..Pg1Population::default() }, &mut rng),
            Self::Bivariate => {
                design.bivariate(&BivariatePopulation { step: GRADE_STEP, ..BivariatePopulation::default() }, &mut rng)
            }
            Self::Paas => design.paas(&PaasPopulation::default(), &mut rng),
        }
    }
}
