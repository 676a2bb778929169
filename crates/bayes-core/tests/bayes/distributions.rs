//! Densities against statrs and closed forms, and sampling against the distribution functions.

use bayes_core::distributions::*;
use ndarray::{Array2, array};
use rand::SeedableRng;
use rand::distr::Distribution;
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{self as reference, Continuous, ContinuousCDF, Discrete, DiscreteCDF};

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

#[track_caller]
fn assert_close(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-9 * (1.0 + want.abs()), "{got} against {want}");
}

/// Each of the first counts is drawn as often as its probability says, within four standard errors.
fn assert_draws_match(distribution: &(impl Univariate + Distribution<f64>)) {
    let draws = draws(distribution);
    for count in (0..10).map(f64::from) {
        let expected = distribution.ln_pdf(count).exp() * DRAWS as f64;
        let seen = draws.iter().filter(|&&draw| draw == count).count() as f64;
        assert!((seen - expected).abs() <= 4.0 * expected.sqrt() + 1.0, "{count}: {seen} against {expected}");
    }
}

#[test]
fn scalar_distributions_match_statrs() {
    macro_rules! check {
        ($ours:expr, $theirs:expr) => {
            let ours = $ours.unwrap();
            let theirs = $theirs.unwrap();
            for x in [0.01, 0.2, 0.9, 7.5].into_iter().filter(|&x| theirs.pdf(x) > 0.0) {
                assert_close(ours.ln_pdf(x), theirs.ln_pdf(x));
                assert_close(ours.ln_cdf(x), theirs.cdf(x).ln());
                assert_close(ours.ln_ccdf(x), theirs.sf(x).ln());
            }
            assert_follows(draws(ours), |x| theirs.cdf(x));
        };
    }
    check!(Normal::new(1.0, 2.0), reference::Normal::new(1.0, 2.0));
    check!(StudentT::new(3.5, 1.0, 2.0), reference::StudentsT::new(1.0, 2.0, 3.5));
    check!(Cauchy::new(1.0, 2.0), reference::Cauchy::new(1.0, 2.0));
    check!(Gamma::new(0.7, 2.0), reference::Gamma::new(0.7, 2.0));
    check!(InverseGamma::new(3.0, 2.0), reference::InverseGamma::new(3.0, 2.0));
    check!(Exponential::new(0.4), reference::Exp::new(0.4));
    check!(LogNormal::new(0.3, 1.5), reference::LogNormal::new(0.3, 1.5));
    check!(Beta::new(0.4, 3.0), reference::Beta::new(0.4, 3.0));
}

#[test]
fn discrete_distributions_match_statrs() {
    macro_rules! check {
        ($ours:expr, $theirs:expr) => {
            let ours = $ours.unwrap();
            let theirs = $theirs.unwrap();
            for k in [0, 1, 2] {
                assert_close(ours.ln_pdf(k as f64), theirs.ln_pmf(k));
                assert_close(ours.ln_cdf(k as f64 + 0.5), theirs.cdf(k).ln());
                assert_close(ours.ln_ccdf(k as f64), theirs.sf(k).ln());
            }
            assert_eq!([ours.ln_pdf(0.5), ours.ln_pdf(-1.0), ours.ln_cdf(-1.0)], [f64::NEG_INFINITY; 3]);
            assert_eq!(ours.ln_ccdf(f64::INFINITY), f64::NEG_INFINITY);
            assert_draws_match(&ours);
        };
    }
    check!(Binomial::new(9, 0.8), reference::Binomial::new(0.8, 9));
    check!(Poisson::new(3.5), reference::Poisson::new(3.5));
    check!(NegativeBinomial::new(6.0, 1.5), reference::NegativeBinomial::new(1.5, 0.2));
    check!(Categorical::new(&[0.1, 0.5, 0.3, 0.0, 0.1]), reference::Categorical::new(&[1.0, 5.0, 3.0, 0.0, 1.0]));
    check!(Categorical::from_logits(&[900.0; 4]), reference::Categorical::new(&[1.0; 4]));
    // These cuts are at the logistic distribution's quartiles.
    let quartile = 3_f64.ln();
    let cuts = [2.0 - quartile, 2.0, 2.0 + quartile];
    check!(Categorical::ordered_logit(2.0, &cuts), reference::Categorical::new(&[1.0; 4]));
}

