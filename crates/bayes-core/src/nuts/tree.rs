//! One transition: a trajectory doubles until it turns, and a point of it is drawn by its density.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::hamiltonian::{Hamiltonian, Point, is_u_turn};
use crate::block::Block;
use crate::density::LogDensity;

/// The most doublings of a trajectory. Three points for each, and a few more, must fit a 64-bit mask.
pub(super) const MAX_DEPTH: u32 = 16;
/// A step whose energy has risen by more than this has diverged. It is the limit that Stan uses.
const MAX_ENERGY_ERROR: f64 = 1000.0;
/// A trajectory has lost its way where its energy first rises by more than this. Chosen by hand: no draw is taken
/// there.
const UNSTABLE_ENERGY_ERROR: f64 = 20.0;
/// The cap on a point's log-weight, which only stops an overflow: a chain in equilibrium reaches it with
/// probability e⁻⁶⁰⁰.
const MAX_LN_WEIGHT: f64 = 600.0;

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

/// How one trajectory is grown.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub step_size: f64,
    pub max_depth: u32,
    /// A trajectory that has gained more log-density than this ends at its first summit. That does not keep the
    /// posterior, so it is infinite after warm-up.
    pub max_gain: f64,
}

/// A stretch of trajectory in the order it was built, by indices into the pool.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    /// The point that has been drawn from the span, by the points' weights.
    chosen: usize,
    /// Σ exp(initial energy − energy)
    weight: f64,
}

impl Span {
    fn single(point: usize, weight: f64) -> Self {
        Self { first: point, last: point, chosen: point, weight }
    }

    /// This span followed by `later`, with the chosen point of one of them.
    fn join(self, later: Self, choose_later: bool) -> Self {
        let chosen = if choose_later { later.chosen } else { self.chosen };
        Self { first: self.first, last: later.last, chosen, weight: self.weight + later.weight }
    }

    /// One bit for each point of the pool that the span refers to.
    fn points_in_use(self) -> u64 {
        1 << self.first | 1 << self.last | 1 << self.chosen
    }
}

/// The outcome of one leapfrog step.
#[derive(Clone, Copy)]
struct Leaf {
    /// The new point's index in the pool.
    point: usize,
    is_u_turn: bool,
}

/// The points that one doubling adds.
struct Subtree {
    span: Span,
    last_step_is_u_turn: bool,
}

/// What is counted while a trajectory grows.
#[derive(Default)]
struct Tally {
    initial_energy: f64,
    /// The log-density above which a summit ends the trajectory.
    min_summit: f64,
    /// The index in the pool of that summit.
    summit: Option<usize>,
    accept_sum: f64,
    steps: u32,
    depth: u32,
    is_unstable: bool,
    divergent: bool,
}

/// A chain's current point, and the room in which it grows trajectories.
///
/// Points are written once and then only referred to, so growing a tree copies no vector.
pub(super) struct Trajectory {
    pool: Vec<Point>,
    /// The index in the pool of the chain's current point.
    current: usize,
    /// Finished subtrees that wait for their second half.
    waiting: Vec<Span>,
    /// The last position before the latest trajectory that became unstable did so.
    last_stable: Vec<Block>,
}

impl Trajectory {
    pub fn new(start: Point) -> Self {
        Self { pool: vec![start], current: 0, waiting: Vec::with_capacity(MAX_DEPTH as usize), last_stable: Vec::new() }
    }

    pub fn current(&self) -> &Point {
        &self.pool[self.current]
    }

    /// Where the transition that has just diverged began to do so. Its draw may lie far from there.
    pub fn place_of_divergence(&self) -> &[Block] {
        &self.last_stable
    }

    /// The acceptance of a single step with a new momentum. The chain does not move.
    pub fn single_step_acceptance(
        &mut self,
        hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
        step: f64,
        rng: &mut impl Rng,
    ) -> f64 {
        hamiltonian.draw_momentum(&mut self.pool[self.current], rng);
        let leaf = self.leapfrog(hamiltonian, self.current, 1 << self.current, step);
        let ln_weight = self.current().energy - self.pool[leaf.point].energy;
        if ln_weight.is_finite() { ln_weight.min(0.0).exp() } else { 0.0 }
    }

