//! Densities against statrs and closed forms, and sampling against the distribution functions.

use bayes_core::distributions::{Cauchy, Gamma, InverseGamma, Lkj, MultiNormal, Normal, StudentT};
use ndarray::{Array2, array};
use rand::SeedableRng;
use rand::distr::Distribution;
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{self as reference, Continuous, ContinuousCDF};

const DRAWS: usize = 20_000;

fn draws<T>(distribution: impl Distribution<T>) -> Vec<T> {
    distribution.sample_iter(Xoshiro256PlusPlus::seed_from_u64(5)).take(DRAWS).collect()
}

/// Kolmogorov's statistic passes 1.95/√n once in a thousand.
fn assert_follows(mut draws: Vec<f64>, cdf: impl Fn(f64) -> f64) {
    draws.sort_by(f64::total_cmp);
    let distances = draws.iter().enumerate().map(|(rank, &x)| (cdf(x) - rank as f64 / DRAWS as f64).abs());
    let statistic = distances.fold(0.0, f64::max);
    assert!(statistic < 1.95 / (DRAWS as f64).sqrt(), "{statistic}");
}

#[test]
fn scalar_distributions_match_statrs() {
    macro_rules! check {
        ($ours:expr, $theirs:expr) => {
            let ours = $ours.unwrap();
            let theirs = $theirs.unwrap();
            assert!([0.2, 1.0, 7.5].iter().all(|&x| (ours.ln_pdf(x) - theirs.ln_pdf(x)).abs() < 1e-10));
            assert_follows(draws(ours), |x| theirs.cdf(x));
        };
    }
    check!(Normal::new(1.0, 2.0), reference::Normal::new(1.0, 2.0));
    check!(StudentT::new(3.5, 1.0, 2.0), reference::StudentsT::new(1.0, 2.0, 3.5));
    check!(Cauchy::new(1.0, 2.0), reference::Cauchy::new(1.0, 2.0));
    check!(Gamma::new(0.7, 2.0), reference::Gamma::new(0.7, 2.0));
    check!(InverseGamma::new(3.0, 2.0), reference::InverseGamma::new(3.0, 2.0));
}

#[test]
fn a_multivariate_normal_has_its_covariance() {
    let normal = MultiNormal::new(array![1.0, -1.0], array![[2.0, 0.0], [0.6, 0.8]]).unwrap();
    // The covariance is [[4, 1.2], [1.2, 1]], so the sum has variance 7.4.
    let sum = reference::Normal::new(0.0, 7.4_f64.sqrt()).unwrap();
    assert_follows(draws(&normal).iter().map(|x| x.sum()).collect(), |x| sum.cdf(x));
    let want = -0.5 * (1.0 - 2.4 + 4.0) / 2.56 - (std::f64::consts::TAU * 1.6).ln();
    assert!((normal.ln_pdf(array![2.0, 0.0].view()) - want).abs() < 1e-12);
}

#[test]
fn every_lkj_correlation_is_a_stretched_beta() {
    let size = 4;
    let eta = 1.5;
    let shape = eta - 1.0 + size as f64 / 2.0;
    let beta = reference::Beta::new(shape, shape).unwrap();
    let factors = draws(Lkj::new(size, eta).unwrap());
    let matrices: Vec<Array2<f64>> = factors.iter().map(|factor| factor.dot(&factor.t())).collect();
    for entry in [(1, 0), (2, 1), (3, 2)] {
        assert_follows(matrices.iter().map(|matrix| matrix[entry]).collect(), |rho| beta.cdf((rho + 1.0) / 2.0));
    }
    // The 3×3 correlation matrices fill a volume of π²/2.
    let at_identity = Lkj::new(3, 1.0).unwrap().ln_pdf(Array2::eye(3).view());
    assert!((at_identity + (std::f64::consts::PI.powi(2) / 2.0).ln()).abs() < 1e-12);
}

#[test]
fn bad_parameters_are_refused() {
    assert!(Normal::new(0.0, f64::NAN).is_err());
    assert!(Gamma::new(0.0, 1.0).is_err());
    assert!(Lkj::new(0, 1.0).is_err());
    assert!(MultiNormal::new(array![0.0, 0.0], array![[1.0, 0.5], [0.5, 1.0]]).is_err());
}
