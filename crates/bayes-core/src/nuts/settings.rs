//! The sampler's settings, and their ranges.

use serde::{Deserialize, Serialize};

use super::tree::MAX_DEPTH;
use crate::error::{Error, require};

/// The most chains. Chosen by hand, far above any real need, to catch a mistyped setting.
const MAX_CHAINS: usize = 1024;
/// The most iterations of warm-up, and of sampling. Chosen by hand, so that their sum fits in 32 bits.
const MAX_ITERATIONS: usize = 1 << 30;

/// Which correlations the mass matrix takes in. Any choice gives the same posterior, at its own speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MassMatrix {
    /// Warm-up chooses, from diagonal to dense: it keeps each direction that proves its worth on held-out draws.
    #[default]
    Auto,
    /// A scale for each parameter, and no correlation.
    Diagonal,
    /// As `Auto`, but with at most 8 directions that are wider or narrower than the diagonal has them.
    LowRank,
    /// Every direction, whether it proves its worth or not, up to 256 of them.
    Dense,
}

impl MassMatrix {
    fn is_auto(&self) -> bool {
        *self == Self::Auto
    }
}

/// Multinomial NUTS, which adapts its step size and its mass matrix during warm-up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Nuts {
    /// Chains, run in parallel on rayon. Default 4.
    pub chains: usize,
    /// Iterations of each chain that tune it and are then dropped. Default 1,000.
    pub warmup: usize,
    /// Draws kept from each chain. Default 1,000.
    pub draws: usize,
    /// The mean acceptance that the step size is tuned to. Default 0.8.
    ///
    /// Each divergence in warm-up raises it, up to 0.95. If draws diverge all the same, raise it further.
    pub target_accept: f64,
    /// A trajectory has fewer than 2^`max_depth` steps. Default 10.
    pub max_depth: u32,
    /// The form of the mass matrix. By default warm-up chooses it.
    #[serde(skip_serializing_if = "MassMatrix::is_auto")]
    pub mass_matrix: MassMatrix,
}

impl Default for Nuts {
    fn default() -> Self {
        Self { chains: 4, warmup: 1000, draws: 1000, target_accept: 0.8, max_depth: 10, mass_matrix: MassMatrix::Auto }
    }
}

impl Nuts {
    /// The default settings with another length of run.
    pub fn new(chains: usize, warmup: usize, draws: usize) -> Self {
        Self { chains, warmup, draws, ..Self::default() }
    }

    /// Says which setting, if any, is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        let accept = self.target_accept;
        require((1..=MAX_CHAINS).contains(&self.chains), "chains", "from 1 to 1,024", self.chains as f64)?;
        require(self.warmup <= MAX_ITERATIONS, "warmup", "at most 2^30", self.warmup as f64)?;
        require((1..=MAX_ITERATIONS).contains(&self.draws), "draws", "from 1 to 2^30", self.draws as f64)?;
        require(accept > 0.0 && accept < 1.0, "target_accept", "between 0 and 1", accept)?;
        require((1..=MAX_DEPTH).contains(&self.max_depth), "max_depth", "from 1 to 16", self.max_depth.into())
    }
}
