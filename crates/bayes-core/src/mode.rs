//! The posterior mode (MAP), by argmin's L-BFGS.

use std::cell::RefCell;

use argmin::core::{CostFunction, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;

use crate::{Error, LogDensity, Model, Workspace};

const MAX_ITERATIONS: u64 = 2_000;
/// Each failed line search starts afresh from the best point, with no memory of curvature.
const RESTARTS: usize = 20;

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
    /// Whether the gradient there is zero to working precision.
    pub converged: bool,
    /// The optimiser's reason for stopping.
    pub stopped: String,
}

struct Downhill<'a> {
    model: &'a Model,
    /// The cost's divisor, which makes the first step of length 1.
    scale: f64,
    last: &'a RefCell<Evaluation>,
}

/// argmin asks for the cost and the gradient in turn, and one pass gives both.
struct Evaluation {
    workspace: Workspace,
    position: Vec<f64>,
    gradient: Vec<f64>,
    log_density: f64,
}

impl Evaluation {
    fn move_to(&mut self, model: &Model, position: &[f64]) -> &Self {
        if self.position != position {
            self.position = position.to_vec();
            self.log_density = model.gradient(&mut self.workspace, position, &mut self.gradient);
        }
        self
    }

    fn slope(&self) -> f64 {
        self.gradient.iter().map(|g| g * g).sum::<f64>().sqrt()
    }

    fn is_finite(&self) -> bool {
        self.log_density.is_finite() && self.slope().is_finite()
    }
}

impl CostFunction for Downhill<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, position: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        let mut last = self.last.borrow_mut();
        let here = last.move_to(self.model, position);
        // The line search backs away from a large cost, but not from a NaN.
        Ok(if here.is_finite() { -here.log_density / self.scale } else { 1e100 })
    }
}

impl Gradient for Downhill<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, position: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        let mut last = self.last.borrow_mut();
        let here = last.move_to(self.model, position);
        let finite = here.is_finite();
        Ok(here.gradient.iter().map(|g| if finite { -g / self.scale } else { 0.0 }).collect())
    }
}

impl Model {
    /// Searches for the mode from an unconstrained position, such as [`Model::position`] gives.
    ///
    /// # Errors
    /// [`Error::Start`] if the density is not finite at the start. A search that stops early is no error: read
    /// [`Mode::converged`].
    pub fn mode(&self, start: &[f64]) -> Result<Mode, Error> {
        let model = self.without_jacobians();
        let (workspace, gradient) = (model.workspace(), vec![0.0; model.dim()]);
        let last = RefCell::new(Evaluation { workspace, position: Vec::new(), gradient, log_density: f64::NAN });
        if !last.borrow_mut().move_to(&model, start).is_finite() {
            return Err(Error::Start("the start has the wrong length, or the density is not finite there".to_owned()));
        }
        let failed = |error: argmin::core::Error| Error::Optimiser(error.to_string());
        let is_flat = |at: &Evaluation| at.slope() <= 1e-6 * (1.0 + at.log_density.abs()).sqrt();
        let (mut position, mut stopped) = (start.to_vec(), "the start is a mode".to_owned());
        for _ in 0..RESTARTS {
            if is_flat(&last.borrow()) {
                break;
            }
            let scale = last.borrow().slope().max(1.0);
            let search = MoreThuenteLineSearch::new().with_bounds(1e-20, 1e10).map_err(failed)?;
            let solver = LBFGS::new(search, 10).with_tolerance_grad(1e-9 / scale).map_err(failed)?;
            let run = Executor::new(Downhill { model: &model, scale, last: &last }, solver)
                .configure(|state| state.param(position.clone()).max_iters(MAX_ITERATIONS))
                .run()
                .map_err(failed)?;
            stopped = run.state.get_termination_status().to_string();
            position = run.state.get_best_param().cloned().unwrap_or(position);
            last.borrow_mut().move_to(&model, &position);
        }
        let last = last.into_inner();
        let values = model.report_without_noise(&position);
        Ok(Mode { values, position, log_density: last.log_density, converged: is_flat(&last), stopped })
    }
}
