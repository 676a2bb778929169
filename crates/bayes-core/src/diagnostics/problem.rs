//! What is wrong with a run, where, and what to do about it.

use std::fmt;

/// An R-hat above this is shown as such. A chain that never moved has an infinite one.
const MAX_SHOWN_RHAT: f64 = 100.0;

/// One reason not to trust a run. It displays as what was found, followed by its [advice](Self::advice).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// Trajectories diverged, so the draws may miss a part of the posterior.
    #[non_exhaustive]
    Divergences {
        /// The draws whose trajectory diverged.
        count: usize,
        /// Draws of all chains together.
        draws: usize,
        /// The values, at most three, in which the divergences lie furthest from the draws. Empty if they are
        /// scattered.
        places: Vec<Place>,
    },
    /// Many trajectories were cut off at the depth limit.
    #[non_exhaustive]
    TreeDepth {
        /// The draws whose trajectory reached the limit.
        count: usize,
        /// Draws of all chains together.
        draws: usize,
        /// The limit.
        max_depth: u32,
    },
    /// A chain moves between levels of energy too slowly to see the tails.
    #[non_exhaustive]
    Bfmi {
        /// The worst chain's index, counted from 0.
        chain: usize,
        /// Its E-BFMI.
        bfmi: f64,
    },
    /// The chains, or their halves, disagree.
    #[non_exhaustive]
    Rhat {
        /// The worst value or parameter.
        name: String,
        /// Its R-hat.
        rhat: f64,
    },
    /// The draws are worth too few independent ones.
    #[non_exhaustive]
    Ess {
        /// The worst value or parameter.
        name: String,
        /// The lesser of its bulk and its tail effective sample size.
        ess: f64,
    },
}

/// Where in one value the trajectories diverged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The value's name.
    pub name: String,
    /// Its median over the divergences. None for an unreported parameter.
    pub median: Option<f64>,
    /// The share of all draws that lie below a divergence, on average. It is ½ if divergences fall anywhere.
    pub quantile: f64,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.quantile < 0.5 { "low" } else { "high" };
        write!(f, "`{}` is {side} (", self.name)?;
        if let Some(median) = self.median {
            write!(f, "about {median:.2e}, ")?;
        }
        write!(f, "percentile {:.0})", 100.0 * self.quantile)
    }
}

impl Problem {
    /// What usually mends it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Divergences { .. } => {
                "If they lie where a scale is small, write what it scales as that scale times a standard normal. \
                 Otherwise raise `target_accept` toward 0.99, or look for a jump or a missing bound in the density."
            }
            Self::TreeDepth { .. } => {
                "Check that every parameter has a proper prior or is pinned down by the data. If so, lengthen the \
                 warm-up or raise `max_depth`."
            }
            Self::Bfmi { .. } => {
                "Look for heavy tails, or for many parameters that share one uncertain scale, and write those as that \
                 scale times a standard normal."
            }
            Self::Rhat { .. } => {
                "Run longer. If that does not help, the posterior has several modes or is improper: order what can \
                 swap places, or add a prior."
            }
            Self::Ess { .. } => "Take more draws.",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Divergences { count, draws, places } if places.is_empty() => {
                write!(f, "{count} of {draws} draws diverged, in no one place")?;
            }
            Self::Divergences { count, draws, places } => {
                let places: Vec<String> = places.iter().map(Place::to_string).collect();
                write!(f, "{count} of {draws} draws diverged, where {}", places.join(" and "))?;
            }
            Self::TreeDepth { count, draws, max_depth } => {
                write!(f, "{count} of {draws} draws reached the depth limit of {max_depth}")?;
            }
            Self::Bfmi { chain, bfmi } => write!(f, "Chain {chain} has an E-BFMI of {bfmi:.2}")?,
            Self::Rhat { name, rhat } if *rhat > MAX_SHOWN_RHAT => {
                write!(f, "`{name}` has an R-hat above {MAX_SHOWN_RHAT}")?;
            }
            Self::Rhat { name, rhat } => write!(f, "`{name}` has an R-hat of {rhat:.3}")?,
            Self::Ess { name, ess } => write!(f, "`{name}` has an effective sample size of {ess:.0}")?,
        }
        write!(f, ". {}", self.advice())
    }
}
