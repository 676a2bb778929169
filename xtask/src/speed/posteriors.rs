//! Effective draws for each CPU second on public models, of `bayes-core` and of the best of four peers.

use anyhow::{Result, ensure};
use gradus_core::measures::{mean, median};
use gradus_io::{Cell, Table};

use super::chain::{OUR_SAMPLER, median_rate, time_in_turn};
use super::options::Options;
use crate::folder::{Folder, folders_with, name_of};

const SAMPLERS: [&str; 5] = [OUR_SAMPLER, "cmdstan", "cmdstan-dense", "nutpie", "nutpie-lowrank"];

pub(super) fn run(options: &Options, folder: &Folder) -> Result<()> {
    let Some(parent) = &options.posteriors else {
        ensure!(options.only.is_none(), "this part needs --posteriors DIR");
        return Ok(());
    };
    let mut rows = Vec::new();
    let mut leads = Vec::new();
    for posterior in folders_with("data.json", std::slice::from_ref(parent))? {
        let name = name_of(&posterior)?;
        let chains = time_in_turn(options, &posterior, &name, &SAMPLERS)?;
        let ours = &chains[0];
        let peers =
            SAMPLERS.iter().zip(&chains).skip(1).filter_map(|(&peer, chains)| Some((peer, median_rate(chains)?)));
        let best = peers.max_by(|a, b| a.1.total_cmp(&b.1));
        let lead = median_rate(ours).zip(best).map(|(our_rate, (_, their_rate))| our_rate / their_rate);
        leads.extend(lead);
        rows.push([
            name.into(),
            median(ours.iter().map(|chain| chain.us_per_gradient)).into(),
            median(ours.iter().map(|chain| chain.min_ess)).into(),
            median_rate(ours).into(),
            best.map_or(Cell::Empty, |(peer, _)| peer.into()),
            best.map(|(_, rate)| rate).into(),
            lead.into(),
        ]);
    }
    let columns =
        ["model", "us_per_gradient", "min_ess", "ess_per_second", "best_peer", "its_ess_per_second", "our_lead"];
    folder.show_table("posteriors", &Table::new(columns, rows))?;
    if let Some(ln_mean) = mean(leads.iter().map(|lead| lead.ln())) {
        let least = leads.iter().copied().fold(f64::MAX, f64::min);
        println!("our lead: {:.1} in the geometric mean, and at least {least:.1}", ln_mean.exp());
    }
    Ok(())
}
