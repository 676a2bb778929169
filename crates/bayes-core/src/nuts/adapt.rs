//! Warm-up: the step size and the mass matrix.
//!
//! The constants here were chosen by hand. They decide how fast a chain is tuned, and not what it converges to.

use super::hamiltonian::Point;
use super::moments::Moments;
use crate::block::Block;

/// The least inverse mass. With the greatest, it keeps a leapfrog step from overflowing.
const MIN_INVERSE_MASS: f64 = 1e-30;
/// The greatest inverse mass.
const MAX_INVERSE_MASS: f64 = 1e30;
/// Iterations in the first window of a new chain: few, because its mass matrix is only a guess.
const FIRST_WINDOW: usize = 10;
/// Iterations in the first window of a resumed chain: more, because it replaces a good mass matrix.
const FIRST_RESUMED_WINDOW: usize = 50;

/// The gain at age n is `GAIN_SCALE` / (1 − target) / (n + `GAIN_DELAY`)^`GAIN_DECAY`.
const GAIN_SCALE: f64 = 0.4;
/// Iterations added to the age, which damps the first updates.
const GAIN_DELAY: f64 = 3.0;
/// The power of the age. Robbins–Monro converges for any above ½ and up to 1.
const GAIN_DECAY: f64 = 0.7;
/// The floor of 1 − target, which bounds the gain.
const MIN_TARGET_REJECTION: f64 = 0.02;
/// The most that the logarithm of the step size falls in one iteration.
const MAX_LN_STEP_FALL: f64 = 1.0;
/// The age, in iterations, given to a step size that is already about right.
const TUNED_AGE: f64 = 20.0;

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

    /// Writes the new inverse masses, and starts the next window.
    ///
    /// A coordinate that did not move, or whose gradient did not, keeps its mass.
    pub fn close(&mut self, inverse_mass: &mut [Block]) {
        let squares = self.positions.squares.iter().zip(&self.gradients.squares);
        for (current, (&position_squares, &gradient_squares)) in inverse_mass.iter_mut().zip(squares) {
            let estimate = (position_squares / gradient_squares).sqrt();
            *current = current.zip(estimate, |old, new| {
                if new.is_normal() { new.clamp(MIN_INVERSE_MASS, MAX_INVERSE_MASS) } else { old }
            });
        }
        *self = Self::new(self.dim);
    }
}

/// The iterations after which the mass matrix is set. Windows grow by half, and the last fifth tunes the step alone.
pub(super) fn window_ends(warmup: usize, is_resumed: bool) -> Vec<usize> {
    let last_end = warmup - warmup / 5;
    let mut ends = Vec::new();
    let mut end = 0;
    let mut length = if is_resumed { FIRST_RESUMED_WINDOW } else { FIRST_WINDOW };
    while end + length <= last_end {
        let next_length = length + length / 2;
        // A window that leaves no room for the next one takes the rest.
        end = if end + length + next_length > last_end { last_end } else { end + length };
        ends.push(end);
        length = next_length;
    }
    ends
}

/// Tunes the step size to a mean acceptance: Robbins–Monro on its logarithm, with the iterates averaged.
pub(super) struct StepSizeAdapter {
    target_accept: f64,
    ln_step: f64,
    /// The mean of the iterates, each weighted by its number.
    ln_average: f64,
    /// The number of updates, plus any head start. The gain falls with it.
    age: f64,
    updates: f64,
}

impl StepSizeAdapter {
    /// Starts from a step size that may be far off, and so moves fast at first.
    pub fn from_guess(step: f64, target_accept: f64) -> Self {
        Self { target_accept, ln_step: step.ln(), ln_average: step.ln(), age: 0.0, updates: 0.0 }
    }

    /// Starts from a step size that is about right.
    pub fn from_tuned(step: f64, target_accept: f64) -> Self {
        Self { age: TUNED_AGE, ..Self::from_guess(step, target_accept) }
    }

    /// The step size to try next.
    pub fn current(&self) -> f64 {
        self.ln_step.exp()
    }

    /// The step size to keep if tuning ends here.
    pub fn averaged(&self) -> f64 {
        self.ln_average.exp()
    }

    /// Takes in the mean acceptance of one trajectory.
    pub fn update(&mut self, accept: f64) {
        self.age += 1.0;
        self.updates += 1.0;
        // Acceptance falls short of 1 by about the step, so near 1 the same miss needs a larger move.
        let target_rejection = (1.0 - self.target_accept).max(MIN_TARGET_REJECTION);
        let gain = GAIN_SCALE / target_rejection / (self.age + GAIN_DELAY).powf(GAIN_DECAY);
        self.ln_step += (gain * (accept - self.target_accept)).max(-MAX_LN_STEP_FALL);
        self.ln_average += (self.ln_step - self.ln_average) * 2.0 / (self.updates + 1.0);
    }
}
