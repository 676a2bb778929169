//! Hamiltonian dynamics: points in phase space, the leapfrog step and the test for a U-turn.
//!
//! In formulas, q is the position, p the momentum and g the gradient of the log-density.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::block::{Block, flat, flat_mut, vectorised, zeros};
use crate::density::LogDensity;

/// A point in phase space. The spare lanes of its vectors are zero.
#[derive(Clone, Debug, Default)]
pub(super) struct Point {
    pub position: Vec<Block>,
    pub momentum: Vec<Block>,
    pub gradient: Vec<Block>,
    pub log_density: f64,
    /// The Hamiltonian: the kinetic energy less the log-density.
    pub energy: f64,
}

impl Point {
    pub fn new(dim: usize) -> Self {
        Self { position: zeros(dim), momentum: zeros(dim), gradient: zeros(dim), ..Self::default() }
    }
}

/// The system that a chain simulates: a log-density with a diagonal mass matrix.
pub(super) struct Hamiltonian<'a, M: LogDensity> {
    pub model: &'a M,
    pub workspace: M::Workspace,
    pub dim: usize,
    pub inverse_mass: Vec<Block>,
    /// The number of gradients evaluated so far.
    pub gradient_count: u64,
}

impl<'a, M: LogDensity> Hamiltonian<'a, M> {
    pub fn new(model: &'a M) -> Self {
        let dim = model.dim();
        let workspace = model.workspace();
        let mut inverse_mass = zeros(dim);
        flat_mut(&mut inverse_mass).fill(1.0);
        Self { model, workspace, dim, inverse_mass, gradient_count: 0 }
    }

    /// Sets the point's log-density and gradient from its position.
    pub fn evaluate(&mut self, point: &mut Point) {
        self.gradient_count += 1;
        let position = &flat(&point.position)[..self.dim];
        let gradient = &mut flat_mut(&mut point.gradient)[..self.dim];
        point.log_density = self.model.gradient(&mut self.workspace, position, gradient);
    }

    /// Gives the point a new normal momentum, whose covariance is the mass matrix, and updates its energy.
    pub fn draw_momentum(&self, point: &mut Point, rng: &mut impl Rng) {
        flat_mut(&mut point.momentum)[..self.dim].fill_with(|| rng.sample(StandardNormal));
        let mut twice_kinetic = Block::ZERO;
        vectorised(
            #[inline(always)]
            || {
                for (p, inverse_mass) in point.momentum.iter_mut().zip(&self.inverse_mass) {
                    twice_kinetic += *p * *p;
                    *p = *p / inverse_mass.sqrt();
                }
            },
        );
        point.energy = 0.5 * twice_kinetic.sum() - point.log_density;
    }

    /// One leapfrog step. Returns whether the path from `from` to `to` is already a U-turn, which the same pass finds.
    pub fn leapfrog(&mut self, from: &Point, to: &mut Point, step: f64) -> bool {
        self.begin_step(from, to, step);
        self.evaluate(to);
        self.finish_step(from, to, step)
    }

    /// Half a step of the momentum, and then a whole step of the position.
    #[inline(always)]
    fn begin_step(&self, from: &Point, to: &mut Point, step: f64) {
        let blocks = self.inverse_mass.len();
        let q = &from.position[..blocks];
        let p = &from.momentum[..blocks];
        let g = &from.gradient[..blocks];
        vectorised(
            #[inline(always)]
            || {
                // Over plain numbers: given blocks and no sum, the compiler would vectorise across them, with gathers.
                let old = flat(q).iter().zip(flat(p)).zip(flat(g).iter().zip(flat(&self.inverse_mass)));
                let new = flat_mut(&mut to.position).iter_mut().zip(flat_mut(&mut to.momentum));
                for ((new_q, new_p), ((q, p), (g, inverse_mass))) in new.zip(old) {
                    let midway_p = p + g * (0.5 * step);
                    *new_q = q + midway_p * inverse_mass * step;
                    *new_p = midway_p;
                }
            },
        );
    }

    /// The second half step of the momentum, and the new energy. Returns whether the step is a U-turn.
    #[inline(always)]
    fn finish_step(&self, from: &Point, to: &mut Point, step: f64) -> bool {
        let blocks = self.inverse_mass.len();
        let old_p = &from.momentum[..blocks];
        let (twice_kinetic, advance) = vectorised(
            #[inline(always)]
            || {
                let new_p = &mut to.momentum[..blocks];
                let new_g = &to.gradient[..blocks];
                let mut twice_kinetic = Block::ZERO;
                let mut advance = Advance::ZERO;
                for (i, &inverse_mass) in self.inverse_mass.iter().enumerate() {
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
        to.energy = 0.5 * twice_kinetic.sum() - to.log_density;
        advance.at_start.sum() <= 0.0 || advance.at_end.sum() <= 0.0
    }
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