    /// Moves the chain to its next draw.
    pub fn transition(
        &mut self,
        hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
        rules: Rules,
        rng: &mut impl Rng,
    ) -> Transition {
        let Rules { step_size: step, max_depth, max_gain } = rules;
        hamiltonian.draw_momentum(&mut self.pool[self.current], rng);
        let mut tally = Tally {
            initial_energy: self.current().energy,
            min_summit: self.current().log_density + max_gain,
            ..Tally::default()
        };
        let mut tree = Span::single(self.current, 1.0);
        let mut direction = 1.0;
        while tally.depth < max_depth {
            // The tree always grows beyond its last point, so to grow the other way it is reversed.
            if rng.random() {
                std::mem::swap(&mut tree.first, &mut tree.last);
                direction = -direction;
            }
            let Some(subtree) = self.build_subtree(hamiltonian, tree, direction * step, &mut tally, rng) else { break };
            let added = subtree.span;
            // Favouring the new half moves the draw further from the start, and keeps the target distribution.
            let choose_added = added.weight >= tree.weight || rng.random::<f64>() * tree.weight < added.weight;
            let has_turned = match tally.depth {
                0 => subtree.last_step_is_u_turn,
                depth => self.join_is_u_turn(tree, added, depth, direction),
            };
            tree = tree.join(added, choose_added);
            tally.depth += 1;
            if has_turned {
                break;
            }
        }
        self.current = tally.summit.unwrap_or(tree.chosen);
        Transition {
            log_density: self.current().log_density,
            energy: self.current().energy,
            accept: tally.accept_sum / f64::from(tally.steps),
            steps: tally.steps,
            depth: tally.depth,
            divergent: tally.divergent,
        }
    }

    /// Builds 2^depth points beyond `tree.last`. Gives nothing if they diverge or make a U-turn among themselves.
    fn build_subtree(
        &mut self,
        hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
        tree: Span,
        step: f64,
        tally: &mut Tally,
        rng: &mut impl Rng,
    ) -> Option<Subtree> {
        self.waiting.clear();
        let mut leaf = Leaf { point: tree.last, is_u_turn: false };
        for leaf_number in 0..1_u32 << tally.depth {
            let in_use = self.waiting.iter().fold(tree.points_in_use(), |mask, span| mask | span.points_in_use());
            let from = leaf.point;
            leaf = self.leapfrog(hamiltonian, from, in_use, step);
            tally.steps += 1;
            let height = self.pool[from].log_density;
            if height > tally.min_summit && self.pool[leaf.point].log_density.max(f64::MIN) < height {
                tally.summit = Some(from);
                tally.accept_sum += (tally.initial_energy - self.pool[from].energy).min(0.0).exp();
                return None;
            }
            let ln_weight = tally.initial_energy - self.pool[leaf.point].energy;
            if !tally.is_unstable && (!ln_weight.is_finite() || ln_weight < -UNSTABLE_ENERGY_ERROR) {
                tally.is_unstable = true;
                self.last_stable.clone_from(&self.pool[from].position);
            }
            if !ln_weight.is_finite() || ln_weight < -MAX_ENERGY_ERROR {
                tally.divergent = true;
                return None;
            }
            let mut span = Span::single(leaf.point, ln_weight.min(MAX_LN_WEIGHT).exp());
            tally.accept_sum += span.weight.min(1.0);
            // As in a binary counter, each trailing 1 of the leaf's number completes one more level of the tree.
            for level in 0..leaf_number.trailing_ones() {
                let earlier = self.waiting.pop()?;
                let has_turned =
                    if level == 0 { leaf.is_u_turn } else { self.join_is_u_turn(earlier, span, level, step.signum()) };
                if has_turned {
                    return None;
                }
                let choose_later = rng.random::<f64>() * (earlier.weight + span.weight) < span.weight;
                span = earlier.join(span, choose_later);
            }
            self.waiting.push(span);
        }
        Some(Subtree { span: self.waiting.pop()?, last_step_is_u_turn: leaf.is_u_turn })
    }

    /// Whether two adjacent spans of 2^`level` points each make a U-turn together.
    ///
    /// A path that comes full circle hides its turn from its two ends, so each span is also checked with the nearest
    /// point of the other. Four points are too few to come full circle.
    fn join_is_u_turn(&self, earlier: Span, later: Span, level: u32, direction: f64) -> bool {
        let turns = |start: usize, end: usize| is_u_turn(&self.pool[start], &self.pool[end], direction);
        if turns(earlier.first, later.last) {
            return true;
        }
        level > 1 && (turns(earlier.first, later.first) || turns(earlier.last, later.last))
    }

    /// Takes a step from the point `from`, into the first point of the pool whose bit is not set in `in_use`.
    fn leapfrog(
        &mut self,
        hamiltonian: &mut Hamiltonian<'_, impl LogDensity>,
        from: usize,
        in_use: u64,
        step: f64,
    ) -> Leaf {
        let free = in_use.trailing_ones() as usize;
        if free == self.pool.len() {
            self.pool.push(Point::new(hamiltonian.dim));
        }
        let mut next = std::mem::take(&mut self.pool[free]);
        let is_u_turn = hamiltonian.leapfrog(&self.pool[from], &mut next, step);
        self.pool[free] = next;
        Leaf { point: free, is_u_turn }
    }
}
