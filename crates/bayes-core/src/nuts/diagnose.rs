//! The health of a run, and what to do about it. This stands here so that `diagnostics` need not know of the sampler.

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use super::posterior::{Posterior, summarise_each};
use super::tally::ChainTally;
use crate::density::Unreported;
use crate::diagnostics::{Health, Mixing, Place, Problem, Summary};

/// The most values that are named as the place of the divergences.
const MAX_PLACES: usize = 3;
/// A value is named if the divergences' mean quantile of it is this far from ½. Chosen by hand.
const MIN_PLACE_DISTANCE: f64 = 0.25;

impl Health {
    /// The health of a posterior, given its [`summaries`](Posterior::summaries).
    ///
    /// Unreported parameters count too. Reported constants, such as a factor's upper triangle, do not.
    pub fn of(posterior: &Posterior, summaries: &[Summary]) -> Self {
        let mixing = posterior.mixing(summaries);
        Self::new(ChainTally::pool(&posterior.tallies()), mixing.iter().map(|(_, mixing)| *mixing))
    }
}

impl Posterior {
    /// The worst diagnostics over all values and parameters. With the summaries at hand, [`Health::of`] is quicker.
    pub fn health(&self) -> Health {
        Health::of(self, &self.summaries())
    }

    /// Everything that keeps the [health](Self::health) from being good, each with its place and its remedy.
    pub fn problems(&self) -> Vec<Problem> {
        let mixing = self.mixing(&self.summaries());
        let tallies = self.tallies();
        let health = Health::new(ChainTally::pool(&tallies), mixing.iter().map(|(_, mixing)| *mixing));
        let Health { draws, divergences, at_max_depth, .. } = health;
        let worst = |badness: fn(&Mixing) -> f64| {
            let worst = mixing.iter().max_by(|a, b| badness(&a.1).total_cmp(&badness(&b.1)));
            worst.map_or(String::new(), |(name, _)| (*name).to_owned())
        };

        let mut problems = Vec::new();
        if divergences > 0 {
            problems.push(Problem::Divergences { count: divergences, draws, places: self.places_of_divergences() });
        }
        if health.is_often_at_max_depth() {
            problems.push(Problem::TreeDepth { count: at_max_depth, draws, max_depth: self.max_depth });
        }
        if health.has_low_bfmi() {
            let chain = tallies.iter().position(|tally| tally.bfmi() == health.min_bfmi).unwrap_or_default();
            problems.push(Problem::Bfmi { chain, bfmi: health.min_bfmi });
        }
        if health.has_high_rhat() {
            problems.push(Problem::Rhat { name: worst(|mixing| mixing.rhat), rhat: health.max_rhat });
        }
        if health.has_low_ess() {
            let name = worst(|mixing| -mixing.ess_bulk.min(mixing.ess_tail));
            problems.push(Problem::Ess { name, ess: health.min_ess_bulk.min(health.min_ess_tail) });
        }
        problems
    }

    fn tallies(&self) -> Vec<ChainTally> {
        let mut tallies = vec![ChainTally::default(); self.transitions().len()];
        for (tally, transitions) in tallies.iter_mut().zip(self.transitions()) {
            for transition in transitions {
                tally.push(transition, self.max_depth);
            }
        }
        tallies
    }

    /// How well each value mixes that is no constant, and each unreported coordinate, by name.
    fn mixing(&self, summaries: &[Summary]) -> Vec<(&str, Mixing)> {
        let coordinates = self.unreported.par_iter().map(|unreported| unreported.coordinate);
        let unreported = self.unreported.iter().map(|unreported| &unreported.name);
        let unreported = unreported.zip(summarise_each(self.positions(), coordinates));
        let reported = self.names().iter().zip(summaries.iter().copied()).filter(|(_, summary)| summary.sd != 0.0);
        reported.chain(unreported).map(|(name, summary)| (name.as_str(), Mixing::of(&summary))).collect()
    }

    /// The values in which the divergences lie furthest from the draws.
    fn places_of_divergences(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (index, name) in self.names().iter().enumerate() {
            let divergent = self.first_divergences.iter().map(|divergence| divergence.values[index]);
            places.extend(place(name, self.draws().index_axis(Axis(2), index), divergent.collect()));
        }
        for Unreported { coordinate, name } in &self.unreported {
            let divergent = self.first_divergences.iter().map(|divergence| divergence.position[*coordinate]);
            let place = place(name, self.positions().index_axis(Axis(2), *coordinate), divergent.collect());
            // A position is not in the parameter's own units.
            places.extend(place.map(|place| Place { median: None, ..place }));
        }
        let distance = |place: &Place| (place.quantile - 0.5).abs();
        places.retain(|place| distance(place) >= MIN_PLACE_DISTANCE);
        places.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        places.truncate(MAX_PLACES);
        places
    }
}

/// Where the divergences lie among the draws of one value.
fn place(name: &str, draws: ArrayView2<'_, f64>, mut divergent: Vec<f64>) -> Option<Place> {
    divergent.sort_unstable_by(f64::total_cmp);
    let median = *divergent.get(divergent.len() / 2)?;
    // Twice the number of divergences below a draw, where a tie counts half.
    let twice_below = |x: f64| divergent.partition_point(|&at| at < x) + divergent.partition_point(|&at| at <= x);
    let twice_pairs: usize = draws.iter().map(|&x| twice_below(x)).sum();
    let quantile = 1.0 - twice_pairs as f64 / (2 * draws.len() * divergent.len()) as f64;
    Some(Place { name: name.to_owned(), median: Some(median), quantile })
}
