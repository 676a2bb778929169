//! Random points, and a model's values at them.

use bayes_core::{LogDensity, Model};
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
