//! Keeps the line's slope above 0, so that better reviews never give a worse grade.
//!
//! The slope's prior is a normal that is cut off at 0. The posterior is then the normal one, cut off likewise.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::prior::Prior;
use super::regression::Posterior;
use crate::terms::WITHIN;

/// A slope that lies this many deviations above 0 is not cut off by any amount that a double holds.
const FAR_ABOVE: f64 = 8.0;
/// From this many deviations below 0, the normal tail is taken from its asymptotic form, since it would underflow.
const FAR_BELOW: f64 = -30.0;

/// The logarithm of the probability that a standard normal variable is under z, and its density at z over that.
fn ln_tail_and_hazard(z: f64) -> (f64, f64) {
    let normal = Normal::standard();
    if z > FAR_BELOW {
        let tail = normal.cdf(z);
        return (tail.ln(), normal.pdf(z) / tail);
    }
    let hazard = -z - 1.0 / z;
    (normal.ln_pdf(z) - hazard.ln(), hazard)
}

/// The evidence and the first two moments under the cut-off prior, from those under the whole one.
pub(super) fn cut_off(mut posterior: Posterior, prior: &Prior) -> Posterior {
    if prior.sd[WITHIN] == 0.0 {
        return posterior;
    }
    // The slope is 1 plus the coefficient.
    let (ln_prior_tail, _) = ln_tail_and_hazard((1.0 + prior.mean[WITHIN]) / prior.sd[WITHIN]);
    posterior.ln_evidence -= ln_prior_tail;
    let sd = posterior.covariance[(WITHIN, WITHIN)].sqrt();
    let z = (1.0 + posterior.mean[WITHIN]) / sd;
    if z < FAR_ABOVE {
        let (ln_tail, hazard) = ln_tail_and_hazard(z);
        let with_slope = posterior.covariance.column(WITHIN) / sd;
        posterior.ln_evidence += ln_tail;
        posterior.mean += with_slope * hazard;
        posterior.covariance -= with_slope * with_slope.transpose() * (hazard * (hazard + z)).clamp(0.0, 1.0);
    }
    posterior
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::prior::Kind;
    use crate::terms::{Matrix, Vector};

    #[test]
    fn the_moments_are_those_of_a_sum_over_positive_slopes() {
        let prior = Prior {
            kind: Kind::Line,
            ln_probability: 0.0,
            mean: Vector::zeros(),
            sd: Vector::repeat(0.1),
            group_variance: 1.0,
            jumping_group: None,
        };
        for slope in [-0.6, 0.0, 0.3] {
            let sd = 0.2;
            let mut whole =
                Posterior { ln_evidence: 0.0, mean: Vector::zeros(), covariance: Matrix::identity() * sd * sd };
            whole.mean[WITHIN] = slope - 1.0;
            let cut = cut_off(whole, &prior);

            let width = 1e-4;
            let normal = Normal::new(slope, sd).unwrap();
            let slopes = (0..30_000).map(|step| (f64::from(step) + 0.5) * width);
            let moment = |power: i32| slopes.clone().map(|x| x.powi(power) * normal.pdf(x) * width).sum::<f64>();
            let mean = moment(1) / moment(0);
            assert!((cut.ln_evidence - moment(0).ln()).abs() < 1e-5);
            assert!((1.0 + cut.mean[WITHIN] - mean).abs() < 1e-5);
            assert!((cut.covariance[(WITHIN, WITHIN)] - (moment(2) / moment(0) - mean * mean)).abs() < 1e-5);
        }
    }
}
