//! A folder with a reference posterior: the rows of its `reference.csv`.

use std::path::Path;

use anyhow::{Context, Result};
use bayes_core::Posterior;
use serde::Deserialize;

/// A row of `reference.csv`: one parameter's posterior, from a long run of another sampler.
#[derive(Deserialize)]
pub struct Reference {
    pub parameter: String,
    pub mean: f64,
    pub sd: f64,
    pub q05: f64,
    pub q50: f64,
    pub q95: f64,
    pub mcse_mean: f64,
}

impl Reference {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let path = folder.join("reference.csv");
        let mut reader = csv::Reader::from_path(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(reader.deserialize().collect::<Result<_, _>>()?)
    }

    /// Its place among a posterior's values. A reference writes the entry `rho[1,2]` of a matrix as `rho[1:2]`.
    pub fn index_in(&self, posterior: &Posterior) -> Result<usize> {
        let with_comma = self.parameter.replace(':', ",");
        let index = posterior.names().iter().position(|name| *name == self.parameter || *name == with_comma);
        index.with_context(|| format!("the model reports no `{}`", self.parameter))
    }
}
