//! Every draw of a run.

use std::io::{self, Write};

use ndarray::{Array3, ArrayView2, ArrayView3, Axis};
use rayon::prelude::*;

use super::chain::{ChainState, Record};
use super::{Nuts, Transition};
use crate::Error;
use crate::diagnostics::{Health, Summariser, Summary};

/// The draws of a run, with what the sampler noted about each.
#[derive(Clone, Debug)]
pub struct Posterior {
    names: Vec<String>,
    draws: Array3<f64>,
    transitions: Vec<Vec<Transition>>,
    states: Vec<ChainState>,
}

pub(super) struct KeepAll<'a> {
    rest: &'a mut [f64],
    width: usize,
    transitions: Vec<Transition>,
}

impl Record for KeepAll<'_> {
    fn next(&mut self) -> &mut [f64] {
        self.rest.split_off_mut(..self.width).unwrap_or_default()
    }

    fn commit(&mut self, transition: Transition) {
        self.transitions.push(transition);
    }
}

impl Posterior {
    pub(super) fn collect(
        nuts: &Nuts,
        names: Vec<String>,
        run: impl FnOnce(&mut [KeepAll<'_>]) -> Result<Vec<ChainState>, Error>,
    ) -> Result<Self, Error> {
        let mut draws = Array3::zeros((nuts.chains, nuts.draws, names.len()));
        let chains = draws.outer_iter_mut().map(|chain| KeepAll {
            rest: chain.into_slice().unwrap_or_default(),
            width: names.len(),
            transitions: Vec::with_capacity(nuts.draws),
        });
        let mut records: Vec<KeepAll<'_>> = chains.collect();
        let states = run(&mut records)?;
        let transitions = records.into_iter().map(|record| record.transitions).collect();
        Ok(Self { names, draws, transitions, states })
    }

    /// The name of each reported value.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// All draws, as chain × draw × value.
    pub fn draws(&self) -> ArrayView3<'_, f64> {
        self.draws.view()
    }

    /// The draws of one value, as chain × draw.
    pub fn get(&self, name: &str) -> Option<ArrayView2<'_, f64>> {
        self.names.iter().position(|other| other == name).map(|index| self.draws.index_axis(Axis(2), index))
    }

    /// The moments, quantiles and diagnostics of one value.
    pub fn summary(&self, name: &str) -> Option<Summary> {
        self.get(name).map(Summary::of)
    }

    /// The same for every value, in the order of the names.
    pub fn summaries(&self) -> Vec<Summary> {
        let (chains, draws, values) = self.draws.dim();
        let summariser = Summariser::new(chains, draws);
        (0..values).into_par_iter().map(|index| summariser.summarise(self.draws.index_axis(Axis(2), index))).collect()
    }

    /// The worst diagnostics over all values. With the summaries at hand, [`Health::of`] saves computing them again.
    pub fn health(&self) -> Health {
        Health::of(self, &self.summaries())
    }

    /// For each chain, what the sampler noted about each draw.
    pub fn transitions(&self) -> &[Vec<Transition>] {
        &self.transitions
    }

    /// The number of draws, after warm-up, whose trajectory diverged.
    pub fn divergences(&self) -> usize {
        self.transitions.iter().flatten().filter(|transition| transition.divergent).count()
    }

    /// Where each chain ended.
    pub fn states(&self) -> &[ChainState] {
        &self.states
    }

    /// Writes one chain in Stan's CSV layout, which ArviZ's `from_cmdstan` reads: `beta[2]` becomes `beta.2`.
    ///
    /// That layout knows only numbered elements, so labelled ones are numbered in their order.
    pub fn write_stan_csv(&self, chain: usize, mut out: impl Write) -> io::Result<()> {
        let transitions = self.transitions.get(chain).ok_or_else(|| io::Error::other(format!("no chain {chain}")))?;
        let step = self.states[chain].step_size;
        writeln!(out, "# num_samples = {}\n# num_warmup = 0\n# save_warmup = 0\n# thin = 1", transitions.len())?;
        write!(out, "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__")?;
        for group in self.names.chunk_by(|a, b| stem(a) == stem(b)) {
            let numbered = group
                .iter()
                .all(|name| label(name).split(',').all(|n| n.starts_with(|c| c != '0') && n.parse::<u32>().is_ok()));
            let matrix = numbered && label(&group[0]).contains(',');
            for (index, name) in group.iter().enumerate() {
                let stem = stem(name).replace(|c: char| !c.is_alphanumeric(), "_");
                match label(name) {
                    "" if group.len() == 1 => write!(out, ",{stem}")?,
                    indices if matrix => write!(out, ",{stem}.{}", indices.replace(',', "."))?,
                    _ => write!(out, ",{stem}.{}", index + 1)?,
                }
            }
        }
        for (t, values) in transitions.iter().zip(self.draws.index_axis(Axis(0), chain).rows()) {
            let divergent = u8::from(t.divergent);
            write!(out, "\n{},{},{step},{},{},{divergent},{}", t.log_density, t.accept, t.depth, t.steps, t.energy)?;
            values.iter().try_for_each(|value| write!(out, ",{value}"))?;
        }
        writeln!(out)?;
        out.flush()
    }
}

fn stem(name: &str) -> &str {
    name.split_once('[').map_or(name, |(stem, _)| stem)
}

fn label(name: &str) -> &str {
    name.split_once('[').map_or("", |(_, rest)| rest.trim_end_matches(']'))
}
