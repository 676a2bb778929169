use std::collections::HashSet;

use rand::RngCore;

use crate::error::DensityError;
use crate::graph::Name;

/// All that the sampler needs of a model.
///
/// [`Model`](crate::Model) implements this by autodiff. Implement it yourself only to bring a gradient from elsewhere.
pub trait LogDensity: Sync {
    /// Scratch memory, one for each chain.
    type Workspace;

    /// The number of unconstrained values.
    fn dim(&self) -> usize;

    /// Makes the scratch memory, so that [`gradient`](Self::gradient) need not allocate.
    fn workspace(&self) -> Self::Workspace;

    /// Returns the log-density at `position` and writes its gradient. Both slices have [`dim`](Self::dim) values.
    ///
    /// A result that is not finite rejects the point. To stop the run instead, see [`take_error`](Self::take_error).
    fn gradient(&self, workspace: &mut Self::Workspace, position: &[f64], gradient: &mut [f64]) -> f64;

    /// Asked whenever [`gradient`](Self::gradient) has returned a value that is not finite. An error ends every chain.
    ///
    /// So a density that cannot go on, as when a solver or a file fails it, leaves its error in the workspace and
    /// returns NaN. The caller gets it as [`Error::Density`](crate::Error::Density).
    fn take_error(&self, _workspace: &mut Self::Workspace) -> Option<DensityError> {
        None
    }

    /// Says why the density or its gradient is not finite at a position, for the message of a start that fails.
    fn explain(&self, _position: &[f64]) -> Option<String> {
        None
    }

    /// The names of the values that [`report`](Self::report) writes. No two may be the same.
    fn names(&self) -> Vec<String> {
        (1..=self.dim()).map(|index| format!("x[{index}]")).collect()
    }

    /// Those values, grouped into variables. By default, neighbours such as `b[1]` and `b[2]` make a vector.
    fn variables(&self) -> Vec<Name> {
        Name::group(&self.names())
    }

    /// The coordinates that the reported values may not show, and that the diagnostics check too. By default, all.
    fn unreported(&self) -> Vec<Unreported> {
        (0..self.dim()).map(|index| Unreported::new(index, format!("position[{}]", index + 1))).collect()
    }

    /// Writes what is kept of a draw, one value for each name. By default that is the position.
    fn report(&self, _workspace: &mut Self::Workspace, position: &[f64], _rng: &mut dyn RngCore, values: &mut [f64]) {
        for (value, coordinate) in values.iter_mut().zip(position) {
            *value = *coordinate;
        }
    }
}

/// A coordinate of the position that is diagnosed, though it is not among the draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreported {
    pub(crate) coordinate: usize,
    pub(crate) name: String,
}

impl Unreported {
    /// The coordinate with this index, from 0, and what a diagnostic calls it.
    pub fn new(coordinate: usize, name: String) -> Self {
        Self { coordinate, name }
    }
}

/// The complaint about the first name that comes twice, and so would hide a value.
pub(crate) fn repeated_name(names: &[String]) -> Option<String> {
    let mut seen = HashSet::with_capacity(names.len());
    let repeated = names.iter().find(|name| !seen.insert(name.as_str()))?;
    Some(format!("two reported values are called `{repeated}`"))
}
