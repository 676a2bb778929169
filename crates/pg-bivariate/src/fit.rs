//! Fitting, and what a fit holds.

use bayes_core::{ChainState, Model as Density, Posterior};
use gradus_core::{
    Account, Class, Fit, FitError, FormatVersion, GraderId, Grades, Hearing, Model, Run, Scale, SubmissionId, measures,
};
use gradus_nuts::{Job, fit_error};
use ndarray::Array2;
use rand::Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::pairs::{Layout, has_two_grades};
use crate::{Bivariate, BivariateSettings, Form, priors};

/// The posterior means of one grader's parameters, on 0..10.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Habits {
    /// μ: the mark that they give on average.
    pub mean: f64,
    /// σ: how widely they spread their marks.
    pub spread: f64,
    /// ρ with the teacher: the model's notion of trust.
    pub correlation: f64,
}

/// The grades, and each grader's habits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BivariateFit {
    format: FormatVersion<1>,
    settings: BivariateSettings,
    seed: u64,
    grades: Grades,
    habits: Vec<Habits>,
    /// The mean of the students' μ, and the teacher's μ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    levels: Option<(f64, f64)>,
    states: Vec<ChainState>,
}

impl BivariateFit {
    /// What was learned of a student as a grader.
    pub fn habits(&self, grader: GraderId) -> Option<Habits> {
        self.habits.get(grader.index()).copied()
    }
}

impl Fit for BivariateFit {
    fn grades(&self) -> &Grades {
        &self.grades
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        let ((students, teacher), scale) = (self.levels.unwrap_or_default(), class.roster().scales(submission).peer);
        let account = Account::new(class, submission, |review| {
            match self.habits(review.grader).filter(|_| self.levels.is_some()) {
                None => Hearing::new(0.0, ""),
                Some(Habits { mean, correlation, .. }) => {
                    let ([own, usual], count) = (
                        [mean, students].map(|mean| scale.grade_at(Scale::TEN.share_of(mean))),
                        class.reviews_by(review.grader).len(),
                    );
                    let basis = format!(
                        "gives {own:.2} on average where the class gives {usual:.2}, and follows the teacher with correlation {correlation:.2} (reviews: {count})"
                    );
                    Hearing::new((students - mean) / Scale::TEN.range(), basis)
                }
            }
        });
        account.then(Account::STANDARD, (teacher - students) / Scale::TEN.range())
    }
}

/// Every draw of a NUTS run on one class.
pub struct BivariateDraws {
    class: Class,
    places: Places,
    posterior: Posterior,
}

/// Where each block of values begins in a draw.
#[derive(Clone, Copy)]
struct Places {
    mu: usize,
    sigma: usize,
    rho: usize,
}

impl Places {
    fn new(layout: &Layout) -> Self {
        let (mu, graders) = (layout.unknown.len(), layout.floors.len() + 1);
        Self { mu, sigma: mu + graders, rho: mu + 2 * graders }
    }
}

impl BivariateDraws {
    /// The draws, named as [`Bivariate::density`] says.
    pub fn posterior(&self) -> &Posterior {
        &self.posterior
    }

    /// Eq. 19 with Eq. 14: `count` new sets of peer grades, one a row, in the order of the class's reviews and on their
    /// scales. They are not cut at the ends of a scale.
    pub fn predict_reviews(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        let (draws, reviews) = (self.posterior.draws(), self.class.reviews());
        let (chains, length, _) = draws.dim();
        let chosen: Vec<_> = (0..count).map(|_| (rng.random_range(0..chains), rng.random_range(0..length))).collect();
        Array2::from_shape_fn((count, reviews.len()), |(row, index)| {
            let ((chain, draw), review) = (chosen[row], reviews[index]);
            let value = |block: usize| draws[(chain, draw, block + review.grader.index())];
            let mark = value(self.places.mu) + value(self.places.sigma) * rng.sample::<f64, _>(StandardNormal);
            self.class.roster().scales(review.submission).peer.grade_at(Scale::TEN.share_of(mark))
        })
    }
}

impl Bivariate {
    /// Whether this form can tell the teacher's level and spread in a class.
    ///
    /// The pooled form borrows them from the students; the others need two different teacher's grades.
    pub fn can_place_teacher(&self, class: &Class) -> bool {
        self.settings.form == Form::Pooled || has_two_grades(class)
    }

    /// Runs NUTS and keeps the draws, for posterior predictive checks and the like.
    pub fn draws(&self, class: &Class, run: &Run<'_>) -> Result<BivariateDraws, FitError> {
        let (layout, density, start) = self.prepare(class)?;
        let posterior = Job::new(&density, &start, self.settings.nuts).draws(run)?;
        Ok(BivariateDraws { class: class.clone(), places: Places::new(&layout), posterior })
    }

    fn prepare(&self, class: &Class) -> Result<(Layout, Density, Vec<f64>), FitError> {
        let layout = Layout::new(class, &self.settings)?;
        tracing::debug!(pairs = layout.pairs.len(), meetings = layout.pair.len(), "fitting PG-bivariate");
        let density = self.density_of(class, &layout)?;
        let start = priors::start(&density, &self.settings, &layout).map_err(fit_error)?;
        Ok((layout, density, start))
    }

    fn fit_from(&self, class: &Class, states: &[ChainState], run: &Run<'_>) -> Result<BivariateFit, FitError> {
        let (layout, density, start) = self.prepare(class)?;
        let sampled = Job::new(&density, &start, self.settings.nuts).resume(states).summarise(run)?;
        let mut grades =
            Grades::new(class, |id, scale| sampled.estimate(layout.unknown.binary_search(&id).ok()?, scale))
                .with_convergence(sampled.convergence);
        if !self.can_place_teacher(class) {
            grades = grades.with_warning("without two different teacher's grades, PG-bivariate's grades say little");
        }
        let (Places { mu, sigma, rho }, mean) = (Places::new(&layout), &sampled.mean);
        let habits = |v: usize| Habits { mean: mean[mu + v], spread: mean[sigma + v], correlation: mean[rho + v] };
        let habits = (0..layout.floors.len()).map(habits).collect();
        Ok(BivariateFit {
            format: FormatVersion,
            settings: self.settings,
            seed: run.seed(),
            grades,
            habits,
            levels: measures::mean(mean[mu..sigma - 1].iter().copied()).map(|students| (students, mean[sigma - 1])),
            states: sampled.states,
        })
    }
}

impl Model for Bivariate {
    type Fit = BivariateFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        self.fit_from(class, &[], run)
    }

    fn refit(&self, class: &Class, earlier: &BivariateFit, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        self.fit_from(class, &earlier.states, run)
    }
}
