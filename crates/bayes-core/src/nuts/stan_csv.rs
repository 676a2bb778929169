//! Draws in Stan's CSV layout.

use std::io::{self, Write};

use ndarray::Axis;

use super::posterior::Posterior;
use super::tree::Transition;

impl Posterior {
    /// Writes one chain in Stan's CSV layout, which ArviZ's `from_cmdstan` reads: `beta[2]` becomes `beta.2`.
    ///
    /// That layout knows only numbered elements, so labelled ones are numbered in their order.
    pub fn write_stan_csv(&self, chain: usize, mut out: impl Write) -> io::Result<()> {
        let transitions = self.transitions().get(chain).ok_or_else(|| io::Error::other(format!("no chain {chain}")))?;
        let step_size = self.states()[chain].step_size;
        writeln!(out, "# num_samples = {}\n# num_warmup = 0\n# save_warmup = 0\n# thin = 1", transitions.len())?;
        write!(out, "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__")?;
        for elements in self.names().chunk_by(|a, b| stem(a) == stem(b)) {
            write_column_names(elements, &mut out)?;
        }
        let draws = self.draws().index_axis_move(Axis(0), chain);
        for (transition, values) in transitions.iter().zip(draws.rows()) {
            let Transition { log_density, accept, depth, steps, energy, .. } = transition;
            let divergent = u8::from(transition.divergent);
            write!(out, "\n{log_density},{accept},{step_size},{depth},{steps},{divergent},{energy}")?;
            for value in values {
                write!(out, ",{value}")?;
            }
        }
        writeln!(out)?;
        out.flush()
    }
}

/// Writes the columns of one scalar, vector or matrix, given the names of its elements.
fn write_column_names(elements: &[String], out: &mut impl Write) -> io::Result<()> {
    let is_numbered = elements.iter().all(|name| label(name).split(',').all(is_index));
    let is_matrix = is_numbered && label(&elements[0]).contains(',');
    for (index, name) in elements.iter().enumerate() {
        let stem = stem(name).replace(|character: char| !character.is_alphanumeric(), "_");
        match label(name) {
            "" if elements.len() == 1 => write!(out, ",{stem}")?,
            indices if is_matrix => write!(out, ",{stem}.{}", indices.replace(',', "."))?,
            _ => write!(out, ",{stem}.{}", index + 1)?,
        }
    }
    Ok(())
}

/// Whether the text is a number with no leading zero.
fn is_index(text: &str) -> bool {
    !text.starts_with('0') && text.parse::<u32>().is_ok()
}

/// The `beta` of `beta[2]`.
fn stem(name: &str) -> &str {
    name.split_once('[').map_or(name, |(stem, _)| stem)
}

/// The `2` of `beta[2]`, and nothing for a scalar.
fn label(name: &str) -> &str {
    name.split_once('[').map_or("", |(_, rest)| rest.trim_end_matches(']'))
}
