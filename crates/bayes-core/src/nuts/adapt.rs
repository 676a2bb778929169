//! Warm-up: the step size and the mass matrix.

use super::point::Point;
use crate::block::{Block, flat, flat_mut, vectorised, zeros};

/// Welford's running mean and sum of squared deviations, of a vector.
#[derive(Clone, Debug)]
pub(super) struct Moments {
    pub count: f64,
    pub mean: Vec<Block>,
    pub squares: Vec<Block>,
}

impl Moments {
    pub fn new(len: usize) -> Self {
        Self { count: 0.0, mean: zeros(len), squares: zeros(len) }
    }

    pub fn push(&mut self, values: &[Block]) {
        self.count += 1.0;
        let share = 1.0 / self.count;
        vectorised(
            #[inline(always)]
            || {
                let sums = flat_mut(&mut self.mean).iter_mut().zip(flat_mut(&mut self.squares));
                for ((mean, squares), &x) in sums.zip(flat(values)) {
                    let gap = x - *mean;
                    *mean += gap * share;
                    *squares += gap * (x - *mean);
                }
            },
        );
    }
}

/// Sets each inverse mass to sd(position)/sd(gradient), from the draws of one window.
///
/// That scaling minimises the Fisher divergence to a standard normal. For independent normals it is exact after two
/// draws, so windows can be far shorter than an estimate from the draws alone would need.
pub(super) struct MassWindow {
    dim: usize,
    positions: Moments,
    gradients: Moments,
}

impl MassWindow {
    pub fn new(dim: usize) -> Self {
        Self { dim, positions: Moments::new(dim), gradients: Moments::new(dim) }
    }

    pub fn push(&mut self, point: &Point) {
        self.positions.push(&point.position);
        self.gradients.push(&point.gradient);
    }

    /// A coordinate that did not move, or whose gradient did not, keeps its mass.
    pub fn close(&mut self, inverse_mass: &mut [Block]) {
        for ((old, &position), &gradient) in
            inverse_mass.iter_mut().zip(&self.positions.squares).zip(&self.gradients.squares)
        {
            let new = (position / gradient).sqrt();
            *old = old.zip(new, |old, new| if new.is_normal() { new.clamp(1e-30, 1e30) } else { old });
        }
        *self = Self::new(self.dim);
    }
}

/// The iterations after which the mass matrix is set. Windows grow by half, and the last fifth tunes the step alone.
pub(super) fn window_ends(warmup: usize, resumed: bool) -> Vec<usize> {
    let last = warmup - warmup / 5;
    let (mut ends, mut end, mut length) = (Vec::new(), 0, if resumed { 50 } else { 10 });
    while end + length <= last {
        let next = length + length / 2;
        end = if end + length + next > last { last } else { end + length };
        ends.push(end);
        length = next;
    }
    ends
}

/// Robbins–Monro on the logarithm of the step size, with the iterates averaged.
pub(super) struct StepSize {
    target: f64,
    ln_step: f64,
    ln_average: f64,
    /// The gain falls with this.
    age: f64,
    averaged: f64,
}

impl StepSize {
    pub fn new(step: f64, target: f64, age: f64) -> Self {
        Self { target, ln_step: step.ln(), ln_average: step.ln(), age, averaged: 0.0 }
    }

    pub fn current(&self) -> f64 {
        self.ln_step.exp()
    }

    pub fn settled(&self) -> f64 {
        self.ln_average.exp()
    }

    pub fn learn(&mut self, accept: f64) {
        self.age += 1.0;
        self.averaged += 1.0;
        // Acceptance falls short of 1 by about the step, so near 1 the same miss needs a larger move.
        let gain = 0.4 / (1.0 - self.target).max(0.02) / (self.age + 3.0).powf(0.7);
        self.ln_step += (gain * (accept - self.target)).max(-1.0);
        self.ln_average += (self.ln_step - self.ln_average) * 2.0 / (self.averaged + 1.0);
    }
}
