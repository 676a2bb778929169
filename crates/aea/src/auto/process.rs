//! One Gaussian process, whose kernel is a weighted sum of given parts.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::numbers::dot;

pub(super) const PARTS: usize = 8;
/// The parts of the kernel between two essays.
pub(super) type Parts = [f64; PARTS];

/// The prior of the kernel's common factor: its size, and how many essays it is worth.
const SCALE_PRIOR: (f64, f64) = (0.6, 4.0);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Kernel {
    pub weights: Parts,
    pub noise: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Process {
    kernel: Kernel,
    /// K⁻¹ y
    alpha: Vec<f64>,
    /// The rows of L⁻¹ up to the diagonal, where K = L Lᵀ.
    whitener: Vec<Vec<f64>>,
    /// The posterior mean of the kernel's common factor.
    scale: f64,
}

pub(super) struct Fitted {
    pub process: Process,
    /// The marginal likelihood, up to a constant, with the common factor integrated out.
    pub ln_evidence: f64,
    /// Each target as the others predict it (Rasmussen and Williams, 2006, Eq. 5.12).
    pub left_out: Vec<f64>,
}

pub(super) struct Belief {
    pub mean: f64,
    /// What more scored essays would remove, and what they would not.
    pub unknown: f64,
    pub noise: f64,
}

impl Process {
    /// Nothing if the kernel matrix is not positive definite.
    pub fn fit(kernel: Kernel, parts: &[Vec<Parts>], targets: &[f64]) -> Option<Fitted> {
        let count = targets.len();
        let entry = |i: usize, j: usize| dot(&kernel.weights, &parts[i][j]) + if i == j { kernel.noise } else { 0.0 };
        let lower = DMatrix::from_fn(count, count, entry).cholesky()?.unpack();
        let inverse = lower.solve_lower_triangular(&DMatrix::identity(count, count))?;
        let whitener: Vec<Vec<f64>> = (0..count).map(|i| (0..=i).map(|j| inverse[(i, j)]).collect()).collect();
        let white: Vec<f64> = whitener.iter().map(|row| dot(row, targets)).collect();
        let alpha: Vec<f64> = inverse.column_iter().map(|column| dot(column.as_slice(), &white)).collect();
        let left_out = |i: usize| targets[i] - alpha[i] / inverse.column(i).norm_squared();
        let (squares, freedom) = (dot(&white, &white) + SCALE_PRIOR.0 * SCALE_PRIOR.1, count as f64 + SCALE_PRIOR.1);
        Some(Fitted {
            ln_evidence: -0.5 * freedom * squares.ln() - (0..count).map(|i| lower[(i, i)].ln()).sum::<f64>(),
            left_out: (0..count).map(left_out).collect(),
            process: Self { kernel, alpha, whitener, scale: squares / (freedom - 2.0) },
        })
    }

    /// From an essay's parts with each scored essay, and with itself.
    pub fn predict(&self, others: &[Parts], own: &Parts) -> Belief {
        let covariances: Vec<f64> = others.iter().map(|parts| dot(&self.kernel.weights, parts)).collect();
        let explained: f64 = self.whitener.iter().map(|row| dot(row, &covariances).powi(2)).sum();
        Belief {
            mean: dot(&self.alpha, &covariances),
            unknown: self.scale * (dot(&self.kernel.weights, own) - explained).max(0.0),
            noise: self.scale * self.kernel.noise,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KERNEL: Kernel = Kernel { weights: [2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], noise: 0.5 };
    const POINTS: [f64; 5] = [0.3, -1.0, 2.0, 0.7, -0.2];
    const TARGETS: [f64; 5] = [0.1, -0.8, 1.1, 0.9, 0.4];

    fn row(x: f64, points: &[f64]) -> Vec<Parts> {
        points.iter().map(|other| [x * other; PARTS]).collect()
    }

    fn fit(count: usize) -> Fitted {
        let parts: Vec<_> = POINTS[..count].iter().map(|&x| row(x, &POINTS[..count])).collect();
        Process::fit(KERNEL, &parts, &TARGETS[..count]).unwrap()
    }

    #[test]
    fn a_linear_kernel_gives_the_posterior_of_a_slope() {
        let precision = 1.0 / 2.0 + dot(&POINTS, &POINTS) / 0.5;
        let belief = fit(5).process.predict(&row(1.5, &POINTS), &[2.25; PARTS]);
        assert!((belief.mean - 1.5 * dot(&POINTS, &TARGETS) / 0.5 / precision).abs() < 1e-12);
        assert!((belief.unknown / belief.noise - 2.25 / precision / 0.5).abs() < 1e-12);
    }

    #[test]
    fn leaving_one_out_is_fitting_without_it() {
        let refitted = fit(4).process.predict(&row(POINTS[4], &POINTS[..4]), &[0.04; PARTS]);
        assert!((fit(5).left_out[4] - refitted.mean).abs() < 1e-12);
    }
}
