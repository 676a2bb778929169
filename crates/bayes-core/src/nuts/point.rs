//! A point in phase space, and the vector arithmetic of a trajectory.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::LogDensity;
use crate::block::{Block, flat, flat_mut, vectorised, zeros};

/// Spare lanes are zero in every vector here.
#[derive(Clone, Debug, Default)]
pub(super) struct Point {
    pub position: Vec<Block>,
    pub momentum: Vec<Block>,
    pub gradient: Vec<Block>,
    pub log_density: f64,
    pub energy: f64,
}

impl Point {
    pub fn new(dim: usize) -> Self {
        Self { position: zeros(dim), momentum: zeros(dim), gradient: zeros(dim), ..Self::default() }
    }
}

/// The model with a diagonal mass matrix.
pub(super) struct Hamiltonian<'a, M: LogDensity> {
    pub model: &'a M,
    pub workspace: M::Workspace,
    pub dim: usize,
    pub inverse_mass: Vec<Block>,
    pub gradients: u64,
}

impl<'a, M: LogDensity> Hamiltonian<'a, M> {
    pub fn new(model: &'a M) -> Self {
        let (dim, workspace) = (model.dim(), model.workspace());
        let mut inverse_mass = zeros(dim);
        flat_mut(&mut inverse_mass).fill(1.0);
        Self { model, workspace, dim, inverse_mass, gradients: 0 }
    }

    pub fn evaluate(&mut self, point: &mut Point) {
        self.gradients += 1;
        let (position, gradient) = (&flat(&point.position)[..self.dim], &mut flat_mut(&mut point.gradient)[..self.dim]);
        point.log_density = self.model.gradient(&mut self.workspace, position, gradient);
    }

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

    /// One leapfrog step. Returns whether the path from `from` to `to` already turns, which the same pass finds.
    pub fn leapfrog(&mut self, from: &Point, to: &mut Point, step: f64) -> bool {
        let blocks = self.inverse_mass.len();
        let (q, p, g) = (&from.position[..blocks], &from.momentum[..blocks], &from.gradient[..blocks]);
        vectorised(
            #[inline(always)]
            || {
                // Over plain numbers: given blocks and no sum, the compiler would vectorise across them, with gathers.
                let old = flat(q).iter().zip(flat(p)).zip(flat(g).iter().zip(flat(&self.inverse_mass)));
                let new = flat_mut(&mut to.position).iter_mut().zip(flat_mut(&mut to.momentum));
                for ((new_q, new_p), ((q, p), (g, inverse_mass))) in new.zip(old) {
                    let half = p + g * (0.5 * step);
                    (*new_q, *new_p) = (q + half * inverse_mass * step, half);
                }
            },
        );
        self.evaluate(to);
        let [twice_kinetic, at_from, at_to] = vectorised(
            #[inline(always)]
            || {
                let (new_p, new_g) = (&mut to.momentum[..blocks], &to.gradient[..blocks]);
                let [mut twice_kinetic, mut at_from, mut at_to] = [Block::ZERO; 3];
                for (i, &inverse_mass) in self.inverse_mass.iter().enumerate() {
                    let (velocity, whole) = (new_p[i] * inverse_mass, new_p[i] + new_g[i] * (0.5 * step));
                    new_p[i] = whole;
                    twice_kinetic += whole * whole * inverse_mass;
                    at_from += velocity * p[i];
                    at_to += velocity * whole;
                }
                [twice_kinetic, at_from, at_to]
            },
        );
        to.energy = 0.5 * twice_kinetic.sum() - to.log_density;
        at_from.sum() <= 0.0 || at_to.sum() <= 0.0
    }
}

/// Whether either end of the path from `a` to `b` moves toward the other, in the metric of the mass matrix.
///
/// `direction` is the sign of the time from `a` to `b`.
pub(super) fn turns(a: &Point, b: &Point, direction: f64) -> bool {
    let [at_a, at_b] = vectorised(
        #[inline(always)]
        || {
            let [mut at_a, mut at_b] = [Block::ZERO; 2];
            let (positions, momenta) = (a.position.iter().zip(&b.position), a.momentum.iter().zip(&b.momentum));
            for ((&q_a, &q_b), (&p_a, &p_b)) in positions.zip(momenta) {
                at_a += (q_b - q_a) * p_a;
                at_b += (q_b - q_a) * p_b;
            }
            [at_a, at_b]
        },
    );
    direction * at_a.sum() <= 0.0 || direction * at_b.sum() <= 0.0
}
