//! What one figure showed. It is saved beside the figure, so that the report can be rebuilt after redoing another.

use anyhow::Result;
use gradus_core::measures::median;
use gradus_core::{Convergence, FormatVersion};
use serde::{Deserialize, Serialize};

use super::setup::{FIGURES, Setup};
use crate::claim::Claim;
use crate::folder::Folder;

/// A larger R-hat, such as that of a chain that never moved, is reported as this, so that it fits a table.
const MAX_SHOWN_RHAT: f64 = 999.0;

/// The sampler's diagnostics over all the fits of one model.
#[derive(Serialize, Deserialize)]
pub struct SamplerHealth {
    pub model: String,
    pub fits: usize,
    pub draws: usize,
    pub divergences: usize,
    /// The median over the fits of each one's largest R-hat.
    pub median_rhat: f64,
    /// The median over the fits of each one's least bulk ESS.
    pub median_ess: f64,
    /// The number of fits that did not converge.
    pub poor: usize,
}

impl SamplerHealth {
    /// Sums up the fits. Gives nothing for a model that ran no sampler.
    pub fn of(model: &str, fits: impl IntoIterator<Item = Convergence>) -> Option<Self> {
        let fits: Vec<Convergence> = fits.into_iter().collect();
        Some(Self {
            model: model.to_owned(),
            fits: fits.len(),
            draws: fits.iter().map(|fit| fit.draws).sum(),
            divergences: fits.iter().map(|fit| fit.divergences).sum(),
            median_rhat: median(fits.iter().map(|fit| fit.max_rhat.min(MAX_SHOWN_RHAT)))?,
            median_ess: median(fits.iter().map(|fit| fit.min_ess))?,
            poor: fits.iter().filter(|fit| fit.is_poor()).count(),
        })
    }
}

/// One figure's caption, claims and diagnostics.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    format: FormatVersion<1>,
    pub figure: u8,
    pub quick: bool,
    pub seed: u64,
    pub caption: String,
    pub claims: Vec<Claim>,
    pub sampling: Vec<SamplerHealth>,
}

impl Findings {
    pub(super) fn new(setup: &Setup, figure: u8, caption: &str) -> Self {
        Self {
            format: FormatVersion,
            figure,
            quick: setup.quick,
            seed: setup.seed,
            caption: caption.to_owned(),
            claims: Vec::new(),
            sampling: Vec::new(),
        }
    }

    /// The name of this figure's files, without their extension.
    pub fn stem(&self) -> String {
        stem(self.figure)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        let subfolder = Folder::create(&folder.path("findings"))?;
        subfolder.write(&format!("{}.json", self.stem()), serde_json::to_vec(self)?)
    }

    /// The findings of the figures that have been drawn into this folder.
    pub fn load_all(folder: &Folder) -> Vec<Self> {
        let load = |figure| {
            let bytes = std::fs::read(folder.path(&format!("findings/{}.json", stem(figure)))).ok()?;
            serde_json::from_slice(&bytes).ok()
        };
        (1..=FIGURES).filter_map(load).collect()
    }
}

/// The name of a figure's files, without their extension.
fn stem(figure: u8) -> String {
    format!("fig{figure:02}")
}
