//! A run summarised as it goes, for models too large to keep their draws.

use super::adapt::Moments;
use super::chain::{ChainState, Record};
use super::{Nuts, Transition};
use crate::Error;
use crate::block::{Block, flat, flat_mut, zeros};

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

pub(super) struct KeepMoments {
    draws: usize,
    width: usize,
    done: usize,
    divergences: usize,
    values: Vec<Block>,
    halves: [Moments; 2],
    batch: Moments,
    batch_means: Moments,
}

impl Record for KeepMoments {
    fn next(&mut self) -> &mut [f64] {
        &mut flat_mut(&mut self.values)[..self.width]
    }

    fn commit(&mut self, transition: Transition) {
        self.halves[usize::from(2 * self.done >= self.draws)].push(&self.values);
        self.batch.push(&self.values);
        self.done += 1;
        self.divergences += usize::from(transition.divergent);
        if self.done.is_multiple_of(self.draws.isqrt()) {
            self.batch_means.push(&self.batch.mean);
            self.batch = Moments::new(self.width);
        }
    }
}

/// The count, the mean, and the sums of squares within and between the groups, of one value.
fn pool(groups: &[&Moments], index: usize) -> [f64; 4] {
    let sum = |f: &dyn Fn(&Moments) -> f64| groups.iter().map(|group| f(group)).sum::<f64>();
    let count = sum(&|group| group.count);
    let mean = sum(&|group| group.count * flat(&group.mean)[index]) / count;
    let between = sum(&|group| group.count * (flat(&group.mean)[index] - mean).powi(2));
    [count, mean, sum(&|group| flat(&group.squares)[index]), between]
}

impl RunningSummary {
    pub(super) fn collect(
        nuts: &Nuts,
        names: Vec<String>,
        run: impl FnOnce(&mut [KeepMoments]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let width = names.len();
        let new = || Moments::new(width);
        let record = |_| KeepMoments {
            draws: nuts.draws,
            width,
            done: 0,
            divergences: 0,
            values: zeros(width),
            halves: [new(), new()],
            batch: new(),
            batch_means: new(),
        };
        let mut records: Vec<KeepMoments> = (0..nuts.chains).map(record).collect();
        let states = run(&mut records)?;
        let divergences = records.iter().map(|record| record.divergences).sum();
        let halves: Vec<&Moments> = records.iter().flat_map(|record| &record.halves).collect();
        let batches: Vec<&Moments> = records.iter().map(|record| &record.batch_means).collect();
        let mut summary = Self { names, mean: vec![], sd: vec![], rhat: vec![], ess: vec![], divergences, states };
        for index in 0..width {
            let ([count, mean, within, between], groups) = (pool(&halves, index), halves.len() as f64);
            let variance = (within + between) / (count - 1.0);
            let inflated = within / count + between / count * groups / (groups - 1.0);
            let [batch_count, _, batch_within, batch_between] = pool(&batches, index);
            summary.mean.push(mean);
            summary.sd.push(variance.sqrt());
            summary.rhat.push((inflated / (within / (count - groups))).sqrt());
            summary.ess.push(variance * batch_count * (batch_count - 1.0) / (batch_within + batch_between));
        }
        Ok(summary)
    }
}
