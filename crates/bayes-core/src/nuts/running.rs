//! A run summarised as it goes, for models too large to keep their draws.

use super::chain::Recorder;
use super::launch::ChainState;
use super::moments::Moments;
use super::settings::Nuts;
use super::tally::ChainTally;
use super::tree::Transition;
use crate::block::{Block, flat, flat_mut, zeros};
use crate::density::Unreported;
use crate::diagnostics::{Health, Mixing};
use crate::error::Error;

/// The moments and rough diagnostics of each reported value, in the order of `names`.
///
/// Ranks need every draw, so R-hat here is the classic split one, and the effective size comes from batch means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunningSummary {
    /// The name of each value.
    pub names: Vec<String>,
    /// Posterior means.
    pub mean: Vec<f64>,
    /// Posterior standard deviations.
    pub sd: Vec<f64>,
    /// Split R-hat; NaN for a value that never moved.
    pub rhat: Vec<f64>,
    /// The effective sample size of each mean.
    pub ess: Vec<f64>,
    /// Draws, after warm-up, whose trajectory diverged.
    pub divergences: usize,
    /// The worst diagnostics, over the unreported parameters too. Both effective sizes are that of the mean.
    pub health: Health,
    /// Where each chain ended.
    pub states: Vec<ChainState>,
}

/// Keeps the running moments of one chain: of the reported values, and after them of the unreported coordinates.
pub(super) struct MomentRecorder<'a> {
    /// The number of draws that the chain will make.
    draws: usize,
    max_depth: u32,
    reported_count: usize,
    unreported: &'a [Unreported],
    /// The number of draws so far.
    done: usize,
    tally: ChainTally,
    latest_draw: Vec<Block>,
    first_half: Moments,
    second_half: Moments,
    /// The batch that is being filled. Each has √draws draws.
    batch: Moments,
    /// The moments of the finished batches' means.
    batch_means: Moments,
}

impl<'a> MomentRecorder<'a> {
    fn new(nuts: &Nuts, reported_count: usize, unreported: &'a [Unreported]) -> Self {
        let values_per_draw = reported_count + unreported.len();
        Self {
            draws: nuts.draws,
            max_depth: nuts.max_depth,
            reported_count,
            unreported,
            done: 0,
            tally: ChainTally::default(),
            latest_draw: zeros(values_per_draw),
            first_half: Moments::new(values_per_draw),
            second_half: Moments::new(values_per_draw),
            batch: Moments::new(values_per_draw),
            batch_means: Moments::new(values_per_draw),
        }
    }
}

impl Recorder for MomentRecorder<'_> {
    fn next_draw(&mut self) -> &mut [f64] {
        &mut flat_mut(&mut self.latest_draw)[..self.reported_count]
    }

    fn commit(&mut self, transition: Transition, position: &[f64]) {
        for (value, unreported) in
            flat_mut(&mut self.latest_draw)[self.reported_count..].iter_mut().zip(self.unreported)
        {
            *value = position[unreported.coordinate];
        }
        let half = if 2 * self.done < self.draws { &mut self.first_half } else { &mut self.second_half };
        half.push(&self.latest_draw);
        self.batch.push(&self.latest_draw);
        self.done += 1;
        self.tally.push(&transition, self.max_depth);
        if self.done.is_multiple_of(self.draws.isqrt()) {
            self.batch_means.push(&self.batch.mean);
            self.batch = Moments::new(self.reported_count + self.unreported.len());
        }
    }
}

/// One value's moments over several groups of draws, as in an analysis of variance.
struct Pooled {
    groups: f64,
    count: f64,
    mean: f64,
    /// The sum of squares within the groups.
    within: f64,
    /// The sum of squares between the groups.
    between: f64,
}

impl Pooled {
    /// Pools the value at `index` of each group.
    fn new(groups: &[&Moments], index: usize) -> Self {
        let mean_of = |group: &Moments| flat(&group.mean)[index];
        let count: f64 = groups.iter().map(|group| group.count).sum();
        let mean = groups.iter().map(|group| group.count * mean_of(group)).sum::<f64>() / count;
        let within = groups.iter().map(|group| flat(&group.squares)[index]).sum();
        let between = groups.iter().map(|group| group.count * (mean_of(group) - mean).powi(2)).sum();
        Self { groups: groups.len() as f64, count, mean, within, between }
    }

    fn variance(&self) -> f64 {
        (self.within + self.between) / (self.count - 1.0)
    }

    /// R-hat, when the groups are the halves of the chains.
    fn rhat(&self) -> f64 {
        let Self { groups, count, within, between, .. } = *self;
        let total_variance = within / count + between / count * groups / (groups - 1.0);
        let within_variance = within / (count - groups);
        (total_variance / within_variance).sqrt()
    }

    /// The effective size of draws with this variance, when the pooled values are their batch means.
    fn batch_means_ess(&self, variance: f64) -> f64 {
        variance * self.count * (self.count - 1.0) / (self.within + self.between)
    }
}

impl RunningSummary {
    /// Makes a recorder for each chain, has `run` fill them, and pools the results.
    pub(super) fn collect(
        nuts: &Nuts,
        names: Vec<String>,
        unreported: &[Unreported],
        run: impl FnOnce(&mut [MomentRecorder<'_>]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let mut recorders: Vec<_> =
            (0..nuts.chains).map(|_| MomentRecorder::new(nuts, names.len(), unreported)).collect();
        let states = run(&mut recorders)?;
        let tallies: Vec<ChainTally> = recorders.iter().map(|chain| chain.tally).collect();
        let halves: Vec<&Moments> =
            recorders.iter().flat_map(|chain| [&chain.first_half, &chain.second_half]).collect();
        let batch_means: Vec<&Moments> = recorders.iter().map(|chain| &chain.batch_means).collect();

        let pooled: Vec<Pooled> =
            (0..names.len() + unreported.len()).map(|index| Pooled::new(&halves, index)).collect();
        let ess = |index: usize| Pooled::new(&batch_means, index).batch_means_ess(pooled[index].variance());
        let diagnosed = (0..pooled.len()).filter(|&index| index >= names.len() || pooled[index].variance() != 0.0);
        let mixing = diagnosed.map(|index| Mixing::new(pooled[index].rhat(), ess(index), ess(index)));
        let health = Health::new(ChainTally::pool(&tallies), mixing);
        let reported = &pooled[..names.len()];
        Ok(Self {
            mean: reported.iter().map(|pooled| pooled.mean).collect(),
            sd: reported.iter().map(|pooled| pooled.variance().sqrt()).collect(),
            rhat: reported.iter().map(Pooled::rhat).collect(),
            ess: (0..names.len()).map(ess).collect(),
            divergences: health.divergences,
            names,
            health,
            states,
        })
    }
}
