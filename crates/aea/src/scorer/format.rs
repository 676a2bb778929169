//! The version of a saved scorer.

use serde::{Deserialize, Serialize};

/// A scorer is written in the format that it was made in. Format 2 has another `auto`, and a model answer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(super) struct Format(u32);

impl Format {
    pub const LATEST: Self = Self(2);
}

impl From<Format> for u32 {
    fn from(format: Format) -> Self {
        format.0
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let is_known = (1..=Self::LATEST.0).contains(&found);
        let unknown = || format!("saved in format {found}, but this release reads up to {}: upgrade", Self::LATEST.0);
        is_known.then_some(Self(found)).ok_or_else(unknown)
    }
}
