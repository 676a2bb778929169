//! Fitting, and what a fit holds.

use bayes_core::{ChainState, Model as Density, Posterior};
use gradus_core::{Bias, Class, Estimate, Fit, FitError, FormatVersion, Grades, Model, Review, Run, Scale};
use gradus_nuts::{Job, fit_error};
use ndarray::Array2;
use rand::Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::gaussian::{self, Gaussian};
use crate::marks::Marks;
use crate::{Method, Pg1, Pg1Settings};

/// From this many reviews on, [`Method::Auto`] tries the Gaussian path.
const LARGE: usize = 5000;
/// With this many reviews to spare, σ is known to 3%, and ignoring that narrows an interval by 0.2%.
const ENOUGH_SPARE: f64 = 500.0;
const TEN: Scale = Scale::TEN;

/// The grades, the graders' biases and the noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pg1Fit {
    format: FormatVersion<1>,
    settings: Pg1Settings,
    seed: u64,
    method: Method,
    grades: Grades,
    noise_variance: f64,
    states: Vec<ChainState>,
}

impl Pg1Fit {
    /// The computation that ran: never [`Method::Auto`].
    pub fn method(&self) -> Method {
        self.method
    }

    /// σ², on 0..10.
    pub fn noise_variance(&self) -> f64 {
        self.noise_variance
    }
}

impl Fit for Pg1Fit {
    fn grades(&self) -> &Grades {
        &self.grades
    }
}

/// Every draw of a NUTS run on one class.
pub struct Pg1Draws {
    class: Class,
    marks: Marks,
    posterior: Posterior,
}

impl Pg1Draws {
    /// The draws, named as [`Pg1::density`] says.
    pub fn posterior(&self) -> &Posterior {
        &self.posterior
    }

    /// Eq. 19: `count` new sets of peer grades, one a row, in the order of the class's reviews and on their scales.
    /// They are not cut at the ends of a scale.
    pub fn predict_reviews(&self, count: usize, rng: &mut impl Rng) -> Array2<f64> {
        let (draws, biases) = (self.posterior.draws(), self.marks.unknown.len());
        let (chains, length, values) = draws.dim();
        let mut predicted = Array2::zeros((count, self.class.reviews().len()));
        for mut row in predicted.rows_mut() {
            let draw = draws.slice(ndarray::s![rng.random_range(0..chains), rng.random_range(0..length), ..]);
            for (grade, &Review { submission, grader, .. }) in row.iter_mut().zip(self.class.reviews()) {
                let known = || TEN.grade_at(self.class.teacher_share(submission).unwrap_or_default());
                let truth = self.marks.place(submission).map_or_else(known, |place| draw[place]);
                let noise = draw[values - 1].sqrt() * rng.sample::<f64, _>(StandardNormal);
                let share = TEN.share_of(truth + draw[biases + grader.index()] + noise);
                *grade = self.class.roster().scales(submission).peer.grade_at(share);
            }
        }
        predicted
    }
}

impl Pg1 {
    /// Runs NUTS and keeps the draws, for posterior predictive checks and the like.
    pub fn draws(&self, class: &Class, run: &Run<'_>) -> Result<Pg1Draws, FitError> {
        let marks = Marks::new(class);
        let (density, start) = self.prepare(class, &marks)?;
        let posterior = Job::new(&density, &start, self.settings.nuts).draws(run)?;
        Ok(Pg1Draws { class: class.clone(), marks, posterior })
    }

    fn prepare(&self, class: &Class, marks: &Marks) -> Result<(Density, Vec<f64>), FitError> {
        if class.reviews().is_empty() {
            return Err(FitError::Unsuited("there is no peer review to learn from".to_owned()));
        }
        let density = self.density_of(class, marks)?;
        let start = density.position(&[("sigma2", &[marks.rough_noise()])]).map_err(fit_error)?;
        Ok((density, start))
    }

    fn fit_from(&self, class: &Class, states: &[ChainState], run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        let (marks, method) = (Marks::new(class), self.settings.method);
        let done = |method, grades, noise_variance, states| Pg1Fit {
            format: FormatVersion,
            settings: self.settings,
            seed: run.seed(),
            method,
            grades,
            noise_variance,
            states,
        };
        if method == Method::Gaussian || (method == Method::Auto && class.reviews().len() >= LARGE) {
            let posterior = gaussian::posterior(&self.settings, class, &marks, run)?;
            let reliable = posterior.converged && posterior.spare_reviews >= ENOUGH_SPARE;
            tracing::debug!(posterior.noise, posterior.spare_reviews, reliable, "Gaussian path done");
            if reliable || method == Method::Gaussian {
                let grades = gaussian_grades(class, &marks, &posterior, reliable);
                return Ok(done(Method::Gaussian, grades, posterior.noise, Vec::new()));
            }
        }

        let (density, start) = self.prepare(class, &marks)?;
        let sampled = Job::new(&density, &start, self.settings.nuts).resume(states).summarise(run)?;
        let bias = |index: usize| Bias::new(sampled.mean[index] / TEN.range(), sampled.sd[index] / TEN.range());
        let grades = Grades::new(class, |submission, scale| sampled.estimate(marks.place(submission)?, scale))
            .with_biases(|grader| Some(bias(marks.unknown.len() + grader.index())))
            .with_convergence(sampled.convergence);
        Ok(done(Method::Nuts, grades, sampled.mean[sampled.mean.len() - 1], sampled.states))
    }
}

fn gaussian_grades(class: &Class, marks: &Marks, Gaussian { mean, variance, .. }: &Gaussian, reliable: bool) -> Grades {
    let share = |[variance]: [f64; 1]| variance.sqrt() / TEN.range();
    let grades = Grades::new(class, |submission, scale| {
        let place = marks.place(submission)?;
        Some(Estimate::normal(scale, TEN.share_of(mean.grades[place][0]), share(variance.grades[place])))
    })
    .with_biases(|grader| {
        Some(Bias::new(mean.biases[grader.index()][0] / TEN.range(), share(variance.biases[grader.index()])))
    })
    .with_note("PG1-bias was solved by its Gaussian path for large classes, and not sampled");
    if reliable {
        grades
    } else {
        grades.with_warning("the reviews do not pin down the noise, so the intervals are too narrow: use NUTS")
    }
}

impl Model for Pg1 {
    type Fit = Pg1Fit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        self.fit_from(class, &[], run)
    }

    fn refit(&self, class: &Class, earlier: &Pg1Fit, run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        self.fit_from(class, &earlier.states, run)
    }
}
