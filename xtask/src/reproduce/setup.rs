//! What all figures share: the paper's class, its models, and how long they are run.

use anyhow::Result;
use bayes_core::Nuts;
use pg_bivariate::{Bivariate, BivariateSettings, Form};
use pg1_bias::{Pg1, Pg1Settings};

use crate::folder::Folder;

/// The number of figures in the paper.
pub const FIGURES: u8 = 13;
/// The size of the paper's invented class.
pub const STUDENTS: usize = 50;
/// Reviews of each submission in the paper's invented class.
pub const REVIEWS: usize = 5;
/// The name of PG1-bias in figures and claims.
pub const PG1: &str = "PG1-bias";
/// The forms of PG-bivariate, with their names in figures and claims.
pub const FORMS: [(Form, &str); 2] =
    [(Form::Paper, "PG-bivariate as published"), (Form::Repaired, "PG-bivariate repaired")];

/// How much is run, from which seed, and where the results go.
pub struct Setup {
    pub folder: Folder,
    pub quick: bool,
    pub seed: u64,
}

impl Setup {
    /// The first value in a full run, and the second in a quick one. Each such pair was chosen by hand, for its time.
    pub fn full_or_quick<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    pub fn pg1(&self) -> Result<Pg1> {
        let mut settings = Pg1Settings::default();
        settings.nuts = self.full_or_quick(Nuts::new(2, 500, 1000), Nuts::new(2, 250, 400));
        Ok(settings.check()?)
    }

    pub fn bivariate(&self, form: Form) -> Result<Bivariate> {
        let mut settings = BivariateSettings::default();
        settings.form = form;
        if form == Form::Paper {
            // It converges at no length. Its trajectories run to any limit, and longer ones mend nothing.
            settings.nuts = self.full_or_quick(Nuts::new(2, 300, 200), Nuts::new(1, 200, 100));
            settings.nuts.max_depth = 5;
        } else {
            settings.nuts = self.full_or_quick(Nuts::new(2, 200, 400), Nuts::new(1, 200, 100));
        }
        Ok(settings.check()?)
    }

    /// The numbers of known grades at which the Bayesian models are refitted.
    pub fn schedule(&self) -> &'static [usize] {
        self.full_or_quick(&[0, 2, 5, 10, 15, 20, 25, 32, 40, 50], &[0, 2, 5, 10, 25, 40, 50])
    }
}
