//! The second paper's table, kept like a figure's findings.

use std::path::PathBuf;

use anyhow::Result;
use gradus_core::FormatVersion;
use serde::{Deserialize, Serialize};

use super::setup::Setup;
use crate::claim::Claim;
use crate::essays::{EssaySet, Table2};
use crate::folder::{Folder, format_cell};

const FILE: &str = "findings/table2.json";

/// The essay paper's table and claims, as the report shows them.
#[derive(Serialize, Deserialize)]
pub struct EssayFindings {
    format: FormatVersion<1>,
    pub is_invented: bool,
    pub splits: u64,
    /// The table as text, with its header first.
    pub rows: Vec<Vec<String>>,
    pub claims: Vec<Claim>,
}

impl EssayFindings {
    /// Measures the table on the sets in these folders, or on the invented one if there is none.
    pub(super) fn measure_and_save(setup: &Setup, folders: &[PathBuf]) -> Result<()> {
        let splits = setup.full_or_quick(5, 3);
        let results = Table2::measure(&EssaySet::load_all(folders, None)?, splits)?;
        let table = results.table();
        setup.folder.write_table("table2", &table)?;

        let header = table.columns().iter().map(|&name| name.to_owned()).collect();
        let mut rows = vec![header];
        rows.extend(table.rows().map(|row| row.iter().map(format_cell).collect()));

        let is_invented = folders.is_empty();
        let label = if is_invented { "Essays, on an invented corpus" } else { "Essays" };
        let mut claims = results.claims();
        for claim in &mut claims {
            claim.statement = format!("{label}: {}", claim.statement);
        }

        let findings = Self { format: FormatVersion, is_invented, splits, rows, claims };
        Folder::create(&setup.folder.path("findings"))?;
        setup.folder.write(FILE, serde_json::to_vec(&findings)?)
    }

    /// What an earlier run saved in this folder, if anything.
    pub fn load(folder: &Folder) -> Option<Self> {
        let bytes = std::fs::read(folder.path(FILE)).ok()?;
        serde_json::from_slice(&bytes).ok()
    }
}
