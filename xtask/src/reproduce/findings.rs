//! What one figure showed. It is saved beside the figure, so that the report can be rebuilt after redoing another.

use anyhow::Result;
use gradus_core::measures::median;
use gradus_core::{Convergence, FormatVersion};
use serde::{Deserialize, Serialize};

use super::{Lab, stem};
use crate::folder::Folder;
use crate::repeats::Band;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub claim: String,
    pub paper: String,
    pub measured: String,
    pub holds: bool,
    /// Shown when the claim fails.
    pub why: String,
}

impl Claim {
    pub fn new(claim: String, paper: &str, measured: String, holds: bool, why: &str) -> Self {
        Self { claim, paper: paper.to_owned(), measured, holds, why: if holds { "" } else { why }.to_owned() }
    }

    /// That the runs of `a` lie below those of `b` on the same classes, by over two standard errors of the difference.
    pub fn below(claim: String, paper: &str, a: &[f64], b: &[f64], why: &str) -> Self {
        let (gap, mean) = (Band::of_differences(a, b), |runs: &[f64]| Band::of(runs.iter().copied()).mean);
        let measured = format!("{:.3} against {:.3}; difference {gap}", mean(a), mean(b));
        let why = if gap.low() > 0.0 { why } else { "The difference is within the noise of these runs." };
        Self::new(claim, paper, measured, gap.high() < 0.0, why)
    }
}

/// The sampler's diagnostics over all the fits of one model.
#[derive(Serialize, Deserialize)]
pub struct Sampling {
    pub model: String,
    pub fits: usize,
    pub draws: usize,
    pub divergences: usize,
    pub median_rhat: f64,
    pub median_ess: f64,
    pub poor: usize,
}

impl Sampling {
    pub fn of(model: &str, fits: impl IntoIterator<Item = Convergence>) -> Option<Self> {
        let fits: Vec<Convergence> = fits.into_iter().collect();
        Some(Self {
            model: model.to_owned(),
            fits: fits.len(),
            draws: fits.iter().map(|fit| fit.draws).sum(),
            divergences: fits.iter().map(|fit| fit.divergences).sum(),
            median_rhat: median(fits.iter().map(|fit| fit.max_rhat.min(999.0)))?,
            median_ess: median(fits.iter().map(|fit| fit.min_ess))?,
            poor: fits.iter().filter(|fit| fit.is_poor()).count(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    format: FormatVersion<1>,
    pub figure: u8,
    pub quick: bool,
    pub seed: u64,
    pub caption: String,
    pub claims: Vec<Claim>,
    pub sampling: Vec<Sampling>,
}

impl Findings {
    pub(super) fn new(lab: &Lab, figure: u8, caption: &str) -> Self {
        let (quick, seed, caption) = (lab.quick, lab.seed, caption.to_owned());
        Self { format: FormatVersion, figure, quick, seed, caption, claims: Vec::new(), sampling: Vec::new() }
    }

    pub fn stem(&self) -> String {
        stem(self.figure)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        Folder::create(&folder.path("findings"))?.write(&format!("{}.json", self.stem()), serde_json::to_vec(self)?)
    }

    /// Those of the figures that have been drawn into this folder.
    pub fn load_all(folder: &Folder) -> Vec<Self> {
        let load = |figure| std::fs::read(folder.path(&format!("findings/{}.json", stem(figure)))).ok();
        (1..=13).filter_map(|figure| serde_json::from_slice(&load(figure)?).ok()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Claim;

    #[test]
    fn below_needs_a_gap_beyond_the_noise() {
        let holds = |a: &[f64]| Claim::below(String::new(), "", a, &[1.0, 5.0, 9.0], "").holds;
        assert!(holds(&[0.8, 4.7, 8.8]));
        assert!(!holds(&[0.0, 5.5, 9.0]) && !holds(&[1.2, 5.3, 9.2]) && !holds(&[]));
    }
}