/// The values are from arithmetic with 400 digits. Each probability underflows an `f64`.
#[test]
fn far_tails_keep_their_logarithms() {
    let cases: [(Box<dyn Univariate>, f64, f64); 5] = [
        (Box::new(Normal::new(0.0, 1.0).unwrap()), 60.0, -1805.0135606805673),
        (Box::new(Gamma::new(2.5, 3.0).unwrap()), 500.0, -1489.313852456615),
        (Box::new(StudentT::new(30.0, 0.0, 1.0).unwrap()), 1e15, -987.7732001385981),
        (Box::new(Poisson::new(0.01).unwrap()), 200.0, -1794.184449977907),
        (Box::new(Binomial::new(1000, 0.01).unwrap()), 900.0, -3830.537259214461),
    ];
    for (distribution, x, ln_upper_tail) in cases {
        assert_close(distribution.ln_ccdf(x), ln_upper_tail);
    }
    // With a huge shape it is the Poisson distribution.
    assert_close(NegativeBinomial::new(3.0, 1e18).unwrap().ln_pdf(2.0), 4.5_f64.ln() - 3.0);
}

#[test]
fn truncated_and_mixed_distributions_are_what_their_parts_say() {
    let standard = reference::Normal::standard();
    // The second range is too rare to be hit by drawing until a value fits.
    for (low, high) in [(-0.5, 2.0), (4.0, f64::INFINITY), (f64::NEG_INFINITY, -1.0)] {
        let truncated = Truncated::new(Normal::new(0.0, 1.0).unwrap(), low, high).unwrap();
        let mass = standard.sf(low) - standard.sf(high);
        let inside = low.max(high.min(5.0) - 0.5);
        assert_close(truncated.ln_pdf(inside), (standard.pdf(inside) / mass).ln());
        assert_close(truncated.ln_ccdf(inside), ((standard.sf(inside) - standard.sf(high)) / mass).ln());
        assert_follows(draws(truncated), |x| (standard.sf(low) - standard.sf(x)) / mass);
    }
    let positive_counts = Truncated::new(Poisson::new(0.02).unwrap(), 1.0, f64::INFINITY).unwrap();
    assert_close(positive_counts.ln_pdf(1.0), (0.02 / 0.02_f64.exp_m1()).ln());
    assert_draws_match(&positive_counts);

    let components = vec![Normal::new(-2.0, 1.0).unwrap(), Normal::new(3.0, 1.0).unwrap()];
    let mixture = Mixture::new(&[0.3, 0.7], components).unwrap();
    assert_close(mixture.ln_pdf(0.0), (0.3 * standard.pdf(2.0) + 0.7 * standard.pdf(3.0)).ln());
    assert_follows(draws(mixture), |x| 0.3 * standard.cdf(x + 2.0) + 0.7 * standard.cdf(x - 3.0));
}

#[test]
fn a_dirichlet_has_beta_margins_even_where_its_gammas_underflow() {
    let dirichlet = Dirichlet::new(array![0.5, 2.0, 3.0]).unwrap();
    let margin = reference::Beta::new(2.0, 3.5).unwrap();
    assert_follows(draws(&dirichlet).iter().map(|shares| shares[1]).collect(), |x| margin.cdf(x));
    assert_close(Dirichlet::new(array![1.0, 2.0, 2.0]).unwrap().ln_pdf(array![0.5, 0.2, 0.3].view()), 1.44_f64.ln());
    let sparse = draws(Dirichlet::new(array![1e-4, 1e-4]).unwrap());
    assert!(sparse.iter().all(|shares| (shares.sum() - 1.0).abs() < 1e-9));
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
    assert!(Binomial::new(3, 1.1).is_err());
    assert!(Categorical::new(&[0.5, 0.6]).is_err());
    assert!(Categorical::ordered_logit(0.0, &[1.0, 1.0]).is_err());
    assert!(Truncated::new(Poisson::new(1.0).unwrap(), 1.2, 1.8).is_err());
    assert!(Truncated::new(Exponential::new(1.0).unwrap(), 2.0, 1.0).is_err());
    assert!(Mixture::new(&[1.0], Vec::<Normal>::new()).is_err());
    assert!(MultiNormal::new(array![0.0, 0.0], array![[1.0, 0.5], [0.5, 1.0]]).is_err());
}
