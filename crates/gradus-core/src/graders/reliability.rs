//! How precise each grader's marks are, once their bias is set aside.
//!
//! A review less the mean of the m other reviews of its submission is normal, with its grader's bias for a mean and the
//! variance σ²/r + W/m. Here r is the grader's reliability, σ² the class's mean variance of noise, and W the variance
//! among the reviews of one submission. The bias is integrated out, and the posterior of ln r is summed on a grid.

use rayon::prelude::*;

use super::Ranged;
use crate::Class;
use crate::baseline::shares;
use crate::measures::{mean, mean_and_sd};

/// The standard deviation of the prior of ln r, whose mean is 0. Chosen by hand: nine in ten graders lie from 0.2 to 5.
const PRIOR_LN_SD: f64 = 1.0;
/// The least ln r on the grid. Chosen by hand, with the next two, to reach from 1/150 to 150.
const GRID_START: f64 = -5.0;
/// The distance of neighbouring points of the grid.
const GRID_STEP: f64 = 0.125;
/// The number of points of the grid.
const GRID_POINTS: usize = 81;
/// The least σ²/W. Chosen by hand: where biases explain nearly everything, the estimate of σ² can fall below 0.
const MIN_NOISE_SHARE: f64 = 0.05;

/// A review less the mean of the other reviews of its submission, as a share of the scale.
#[derive(Clone, Copy)]
struct Deviation {
    size: f64,
    /// W/m, the variance of that mean.
    reference_variance: f64,
}

/// Each grader's reliability with its 90% interval, in the order of their ids.
///
/// It is the precision of their marks, where 1 is that at the class's mean noise: at 0.25 their noise is twice that, and
/// at 4 half. A constant bias does not lower it. A grader has none with under two reviews of work that others have
/// reviewed too, or where no two reviews differ.
pub fn reliabilities(class: &Class) -> Vec<Option<Ranged>> {
    let within_variance = variance_within_submissions(class);
    let by_grader = deviations(class, within_variance);
    let noise_variance = mean_noise_variance(&by_grader).max(MIN_NOISE_SHARE * within_variance);
    let reliability = |deviations: &Vec<Deviation>| {
        (deviations.len() >= 2 && within_variance > f64::EPSILON).then(|| posterior(deviations, noise_variance))
    };
    by_grader.par_iter().map(reliability).collect()
}

/// W
fn variance_within_submissions(class: &Class) -> f64 {
    let compared = class.roster().submissions().map(|id| class.reviews_of(id)).filter(|reviews| reviews.len() >= 2);
    let variances = compared.filter_map(|reviews| mean_and_sd(reviews.iter().map(|review| review.share)));
    mean(variances.map(|(_, sd)| sd * sd)).unwrap_or_default()
}

fn deviations(class: &Class, within_variance: f64) -> Vec<Vec<Deviation>> {
    let mut by_grader = vec![Vec::new(); class.roster().graders().len()];
    let compared = class.roster().submissions().map(|id| class.reviews_of(id)).filter(|reviews| reviews.len() >= 2);
    for reviews in compared {
        let sum: f64 = shares(reviews).sum();
        let other_count = (reviews.len() - 1) as f64;
        for review in reviews {
            let size = review.share - (sum - review.share) / other_count;
            by_grader[review.grader.index()]
                .push(Deviation { size, reference_variance: within_variance / other_count });
        }
    }
    by_grader
}

/// σ², by the method of moments.
fn mean_noise_variance(by_grader: &[Vec<Deviation>]) -> f64 {
    let own_variance = |deviations: &Vec<Deviation>| {
        let (_, sd) = mean_and_sd(deviations.iter().map(|deviation| deviation.size))?;
        Some(sd * sd - mean(deviations.iter().map(|deviation| deviation.reference_variance))?)
    };
    mean(by_grader.iter().filter(|deviations| deviations.len() >= 2).filter_map(own_variance)).unwrap_or_default()
}

/// The median of r and its 90% interval.
fn posterior(deviations: &[Deviation], noise_variance: f64) -> Ranged {
    let ln_densities: [f64; GRID_POINTS] = std::array::from_fn(|index| {
        let ln_reliability = GRID_START + GRID_STEP * index as f64;
        let own_variance = noise_variance / ln_reliability.exp();
        -0.5 * ((ln_reliability / PRIOR_LN_SD).powi(2) + deviance(deviations, own_variance))
    });
    let peak = ln_densities.iter().copied().fold(f64::MIN, f64::max);
    let weights = ln_densities.map(|ln_density| (ln_density - peak).exp());
    let quantile = |level: f64| (GRID_START + GRID_STEP * quantile_index(&weights, level)).exp();
    Ranged { value: quantile(0.5), low: quantile(0.05), high: quantile(0.95) }
}

/// −2 ln of the likelihood under a flat prior of the bias: −Σ ln w + ln Σ w + Σ w (x − x̄)², with precisions w.
fn deviance(deviations: &[Deviation], own_variance: f64) -> f64 {
    let mut ln_precisions = 0.0;
    let mut precisions = 0.0;
    let mut weighted_sizes = 0.0;
    let mut weighted_squares = 0.0;
    for deviation in deviations {
        let precision = 1.0 / (own_variance + deviation.reference_variance);
        ln_precisions += precision.ln();
        precisions += precision;
        weighted_sizes += precision * deviation.size;
        weighted_squares += precision * deviation.size.powi(2);
    }
    precisions.ln() - ln_precisions + weighted_squares - weighted_sizes.powi(2) / precisions
}

/// Where on the grid this share of the weight is reached, if each point's weight is spread evenly around it.
fn quantile_index(weights: &[f64], level: f64) -> f64 {
    let mut remaining = level * weights.iter().sum::<f64>();
    for (index, &weight) in weights.iter().enumerate() {
        if remaining < weight {
            return index as f64 - 0.5 + remaining / weight;
        }
        remaining -= weight;
    }
    weights.len() as f64 - 0.5
}
