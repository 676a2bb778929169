//! Random points, and a model's values at them.

use bayes_core::{Builder, LogDensity, Model};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Numbers between −1 and 1.
pub fn uniforms(len: usize, seed: u64) -> Vec<f64> {
    let mut rng = rng(seed);
    (0..len).map(|_| rng.random_range(-1.0..1.0)).collect()
}

pub fn log_density(model: &Model, x: &[f64]) -> f64 {
    model.gradient(&mut model.workspace(), x, &mut vec![0.0; x.len()])
}

pub fn reported(model: &Model, x: &[f64]) -> Vec<f64> {
    let mut values = vec![0.0; model.names().len()];
    model.report(&mut model.workspace(), x, &mut rng(0), &mut values);
    values
}

/// The point `x`, moved along one coordinate.
pub fn shifted(x: &[f64], coordinate: usize, shift: f64) -> Vec<f64> {
    let mut moved = x.to_vec();
    moved[coordinate] += shift;
    moved
}

/// Compares the model's gradient at a random point with central differences.
pub fn check_gradient(seed: u64, write: impl FnOnce(&Builder)) {
    let model = Model::build(write).unwrap();
    let mut workspace = model.workspace();
    let mut gradient = vec![0.0; model.dim()];
    // A first gradient elsewhere would show an adjoint that is not cleared.
    model.gradient(&mut workspace, &uniforms(model.dim(), !seed), &mut gradient);
    let x = uniforms(model.dim(), seed);
    let value = model.gradient(&mut workspace, &x, &mut gradient);
    for (i, partial) in gradient.iter().enumerate() {
        let at = |shift: f64| log_density(&model, &shifted(&x, i, shift));
        let numeric = (at(1e-5) - at(-1e-5)) / 2e-5;
        // The difference has an error of about h² in the slope, and of ε/h in the value.
        let allowed = 1e-6 * (1.0 + numeric.abs()) + 1e-9 * value.abs();
        assert!((partial - numeric).abs() < allowed, "coordinate {i}: {partial} against {numeric}");
    }
}
