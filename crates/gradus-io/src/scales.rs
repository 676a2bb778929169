//! The table of scales.

use std::collections::BTreeMap;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::{Diagnostic, Scale, Scales};

use crate::cells;
use crate::error::InputError;
use crate::findings::Findings;
use crate::schema::{ASSIGNMENT, Schema};
use crate::sources::Sources;

pub(crate) const SCALES: Schema<5> = Schema {
    columns: [ASSIGNMENT, &["min", "minimum"], &["max", "maximum"], &["teacher_min"], &["teacher_max"]],
    required: &["min", "max"],
    tolerated: &[],
};

/// Each assignment's scales. The empty name stands for all the others.
pub(crate) type ScaleTable = BTreeMap<String, Scales>;

impl Sources {
    /// Reads the table of [`scales`](Self::scales) alone, by assignment. The empty name stands for all the others.
    pub fn read_scales(&self) -> Result<(BTreeMap<String, Scales>, Vec<Diagnostic>), InputError> {
        let mut findings = Findings::default();
        let table = read(self, &mut findings);
        Ok((table, findings.finish()?))
    }
}

/// It is empty if no table is given.
pub(crate) fn read(sources: &Sources, findings: &mut Findings) -> ScaleTable {
    let mut table = ScaleTable::new();
    let Some(path) = &sources.scales else { return table };
    SCALES.read_file(path, &sources.held, &sources.options_for_table(path), findings, |_, cells, _| {
        let [assignment, min, max, teacher_min, teacher_max] = cells;
        let empty = || Diagnostic::error(Kind::Missing, "the scale is empty").with_advice("fill in min and max");
        let peer = scale_between(min, max)?.ok_or_else(empty)?;
        let scales = Scales::new(peer, scale_between(teacher_min, teacher_max)?.unwrap_or(peer));
        if *table.entry(cells::id(assignment)?.into_owned()).or_insert(scales) != scales {
            let whose = if assignment.is_empty() { "the class".to_owned() } else { quoted(assignment) };
            let error = Diagnostic::error(Kind::Contradiction, format!("{whose} already has another scale"));
            return Err(error.with_advice("keep one row, or give each its `assignment`"));
        }
        Ok(())
    });
    table
}

/// Nothing if both ends are blank.
pub(crate) fn scale_between(min_cell: &str, max_cell: &str) -> Result<Option<Scale>, Diagnostic> {
    match (cells::number(min_cell)?, cells::number(max_cell)?) {
        (None, None) => Ok(None),
        // A round number such as 1,000 is as likely a thousand as it is one.
        (Some(_), Some(max)) if max.may_be_thousands && max.value * 1000.0 % 10.0 == 0.0 => {
            let error =
                Diagnostic::error(Kind::BadValue, format!("{} could be a decimal or thousands", quoted(max_cell)));
            Err(error.with_advice("write it without the comma"))
        }
        (Some(min), Some(max)) => Scale::new(min.value, max.value)
            .map(Some)
            .map_err(|error| Diagnostic::error(Kind::Scale, error.to_string())),
        _ => Err(Diagnostic::error(Kind::Missing, "a scale has only one end").with_advice("fill in both")),
    }
}
