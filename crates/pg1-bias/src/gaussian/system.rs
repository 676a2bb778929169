//! The normal equations of the grades and the biases given σ², and their solution by conjugate gradients.
//!
//! Times σ², they are as follows, where n counts reviews and each λ is a prior's weight in reviews.
//!
//! ```text
//! for each ungraded submission:  (n + λ_grade)·grade + Σ its graders' biases = right side
//! for each grader:               (n + λ_bias)·bias   + Σ the grades they saw = right side
//! ```
//!
//! The first kind gives each grade outright, so the grades are eliminated and only the biases are iterated on.

use super::lanes::{self, Lanes};
use crate::settings::Pg1Settings;
use crate::sums::ReviewSums;

/// The most steps of conjugate gradients. Chosen by hand, to bound the time; a solution that needs more is flagged.
const MAX_STEPS: usize = 2000;

/// One value for each unknown of the system.
pub(crate) struct Effects<T> {
    /// In the order of [`ReviewSums::ungraded`].
    pub grades: Vec<T>,
    /// In the order of the graders.
    pub biases: Vec<T>,
}

/// A result of conjugate gradients.
pub(super) struct Solution<T> {
    pub effects: Effects<T>,
    /// Whether the tolerance was reached.
    pub converged: bool,
}

/// The equations at one value of σ².
pub(super) struct System<'a> {
    pub sums: &'a ReviewSums,
    /// The graders of each ungraded submission, one submission after another.
    pub graders: &'a [u32],
    /// σ²
    pub noise_variance: f64,
    /// λ_grade: σ² over a grade's prior variance.
    pub grade_prior_weight: f64,
    /// λ_bias: σ² over a bias's prior variance.
    bias_prior_weight: f64,
}

/// The equation of one ungraded submission.
pub(super) struct Row<'a> {
    /// 1/(n + λ_grade)
    pub inverse_diagonal: f64,
    pub graders: &'a [u32],
}

impl<'a> System<'a> {
    pub fn new(settings: &Pg1Settings, sums: &'a ReviewSums, graders: &'a [u32], noise_variance: f64) -> Self {
        Self {
            sums,
            graders,
            noise_variance,
            grade_prior_weight: noise_variance / settings.grade_sd.powi(2),
            bias_prior_weight: noise_variance / settings.bias_sd.powi(2),
        }
    }

    /// One row for each ungraded submission.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        let mut remaining = self.graders;
        self.sums.ungraded.iter().map(move |submission| Row {
            inverse_diagonal: 1.0 / (submission.review_count as f64 + self.grade_prior_weight),
            graders: remaining.split_off(..submission.review_count).unwrap_or_default(),
        })
    }

    /// n + λ_bias, for each grader.
    pub fn bias_diagonal(&self) -> impl Iterator<Item = f64> {
        self.sums.review_counts.iter().map(|count| count + self.bias_prior_weight)
    }

    /// Solves for the right side in each lane, until each residual has shrunk by the factor `tolerance`.
    pub fn solve<L: Lanes>(&self, right_sides: Effects<L>, tolerance: f64) -> Solution<L> {
        let Effects { mut grades, biases: mut reduced_sides } = right_sides;
        for (row, &side) in self.rows().zip(&grades) {
            lanes::add_at(row.graders, &mut reduced_sides, side * -row.inverse_diagonal);
        }
        let (biases, converged) = self.conjugate_gradients(reduced_sides, tolerance);
        // Each grade's right side is replaced by the grade.
        for (row, grade) in self.rows().zip(&mut grades) {
            *grade = (*grade - lanes::sum_at(row.graders, &biases)) * row.inverse_diagonal;
        }
        Solution { effects: Effects { grades, biases }, converged }
    }

    /// The biases, and whether they converged. It starts at 0, so the first residuals are the right sides. The
    /// preconditioner is the diagonal.
    fn conjugate_gradients<L: Lanes>(&self, mut residuals: Vec<L>, tolerance: f64) -> (Vec<L>, bool) {
        let len = residuals.len();
        let diagonal: Vec<f64> = self.bias_diagonal().collect();
        let preconditioner: Vec<f64> = self.bias_diagonal().map(f64::recip).collect();
        let mut biases = vec![L::default(); len];
        let mut directions = vec![L::default(); len];
        // The matrix times the directions.
        let mut products = vec![L::default(); len];

        let mut norm = lanes::sum(len, |i| residuals[i] * residuals[i] * preconditioner[i]);
        let small_norm = norm * tolerance.powi(2);
        // The share of the old direction that the new one keeps.
        let mut momentum = L::default();
        for _ in 0..MAX_STEPS {
            if norm.is_at_most(small_norm) {
                break;
            }
            for i in 0..len {
                directions[i] = residuals[i] * preconditioner[i] + momentum * directions[i];
                products[i] = directions[i] * diagonal[i];
            }
            // So far the products have the diagonal alone. The eliminated grades give the rest of the matrix.
            for row in self.rows() {
                let direction_sum = lanes::sum_at(row.graders, &directions);
                lanes::add_at(row.graders, &mut products, direction_sum * -row.inverse_diagonal);
            }

            let step = norm.ratio(lanes::sum(len, |i| directions[i] * products[i]));
            let next_norm = lanes::sum(len, |i| {
                biases[i] = biases[i] + step * directions[i];
                residuals[i] = residuals[i] - step * products[i];
                residuals[i] * residuals[i] * preconditioner[i]
            });
            momentum = next_norm.ratio(norm);
            norm = next_norm;
        }
        (biases, norm.is_at_most(small_norm))
    }
}
