//! The diagnostics against theory, and on runs that are known to be bad.

use bayes_core::diagnostics::Summary;
use bayes_core::{Model, Name, Nuts};
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Four chains of xₜ = carry·xₜ₋₁ + standard normal noise.
fn autoregression(carry: f64, draws: usize) -> Array2<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut last = 0.0;
    Array2::from_shape_simple_fn((4, draws), || {
        last = carry * last + rng.sample::<f64, _>(StandardNormal);
        last
    })
}

#[test]
fn effective_size_of_an_autoregression_is_as_in_theory() {
    // 0.98 needs more lags than are summed directly.
    for carry in [-0.3, 0.0, 0.6, 0.98] {
        let summary = Summary::of(autoregression(carry, 50_000).view());
        let theory = 200_000.0 * (1.0 - carry) / (1.0 + carry);
        assert!((summary.ess_bulk / theory - 1.0).abs() < 0.15, "{carry}: {} against {theory}", summary.ess_bulk);
        assert!((summary.mcse_mean * theory.sqrt() / summary.sd - 1.0).abs() < 0.08);
        assert!(summary.rhat < 1.01);
    }
}

#[test]
fn a_stuck_a_shifted_and_a_narrow_chain_each_raise_r_hat() {
    let stuck: fn(f64) -> f64 = |_| 0.3;
    let shifted = |x| x + 1.0;
    let narrow = |x| x * 0.3;
    for fault in [stuck, shifted, narrow] {
        let mut draws = autoregression(0.0, 1000);
        draws.row_mut(2).mapv_inplace(fault);
        assert!(Summary::of(draws.view()).rhat > 1.05);
    }
}

#[test]
fn a_funnel_is_caught_and_its_non_centred_form_passes() {
    let health = |centred: bool| {
        let model = Model::build(|m| {
            let ln_variance = m.real("v");
            let x = m.real(Name::unreported(("x", 9)));
            m.normal(ln_variance, 0.0, 3.0);
            m.normal(x, 0.0, if centred { (ln_variance * 0.5).exp() } else { m.constant(&[1.0]) });
        });
        Nuts::default().sample(&model.unwrap(), 1).unwrap().health()
    };
    assert!(!health(true).is_good(), "{:?}", health(true));
    assert!(health(false).is_good());
}

#[test]
fn too_few_or_broken_draws_give_no_diagnostics() {
    assert!(Summary::of(Array2::zeros((0, 0)).view()).rhat.is_nan());
    assert!(Summary::of(autoregression(0.0, 3).view()).ess_bulk.is_nan());
    let mut draws = autoregression(0.0, 100);
    draws[(1, 1)] = f64::NAN;
    assert!(Summary::of(draws.view()).rhat.is_nan());
}

/// Skewed autoregressive chains that `arviz_reference.py` can make too.
#[derive(Debug)]
struct Series {
    carry: f64,
    /// How much higher each chain lies than the one before.
    shift: f64,
    chains: usize,
    length: usize,
}

impl Series {
    fn draws(&self) -> Array2<f64> {
        // The MINSTD generator, which takes one line in either language.
        const MULTIPLIER: u64 = 48_271;
        const MODULUS: u64 = 2_147_483_647;
        let mut state = 1;
        let mut last = 0.0;
        Array2::from_shape_fn((self.chains, self.length), |(chain, _)| {
            state = state * MULTIPLIER % MODULUS;
            last = self.carry * last - (state as f64 / MODULUS as f64).ln();
            last + self.shift * chain as f64
        })
    }
}

/// What `arviz_reference.py` prints for a series.
struct Arviz {
    rhat: f64,
    ess_bulk: f64,
    ess_tail: f64,
    mcse_mean: f64,
}

#[test]
fn r_hat_effective_sizes_and_the_error_of_the_mean_are_those_of_arviz() {
    let cases = [
        (
            Series { carry: 0.0, shift: 0.0, chains: 4, length: 500 },
            Arviz { rhat: 0.99963569, ess_bulk: 2096.25, ess_tail: 1979.2751, mcse_mean: 0.022959085 },
        ),
        (
            Series { carry: 0.9, shift: 0.0, chains: 4, length: 501 },
            Arviz { rhat: 1.0287394, ess_bulk: 112.19473, ess_tail: 208.02153, mcse_mean: 0.2111372 },
        ),
        (
            Series { carry: -0.5, shift: 0.0, chains: 2, length: 300 },
            Arviz { rhat: 0.99791207, ess_bulk: 1666.8908, ess_tail: 645.26491, mcse_mean: 0.029511858 },
        ),
        (
            Series { carry: 0.5, shift: 0.4, chains: 3, length: 200 },
            Arviz { rhat: 1.0743284, ess_bulk: 40.781001, ess_tail: 99.74531, mcse_mean: 0.12169278 },
        ),
    ];
    for (series, arviz) in cases {
        let summary = Summary::of(series.draws().view());
        let assert_close = |ours: f64, theirs: f64| {
            assert!((ours / theirs - 1.0).abs() < 1e-6, "{series:?}: {ours} against {theirs}");
        };
        assert_close(summary.rhat, arviz.rhat);
        assert_close(summary.ess_bulk, arviz.ess_bulk);
        assert_close(summary.ess_tail, arviz.ess_tail);
        assert_close(summary.mcse_mean, arviz.mcse_mean);
    }
}
