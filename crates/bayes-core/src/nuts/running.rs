//! A run summarised as it goes, for models too large to keep their draws.

use super::chain::Recorder;
use super::launch::ChainState;
use super::moments::Moments;
use super::settings::Nuts;
use super::tree::Transition;
use crate::block::{Block, flat, flat_mut, zeros};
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
    /// Where each chain ended.
    pub states: Vec<ChainState>,
}

/// Keeps the running moments of one chain.
pub(super) struct MomentRecorder {
    /// The number of draws that the chain will make.
    draws: usize,
    values_per_draw: usize,
    /// The number of draws so far.
    done: usize,
    divergences: usize,
    latest_draw: Vec<Block>,
    first_half: Moments,
    second_half: Moments,
    /// The batch that is being filled. Each has √draws draws.
    batch: Moments,
    /// The moments of the finished batches' means.
    batch_means: Moments,
}

impl MomentRecorder {
    fn new(draws: usize, values_per_draw: usize) -> Self {
        Self {
            draws,
            values_per_draw,
            done: 0,
            divergences: 0,
            latest_draw: zeros(values_per_draw),
            first_half: Moments::new(values_per_draw),
            second_half: Moments::new(values_per_draw),
            batch: Moments::new(values_per_draw),
            batch_means: Moments::new(values_per_draw),
        }
    }
}

impl Recorder for MomentRecorder {
    fn next_draw(&mut self) -> &mut [f64] {
        &mut flat_mut(&mut self.latest_draw)[..self.values_per_draw]
    }

    fn commit(&mut self, transition: Transition) {
        let half = if 2 * self.done < self.draws { &mut self.first_half } else { &mut self.second_half };
        half.push(&self.latest_draw);
        self.batch.push(&self.latest_draw);
        self.done += 1;
        self.divergences += usize::from(transition.divergent);
        if self.done.is_multiple_of(self.draws.isqrt()) {
            self.batch_means.push(&self.batch.mean);
            self.batch = Moments::new(self.values_per_draw);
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
        run: impl FnOnce(&mut [MomentRecorder]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let values_per_draw = names.len();
        let mut recorders: Vec<_> =
            (0..nuts.chains).map(|_| MomentRecorder::new(nuts.draws, values_per_draw)).collect();
        let states = run(&mut recorders)?;
        let divergences = recorders.iter().map(|chain| chain.divergences).sum();
        let halves: Vec<&Moments> =
            recorders.iter().flat_map(|chain| [&chain.first_half, &chain.second_half]).collect();
        let batch_means: Vec<&Moments> = recorders.iter().map(|chain| &chain.batch_means).collect();
        let mut summary = Self { names, mean: vec![], sd: vec![], rhat: vec![], ess: vec![], divergences, states };
        for index in 0..values_per_draw {
            let pooled = Pooled::new(&halves, index);
            let variance = pooled.variance();
            summary.mean.push(pooled.mean);
            summary.sd.push(variance.sqrt());
            summary.rhat.push(pooled.rhat());
            summary.ess.push(Pooled::new(&batch_means, index).batch_means_ess(variance));
        }
        Ok(summary)
    }
}
