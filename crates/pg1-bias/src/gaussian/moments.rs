//! The posterior means and variances of the grades and the biases, given σ².
//!
//! Solving the system for data and priors that are pure noise gives a draw with the posterior's covariance. Such draws
//! supply the part of each variance that has no closed form. Only the noise's variance matters, so random signs serve.

use rand::Rng;

use super::lanes::{self, Batch};
use super::system::{Effects, Row, Solution, System};
use crate::sums::Ungraded;

/// The relative residual at which the means count as solved. Chosen by hand, far below what a grade shows.
pub(super) const MEAN_TOLERANCE: f64 = 1e-7;
/// The relative residual at which the means are good enough for their residuals. Chosen by hand.
pub(super) const TRIAL_TOLERANCE: f64 = 1e-3;
/// The relative residual at which a draw counts as solved. Chosen by hand, well below the draws' own sampling error.
const DRAW_TOLERANCE: f64 = 3e-3;

/// The posterior means, with each grade less its submission's peer mean.
pub(super) fn centred_means(system: &System<'_>, prior_grade_mean: f64, tolerance: f64) -> Solution<f64> {
    let grade_side = |submission: &Ungraded| system.grade_prior_weight * (prior_grade_mean - submission.peer_mean);
    let right_sides =
        Effects { grades: system.sums.ungraded.iter().map(grade_side).collect(), biases: system.sums.gap_sums.clone() };
    system.solve(right_sides, tolerance)
}

/// The posterior variances, estimated from one batch of draws.
///
/// By the law of total variance, each is the variance given all other values, plus that of the mean given them.
pub(super) fn variances(system: &System<'_>, rng: &mut impl Rng) -> Solution<f64> {
    let Solution { effects: draws, converged } = system.solve(random_right_sides(system, rng), DRAW_TOLERANCE);
    let total_variance = |inverse_diagonal: f64, neighbour_sums: Batch| {
        let conditional_variance = inverse_diagonal * system.noise_variance;
        let variance_of_conditional_mean = inverse_diagonal * inverse_diagonal * neighbour_sums.mean_square();
        conditional_variance + variance_of_conditional_mean
    };

    let mut grade_sums_by_grader = vec![Batch::default(); draws.biases.len()];
    for (row, &grade) in system.rows().zip(&draws.grades) {
        lanes::add_at(row.graders, &mut grade_sums_by_grader, grade);
    }
    let of_grade = |row: Row<'_>| total_variance(row.inverse_diagonal, lanes::sum_at(row.graders, &draws.biases));
    let of_bias = |(diagonal, grade_sums): (f64, Batch)| total_variance(1.0 / diagonal, grade_sums);
    let grades = system.rows().map(of_grade).collect();
    let biases = system.bias_diagonal().zip(grade_sums_by_grader).map(of_bias).collect();
    Solution { effects: Effects { grades, biases }, converged }
}

/// The right sides where every review and every prior is pure noise.
fn random_right_sides(system: &System<'_>, rng: &mut impl Rng) -> Effects<Batch> {
    // The summed noise of so many reviews, or of a prior with that weight.
    let mut noise_of = |reviews: f64| Batch::signs(rng.random()) * (system.noise_variance * reviews).sqrt();

    // A bias's prior, and the reviews of work that the teacher has graded, enter no grade's equation.
    let mut unshared_weights: Vec<f64> = system.bias_diagonal().collect();
    for &grader in system.graders {
        unshared_weights[grader as usize] -= 1.0;
    }
    let mut biases: Vec<Batch> = unshared_weights.iter().map(|weight| noise_of(weight.max(0.0))).collect();

    let mut grades = Vec::with_capacity(system.sums.ungraded.len());
    for row in system.rows() {
        let mut grade = noise_of(system.grade_prior_weight);
        for &grader in row.graders {
            let review_noise = noise_of(1.0);
            grade = grade + review_noise;
            lanes::add_at(&[grader], &mut biases, review_noise);
        }
        grades.push(grade);
    }
    Effects { grades, biases }
}

/// Σ (gap − grade − bias)² over all reviews, at the [`centred_means`], with the square multiplied out.
///
/// The gaps of an ungraded submission add up to 0, so there is no term in gap·grade.
pub(super) fn squared_residuals(system: &System<'_>, means: &Effects<f64>) -> f64 {
    let sums = system.sums;
    let mut by_grader = 0.0;
    for (grader, bias) in means.biases.iter().enumerate() {
        by_grader += bias * (sums.review_counts[grader] * bias - 2.0 * sums.gap_sums[grader]);
    }
    let mut by_submission = 0.0;
    for (row, grade) in system.rows().zip(&means.grades) {
        let bias_sum: f64 = row.graders.iter().map(|&grader| means.biases[grader as usize]).sum();
        by_submission += grade * (row.graders.len() as f64 * grade + 2.0 * bias_sum);
    }
    (sums.squared_gaps + by_grader + by_submission).max(0.0)
}
