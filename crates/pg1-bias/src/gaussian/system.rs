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

use std::array::from_fn;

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

    /// Solves for `N` right sides at once, until each residual has shrunk by the factor `tolerance`.
    pub fn solve<const N: usize>(&self, right_sides: Effects<Lanes<N>>, tolerance: f64) -> Solution<Lanes<N>> {
        let Effects { mut grades, biases: mut reduced_sides } = right_sides;
        for (row, side) in self.rows().zip(&grades) {
            lanes::add_at(row.graders, &mut reduced_sides, -row.inverse_diagonal, side);
        }
        let (biases, converged) = self.conjugate_gradients(reduced_sides, tolerance);
        // Each grade's right side is replaced by the grade.
        for (row, grade) in self.rows().zip(&mut grades) {
            let bias_sum = lanes::sum_at(row.graders, &biases);
            *grade = from_fn(|lane| row.inverse_diagonal * (grade[lane] - bias_sum[lane]));
        }
        Solution { effects: Effects { grades, biases }, converged }
    }

    /// The biases, and whether they converged. It starts at 0, so the first residuals are the right sides. The
    /// preconditioner is the diagonal.
    fn conjugate_gradients<const N: usize>(
        &self,
        mut residuals: Vec<Lanes<N>>,
        tolerance: f64,
    ) -> (Vec<Lanes<N>>, bool) {
        let preconditioner: Vec<f64> = self.bias_diagonal().map(f64::recip).collect();
        let mut biases = vec![[0.0; N]; residuals.len()];
        let mut directions = vec![[0.0; N]; residuals.len()];
        // The matrix times the directions.
        let mut products = vec![[0.0; N]; residuals.len()];

        let first_norm = squared_norm(&residuals, &preconditioner);
        let is_small = |norm: Lanes<N>| (0..N).all(|lane| norm[lane] <= tolerance.powi(2) * first_norm[lane]);
        let mut norm = first_norm;
        // The share of the old direction that the new one keeps.
        let mut momentum = [0.0; N];
        for _ in 0..MAX_STEPS {
            if is_small(norm) {
                break;
            }
            let outputs = directions.iter_mut().zip(&mut products);
            let inputs = residuals.iter().zip(&preconditioner);
            for ((direction, product), (residual, inverse_diagonal)) in outputs.zip(inputs) {
                *direction = from_fn(|lane| residual[lane] * inverse_diagonal + momentum[lane] * direction[lane]);
                *product = direction.map(|x| x / inverse_diagonal);
            }
            // So far the products have the diagonal alone. The eliminated grades give the rest of the matrix.
            for row in self.rows() {
                let direction_sum = lanes::sum_at(row.graders, &directions);
                lanes::add_at(row.graders, &mut products, -row.inverse_diagonal, &direction_sum);
            }

            let step = lanes::ratio(norm, dot(&directions, &products));
            add_multiple(&mut biases, step, &directions);
            add_multiple(&mut residuals, step.map(|step| -step), &products);

            let next_norm = squared_norm(&residuals, &preconditioner);
            momentum = lanes::ratio(next_norm, norm);
            norm = next_norm;
        }
        (biases, is_small(norm))
    }
}

/// Σ weight·x²
fn squared_norm<const N: usize>(xs: &[Lanes<N>], weights: &[f64]) -> Lanes<N> {
    let mut sum = [0.0; N];
    for (x, weight) in xs.iter().zip(weights) {
        lanes::add_product(&mut sum, x.map(|x| x * weight), x);
    }
    sum
}

/// Σ x·y
fn dot<const N: usize>(xs: &[Lanes<N>], ys: &[Lanes<N>]) -> Lanes<N> {
    let mut sum = [0.0; N];
    for (x, y) in xs.iter().zip(ys) {
        lanes::add_product(&mut sum, *x, y);
    }
    sum
}

/// Each total += factor·x.
fn add_multiple<const N: usize>(totals: &mut [Lanes<N>], factor: Lanes<N>, xs: &[Lanes<N>]) {
    for (total, x) in totals.iter_mut().zip(xs) {
        lanes::add_product(total, factor, x);
    }
}
