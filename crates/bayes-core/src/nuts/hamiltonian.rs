//! Hamiltonian dynamics: points in phase space, the leapfrog step and the test for a U-turn.
//!
//! In formulas, q is the position, p the momentum and g the gradient of the log-density. Each step is taken for
//! the diagonal of the metric, and then corrected along its directions.

use rand::Rng;
use rand_distr::StandardNormal;

use super::metric::Metric;
use crate::block::{Block, Lanes, flat, flat_mut, vectorised, zeros};
use crate::density::LogDensity;
use crate::error::{DensityError, Error};

/// A point in phase space. The spare lanes of its vectors are zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Point {
    pub position: Vec<Block>,
    pub momentum: Vec<Block>,
    pub gradient: Vec<Block>,
    /// wₖ·p, for each direction of the metric.
    momentum_along: Vec<f64>,
    /// wₖ·g, for each direction of the metric.
    gradient_along: Vec<f64>,
    pub log_density: f64,
    /// The Hamiltonian: the kinetic energy less the log-density.
    pub energy: f64,
}

impl Point {
    pub fn new(dim: usize) -> Self {
        Self { position: zeros(dim), momentum: zeros(dim), gradient: zeros(dim), ..Self::default() }
    }
}

/// The system that a chain simulates: a log-density with a mass matrix.
pub(super) struct Hamiltonian<'a, M: LogDensity> {
    pub model: &'a M,
    pub workspace: M::Workspace,
    pub dim: usize,
    pub metric: Metric,
    /// A factor for each direction of the metric.
    factors: Vec<f64>,
    /// The error with which the density stopped the run.
    error: Option<DensityError>,
    /// The number of gradients evaluated so far.
    pub gradient_count: u64,
}

impl<'a, M: LogDensity> Hamiltonian<'a, M> {
    pub fn new(model: &'a M) -> Self {
        let dim = model.dim();
        let workspace = model.workspace();
        Self {
            model,
            workspace,
            dim,
            metric: Metric::identity(dim),
            factors: Vec::new(),
            error: None,
            gradient_count: 0,
        }
    }

    /// Sets the point's log-density and gradient from its position.
    pub fn evaluate(&mut self, point: &mut Point) {
        self.gradient_count += 1;
        let position = &flat(&point.position)[..self.dim];
        let gradient = &mut flat_mut(&mut point.gradient)[..self.dim];
        point.log_density = self.model.gradient(&mut self.workspace, position, gradient);
        if !point.log_density.is_finite() && self.error.is_none() {
            self.error = self.model.take_error(&mut self.workspace);
        }
    }

