//! The path for large classes. Given σ², the posterior is Gaussian, and with many reviews σ² is nearly known.
//!
//! So this finds the most probable σ², and then the [`moments`] at that value, by solving a sparse [`system`].

mod lanes;
mod moments;
mod system;

use gradus_core::{Class, FitError, Run, stream};
use rayon::prelude::*;

use crate::settings::Pg1Settings;
use crate::sums::ReviewSums;
use system::{Effects, Solution, System};

/// The degrees of freedom, in reviews, from which σ counts as known. It is then known to 1/√(2·500) = 3%, and ignoring
/// that narrows an interval by 0.2%.
const MIN_DEGREES_OF_FREEDOM: f64 = 500.0;
/// The relative change of σ² in a round at which it has converged. Chosen by hand.
const NOISE_TOLERANCE: f64 = 3e-3;
/// The most rounds in the search for σ². Chosen by hand, to bound the time; a search that needs more is flagged.
const MAX_NOISE_ROUNDS: i32 = 30;
/// The batches of draws behind the variances. Chosen by hand: they leave a standard deviation off by about 2%.
const BATCHES: u64 = 16;
/// The batches of draws in a rough fit, which is only compared with others. Chosen by hand.
const ROUGH_BATCHES: u64 = 2;
/// The batches that are solved in parallel, between two reports of progress. Chosen by hand.
const BATCHES_AT_ONCE: usize = 4;
/// The share of the work that is reported as done once σ² is found. A rough guess.
const PROGRESS_AFTER_NOISE: f64 = 0.4;
/// The share of the search for σ² that is reported as left after each round of it. A rough guess.
const SEARCH_LEFT_PER_ROUND: f64 = 0.7;

/// The most probable variance of the noise.
pub(crate) struct NoiseEstimate {
    /// σ², on 0..10.
    pub variance: f64,
    /// The reviews that are left to estimate σ² with, once grades and biases are fitted.
    degrees_of_freedom: f64,
    converged: bool,
}

/// The posterior of the grades and the biases on 0..10, given the most probable noise.
pub(crate) struct GaussianPosterior {
    pub means: Effects<f64>,
    pub variances: Effects<f64>,
    pub noise: NoiseEstimate,
    /// Whether the search for the noise and every final solution reached their tolerances.
    converged: bool,
}

impl GaussianPosterior {
    /// Whether this can stand in for the full posterior.
    pub fn is_reliable(&self) -> bool {
        self.converged && self.noise.degrees_of_freedom >= MIN_DEGREES_OF_FREEDOM
    }
}

pub(crate) fn posterior(
    settings: &Pg1Settings,
    class: &Class,
    sums: &ReviewSums,
    run: &Run<'_>,
) -> Result<GaussianPosterior, FitError> {
    let reviews_of_ungraded = sums.ungraded.iter().flat_map(|submission| class.reviews_of(submission.id));
    let graders: Vec<u32> = reviews_of_ungraded.map(|review| review.grader.index() as u32).collect();
    let noise = estimate_noise(settings, sums, &graders, class.reviews().len(), run)?;

    let system = System::new(settings, sums, &graders, noise.variance);
    let mut means = moments::centred_means(&system, settings.grade_mean);
    for (grade, submission) in means.effects.grades.iter_mut().zip(&sums.ungraded) {
        *grade += submission.peer_mean;
    }
    let variances = average_variances(&system, run)?;

    let converged = noise.converged && means.converged && variances.converged;
    let posterior = GaussianPosterior { means: means.effects, variances: variances.effects, noise, converged };
    tracing::debug!(
        posterior.noise.variance,
        posterior.noise.degrees_of_freedom,
        reliable = posterior.is_reliable(),
        "Gaussian path done"
    );
    Ok(posterior)
}

/// The mode of ln σ² is a fixed point: σ² = (squared residuals + 2β₀) / (degrees of freedom + 2α₀).
fn estimate_noise(
    settings: &Pg1Settings,
    sums: &ReviewSums,
    graders: &[u32],
    review_count: usize,
    run: &Run<'_>,
) -> Result<NoiseEstimate, FitError> {
    let mut noise = NoiseEstimate { variance: sums.rough_noise_variance(), degrees_of_freedom: 0.0, converged: false };
    for round in 0..MAX_NOISE_ROUNDS {
        run.progress(PROGRESS_AFTER_NOISE * (1.0 - SEARCH_LEFT_PER_ROUND.powi(round)))?;
        let system = System::new(settings, sums, graders, noise.variance);
        // Every round takes the same random numbers, so that there is a fixed point to reach.
        let (means, variances) = rayon::join(
            || moments::centred_means(&system, settings.grade_mean).effects,
            || moments::variances(&system, &mut stream(run.seed(), 0)).effects,
        );
        let effective_grades = effective_count(&variances.grades, settings.grade_sd.powi(2));
        let effective_biases = effective_count(&variances.biases, settings.bias_sd.powi(2));
        let degrees_of_freedom = (review_count as f64 - (effective_grades + effective_biases)).max(0.0);
        let squares = moments::squared_residuals(&system, &means);
        let variance = (squares + 2.0 * settings.noise_scale) / (degrees_of_freedom + 2.0 * settings.noise_shape);

        let converged = (noise.variance / variance - 1.0).abs() < NOISE_TOLERANCE;
        noise = NoiseEstimate { variance, degrees_of_freedom, converged };
        if converged {
            break;
        }
    }
    Ok(noise)
}

/// The effective number of parameters that the data determine: Σ (1 − posterior variance / prior variance).
fn effective_count(posterior_variances: &[f64], prior_variance: f64) -> f64 {
    posterior_variances.iter().map(|variance| 1.0 - variance / prior_variance).sum()
}

/// The variances, averaged over batches of draws. Batch k has the random stream k, and the batches are added in order,
/// so the number of threads does not change the result.
fn average_variances(system: &System<'_>, run: &Run<'_>) -> Result<Solution<f64>, FitError> {
    let batch_count = if run.is_rough() { ROUGH_BATCHES } else { BATCHES };
    let batch_weight = 1.0 / batch_count as f64;
    let mut grades = vec![0.0; system.sums.ungraded.len()];
    let mut biases = vec![0.0; system.sums.review_counts.len()];
    let mut converged = true;

    let stream_indices: Vec<u64> = (1..=batch_count).collect();
    for (group, indices) in stream_indices.chunks(BATCHES_AT_ONCE).enumerate() {
        let batches_done = (group * BATCHES_AT_ONCE) as f64;
        run.progress(PROGRESS_AFTER_NOISE + (1.0 - PROGRESS_AFTER_NOISE) * batches_done / batch_count as f64)?;
        let batches: Vec<Solution<f64>> =
            indices.par_iter().map(|&index| moments::variances(system, &mut stream(run.seed(), index))).collect();
        for batch in batches {
            converged &= batch.converged;
            add_weighted(&mut grades, batch_weight, &batch.effects.grades);
            add_weighted(&mut biases, batch_weight, &batch.effects.biases);
        }
    }
    Ok(Solution { effects: Effects { grades, biases }, converged })
}

fn add_weighted(totals: &mut [f64], weight: f64, values: &[f64]) {
    for (total, value) in totals.iter_mut().zip(values) {
        *total += weight * value;
    }
}
