//! Empirical Bayes for the noise: the most probable σ², with the grades and the biases integrated out.
//!
//! The slope of that density in ln σ² is zero where σ² = (squared residuals + 2β₀) / (degrees of freedom + 2α₀). Both
//! sums depend on σ², and each takes a solution of the system. argmin's Brent solver finds the root in few of them.

use std::cell::RefCell;

use argmin::core::{CostFunction, Executor};
use argmin::solver::brent::BrentRoot;
use gradus_core::{FitError, Run, stream};

use super::moments;
use super::system::System;
use crate::settings::Pg1Settings;
use crate::sums::ReviewSums;

/// The share of the work that is reported as done once σ² is found. A rough guess.
pub(super) const PROGRESS_AFTER_NOISE: f64 = 0.4;
/// The share of the search that is reported as left after each trial. A rough guess.
const SEARCH_LEFT_PER_TRIAL: f64 = 0.7;
/// The gap between the two sides, in ln σ², at which they count as equal. Chosen by hand.
const TOLERANCE: f64 = 3e-3;
/// The most steps outward, and then inward. Chosen by hand, to bound the time; a search that needs more is flagged.
const MAX_STEPS: u64 = 15;
/// Each step outward is this times the last, or the first gap. Chosen by hand, so that one mostly passes the root.
const OUTWARD_STEP: f64 = 1.5;

/// The most probable variance of the noise.
#[derive(Clone, Copy)]
pub(crate) struct NoiseEstimate {
    /// σ², on 0..10.
    pub variance: f64,
    /// The reviews that are left to estimate σ² with, once grades and biases are fitted.
    pub(super) degrees_of_freedom: f64,
    pub(super) converged: bool,
}

/// One value of σ² that was tried.
#[derive(Clone, Copy)]
struct Trial {
    ln_variance: f64,
    /// The equation's right side there.
    estimate: NoiseEstimate,
}

impl Trial {
    /// The logarithm of the right side less that of the left.
    fn gap(self) -> f64 {
        self.estimate.variance.ln() - self.ln_variance
    }
}

/// The equation for ln σ². It remembers its trials, since the solver asks again for the ends of its bracket.
struct Equation<'a> {
    settings: &'a Pg1Settings,
    sums: &'a ReviewSums,
    graders: &'a [u32],
    review_count: usize,
    run: &'a Run<'a>,
    trials: RefCell<Vec<Trial>>,
}

impl Equation<'_> {
    /// The gap at a value of ln σ². Within the tolerance it is 0, which ends the search.
    fn gap_at(&self, ln_variance: f64) -> Result<f64, FitError> {
        let mut trials = self.trials.borrow_mut();
        let trial = match trials.iter().find(|trial| trial.ln_variance == ln_variance) {
            Some(&trial) => trial,
            None => {
                self.run.progress(PROGRESS_AFTER_NOISE * (1.0 - SEARCH_LEFT_PER_TRIAL.powi(trials.len() as i32)))?;
                let trial = self.try_out(ln_variance);
                trials.push(trial);
                trial
            }
        };
        Ok(if trial.estimate.converged { 0.0 } else { trial.gap() })
    }

    fn try_out(&self, ln_variance: f64) -> Trial {
        let Self { settings, sums, graders, review_count, run, .. } = *self;
        let system = System::new(settings, sums, graders, ln_variance.exp());
        // Every trial takes the same random numbers, so that the equation is smooth.
        let seed = run.seed();
        let (means, variances) = rayon::join(
            || moments::centred_means(&system, settings.grade_mean, moments::TRIAL_TOLERANCE).effects,
            || moments::variances(&system, &mut stream(seed, 0)).effects,
        );
        let effective_grades = effective_count(&variances.grades, settings.grade_sd.powi(2));
        let effective_biases = effective_count(&variances.biases, settings.bias_sd.powi(2));
        let degrees_of_freedom = (review_count as f64 - (effective_grades + effective_biases)).max(0.0);
        let squares = moments::squared_residuals(&system, &means);
        let variance = (squares + 2.0 * settings.noise_scale) / (degrees_of_freedom + 2.0 * settings.noise_shape);
        let converged = (variance.ln() - ln_variance).abs() < TOLERANCE;
        Trial { ln_variance, estimate: NoiseEstimate { variance, degrees_of_freedom, converged } }
    }

    /// Two values of ln σ² with the root between them. Nothing if a trial has hit the root, or none has passed it.
    fn bracket(&self) -> Result<Option<[f64; 2]>, FitError> {
        let mut near = self.sums.rough_noise_variance().ln();
        let first_gap = self.gap_at(near)?;
        let mut step = OUTWARD_STEP * first_gap;
        for _ in 0..MAX_STEPS {
            let far = near + step;
            let gap = self.gap_at(far)?;
            if gap == 0.0 || !gap.is_finite() {
                break;
            }
            if gap * first_gap < 0.0 {
                return Ok(Some([near.min(far), near.max(far)]));
            }
            near = far;
            step *= OUTWARD_STEP;
        }
        Ok(None)
    }
}

impl CostFunction for &Equation<'_> {
    type Param = f64;
    type Output = f64;

    fn cost(&self, ln_variance: &f64) -> Result<f64, argmin::core::Error> {
        Ok(self.gap_at(*ln_variance)?)
    }
}

/// The estimate at the trial that came nearest to the root.
pub(super) fn estimate(
    settings: &Pg1Settings,
    sums: &ReviewSums,
    graders: &[u32],
    review_count: usize,
    run: &Run<'_>,
) -> Result<NoiseEstimate, FitError> {
    let equation = Equation { settings, sums, graders, review_count, run, trials: RefCell::default() };
    if let Some([low, high]) = equation.bracket()? {
        let search = Executor::new(&equation, BrentRoot::new(low, high, f64::EPSILON));
        let outcome = search.configure(|state| state.max_iters(MAX_STEPS)).run();
        outcome.map_err(|error| error.downcast().unwrap_or_else(|other| FitError::Failed(other.to_string())))?;
    }
    let trials = equation.trials.into_inner();
    tracing::debug!(trials = trials.len(), "noise found");
    let nearest = trials.into_iter().min_by(|a, b| a.gap().abs().total_cmp(&b.gap().abs()));
    nearest.map(|trial| trial.estimate).ok_or_else(|| FitError::Failed("no variance was tried".to_owned()))
}

/// The effective number of parameters that the data determine: Σ (1 − posterior variance / prior variance).
fn effective_count(posterior_variances: &[f64], prior_variance: f64) -> f64 {
    posterior_variances.iter().map(|variance| 1.0 - variance / prior_variance).sum()
}
