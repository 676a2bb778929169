//! Ancestral sampling: first each student's parameters, then the grades given those.
//!
//! The equations are those of *Probabilistic Models for Competence Assessment in Education*. The populations' defaults
//! were chosen by hand, to look like a class on 0..10.

use gradus_core::{Scale, SettingError};
use ndarray::Array1;
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::StandardNormal;
use rand::Rng;

use crate::allocation::Design;
use crate::error::Error;
use crate::invented::{Invented, InventedReview, TrueGrader};
use crate::rounding::round_onto_scale;

fn draw_normals(count: usize, mean: f64, sd: f64, rng: &mut impl Rng) -> Array1<f64> {
    Array1::<f64>::random_using(count, StandardNormal, rng) * sd + mean
}

/// The students of PG1-bias (Eq. 10 to 13): a review is the true grade, plus its grader's bias, plus noise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pg1Population {
    /// The scale that grades are cut to; an open scale leaves them as drawn. Default 0..10.
    pub scale: Scale,
    /// The step that grades are rounded to. Default 0, which is no rounding.
    pub step: f64,
    /// The true grades' mean. Default 5.
    pub grade_mean: f64,
    /// The true grades' standard deviation. Default 2.
    pub grade_sd: f64,
    /// The standard deviation of the graders' biases. Default 1.
    pub bias_sd: f64,
    /// The standard deviation of a review's noise. Default 1.
    pub noise_sd: f64,
}

impl Default for Pg1Population {
    fn default() -> Self {
        Self { scale: Scale::TEN, step: 0.0, grade_mean: 5.0, grade_sd: 2.0, bias_sd: 1.0, noise_sd: 1.0 }
    }
}

/// The graders of PG-bivariate (Eq. 14 and 15).
///
/// Correlations drawn pair by pair seldom fit one joint distribution. So each student has a correlation with the
/// teacher, and two students have the product of theirs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BivariatePopulation {
    /// The scale that grades are cut to. Default 0..10.
    pub scale: Scale,
    /// The step that grades are rounded to. Default 0, which is no rounding.
    pub step: f64,
    /// The teacher's mean mark, and the centre of the students' mean marks. Default 5.
    pub mean: f64,
    /// The standard deviation of the students' means. Default 1.
    pub mean_sd: f64,
    /// The standard deviation of the teacher's marks, and the median of the students' such spreads. Default 2.
    pub spread: f64,
    /// The standard deviation of the logarithms of the students' spreads. Default 0.2.
    pub ln_spread_sd: f64,
    /// The lowest and the highest correlation with the teacher, between which the students' are uniform. Default 0.6
    /// and 0.95.
    pub correlations: (f64, f64),
}

impl Default for BivariatePopulation {
    fn default() -> Self {
        Self {
            scale: Scale::TEN,
            step: 0.0,
            mean: 5.0,
            mean_sd: 1.0,
            spread: 2.0,
            ln_spread_sd: 0.2,
            correlations: (0.6, 0.95),
        }
    }
}

/// The graders of PAAS. The teacher's marks are uniform, and each student mostly gives them less a usual difference.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaasPopulation {
    /// The highest mark; the lowest is 0. Default 10.
    pub top_mark: u32,
    /// The largest size of a grader's usual difference, which is uniform within ± this many marks. Default 2.
    pub largest_habit: u32,
    /// The least probability that a grader keeps to their usual difference, and gives no random mark. The graders'
    /// probabilities are uniform from this to 1. Default 0.5.
    pub least_consistency: f64,
}

impl Default for PaasPopulation {
    fn default() -> Self {
        Self { top_mark: 10, largest_habit: 2, least_consistency: 0.5 }
    }
}

/// How one student of a [`PaasPopulation`] marks.
struct Habit {
    /// The teacher's mark less the student's.
    usual_difference: f64,
    /// The probability of that difference. Otherwise the mark is random.
    consistency: f64,
}

impl Habit {
    /// The moments of a mixture of the teacher's uniform mark, shifted, and another uniform mark.
    fn moments(&self, top_mark: u32) -> TrueGrader {
        let Self { usual_difference, consistency } = *self;
        let mark_variance = ((f64::from(top_mark) + 1.0).powi(2) - 1.0) / 12.0;
        let variance = mark_variance + consistency * (1.0 - consistency) * usual_difference.powi(2);
        let correlation = consistency * (mark_variance / variance).sqrt();
        TrueGrader { bias: -consistency * usual_difference, spread: variance.sqrt(), correlation }
    }
}

/// Fails with the name of the first setting that is negative, or not finite.
fn require_not_negative<const N: usize>(settings: [(&str, f64); N]) -> Result<(), SettingError> {
    let check = |(name, value): (&str, f64)| {
        SettingError::require(value.is_finite() && value >= 0.0, name, "finite, and at least 0")
    };
    settings.into_iter().try_for_each(check)
}

