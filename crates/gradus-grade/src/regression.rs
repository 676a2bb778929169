//! A small Bayesian linear regression, whose coefficients have independent normal priors around zero.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// How many observations the guess at the noise is worth. Chosen by hand.
const GUESS_WEIGHT: f64 = 4.0;
/// The noise and the coefficients are estimated in turn, and have settled after this many rounds.
const ROUNDS: usize = 4;

pub(crate) struct Observation {
    pub predictors: Vec<f64>,
    pub outcome: f64,
}

pub(crate) struct Regression {
    coefficients: DVector<f64>,
    covariance: DMatrix<f64>,
    pub noise_variance: f64,
    /// How many standard deviations a 90% interval reaches to either side: Student's, since the noise is estimated.
    pub reach: f64,
}

impl Regression {
    /// Σ = (XᵀX/σ² + diag(prior⁻²))⁻¹ and β = Σ Xᵀy/σ². Nothing if an input is not finite.
    pub fn fit(observations: &[Observation], prior_sds: &[f64], noise_sd_guess: f64) -> Option<Self> {
        let size = prior_sds.len();
        let design = DMatrix::from_fn(observations.len(), size, |row, column| observations[row].predictors[column]);
        let outcomes = DVector::from_fn(observations.len(), |row, _| observations[row].outcome);
        let gram = design.tr_mul(&design);
        let moments = design.tr_mul(&outcomes);
        let prior_precision = DMatrix::from_diagonal(&DVector::from_fn(size, |index, _| prior_sds[index].powi(-2)));

        let mut noise_variance = noise_sd_guess.powi(2);
        let mut fit = None;
        for _ in 0..ROUNDS {
            let covariance = (&gram / noise_variance + &prior_precision).cholesky()?.inverse();
            let coefficients = &covariance * &moments / noise_variance;
            let spent_freedom = covariance.dot(&gram) / noise_variance;
            let freedom = observations.len() as f64 - spent_freedom + GUESS_WEIGHT;
            let squares = (&outcomes - &design * &coefficients).norm_squared();
            noise_variance = (squares + GUESS_WEIGHT * noise_sd_guess.powi(2)) / freedom;
            fit = Some((coefficients, covariance, freedom));
        }
        let (coefficients, covariance, freedom) = fit?;
        let reach = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.95);
        Some(Self { coefficients, covariance, noise_variance, reach })
    }

    pub fn coefficient(&self, index: usize) -> f64 {
        self.coefficients[index]
    }

    /// The posterior mean of xᵀβ.
    pub fn mean(&self, predictors: &[f64]) -> f64 {
        predictors.iter().zip(&self.coefficients).map(|(predictor, coefficient)| predictor * coefficient).sum()
    }

    /// The posterior variance of xᵀβ, without the noise.
    pub fn variance(&self, predictors: &[f64]) -> f64 {
        let predictors = DVector::from_column_slice(predictors);
        predictors.dot(&(&self.covariance * &predictors))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_a_flat_prior_an_intercept_is_the_mean_with_its_standard_error() {
        let observations: Vec<_> = [1.0, 2.0, 6.0].map(|outcome| Observation { predictors: vec![1.0], outcome }).into();
        // The guess is the sample variance, 7, so it stays.
        let fit = Regression::fit(&observations, &[1e6], 7.0_f64.sqrt()).unwrap();
        assert!((fit.mean(&[1.0]) - 3.0).abs() < 1e-6 && (fit.variance(&[1.0]) - 7.0 / 3.0).abs() < 1e-6);
        assert!((fit.reach - 1.943).abs() < 1e-3, "Student's t with 2 + 4 degrees of freedom");
    }
}
