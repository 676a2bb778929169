//! The second paper's table, kept like a figure's findings.

use std::path::PathBuf;

use anyhow::Result;
use gradus_core::FormatVersion;
use serde::{Deserialize, Serialize};

use super::{Claim, Lab};
use crate::essays::Set;
use crate::essays::paper::Results;
use crate::folder::{Folder, shown};

const FILE: &str = "findings/table2.json";

#[derive(Serialize, Deserialize)]
pub struct Essays {
    format: FormatVersion<1>,
    pub is_invented: bool,
    pub splits: u64,
    /// The header first.
    pub rows: Vec<Vec<String>>,
    pub claims: Vec<Claim>,
}

impl Essays {
    pub(super) fn run(lab: &Lab, folders: &[PathBuf]) -> Result<()> {
        let splits = lab.pick(5, 3);
        let results = Results::measure(&Set::all(folders, None)?, splits)?;
        let (table, is_invented) = (results.table(), folders.is_empty());
        lab.folder.table("table2", &table)?;
        let header = table.columns().iter().map(|&name| name.to_owned()).collect();
        let rows = [header].into_iter().chain(table.rows().map(|row| row.iter().map(shown).collect())).collect();
        let mut claims = results.claims();
        let label = if is_invented { "Essays, on an invented corpus" } else { "Essays" };
        claims.iter_mut().for_each(|claim| claim.claim = format!("{label}: {}", claim.claim));
        Folder::create(&lab.folder.path("findings"))?;
        lab.folder.write(FILE, serde_json::to_vec(&Self { format: FormatVersion, is_invented, splits, rows, claims })?)
    }

    pub fn load(folder: &Folder) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.path(FILE)).ok()?).ok()
    }
}
