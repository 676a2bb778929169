//! The table of adjustments.

use std::collections::BTreeMap;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Adjustment, Change, Id};
use gradus_core::{Diagnostic, Records};

use super::works::WorkFinder;
use crate::cells;
use crate::error::InputError;
use crate::findings::{Findings, in_row};
use crate::schema::{ASSIGNMENT, SUBMISSION, Schema};
use crate::sources::{Reading, Sources};

pub(crate) const ADJUSTMENTS: Schema<4> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, &["change", "adjustment"], &["note", "notes", "reason", "comment", "why"]],
    required: &["submission", "change"],
    tolerated: &["name"],
};

/// By assignment and submission.
type Found = BTreeMap<(String, Id), Vec<Adjustment>>;

impl Sources {
    /// Reads the table of [`adjustments`](Self::adjustments) alone, for the submissions of `base`. Rows that name no
    /// assignment are of `default`, or else of the only one.
    ///
    /// The records have only the submissions that it adjusts, and their assignments' scales.
    pub fn read_adjustments(&self, base: &Records, default: Option<&str>) -> Result<Reading, InputError> {
        let mut findings = Findings::default();
        let mut reading = Reading::default();
        for ((name, id), adjustments) in read(self, base, default, &mut findings) {
            let assignment = reading.records.assignment_mut(&name);
            assignment.scales = base.assignments[&name].scales;
            reading.used += adjustments.len();
            assignment.submission_mut(id).adjustments = adjustments.into();
        }
        reading.diagnostics = findings.finish()?;
        Ok(reading)
    }
}

/// Gives each submission that the table names its adjustments, in place of any that it has.
pub(crate) fn add(sources: &Sources, records: &mut Records, findings: &mut Findings) {
    for ((name, id), adjustments) in read(sources, records, None, findings) {
        records.assignment_mut(&name).submission_mut(id).adjustments = adjustments.into();
    }
}

fn read(sources: &Sources, records: &Records, default: Option<&str>, findings: &mut Findings) -> Found {
    let mut found = Found::new();
    let Some(path) = &sources.adjustments else { return found };
    let finder = WorkFinder::new(records, default);
    let mut first_unsigned = None;
    ADJUSTMENTS.read_file(path, &sources.held, &sources.options_for_table(path), findings, |row, cells, findings| {
        let [assignment, submission, change_cell, note] = cells;
        let change_cell = cells::unguarded(change_cell);
        if cells::is_blank(change_cell) {
            findings.add(Diagnostic::skipped(Kind::NoGrade, "it has no change").at(in_row(path, row)));
            return Ok(());
        }
        let (name, id) = finder.find(assignment, submission)?;
        let change = parse_change(change_cell)?;
        if let Some(scales) = records.assignments[name].scales {
            change.check(scales.teacher)?;
        }
        if change_cell.starts_with(|first: char| first.is_numeric()) {
            first_unsigned.get_or_insert((row, change_cell.to_owned()));
        }

        let adjustment = Adjustment::new(change, &cells::one_line(cells::unguarded(note)));
        let own = found.entry((name.to_owned(), Arc::clone(&id))).or_default();
        if own.contains(&adjustment) {
            let reason = Diagnostic::skipped(Kind::Superseded, "it repeats an earlier row");
            findings.add(reason.with_advice("give it a note of its own if both count").at(in_row(path, row)));
        } else {
            own.push(adjustment);
        }
        Ok(())
    });
    // A spreadsheet drops the plus of +1, so a bare number cannot be refused.
    if let Some((row, cell)) = first_unsigned {
        let warning =
            Diagnostic::warning(Kind::BadValue, format!("{} has no sign, so it raises the grade", quoted(&cell)));
        findings.add(warning.with_advice("write a penalty with a minus").at(in_row(path, row)));
    }
    for adjustments in found.values_mut() {
        adjustments.sort_by_cached_key(Adjustment::to_string);
    }
    found
}

fn parse_change(cell: &str) -> Result<Change, Diagnostic> {
    match cells::value(cell).map(Change::Points).map_or_else(|| cell.parse(), Ok)? {
        Change::Points(0.0) if !cell.starts_with(['+', '-']) => {
            let error = Diagnostic::error(Kind::BadValue, "0 could mean no change, or no points");
            Err(error.with_advice("leave the cell empty, or write zero"))
        }
        change => Ok(change),
    }
}
