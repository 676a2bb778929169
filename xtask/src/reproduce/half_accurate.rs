//! What figures 12 and 13 share: the class in which half of the graders are accurate, and the paper's PAAS.

use anyhow::Result;
use paas::{Paas, PaasSettings, Ties};
use sim::Reading;

use super::curves::Measure;

/// Marks run from 0 to this.
pub const TOP_MARK: u32 = 3;
/// The two ways to read the paper's allocation of graders, with their names.
pub const READINGS: [(Reading, &str); 2] = [(Reading::Split, "split"), (Reading::Mixed, "mixed")];
pub const MARK_ERROR: Measure =
    Measure { name: "Eq. 22 over the top mark", read: |errors| Some(errors.mark_error / f64::from(TOP_MARK)) };
pub const MARK_ERROR_LABEL: &str = "mean error (share of the top mark)";

/// PAAS as the paper has it, with no help from the peers' mean.
pub fn published_paas() -> Result<Paas> {
    let mut settings = PaasSettings::default();
    settings.ties = Ties::Middle;
    settings.top_mark = Some(TOP_MARK as usize);
    Ok(settings.check()?)
}
