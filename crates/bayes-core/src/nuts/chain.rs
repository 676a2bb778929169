//! One chain: its start, its warm-up and its draws.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::adapt::{MassWindow, StepSize, window_ends};
use super::point::{Hamiltonian, Point};
use super::tree::{Trajectory, Transition};
use super::{Launch, Nuts, Progress, Start};
use crate::block::{flat, flat_mut};
use crate::{Error, LogDensity};

const START_ATTEMPTS: usize = 100;
/// While windows end before this iteration, the mass matrix may change so much that the step is searched for anew.
const EARLY: usize = 50;
/// The age given to a step size that is already about right.
const SETTLED_AGE: f64 = 20.0;

/// Where a chain ended, and how it was tuned. [`Launch::resume`] starts from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChainState {
    /// The last draw, unconstrained.
    pub position: Vec<f64>,
    /// The diagonal of the inverse mass matrix.
    pub inverse_mass: Vec<f64>,
    /// The leapfrog step size.
    pub step_size: f64,
    /// Gradients evaluated, warm-up included.
    pub gradients: u64,
}

/// Where a chain's draws go.
pub(super) trait Record: Send {
    /// Room for the next draw's values.
    fn next(&mut self) -> &mut [f64];
    fn commit(&mut self, transition: Transition);
}

pub(super) struct Chain<'a, M: LogDensity> {
    settings: &'a Nuts,
    index: usize,
    system: Hamiltonian<'a, M>,
    trajectory: Trajectory,
    rng: Xoshiro256PlusPlus,
    resumed_step: Option<f64>,
}

impl<'a, M: LogDensity> Chain<'a, M> {
    pub fn start(model: &'a M, settings: &'a Nuts, launch: &Launch<'_>, index: usize) -> Result<Self, Error> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(launch.seed);
        (0..index).for_each(|_| rng.jump());
        let mut system = Hamiltonian::new(model);
        let origin = vec![0.0; system.dim];
        let (centre, jitter, resumed) = match launch.start {
            Start::Random => (&origin[..], 2.0, None),
            Start::Near(position, jitter) => (position, jitter, None),
            Start::Resume(states) => {
                let state = states.iter().cycle().nth(index).ok_or(Error::Start("no chain to resume".to_owned()))?;
                (&state.position[..], 0.0, Some(state))
            }
        };
        let point = find_start(&mut system, centre, jitter, &mut rng)?;
        let inverse_mass = &mut flat_mut(&mut system.inverse_mass)[..system.dim];
        if let Some(state) = resumed {
            let usable = |value: &f64| value.is_finite() && *value > 0.0;
            if state.inverse_mass.len() != system.dim
                || !state.inverse_mass.iter().chain([&state.step_size]).all(usable)
            {
                return Err(Error::Start("the saved tuning does not suit this model".to_owned()));
            }
            inverse_mass.copy_from_slice(&state.inverse_mass);
        } else {
            // Until there are draws, a steep coordinate is taken for a narrow one.
            let steepness = flat(&point.gradient).iter().map(|gradient| gradient.abs().clamp(1.0, 1e20));
            inverse_mass.iter_mut().zip(steepness).for_each(|(inverse, steep)| *inverse = 1.0 / steep);
        }
        let resumed_step = resumed.map(|state| state.step_size);
        Ok(Self { settings, index, system, trajectory: Trajectory::new(point), rng, resumed_step })
    }

    pub fn run(mut self, record: &mut impl Record, go_on: &impl Fn(Progress) -> bool) -> Result<ChainState, Error> {
        let Nuts { warmup, draws, max_depth, .. } = *self.settings;
        let (chain, dim, total) = (self.index, self.system.dim, warmup + draws);
        let tick = |done: usize| go_on(Progress { chain, done, total }).then_some(()).ok_or(Error::Cancelled);
        let step_size = self.warm_up(&tick)?;
        tracing::debug!(chain, step_size, gradients = self.system.gradients, "warm-up done");
        for done in warmup + 1..=total {
            let transition = self.trajectory.transition(&mut self.system, step_size, max_depth, &mut self.rng);
            let position = &flat(&self.trajectory.current().position)[..dim];
            self.system.model.report(&mut self.system.workspace, position, &mut self.rng, record.next());
            record.commit(transition);
            tick(done)?;
        }
        Ok(ChainState {
            position: flat(&self.trajectory.current().position)[..dim].to_vec(),
            inverse_mass: flat(&self.system.inverse_mass)[..dim].to_vec(),
            step_size,
            gradients: self.system.gradients,
        })
    }

    fn warm_up(&mut self, tick: &impl Fn(usize) -> Result<(), Error>) -> Result<f64, Error> {
        let Nuts { warmup, target_accept, max_depth, .. } = *self.settings;
        let mut step = match self.resumed_step {
            Some(step) => StepSize::new(step, target_accept, SETTLED_AGE),
            None => StepSize::new(self.search_step(0.25)?, target_accept, 0.0),
        };
        let ends = window_ends(warmup, self.resumed_step.is_some());
        let mut window = MassWindow::new(self.system.dim);
        for done in 1..=warmup {
            let transition = self.trajectory.transition(&mut self.system, step.current(), max_depth, &mut self.rng);
            step.learn(transition.accept);
            window.push(self.trajectory.current());
            if ends.contains(&done) {
                window.close(&mut self.system.inverse_mass);
                step = if done < EARLY {
                    StepSize::new(self.search_step(step.current())?, target_accept, 0.0)
                } else {
                    StepSize::new(step.settled(), target_accept, SETTLED_AGE)
                };
            }
            tick(done)?;
        }
        self.usable(step.settled())
    }

    /// Doubles or halves the step until the acceptance of a single one crosses the target.
    fn search_step(&mut self, mut step: f64) -> Result<f64, Error> {
        let target = self.settings.target_accept;
        let grow = self.trajectory.probe(&mut self.system, step, &mut self.rng) > target;
        loop {
            let next = self.usable(if grow { step * 2.0 } else { step * 0.5 })?;
            if (self.trajectory.probe(&mut self.system, next, &mut self.rng) > target) != grow {
                return Ok(step.min(next));
            }
            step = next;
        }
    }

    fn usable(&self, step: f64) -> Result<f64, Error> {
        if (1e-30..1e15).contains(&step) { Ok(step) } else { Err(Error::StepSize { chain: self.index }) }
    }
}

fn find_start(
    system: &mut Hamiltonian<'_, impl LogDensity>,
    centre: &[f64],
    jitter: f64,
    rng: &mut impl Rng,
) -> Result<Point, Error> {
    if centre.len() != system.dim || centre.is_empty() {
        return Err(Error::Start(format!("the start has {} values and the model {}", centre.len(), system.dim)));
    }
    let mut point = Point::new(system.dim);
    for _ in 0..if jitter == 0.0 { 1 } else { START_ATTEMPTS } {
        for (x, centre) in flat_mut(&mut point.position).iter_mut().zip(centre) {
            *x = centre + jitter * rng.random_range(-1.0..1.0);
        }
        system.evaluate(&mut point);
        if point.log_density.is_finite() && flat(&point.gradient).iter().all(|gradient| gradient.is_finite()) {
            return Ok(point);
        }
    }
    Err(Error::Start("the density or its gradient is not finite at any start that was tried".to_owned()))
}
