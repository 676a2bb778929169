//! The path for large classes. Given σ², the posterior is Gaussian, and with many reviews σ² is nearly known.
//!
//! So this finds the most probable σ² in [`noise`], and then the [`moments`] at that value, by solving a sparse
//! [`system`].

mod lanes;
mod moments;
mod noise;
mod system;

use gradus_core::{Class, FitError, Run, stream};
use rayon::prelude::*;

use crate::settings::Pg1Settings;
use crate::sums::ReviewSums;
use noise::{NoiseEstimate, PROGRESS_AFTER_NOISE};
use system::{Effects, Solution, System};

/// The degrees of freedom, in reviews, from which σ counts as known. It is then known to 1/√(2·500) = 3%, and ignoring
/// that narrows an interval by 0.2%.
const MIN_DEGREES_OF_FREEDOM: f64 = 500.0;
/// The batches of draws behind the variances. Chosen by hand: they leave a standard deviation off by about 2%.
const BATCHES: u64 = 16;
/// The batches of draws in a rough fit, which is only compared with others. Chosen by hand.
const ROUGH_BATCHES: u64 = 2;
/// The batches that are solved in parallel, between two reports of progress. Chosen by hand.
const BATCHES_AT_ONCE: usize = 4;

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
    let noise = noise::estimate(settings, sums, &graders, class.reviews().len(), run)?;

    let system = System::new(settings, sums, &graders, noise.variance);
    let mut means = moments::centred_means(&system, settings.grade_mean, moments::MEAN_TOLERANCE);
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
