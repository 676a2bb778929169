//! Regression by one Gaussian process (Rasmussen and Williams, *Gaussian Processes for Machine Learning*, 2006).
//!
//! The targets y have the covariance s·K, where K is the kernel matrix with the noise on its diagonal. The common
//! factor s has a scaled inverse χ² prior, and is integrated out.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, KernelTerms};
use crate::vector::dot;

/// The scale of the prior of the common factor s, which has no unit. Chosen by hand.
const FACTOR_PRIOR_SCALE: f64 = 0.6;
/// The degrees of freedom of that prior: how many essays it is worth. Chosen by hand.
const FACTOR_PRIOR_ESSAYS: f64 = 4.0;

/// A Gaussian process that is conditioned on the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GaussianProcess {
    kernel: Kernel,
    /// K⁻¹ y
    alpha: Vec<f64>,
    /// The rows of L⁻¹ up to the diagonal, where K = L Lᵀ.
    #[serde(rename = "whitener")]
    inverse_cholesky: Vec<Vec<f64>>,
    /// The posterior mean of the common factor s.
    #[serde(rename = "scale")]
    common_factor: f64,
}

/// A process, with how well it explains the scored essays.
pub(super) struct ProcessFit {
    pub process: GaussianProcess,
    /// The logarithm of the marginal likelihood, up to a constant.
    pub ln_evidence: f64,
    /// Each target as it is predicted from the other ones (Eq. 5.12).
    pub leave_one_out: Vec<f64>,
}

/// The predictive distribution of one essay's target.
pub(super) struct Predictive {
    pub mean: f64,
    /// The variance that more scored essays would remove.
    pub model_variance: f64,
    /// The variance of the teacher's own noise, which they would not.
    pub noise_variance: f64,
}

impl GaussianProcess {
    /// Conditions on the targets. `terms[i][j]` is between scored essays i and j. `None` unless K is positive definite.
    pub fn fit(kernel: Kernel, terms: &[Vec<KernelTerms>], targets: &[f64]) -> Option<ProcessFit> {
        let count = targets.len();
        let covariances = DMatrix::from_fn(count, count, |row, column| {
            let noise = if row == column { kernel.noise_variance } else { 0.0 };
            kernel.covariance(&terms[row][column]) + noise
        });
        let cholesky = covariances.cholesky()?.unpack();
        let inverse = cholesky.solve_lower_triangular(&DMatrix::identity(count, count))?;
        let row_to_diagonal = |row: usize| (0..=row).map(|column| inverse[(row, column)]).collect();
        let inverse_cholesky: Vec<Vec<f64>> = (0..count).map(row_to_diagonal).collect();

        let whitened_targets: Vec<f64> = inverse_cholesky.iter().map(|row| dot(row, targets)).collect();
        let alpha: Vec<f64> = inverse.column_iter().map(|column| dot(column.as_slice(), &whitened_targets)).collect();
        // yᵢ − αᵢ / (K⁻¹)ᵢᵢ
        let leave_one_out = (0..count).map(|i| targets[i] - alpha[i] / inverse.column(i).norm_squared()).collect();

        let sum_of_squares = dot(&whitened_targets, &whitened_targets) + FACTOR_PRIOR_SCALE * FACTOR_PRIOR_ESSAYS;
        let degrees_of_freedom = count as f64 + FACTOR_PRIOR_ESSAYS;
        let half_ln_determinant: f64 = (0..count).map(|i| cholesky[(i, i)].ln()).sum();
        let ln_evidence = -0.5 * degrees_of_freedom * sum_of_squares.ln() - half_ln_determinant;
        let common_factor = sum_of_squares / (degrees_of_freedom - 2.0);

        let process = Self { kernel, alpha, inverse_cholesky, common_factor };
        Some(ProcessFit { process, ln_evidence, leave_one_out })
    }

    /// Predicts an essay's target from its kernel terms with each scored essay, and with itself.
    pub fn predict(&self, with_scored: &[KernelTerms], with_itself: &KernelTerms) -> Predictive {
        let covariances: Vec<f64> = with_scored.iter().map(|terms| self.kernel.covariance(terms)).collect();
        let prior_variance = self.kernel.covariance(with_itself);
        let explained_variance: f64 = self.inverse_cholesky.iter().map(|row| dot(row, &covariances).powi(2)).sum();
        Predictive {
            mean: dot(&self.alpha, &covariances),
            model_variance: self.common_factor * (prior_variance - explained_variance).max(0.0),
            noise_variance: self.common_factor * self.kernel.noise_variance,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLOPE_VARIANCE: f64 = 2.0;
    const NOISE_VARIANCE: f64 = 0.5;
    const INPUTS: [f64; 5] = [0.3, -1.0, 2.0, 0.7, -0.2];
    const TARGETS: [f64; 5] = [0.1, -0.8, 1.1, 0.9, 0.4];

    fn linear(value: f64) -> KernelTerms {
        KernelTerms { prior_score_linear: value, ..KernelTerms::default() }
    }

    fn terms_with(input: f64, scored_inputs: &[f64]) -> Vec<KernelTerms> {
        scored_inputs.iter().map(|scored| linear(input * scored)).collect()
    }

    /// A line through the origin, fitted to the first few inputs.
    fn fit_first(count: usize) -> ProcessFit {
        let inputs = &INPUTS[..count];
        let terms: Vec<_> = inputs.iter().map(|&input| terms_with(input, inputs)).collect();
        let kernel = Kernel { weights: linear(SLOPE_VARIANCE), noise_variance: NOISE_VARIANCE };
        GaussianProcess::fit(kernel, &terms, &TARGETS[..count]).unwrap()
    }

    #[test]
    fn a_linear_kernel_gives_the_posterior_of_a_slope() {
        let slope_precision = 1.0 / SLOPE_VARIANCE + dot(&INPUTS, &INPUTS) / NOISE_VARIANCE;
        let slope = dot(&INPUTS, &TARGETS) / NOISE_VARIANCE / slope_precision;
        let input = 1.5;
        let predictive = fit_first(5).process.predict(&terms_with(input, &INPUTS), &linear(input * input));
        assert!((predictive.mean - input * slope).abs() < 1e-12);
        // The common factor cancels in the ratio of the variances.
        let expected_ratio = input * input / slope_precision / NOISE_VARIANCE;
        assert!((predictive.model_variance / predictive.noise_variance - expected_ratio).abs() < 1e-12);
    }

    #[test]
    fn leaving_one_out_is_fitting_without_it() {
        let last = INPUTS[4];
        let refitted = fit_first(4).process.predict(&terms_with(last, &INPUTS[..4]), &linear(last * last));
        assert!((fit_first(5).leave_one_out[4] - refitted.mean).abs() < 1e-12);
    }
}
