//! Tunes the step size.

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
/// Divergences raise the target up to this. No step size rids a density with a hard edge of them.
const MAX_RAISED_ACCEPT: f64 = 0.95;
/// The age, in iterations, given to a step size that is already about right.
const TUNED_AGE: f64 = 20.0;

/// Tunes the step size to a mean acceptance: Robbins–Monro on its logarithm, with the iterates averaged.
pub(super) struct StepSizeAdapter {
    /// The acceptance that the user asked for.
    asked_accept: f64,
    /// The divergences that have raised the target above that.
    divergences: f64,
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
        Self {
            asked_accept: target_accept,
            divergences: 0.0,
            ln_step: step.ln(),
            ln_average: step.ln(),
            age: 0.0,
            updates: 0.0,
        }
    }

    /// Starts from a step size that is about right.
    pub fn from_tuned(step: f64, target_accept: f64) -> Self {
        Self { age: TUNED_AGE, ..Self::from_guess(step, target_accept) }
    }

    /// Starts again after the mass matrix has changed much.
    pub fn restart_from_guess(&mut self, step: f64) {
        *self = Self { divergences: self.divergences, ..Self::from_guess(step, self.asked_accept) };
    }

    /// Starts again from the average so far, after the mass matrix has changed a little.
    pub fn restart(&mut self) {
        *self = Self { divergences: self.divergences, ..Self::from_tuned(self.averaged(), self.asked_accept) };
    }

    /// Takes in a divergence. After n of them the target rejection is 1/(n + 1) of what was asked, down to a floor.
    pub fn raise_target(&mut self) {
        self.divergences += 1.0;
    }

    fn target_accept(&self) -> f64 {
        let raised = 1.0 - (1.0 - self.asked_accept) / (1.0 + self.divergences);
        raised.min(MAX_RAISED_ACCEPT).max(self.asked_accept)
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
        let target_rejection = (1.0 - self.target_accept()).max(MIN_TARGET_REJECTION);
        let gain = GAIN_SCALE / target_rejection / (self.age + GAIN_DELAY).powf(GAIN_DECAY);
        self.ln_step += (gain * (accept - self.target_accept())).max(-MAX_LN_STEP_FALL);
        self.ln_average += (self.ln_step - self.ln_average) * 2.0 / (self.updates + 1.0);
    }
}