    /// Fails if the density has stopped the run.
    pub fn check(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), |error| Err(Error::Density(error)))
    }

    /// Gives the point a new normal momentum, whose covariance is the mass matrix, and updates its energy.
    pub fn draw_momentum(&mut self, point: &mut Point, rng: &mut impl Rng) {
        flat_mut(&mut point.momentum)[..self.dim].fill_with(|| rng.sample(StandardNormal));
        let mut twice_kinetic = Block::ZERO;
        vectorised(
            #[inline(always)]
            || {
                for (p, inverse_mass) in point.momentum.iter_mut().zip(&self.metric.diagonal) {
                    twice_kinetic += *p * *p;
                    *p = *p / inverse_mass.sqrt();
                }
            },
        );
        point.energy = 0.5 * twice_kinetic.sum() - point.log_density;
        if self.metric.rank() > 0 {
            self.rescale_momentum_along_directions(point);
        }
    }

    /// Divides a new momentum's part along each direction by √λ.
    fn rescale_momentum_along_directions(&mut self, point: &mut Point) {
        let Metric { diagonal, directions, variances } = &self.metric;
        project(&self.metric, &point.gradient, &mut point.gradient_along);
        project(&self.metric, &point.momentum, &mut point.momentum_along);
        self.factors.clear();
        for (along, variance) in point.momentum_along.iter_mut().zip(variances) {
            let rescaled = *along / variance.sqrt();
            self.factors.push(rescaled - *along);
            *along = rescaled;
        }
        // The directions are in the units of a velocity.
        let masses = || flat(diagonal).iter();
        flat_mut(&mut point.momentum).iter_mut().zip(masses()).for_each(|(p, inverse_mass)| *p *= inverse_mass);
        directions.add_product(&self.factors, &mut point.momentum);
        flat_mut(&mut point.momentum).iter_mut().zip(masses()).for_each(|(p, inverse_mass)| *p /= inverse_mass);
    }

    /// One leapfrog step. Returns whether the path from `from` to `to` is already a U-turn, which the same pass finds.
    pub fn leapfrog(&mut self, from: &Point, to: &mut Point, step: f64) -> bool {
        self.begin_step(from, to, step);
        if self.metric.rank() > 0 {
            self.begin_step_along_directions(from, to, step);
        }
        self.evaluate(to);
        let mut sums = self.finish_step(from, to, step);
        if self.metric.rank() > 0 {
            self.finish_step_along_directions(from, to, step, &mut sums);
        }
        to.energy = 0.5 * sums.twice_kinetic - to.log_density;
        sums.advance_at_start <= 0.0 || sums.advance_at_end <= 0.0
    }

    #[inline(always)]
    fn begin_step_along_directions(&mut self, from: &Point, to: &mut Point, step: f64) {
        to.momentum_along.clear();
        to.momentum_along
            .extend(from.momentum_along.iter().zip(&from.gradient_along).map(|(p, g)| p + g * (0.5 * step)));
        self.factors.clear();
        self.factors.extend(
            to.momentum_along.iter().zip(&self.metric.variances).map(|(p, variance)| (variance - 1.0) * p * step),
        );
        self.metric.directions.add_product(&self.factors, &mut to.position);
    }

    #[inline(always)]
    fn finish_step_along_directions(&self, from: &Point, to: &mut Point, step: f64, sums: &mut StepSums) {
        project(&self.metric, &to.gradient, &mut to.gradient_along);
        let new = to.momentum_along.iter_mut().zip(&to.gradient_along);
        for ((p, g), (old_p, variance)) in new.zip(from.momentum_along.iter().zip(&self.metric.variances)) {
            let velocity = (variance - 1.0) * *p;
            *p += g * (0.5 * step);
            sums.twice_kinetic += (variance - 1.0) * *p * *p;
            sums.advance_at_start += velocity * old_p;
            sums.advance_at_end += velocity * *p;
        }
    }

    /// Half a step of the momentum, and then a whole step of the position.
    #[inline(always)]
    fn begin_step(&self, from: &Point, to: &mut Point, step: f64) {
        let blocks = self.metric.diagonal.len();
        let q = &from.position[..blocks];
        let p = &from.momentum[..blocks];
        let g = &from.gradient[..blocks];
        vectorised(
            #[inline(always)]
            || {
                // Over plain numbers: given blocks and no sum, the compiler would vectorise across them, with gathers.
                let old = flat(q).iter().zip(flat(p)).zip(flat(g).iter().zip(flat(&self.metric.diagonal)));
                let new = flat_mut(&mut to.position).iter_mut().zip(flat_mut(&mut to.momentum));
                for ((new_q, new_p), ((q, p), (g, inverse_mass))) in new.zip(old) {
                    let midway_p = p + g * (0.5 * step);
                    *new_q = q + midway_p * inverse_mass * step;
                    *new_p = midway_p;
                }
            },
        );
    }

    /// The second half step of the momentum.
    #[inline(always)]
    fn finish_step(&self, from: &Point, to: &mut Point, step: f64) -> StepSums {
        let blocks = self.metric.diagonal.len();
        let old_p = &from.momentum[..blocks];
        let (twice_kinetic, advance) = vectorised(
            #[inline(always)]
            || {
                let new_p = &mut to.momentum[..blocks];
                let new_g = &to.gradient[..blocks];
                let mut twice_kinetic = Block::ZERO;
                let mut advance = Advance::ZERO;
                for (i, &inverse_mass) in self.metric.diagonal.iter().enumerate() {
                    // The step's displacement is this velocity times the step size.
                    let velocity = new_p[i] * inverse_mass;
                    let final_p = new_p[i] + new_g[i] * (0.5 * step);
                    new_p[i] = final_p;
                    twice_kinetic += final_p * final_p * inverse_mass;
                    advance.at_start += velocity * old_p[i];
                    advance.at_end += velocity * final_p;
                }
                (twice_kinetic, advance)
            },
        );
        StepSums {
            twice_kinetic: twice_kinetic.sum(),
            advance_at_start: advance.at_start.sum(),
            advance_at_end: advance.at_end.sum(),
        }
    }
}

/// Writes the dot product of a vector with each direction of the metric.
#[inline(always)]
fn project(metric: &Metric, vector: &[Block], along: &mut Vec<f64>) {
    along.clear();
    along.resize(metric.rank(), 0.0);
    metric.directions.add_transposed_product(vector, along);
}

/// What the end of a leapfrog step adds up.
struct StepSums {
    twice_kinetic: f64,
    /// The dot product of the step's velocity with the momentum before it.
    advance_at_start: f64,
    /// The dot product of the step's velocity with the momentum after it.
    advance_at_end: f64,
}

/// The dot product of a path's displacement with the momentum at each of its ends, with the lanes not yet summed.
struct Advance {
    at_start: Block,
    at_end: Block,
}

impl Advance {
    const ZERO: Self = Self { at_start: Block::ZERO, at_end: Block::ZERO };
}

/// Whether either end of a path moves toward the other, in the metric of the mass matrix.
///
/// `direction` is the sign of the time from `start` to `end`.
pub(super) fn is_u_turn(start: &Point, end: &Point, direction: f64) -> bool {
    let advance = vectorised(
        #[inline(always)]
        || {
            let mut advance = Advance::ZERO;
            let positions = start.position.iter().zip(&end.position);
            let momenta = start.momentum.iter().zip(&end.momentum);
            for ((&start_q, &end_q), (&start_p, &end_p)) in positions.zip(momenta) {
                let displacement = end_q - start_q;
                advance.at_start += displacement * start_p;
                advance.at_end += displacement * end_p;
            }
            advance
        },
    );
    direction * advance.at_start.sum() <= 0.0 || direction * advance.at_end.sum() <= 0.0
}
