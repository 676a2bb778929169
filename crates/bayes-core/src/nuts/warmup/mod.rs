//! Warm-up: the way to the posterior, the step size and the mass matrix.
//!
//! The constants of these modules were chosen by hand, on the models that `cargo xtask speed` times. They decide how
//! fast a chain is tuned, and not what it converges to.

mod directions;
mod schedule;
mod step_size;
mod subspace;
mod window;

use std::ops::Range;

use self::schedule::{Outcome, Schedule, Stage};
use self::step_size::StepSizeAdapter;
use self::window::Window;
use super::chain::Chain;
use super::tree::{Rules, Transition};
use crate::density::LogDensity;
use crate::error::Error;

/// Where the first search for a step size begins. The search doubles or halves it as needed.
const FIRST_STEP: f64 = 0.25;
/// After a window that is shorter than this, the mass matrix may have changed much, so the step size is sought anew.
const MIN_SETTLED_WINDOW: usize = 30;
/// A step size outside this range is taken for a sign of a jump or an improper density.
const USABLE_STEPS: Range<f64> = 1e-30..1e15;
/// A trajectory that gains this much log-density, plus the dimension, started far from the posterior.
///
/// It ends at its summit. Otherwise all of that gain would become speed, which can throw the logarithm of a scale so
/// far out that the chain never returns.
const MAX_GAIN: f64 = 50.0;
/// A window that gains this much log-density, plus [`CLIMB_PER_ROOT_DIM`], is still on its way to the posterior.
const MIN_CLIMB: f64 = 10.0;
/// In equilibrium, the log-densities of two draws differ by about the root of the dimension. This is four times that.
const CLIMB_PER_ROOT_DIM: f64 = 4.0;
/// Divergences in the first of so many parts of the warm-up are put down to a step size that is not yet tuned.
const FORGIVEN_PARTS: usize = 5;

/// Tunes a chain's mass matrix, and returns the tuned step size. `report_progress` is told of each iteration.
pub(super) fn warm_up<M: LogDensity>(
    chain: &mut Chain<'_, M>,
    report_progress: &dyn Fn(usize) -> Result<(), Error>,
) -> Result<f64, Error> {
    let settings = *chain.settings;
    let dim = chain.hamiltonian.dim;
    let step = match chain.resumed_step {
        Some(step) => StepSizeAdapter::from_tuned(step, settings.target_accept),
        None => StepSizeAdapter::from_guess(search_step(chain, FIRST_STEP)?, settings.target_accept),
    };
    let mut schedule = Schedule::new(settings.warmup, chain.resumed_step.is_some());
    let mut window = Window::new(dim, settings.mass_matrix);
    let mut warmup = Warmup { chain, step, done: 0, report_progress };
    while let Some(stage) = schedule.next_window() {
        let outcome = warmup.run_window(stage, &mut window)?;
        schedule.record(stage, outcome);
    }
    while warmup.done < settings.warmup {
        warmup.iterate(settings.max_depth)?;
    }
    check_step(warmup.chain, warmup.step.averaged())
}

/// A chain while it warms up.
struct Warmup<'w, 'a, M: LogDensity> {
    chain: &'w mut Chain<'a, M>,
    step: StepSizeAdapter,
    /// The number of iterations so far.
    done: usize,
    report_progress: &'w dyn Fn(usize) -> Result<(), Error>,
}

impl<M: LogDensity> Warmup<'_, '_, M> {
    /// Makes one draw, and tunes the step size by it.
    fn iterate(&mut self, max_depth: u32) -> Result<Transition, Error> {
        let max_gain = MAX_GAIN + self.chain.hamiltonian.dim as f64;
        let transition = self.chain.transition(Rules { step_size: self.step.current(), max_depth, max_gain })?;
        self.step.update(transition.accept);
        self.done += 1;
        if transition.divergent && self.done > self.chain.settings.warmup / FORGIVEN_PARTS {
            self.step.raise_target();
        }
        (self.report_progress)(self.done)?;
        Ok(transition)
    }

    /// Makes the draws of one window, and sets the mass matrix from them.
    fn run_window(&mut self, stage: Stage, window: &mut Window) -> Result<Outcome, Error> {
        let first_height = self.chain.trajectory.current().log_density;
        let max_depth = stage.max_depth.min(self.chain.settings.max_depth);
        let mut depth_sum = 0.0;
        window.open(stage.len, self.chain.hamiltonian.metric.rank());
        for _ in 0..stage.len {
            depth_sum += f64::from(self.iterate(max_depth)?.depth);
            window.push(self.chain.trajectory.current());
        }
        window.close(&mut self.chain.hamiltonian.metric);

        let climb = self.chain.trajectory.current().log_density - first_height;
        let has_climbed = climb > MIN_CLIMB + CLIMB_PER_ROOT_DIM * (self.chain.hamiltonian.dim as f64).sqrt();
        if has_climbed || stage.len < MIN_SETTLED_WINDOW {
            self.step.restart_from_guess(search_step(self.chain, self.step.current())?);
        } else {
            self.step.restart();
        }
        Ok(Outcome { has_climbed, mean_depth: depth_sum / stage.len as f64 })
    }
}

/// Doubles or halves the step until the acceptance of a single one crosses the target.
fn search_step(chain: &mut Chain<'_, impl LogDensity>, mut step: f64) -> Result<f64, Error> {
    let is_growing = exceeds_target(chain, step)?;
    loop {
        let next = check_step(chain, if is_growing { step * 2.0 } else { step * 0.5 })?;
        if exceeds_target(chain, next)? != is_growing {
            return Ok(step.min(next));
        }
        step = next;
    }
}

/// Whether one leapfrog step of this size, with a new momentum, has an acceptance above the target.
fn exceeds_target(chain: &mut Chain<'_, impl LogDensity>, step: f64) -> Result<bool, Error> {
    let accept = chain.trajectory.single_step_acceptance(&mut chain.hamiltonian, step, &mut chain.rng);
    chain.hamiltonian.check()?;
    Ok(accept > chain.settings.target_accept)
}

fn check_step(chain: &Chain<'_, impl LogDensity>, step: f64) -> Result<f64, Error> {
    if USABLE_STEPS.contains(&step) { Ok(step) } else { Err(Error::StepSize { chain: chain.index }) }
}
