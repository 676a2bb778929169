//! The diagnostics against theory, and on runs that are known to be bad.

use bayes_core::diagnostics::Summary;
use bayes_core::{Model, Name, Nuts};
use ndarray::Array2;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

fn autoregression(carry: f64, draws: usize) -> Array2<f64> {
    let (mut rng, mut last) = (Xoshiro256PlusPlus::seed_from_u64(1), 0.0);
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
    for fault in [|_| 0.3, |x| x + 1.0, |x| x * 0.3] as [fn(f64) -> f64; 3] {
        let mut draws = autoregression(0.0, 1000);
        draws.row_mut(2).mapv_inplace(fault);
        assert!(Summary::of(draws.view()).rhat > 1.05);
    }
}

#[test]
fn a_funnel_is_caught_and_its_non_centred_form_passes() {
    let health = |centred: bool| {
        let model = Model::build(|m| {
            let (ln_variance, x) = (m.real("v"), m.real(Name::unreported(("x", 9))));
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

/// The figures are those that `arviz_reference.py` prints.
#[test]
fn r_hat_effective_sizes_and_the_error_of_the_mean_are_those_of_arviz() {
    for ((carry, shift, chains, length), expected) in [
        ((0.0, 0.0, 4, 500), [0.99963569, 2096.25, 1979.2751, 0.022959085]),
        ((0.9, 0.0, 4, 501), [1.0287394, 112.19473, 208.02153, 0.2111372]),
        ((-0.5, 0.0, 2, 300), [0.99791207, 1666.8908, 645.26491, 0.029511858]),
        ((0.5, 0.4, 3, 200), [1.0743284, 40.781001, 99.74531, 0.12169278]),
    ] {
        let (mut state, mut last) = (1_u64, 0.0);
        let draws = Array2::from_shape_fn((chains, length), |(chain, _)| {
            state = state * 48271 % 2_147_483_647;
            last = carry * last - (state as f64 / 2_147_483_647.0).ln();
            last + shift * chain as f64
        });
        let Summary { rhat, ess_bulk, ess_tail, mcse_mean, .. } = Summary::of(draws.view());
        let found = [rhat, ess_bulk, ess_tail, mcse_mean];
        assert!(
            found.iter().zip(expected).all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 1e-6),
            "{carry}: {found:?}"
        );
    }
}
