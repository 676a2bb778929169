//! One chain: its start, its warm-up and its draws.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::adapt::{MassWindow, StepSizeAdapter, window_ends};
use super::hamiltonian::{Hamiltonian, Point};
use super::launch::{ChainState, Launch, Progress, Start};
use super::settings::Nuts;
use super::tree::{Trajectory, Transition};
use crate::block::{flat, flat_mut};
use crate::density::LogDensity;
use crate::error::Error;

/// A random start lies within this of zero in each unconstrained coordinate, as in Stan.
const RANDOM_START_RADIUS: f64 = 2.0;
/// Random starts that are tried before giving up, as in Stan.
const START_ATTEMPTS: usize = 100;
/// The greatest mass that is guessed from a gradient. Chosen by hand, to keep the first steps finite.
const MAX_GUESSED_MASS: f64 = 1e20;
/// Where the first search for a step size begins. Chosen by hand: the search doubles or halves it as needed.
const FIRST_STEP: f64 = 0.25;
/// After a window that ends before this iteration, the step size is searched for anew. Chosen by hand: that early,
/// the mass matrix may still change much.
const EARLY_ITERATIONS: usize = 50;
/// A step size outside this range is taken for a sign of a jump or an improper density. Chosen by hand.
const USABLE_STEPS: Range<f64> = 1e-30..1e15;

/// Where a chain's draws go.
pub(super) trait Recorder: Send {
    /// Room for the next draw's values.
    fn next_draw(&mut self) -> &mut [f64];
    /// Takes in the draw that was just written to [`next_draw`](Self::next_draw).
    fn commit(&mut self, transition: Transition);
}

/// One Markov chain, with its own random stream.
pub(super) struct Chain<'a, M: LogDensity> {
    settings: &'a Nuts,
    index: usize,
    hamiltonian: Hamiltonian<'a, M>,
    trajectory: Trajectory,
    rng: Xoshiro256PlusPlus,
    /// The step size of the earlier chain that this one continues, if any.
    resumed_step: Option<f64>,
}

impl<'a, M: LogDensity> Chain<'a, M> {
    /// Finds the first point and mass matrix of the chain with this index.
    pub fn start(model: &'a M, settings: &'a Nuts, launch: &Launch<'_>, index: usize) -> Result<Self, Error> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(launch.seed);
        for _ in 0..index {
            rng.jump();
        }
        let mut hamiltonian = Hamiltonian::new(model);
        let resumed = match launch.start {
            Start::Resume(states) => {
                let state = states.iter().cycle().nth(index);
                Some(state.ok_or(Error::Start("no chain to resume".to_owned()))?)
            }
            Start::Random | Start::Near { .. } => None,
        };
        let point = if let Some(state) = resumed {
            find_start(&mut hamiltonian, &state.position, 0.0, &mut rng)?
        } else if let Start::Near { position, jitter } = launch.start {
            find_start(&mut hamiltonian, position, jitter, &mut rng)?
        } else {
            let origin = vec![0.0; hamiltonian.dim];
            find_start(&mut hamiltonian, &origin, RANDOM_START_RADIUS, &mut rng)?
        };
        let inverse_mass = &mut flat_mut(&mut hamiltonian.inverse_mass)[..hamiltonian.dim];
        match resumed {
            Some(state) => restore_inverse_mass(inverse_mass, state)?,
            None => guess_inverse_mass(inverse_mass, &point),
        }
        let resumed_step = resumed.map(|state| state.step_size);
        Ok(Self { settings, index, hamiltonian, trajectory: Trajectory::new(point), rng, resumed_step })
    }

    /// Warms up and then draws. `should_continue` is asked after each iteration.
    pub fn run(
        mut self,
        recorder: &mut impl Recorder,
        should_continue: &impl Fn(Progress) -> bool,
    ) -> Result<ChainState, Error> {
        let Nuts { warmup, draws, max_depth, .. } = *self.settings;
        let chain = self.index;
        let dim = self.hamiltonian.dim;
        let total = warmup + draws;
        let report_progress = |done: usize| {
            if should_continue(Progress { chain, done, total }) { Ok(()) } else { Err(Error::Cancelled) }
        };
        let step_size = self.warm_up(&report_progress)?;
        tracing::debug!(chain, step_size, gradients = self.hamiltonian.gradient_count, "warm-up done");
        for done in warmup + 1..=total {
            let transition = self.trajectory.transition(&mut self.hamiltonian, step_size, max_depth, &mut self.rng);
            let position = &flat(&self.trajectory.current().position)[..dim];
            let Hamiltonian { model, workspace, .. } = &mut self.hamiltonian;
            model.report(workspace, position, &mut self.rng, recorder.next_draw());
            recorder.commit(transition);
            report_progress(done)?;
        }
        Ok(ChainState {
            position: flat(&self.trajectory.current().position)[..dim].to_vec(),
            inverse_mass: flat(&self.hamiltonian.inverse_mass)[..dim].to_vec(),
            step_size,
            gradients: self.hamiltonian.gradient_count,
        })
    }

