//! The version number of a stored format.

use serde::{Deserialize, Serialize};

/// The version field of a stored format. It is written as `N`, and refuses to be read from any other number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct FormatVersion<const N: u32>;

impl<const N: u32> From<FormatVersion<N>> for u32 {
    fn from(_: FormatVersion<N>) -> Self {
        N
    }
}

impl<const N: u32> TryFrom<u32> for FormatVersion<N> {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        if found == N { Ok(Self) } else { Err(format!("saved in format {found}, but this release reads {N}: upgrade")) }
    }
}
