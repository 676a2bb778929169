//! One chain: its start, its warm-up and its draws.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::hamiltonian::{Hamiltonian, Point};
use super::launch::{ChainState, Launch, Progress, Start};
use super::metric::Metric;
use super::settings::{MassMatrix, Nuts};
use super::tree::{Rules, Trajectory, Transition};
use super::warmup::warm_up;
use crate::block::{flat, flat_mut};
use crate::density::LogDensity;
use crate::error::Error;

/// A random start lies within this of zero in each unconstrained coordinate, as in Stan.
const RANDOM_START_RADIUS: f64 = 2.0;
/// Random starts that are tried before giving up, as in Stan.
const START_ATTEMPTS: usize = 100;
/// Each start that fails narrows the range of the next by this factor, so that the last lie within 0.5% of the first.
const RADIUS_DECAY: f64 = 0.95;
/// A start whose log-density is below this may stand on a wall. Chosen by hand.
const WALL: f64 = -1e6;
/// It does if half the way to the centre leaves at most this share of that log-density. Chosen by hand.
const WALL_REMAINDER: f64 = 0.6;
/// The greatest mass that is guessed from a gradient. Chosen by hand, to keep the first steps finite.
const MAX_GUESSED_MASS: f64 = 1e20;

/// Where a chain's draws go.
pub(super) trait Recorder: Send {
    /// Room for the next draw's values.
    fn next_draw(&mut self) -> &mut [f64];
    /// Takes in the draw that was just written to [`next_draw`](Self::next_draw), and its unconstrained position.
    fn commit(&mut self, transition: Transition, position: &[f64]);
    /// Room for the values at a position where a trajectory diverged, if they are wanted.
    fn next_divergence(&mut self, _position: &[f64]) -> Option<&mut [f64]> {
        None
    }
}

/// One Markov chain, with its own random stream.
pub(super) struct Chain<'a, M: LogDensity> {
    pub settings: &'a Nuts,
    pub index: usize,
    pub hamiltonian: Hamiltonian<'a, M>,
    pub trajectory: Trajectory,
    pub rng: Xoshiro256PlusPlus,
    /// The step size of the earlier chain that this one continues, if any.
    pub resumed_step: Option<f64>,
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
        match resumed {
            Some(state) => hamiltonian.metric = restore_metric(hamiltonian.dim, state, settings.mass_matrix)?,
            None => guess_inverse_mass(flat_mut(&mut hamiltonian.metric.diagonal), &point),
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
        let step_size = warm_up(&mut self, &report_progress)?;
        let rank = self.hamiltonian.metric.rank();
        tracing::debug!(chain, step_size, rank, gradients = self.hamiltonian.gradient_count, "warm-up done");
        for done in warmup + 1..=total {
            let transition = self.transition(Rules { step_size, max_depth, max_gain: f64::INFINITY })?;
            let position = &flat(&self.trajectory.current().position)[..dim];
            let Hamiltonian { model, workspace, .. } = &mut self.hamiltonian;
            model.report(workspace, position, &mut self.rng, recorder.next_draw());
            recorder.commit(transition, position);
            if transition.divergent {
                let place = &flat(self.trajectory.place_of_divergence())[..dim];
                if let Some(values) = recorder.next_divergence(place) {
                    // A copy of the generator, so that the chain does not depend on what is recorded.
                    model.report(workspace, place, &mut self.rng.clone(), values);
                }
            }
            report_progress(done)?;
        }
        Ok(ChainState {
            position: flat(&self.trajectory.current().position)[..dim].to_vec(),
            inverse_mass: flat(&self.hamiltonian.metric.diagonal)[..dim].to_vec(),
            directions: self.hamiltonian.metric.saved_directions(dim),
            step_size,
            gradients: self.hamiltonian.gradient_count,
        })
    }

    /// Moves the chain to its next draw.
    pub fn transition(&mut self, rules: Rules) -> Result<Transition, Error> {
        let transition = self.trajectory.transition(&mut self.hamiltonian, rules, &mut self.rng);
        self.hamiltonian.check()?;
        Ok(transition)
    }
}

/// An earlier chain's mass matrix, after checking all of its tuning.
fn restore_metric(dim: usize, state: &ChainState, form: MassMatrix) -> Result<Metric, Error> {
    let directions = if form == MassMatrix::Diagonal { &[] } else { &state.directions[..] };
    let has_usable_step = state.step_size.is_finite() && state.step_size > 0.0;
    let metric = Metric::restore(dim, &state.inverse_mass, directions).filter(|_| has_usable_step);
    metric.ok_or_else(|| Error::Start("the saved tuning does not suit this model".to_owned()))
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
    let mut radius = jitter;
    for _ in 0..attempts {
        for (x, centre) in flat_mut(&mut point.position).iter_mut().zip(centre) {
            *x = centre + radius * rng.random_range(-1.0..1.0);
        }
        if is_finite_at(hamiltonian, &mut point)? {
            return step_off_wall(hamiltonian, point, centre);
        }
        radius *= RADIUS_DECAY;
    }
    let mut message = "the density or its gradient is not finite at any start that was tried".to_owned();
    if let Some(reason) = hamiltonian.model.explain(&flat(&point.position)[..hamiltonian.dim]) {
        message += &format!("; at the last, {reason}");
    }
    Err(Error::Start(message))
}

/// Evaluates a point, and says whether the density and its gradient are finite there.
fn is_finite_at(hamiltonian: &mut Hamiltonian<'_, impl LogDensity>, point: &mut Point) -> Result<bool, Error> {
    hamiltonian.evaluate(point);
    hamiltonian.check()?;
    Ok(point.log_density.is_finite() && flat(&point.gradient).iter().all(|gradient| gradient.is_finite()))
}

/// Halves a start's distance from the centre for as long as it stands on a wall.
///
/// A log link with a large predictor gives log-densities such as −10²⁰⁰, from which no step size leads down.
fn step_off_wall(
    hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
    mut point: Point,
    centre: &[f64],
) -> Result<Point, Error> {
    while point.log_density < WALL {
        let mut nearer = point.clone();
        for (x, centre) in flat_mut(&mut nearer.position).iter_mut().zip(centre) {
            *x = 0.5 * (*x + centre);
        }
        if !is_finite_at(hamiltonian, &mut nearer)? || nearer.log_density < point.log_density * WALL_REMAINDER {
            break;
        }
        point = nearer;
    }
    Ok(point)
}
