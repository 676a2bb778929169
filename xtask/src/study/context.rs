//! What every part of the study shares.

use crate::folder::Folder;

/// A quick study makes this many times fewer runs.
const QUICK_DIVISOR: usize = 5;

/// How much is run, from which seed, and where the results go.
pub struct Study {
    pub folder: Folder,
    pub quick: bool,
    pub seed: u64,
}

impl Study {
    /// The number of runs to make, given that of a full study.
    pub fn runs(&self, full: usize) -> usize {
        if self.quick { full.div_ceil(QUICK_DIVISOR) } else { full }
    }
}
