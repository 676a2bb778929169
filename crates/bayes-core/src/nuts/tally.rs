//! What is counted of a chain's transitions, for its health.

use super::tree::Transition;
use crate::diagnostics::Trajectories;

/// The counts and the energy's moments of one chain, updated draw by draw.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ChainTally {
    draws: usize,
    divergences: usize,
    at_max_depth: usize,
    last_energy: f64,
    mean_energy: f64,
    /// The sum of the energy's squared deviations from its mean.
    energy_squares: f64,
    /// The sum of the energy's squared changes from draw to draw.
    change_squares: f64,
}

impl ChainTally {
    pub fn push(&mut self, transition: &Transition, max_depth: u32) {
        let energy = transition.energy;
        if self.draws > 0 {
            self.change_squares += (energy - self.last_energy).powi(2);
        }
        self.draws += 1;
        self.divergences += usize::from(transition.divergent);
        self.at_max_depth += usize::from(transition.depth == max_depth);
        self.last_energy = energy;
        let deviation = energy - self.mean_energy;
        self.mean_energy += deviation / self.draws as f64;
        self.energy_squares += deviation * (energy - self.mean_energy);
    }

    /// The energy Bayesian fraction of missing information (Betancourt 2016). It is 0 if the energy never changed.
    pub fn bfmi(&self) -> f64 {
        (self.change_squares / self.energy_squares).max(0.0)
    }

    /// The tallies of all chains together.
    pub fn pool(chains: &[Self]) -> Trajectories {
        Trajectories {
            draws: chains.iter().map(|chain| chain.draws).sum(),
            divergences: chains.iter().map(|chain| chain.divergences).sum(),
            at_max_depth: chains.iter().map(|chain| chain.at_max_depth).sum(),
            min_bfmi: chains.iter().map(Self::bfmi).fold(f64::MAX, f64::min),
        }
    }
}
