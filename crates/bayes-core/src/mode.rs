//! The posterior mode (MAP), by argmin's L-BFGS.

use std::cell::RefCell;

use argmin::core::{CostFunction, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::density::LogDensity;
use crate::error::Error;
use crate::graph::{Model, Workspace};

// These limits and tolerances were chosen by hand.

/// The most iterations of one run of L-BFGS.
const MAX_ITERATIONS: u64 = 2_000;
/// The most runs. After a failed line search, the next starts from the best point with no memory of curvature.
const MAX_RUNS: usize = 20;
/// The number of past steps from which L-BFGS estimates the curvature.
const HISTORY: usize = 10;
/// The shortest step of a line search, as a multiple of its direction.
const MIN_STEP: f64 = 1e-20;
/// The longest step of a line search, as a multiple of its direction.
const MAX_STEP: f64 = 1e10;
/// A run stops when the norm of the log-density's gradient is below this.
const STOPPING_GRADIENT: f64 = 1e-9;
/// A point is a mode if its gradient's norm is at most this times √(1 + |log-density|).
const CONVERGED_GRADIENT: f64 = 1e-6;
/// A flat point is left by up to this in each coordinate, times 1 + its size, to see whether the search comes back.
const NUDGE: f64 = 1e-3;
/// The most times that the search goes on from a flat point that was no peak.
const MAX_ESCAPES: usize = 10;
/// A nudged search has found higher ground if it gains this times 1 + |log-density|, which rounding cannot explain.
const MIN_GAIN: f64 = 1e-8;
/// The cost where the density is not finite. The line search backs away from a large cost, but not from a NaN.
const REJECTED_COST: f64 = 1e100;

/// The highest point of a density over the constrained parameters, and why the search for it stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mode {
    /// The reported values, in the order of [`LogDensity::names`].
    pub values: Vec<f64>,
    /// The unconstrained position, which can start a sampler.
    pub position: Vec<f64>,
    /// The log-density there, without Jacobians.
    pub log_density: f64,
    /// Whether it is a peak: the gradient is zero to working precision, and a search from nearby gets no higher.
    pub converged: bool,
    /// The optimiser's reason for stopping.
    pub stopped: String,
}

/// The negative log-density, as the cost that argmin minimises.
struct Objective<'a> {
    model: &'a Model,
    /// The cost's divisor, which makes the first step of length 1.
    scale: f64,
    last: &'a RefCell<Evaluation>,
}

/// The density at the last point that was asked for.
///
/// argmin asks for the cost and the gradient in turn, and one pass gives both.
struct Evaluation {
    workspace: Workspace,
    position: Vec<f64>,
    gradient: Vec<f64>,
    log_density: f64,
}

impl Evaluation {
    /// Evaluates the model at `position`, unless that is the last point.
    fn move_to(&mut self, model: &Model, position: &[f64]) -> &Self {
        if self.position != position {
            self.position = position.to_vec();
            self.log_density = model.gradient(&mut self.workspace, position, &mut self.gradient);
        }
        self
    }

    fn gradient_norm(&self) -> f64 {
        self.gradient.iter().map(|partial| partial * partial).sum::<f64>().sqrt()
    }

    fn is_stationary(&self) -> bool {
        self.gradient_norm() <= CONVERGED_GRADIENT * (1.0 + self.log_density.abs()).sqrt()
    }

    fn is_finite(&self) -> bool {
        self.log_density.is_finite() && self.gradient_norm().is_finite()
    }
}

impl CostFunction for Objective<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, position: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        let mut last = self.last.borrow_mut();
        let here = last.move_to(self.model, position);
        Ok(if here.is_finite() { -here.log_density / self.scale } else { REJECTED_COST })
    }
}

impl Gradient for Objective<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, position: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        let mut last = self.last.borrow_mut();
        let here = last.move_to(self.model, position);
        let is_finite = here.is_finite();
        Ok(here.gradient.iter().map(|partial| if is_finite { -partial / self.scale } else { 0.0 }).collect())
    }
}

impl Model {
    /// Searches for the mode from an unconstrained position, such as [`Model::position`] gives.
    ///
    /// # Errors
    /// [`Error::Start`] if the density is not finite at the start. A search that stops early is no error: read
    /// [`Mode::converged`].
    pub fn mode(&self, start: &[f64]) -> Result<Mode, Error> {
        self.without_jacobians().peak(start)
    }

    /// The highest point of this very density, with any Jacobians that it has.
    pub(crate) fn peak(&self, start: &[f64]) -> Result<Mode, Error> {
        let Some(mut best) = self.climb(start.to_vec())? else {
            let reason = self.explain(start).unwrap_or_else(|| format!("it must have {} values", self.dim()));
            return Err(Error::Start(format!("the density is not finite at the start: {reason}")));
        };
        // The gradient is zero at a minimum and at a saddle too. From beside those, the search climbs away.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..MAX_ESCAPES {
            if !best.converged {
                return Ok(best);
            }
            let nudged = best.position.iter().map(|x| x + NUDGE * (1.0 + x.abs()) * rng.random_range(-1.0..1.0));
            let to_beat = best.log_density + MIN_GAIN * (1.0 + best.log_density.abs());
            match self.climb(nudged.collect())? {
                Some(higher) if higher.log_density > to_beat => best = higher,
                _ => return Ok(best),
            }
        }
        Ok(Mode { converged: false, stopped: "the density kept rising past each flat point".to_owned(), ..best })
    }

    /// Runs L-BFGS until the gradient is zero. Gives nothing if the density is not finite at the start.
    fn climb(&self, mut position: Vec<f64>) -> Result<Option<Mode>, Error> {
        let last = RefCell::new(Evaluation {
            workspace: self.workspace(),
            position: Vec::new(),
            gradient: vec![0.0; self.dim()],
            log_density: f64::NAN,
        });
        if !last.borrow_mut().move_to(self, &position).is_finite() {
            return Ok(None);
        }
        let mut stopped = "the start is a mode".to_owned();
        for _ in 0..MAX_RUNS {
            if last.borrow().is_stationary() {
                break;
            }
            let scale = last.borrow().gradient_norm().max(1.0);
            let objective = Objective { model: self, scale, last: &last };
            let outcome = minimise(objective, position).map_err(|error| Error::Optimiser(error.to_string()))?;
            position = outcome.position;
            stopped = outcome.stopped;
            last.borrow_mut().move_to(self, &position);
        }
        let last = last.into_inner();
        let values = self.report_without_noise(&position);
        Ok(Some(Mode { values, position, log_density: last.log_density, converged: last.is_stationary(), stopped }))
    }
}

/// The best point of one run of L-BFGS, and why the run stopped.
struct RunOutcome {
    position: Vec<f64>,
    stopped: String,
}

fn minimise(objective: Objective<'_>, start: Vec<f64>) -> Result<RunOutcome, argmin::core::Error> {
    let line_search = MoreThuenteLineSearch::new().with_bounds(MIN_STEP, MAX_STEP)?;
    let solver = LBFGS::new(line_search, HISTORY).with_tolerance_grad(STOPPING_GRADIENT / objective.scale)?;
    let executor =
        Executor::new(objective, solver).configure(|state| state.param(start.clone()).max_iters(MAX_ITERATIONS));
    let state = executor.run()?.state;
    Ok(RunOutcome {
        position: state.get_best_param().cloned().unwrap_or(start),
        stopped: state.get_termination_status().to_string(),
    })
}