impl Design {
    /// A class drawn from PG1-bias.
    pub fn pg1(self, population: &Pg1Population, rng: &mut impl Rng) -> Result<Invented, Error> {
        let Pg1Population { scale, step, grade_mean, grade_sd, bias_sd, noise_sd } = *population;
        SettingError::require(grade_mean.is_finite(), "grade_mean", "finite")?;
        require_not_negative([("step", step), ("grade_sd", grade_sd), ("bias_sd", bias_sd), ("noise_sd", noise_sd)])?;
        let unrounded_truth = draw_normals(self.students, grade_mean, grade_sd, rng);
        let truth = unrounded_truth.mapv_into(|grade| round_onto_scale(grade, scale, step));
        let biases = draw_normals(self.students, 0.0, bias_sd, rng);
        let allocation = self.allocate(rng);
        let noises = draw_normals(allocation.len(), 0.0, noise_sd, rng);

        let reviews = allocation.into_iter().zip(noises).map(|((author, grader), noise)| {
            let grade = round_onto_scale(truth[author] + biases[grader] + noise, scale, step);
            InventedReview { author, grader, grade }
        });
        let mut invented = Invented::new(scale, truth.to_vec(), reviews)?;
        let spread = grade_sd.hypot(noise_sd);
        let correlation = if spread > 0.0 { grade_sd / spread } else { 0.0 };
        invented.graders = biases.iter().map(|&bias| TrueGrader { bias, spread, correlation }).collect();
        Ok(invented)
    }

    /// A class drawn from PG-bivariate.
    pub fn bivariate(self, population: &BivariatePopulation, rng: &mut impl Rng) -> Result<Invented, Error> {
        let BivariatePopulation { scale, step, mean, mean_sd, spread, ln_spread_sd, correlations } = *population;
        let (low, high) = correlations;
        SettingError::require(mean.is_finite(), "mean", "finite")?;
        require_not_negative([
            ("step", step),
            ("mean_sd", mean_sd),
            ("spread", spread),
            ("ln_spread_sd", ln_spread_sd),
        ])?;
        SettingError::require(-1.0 <= low && low <= high && high <= 1.0, "the correlations", "in order, within ±1")?;
        let standardised_truth = draw_normals(self.students, 0.0, 1.0, rng);
        let grader_means = draw_normals(self.students, mean, mean_sd, rng);
        let grader_spreads = draw_normals(self.students, 0.0, ln_spread_sd, rng).exp() * spread;
        let grader_correlations: Vec<f64> = (0..self.students).map(|_| rng.random_range(low..=high)).collect();
        let allocation = self.allocate(rng);
        let noises = draw_normals(allocation.len(), 0.0, 1.0, rng);

        let reviews = allocation.into_iter().zip(noises).map(|((author, grader), noise)| {
            let rho = grader_correlations[grader];
            let standardised = rho * standardised_truth[author] + (1.0 - rho * rho).sqrt() * noise;
            let grade = round_onto_scale(grader_means[grader] + grader_spreads[grader] * standardised, scale, step);
            InventedReview { author, grader, grade }
        });
        let true_grade = |standardised: &f64| round_onto_scale(mean + spread * standardised, scale, step);
        let mut invented = Invented::new(scale, standardised_truth.iter().map(true_grade).collect(), reviews)?;
        let true_grader = |grader: usize| TrueGrader {
            bias: grader_means[grader] - mean,
            spread: grader_spreads[grader],
            correlation: grader_correlations[grader],
        };
        invented.graders = (0..self.students).map(true_grader).collect();
        Ok(invented)
    }

    /// A class drawn from the trust distributions of PAAS.
    pub fn paas(self, population: &PaasPopulation, rng: &mut impl Rng) -> Result<Invented, Error> {
        let PaasPopulation { top_mark, largest_habit, least_consistency } = *population;
        SettingError::require((0.0..=1.0).contains(&least_consistency), "least_consistency", "from 0 to 1")?;
        let scale = Scale::new(0.0, top_mark.into())?;
        let largest_difference = i64::from(largest_habit);
        let truth: Vec<f64> = (0..self.students).map(|_| rng.random_range(0..=top_mark).into()).collect();
        let draw_habit = |_| {
            let usual_difference = rng.random_range(-largest_difference..=largest_difference) as f64;
            let consistency = rng.random_range(least_consistency..=1.0);
            Habit { usual_difference, consistency }
        };
        let habits: Vec<Habit> = (0..self.students).map(draw_habit).collect();
        let allocation = self.allocate(rng);

        let reviews = allocation.into_iter().map(|(author, grader)| {
            let habit = &habits[grader];
            let grade = if rng.random_bool(habit.consistency) {
                scale.clamp(truth[author] - habit.usual_difference)
            } else {
                rng.random_range(0..=top_mark).into()
            };
            InventedReview { author, grader, grade }
        });
        let mut invented = Invented::new(scale, truth.clone(), reviews)?;
        invented.graders = habits.iter().map(|habit| habit.moments(top_mark)).collect();
        Ok(invented)
    }
}