    /// Tunes the mass matrix, and returns the tuned step size.
    fn warm_up(&mut self, report_progress: &impl Fn(usize) -> Result<(), Error>) -> Result<f64, Error> {
        let Nuts { warmup, target_accept, max_depth, .. } = *self.settings;
        let mut step = match self.resumed_step {
            Some(step) => StepSizeAdapter::from_tuned(step, target_accept),
            None => StepSizeAdapter::from_guess(self.search_step(FIRST_STEP)?, target_accept),
        };
        let window_ends = window_ends(warmup, self.resumed_step.is_some());
        let mut window = MassWindow::new(self.hamiltonian.dim);
        for done in 1..=warmup {
            let transition =
                self.trajectory.transition(&mut self.hamiltonian, step.current(), max_depth, &mut self.rng);
            step.update(transition.accept);
            window.push(self.trajectory.current());
            if window_ends.contains(&done) {
                window.close(&mut self.hamiltonian.inverse_mass);
                step = if done < EARLY_ITERATIONS {
                    StepSizeAdapter::from_guess(self.search_step(step.current())?, target_accept)
                } else {
                    StepSizeAdapter::from_tuned(step.averaged(), target_accept)
                };
            }
            report_progress(done)?;
        }
        self.check_step(step.averaged())
    }

    /// Doubles or halves the step until the acceptance of a single one crosses the target.
    fn search_step(&mut self, mut step: f64) -> Result<f64, Error> {
        let is_growing = self.exceeds_target(step);
        loop {
            let next = self.check_step(if is_growing { step * 2.0 } else { step * 0.5 })?;
            if self.exceeds_target(next) != is_growing {
                return Ok(step.min(next));
            }
            step = next;
        }
    }

    /// Whether one leapfrog step of this size, with a new momentum, has an acceptance above the target.
    fn exceeds_target(&mut self, step: f64) -> bool {
        let accept = self.trajectory.single_step_acceptance(&mut self.hamiltonian, step, &mut self.rng);
        accept > self.settings.target_accept
    }

    fn check_step(&self, step: f64) -> Result<f64, Error> {
        if USABLE_STEPS.contains(&step) { Ok(step) } else { Err(Error::StepSize { chain: self.index }) }
    }
}

/// Takes over an earlier chain's mass matrix, after checking all of its tuning.
fn restore_inverse_mass(inverse_mass: &mut [f64], state: &ChainState) -> Result<(), Error> {
    let is_positive = |value: &f64| value.is_finite() && *value > 0.0;
    let is_usable = state.inverse_mass.iter().all(is_positive) && is_positive(&state.step_size);
    if state.inverse_mass.len() != inverse_mass.len() || !is_usable {
        return Err(Error::Start("the saved tuning does not suit this model".to_owned()));
    }
    inverse_mass.copy_from_slice(&state.inverse_mass);
    Ok(())
}

/// Until there are draws, a steep coordinate is taken for a narrow one.
fn guess_inverse_mass(inverse_mass: &mut [f64], start: &Point) {
    for (inverse, gradient) in inverse_mass.iter_mut().zip(flat(&start.gradient)) {
        *inverse = 1.0 / gradient.abs().clamp(1.0, MAX_GUESSED_MASS);
    }
}

/// A random point within ±`jitter` of `centre` where the density and its gradient are finite.
fn find_start(
    hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
    centre: &[f64],
    jitter: f64,
    rng: &mut impl Rng,
) -> Result<Point, Error> {
    if centre.len() != hamiltonian.dim || centre.is_empty() {
        return Err(Error::Start(format!("the start has {} values and the model {}", centre.len(), hamiltonian.dim)));
    }
    let mut point = Point::new(hamiltonian.dim);
    let attempts = if jitter == 0.0 { 1 } else { START_ATTEMPTS };
    for _ in 0..attempts {
        for (x, centre) in flat_mut(&mut point.position).iter_mut().zip(centre) {
            *x = centre + jitter * rng.random_range(-1.0..1.0);
        }
        hamiltonian.evaluate(&mut point);
        if point.log_density.is_finite() && flat(&point.gradient).iter().all(|gradient| gradient.is_finite()) {
            return Ok(point);
        }
    }
    Err(Error::Start("the density or its gradient is not finite at any start that was tried".to_owned()))
}
