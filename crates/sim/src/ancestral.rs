//! Ancestral sampling: first each student's parameters, then the grades given those.

use gradus_core::{Scale, SettingError};
use ndarray::Array1;
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::StandardNormal;
use rand::Rng;

use crate::{Design, Error, Invented};

pub(crate) fn normals(count: usize, mean: f64, sd: f64, rng: &mut impl Rng) -> Array1<f64> {
    Array1::<f64>::random_using(count, StandardNormal, rng) * sd + mean
}

/// A grade as it is written down: on the scale, and rounded to the step unless that is 0.
pub(crate) fn written(grade: f64, scale: Scale, step: f64) -> f64 {
    scale.clamp(if step > 0.0 { (grade / step).round() / step.recip() } else { grade })
}

/// The students of PG1-bias (Eq. 10 to 13).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pg1Population {
    /// Grades are cut to it; an open scale leaves them as drawn. Default 0..10.
    pub scale: Scale,
    /// Grades are rounded to it. Default 0, which is no rounding.
    pub step: f64,
    /// The true grades' mean. Default 5.
    pub grade_mean: f64,
    /// Their standard deviation. Default 2.
    pub grade_sd: f64,
    /// That of the graders' biases. Default 1.
    pub bias_sd: f64,
    /// That of a review's noise. Default 1.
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
    /// Grades are cut to it. Default 0..10.
    pub scale: Scale,
    /// Grades are rounded to it. Default 0, which is no rounding.
    pub step: f64,
    /// The teacher's mean, and the centre of the students'. Default 5.
    pub mean: f64,
    /// The standard deviation of the students' means. Default 1.
    pub mean_sd: f64,
    /// The teacher's spread, and the median of the students'. Default 2.
    pub spread: f64,
    /// The standard deviation of the logarithms of the students' spreads. Default 0.2.
    pub ln_spread_sd: f64,
    /// Correlations with the teacher are uniform between these. Default 0.6 and 0.95.
    pub correlations: (f64, f64),
}

impl Default for BivariatePopulation {
    fn default() -> Self {
        let correlations = (0.6, 0.95);
        Self { scale: Scale::TEN, step: 0.0, mean: 5.0, mean_sd: 1.0, spread: 2.0, ln_spread_sd: 0.2, correlations }
    }
}

/// The graders of PAAS: each has a distribution over the difference from the teacher's mark, which is uniform.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaasPopulation {
    /// Marks are 0 to this. Default 10.
    pub top_mark: u32,
    /// A grader's usual difference is uniform within ± this. Default 2.
    pub largest_habit: u32,
    /// The chance of that difference is uniform from this to 1; otherwise the mark is random. Default 0.5.
    pub least_consistency: f64,
}

impl Default for PaasPopulation {
    fn default() -> Self {
        Self { top_mark: 10, largest_habit: 2, least_consistency: 0.5 }
    }
}

impl Design {
    /// A class drawn from PG1-bias.
    pub fn pg1(self, population: &Pg1Population, rng: &mut impl Rng) -> Result<Invented, Error> {
        let Pg1Population { scale, step, grade_mean, grade_sd, bias_sd, noise_sd } = *population;
        SettingError::require((grade_mean + grade_sd + bias_sd + noise_sd).is_finite(), "the settings", "finite")?;
        let truth = normals(self.students, grade_mean, grade_sd, rng).mapv(|grade| written(grade, scale, step));
        let (bias, pairs) = (normals(self.students, 0.0, bias_sd, rng), self.allocate(rng));
        let noise = normals(pairs.len(), 0.0, noise_sd, rng);
        let review = |((u, v), noise): ((usize, usize), f64)| (u, v, written(truth[u] + bias[v] + noise, scale, step));
        Invented::new(scale, truth.to_vec(), pairs.into_iter().zip(noise).map(review))
    }

    /// A class drawn from PG-bivariate.
    pub fn bivariate(self, population: &BivariatePopulation, rng: &mut impl Rng) -> Result<Invented, Error> {
        let BivariatePopulation { scale, step, mean, mean_sd, spread, ln_spread_sd, correlations: (low, high) } =
            *population;
        SettingError::require((mean + mean_sd + spread + ln_spread_sd).is_finite(), "the settings", "finite")?;
        SettingError::require(-1.0 <= low && low <= high && high <= 1.0, "the correlations", "in order, within ±1")?;
        let (quality, mu) = (normals(self.students, 0.0, 1.0, rng), normals(self.students, mean, mean_sd, rng));
        let sigma = normals(self.students, 0.0, ln_spread_sd, rng).exp() * spread;
        let rho: Vec<f64> = (0..self.students).map(|_| rng.random_range(low..=high)).collect();
        let pairs = self.allocate(rng);
        let noise = normals(pairs.len(), 0.0, 1.0, rng);
        let review = |((u, v), noise): ((usize, usize), f64)| {
            let standard = rho[v] * quality[u] + (1.0 - rho[v] * rho[v]).sqrt() * noise;
            (u, v, written(mu[v] + sigma[v] * standard, scale, step))
        };
        let truth = quality.iter().map(|t| written(mean + spread * t, scale, step)).collect();
        Invented::new(scale, truth, pairs.into_iter().zip(noise).map(review))
    }

    /// A class drawn from the trust distributions of PAAS.
    pub fn paas(self, population: &PaasPopulation, rng: &mut impl Rng) -> Result<Invented, Error> {
        let PaasPopulation { top_mark, largest_habit, least_consistency } = *population;
        SettingError::require((0.0..=1.0).contains(&least_consistency), "least_consistency", "from 0 to 1")?;
        let (scale, largest) = (Scale::new(0.0, top_mark.into())?, i64::from(largest_habit));
        let truth: Vec<f64> = (0..self.students).map(|_| rng.random_range(0..=top_mark).into()).collect();
        let habit = |_| (rng.random_range(-largest..=largest) as f64, rng.random_range(least_consistency..=1.0));
        let habits: Vec<(f64, f64)> = (0..self.students).map(habit).collect();
        let reviews = self.allocate(rng).into_iter().map(|(u, v)| {
            let (difference, consistency) = habits[v];
            let usual = rng.random_bool(consistency);
            (u, v, if usual { scale.clamp(truth[u] - difference) } else { rng.random_range(0..=top_mark).into() })
        });
        Invented::new(scale, truth.clone(), reviews)
    }
}
