//! One transition: a trajectory doubles until it turns, and a point of it is drawn by its density.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::point::{Hamiltonian, Point, turns};
use crate::LogDensity;

/// Three points for each level, and a few more, must fit a 64-bit mask.
pub(super) const MAX_DEPTH: u32 = 16;
/// A step whose energy has risen by more than this has diverged.
const MAX_ENERGY_ERROR: f64 = 1000.0;

/// How one draw came about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transition {
    /// The log-density at the draw.
    pub log_density: f64,
    /// The Hamiltonian at the draw.
    pub energy: f64,
    /// The mean Metropolis acceptance over the trajectory.
    pub accept: f64,
    /// Leapfrog steps taken.
    pub steps: u32,
    /// Doublings completed.
    pub depth: u32,
    /// Whether the trajectory ended in an exploding or undefined energy.
    pub divergent: bool,
}

/// A stretch of trajectory in the order it was built, by indices into the pool.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    chosen: usize,
    /// Σ exp(initial energy − energy)
    weight: f64,
}

impl Span {
    fn mask(self) -> u64 {
        1 << self.first | 1 << self.last | 1 << self.chosen
    }
}

/// Points are written once and then only referred to, so growing a tree copies no vector.
pub(super) struct Trajectory {
    pool: Vec<Point>,
    current: usize,
    /// Finished subtrees that wait for their second half.
    waiting: Vec<Span>,
}

impl Trajectory {
    pub fn new(start: Point) -> Self {
        Self { pool: vec![start], current: 0, waiting: Vec::with_capacity(MAX_DEPTH as usize) }
    }

    pub fn current(&self) -> &Point {
        &self.pool[self.current]
    }

    /// The acceptance of a single step with a new momentum. The chain does not move.
    pub fn probe(&mut self, system: &mut Hamiltonian<'_, impl LogDensity>, step: f64, rng: &mut impl Rng) -> f64 {
        system.draw_momentum(&mut self.pool[self.current], rng);
        let (next, _) = self.step(system, self.current, 1 << self.current, step);
        let gain = self.current().energy - self.pool[next].energy;
        if gain.is_finite() { gain.min(0.0).exp() } else { 0.0 }
    }

    pub fn transition(
        &mut self,
        system: &mut Hamiltonian<'_, impl LogDensity>,
        step: f64,
        max_depth: u32,
        rng: &mut impl Rng,
    ) -> Transition {
        system.draw_momentum(&mut self.pool[self.current], rng);
        let mut stats = Transition { energy: self.current().energy, ..Transition::default() };
        let mut whole = Span { first: self.current, last: self.current, chosen: self.current, weight: 1.0 };
        let mut direction = 1.0;
        while stats.depth < max_depth {
            if rng.random() {
                (whole.first, whole.last, direction) = (whole.last, whole.first, -direction);
            }
            let Some((new, turned)) = self.subtree(system, whole, direction * step, &mut stats, rng) else { break };
            // Favouring the new half moves the draw further from the start, and keeps the target distribution.
            let take = new.weight >= whole.weight || rng.random::<f64>() * whole.weight < new.weight;
            let turned = if stats.depth == 0 { turned } else { self.joined_turns(whole, new, stats.depth, direction) };
            whole = join(whole, new, take);
            stats.depth += 1;
            if turned {
                break;
            }
        }
        self.current = whole.chosen;
        let Point { log_density, energy, .. } = *self.current();
        Transition { log_density, energy, accept: stats.accept / f64::from(stats.steps), ..stats }
    }

    /// Builds 2^depth points beyond `whole.last`, and says whether the last step turned.
    /// Gives nothing if the new points diverge or turn among themselves.
    fn subtree(
        &mut self,
        system: &mut Hamiltonian<'_, impl LogDensity>,
        whole: Span,
        step: f64,
        stats: &mut Transition,
        rng: &mut impl Rng,
    ) -> Option<(Span, bool)> {
        self.waiting.clear();
        let (mut tip, mut step_turned) = (whole.last, false);
        for leaf in 0..1_u32 << stats.depth {
            let in_use = self.waiting.iter().fold(whole.mask(), |mask, span| mask | span.mask());
            (tip, step_turned) = self.step(system, tip, in_use, step);
            stats.steps += 1;
            let gain = stats.energy - self.pool[tip].energy;
            if !gain.is_finite() || gain < -MAX_ENERGY_ERROR {
                stats.divergent = true;
                return None;
            }
            // The cap only stops an overflow: a chain in equilibrium reaches it with probability e⁻⁶⁰⁰.
            let mut span = Span { first: tip, last: tip, chosen: tip, weight: gain.min(600.0).exp() };
            stats.accept += span.weight.min(1.0);
            for level in 0..leaf.trailing_ones() {
                let earlier = self.waiting.pop()?;
                let turned =
                    if level == 0 { step_turned } else { self.joined_turns(earlier, span, level, step.signum()) };
                if turned {
                    return None;
                }
                span = join(earlier, span, rng.random::<f64>() * (earlier.weight + span.weight) < span.weight);
            }
            self.waiting.push(span);
        }
        Some((self.waiting.pop()?, step_turned))
    }

    /// Checks two joined spans of 2^`level` points, and each with one point of the other: a turn can hide in the seam.
    /// Four points are too few to come full circle, which is how it hides.
    fn joined_turns(&self, a: Span, b: Span, level: u32, direction: f64) -> bool {
        let checks = [(a.first, b.last), (a.first, b.first), (a.last, b.last)];
        let needed = if level > 1 { 3 } else { 1 };
        checks[..needed].iter().any(|&(from, to)| turns(&self.pool[from], &self.pool[to], direction))
    }

    fn step(
        &mut self,
        system: &mut Hamiltonian<'_, impl LogDensity>,
        from: usize,
        in_use: u64,
        step: f64,
    ) -> (usize, bool) {
        let free = in_use.trailing_ones() as usize;
        if free == self.pool.len() {
            self.pool.push(Point::new(system.dim));
        }
        let mut next = std::mem::take(&mut self.pool[free]);
        let turned = system.leapfrog(&self.pool[from], &mut next, step);
        self.pool[free] = next;
        (free, turned)
    }
}

fn join(a: Span, b: Span, take_b: bool) -> Span {
    Span { first: a.first, last: b.last, chosen: if take_b { b.chosen } else { a.chosen }, weight: a.weight + b.weight }
}
