//! What reading finds beside the rows themselves.

use std::collections::BTreeMap;
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Place, Severity, quoted};

use crate::error::InputError;
use crate::mapping::columns_called;

/// The place of a whole file.
pub(crate) fn in_file(path: &Path) -> Place {
    Place::new(path, None)
}

/// The place of a row. Formats that have no rows give 0.
pub(crate) fn in_row(path: &Path, row: u32) -> Place {
    Place::new(path, (row > 0).then_some(row))
}

/// Collects the diagnostics of one reading, so that it can go on after an error and find the others too.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    errors: InputError,
    remarks: Vec<Diagnostic>,
    /// The caller's choices of columns that some file was read with, and whether any followed them.
    choices: BTreeMap<(String, String), bool>,
}

impl Findings {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        match diagnostic.severity {
            Severity::Error => self.errors.push(diagnostic),
            _ => self.remarks.push(diagnostic),
        }
    }

    /// Files something that could be an error as the reason why a row or a file is not used.
    pub fn skip(&mut self, mut reason: Diagnostic) {
        reason.severity = Severity::Skipped;
        self.add(reason);
    }

    /// Gives the value, or files the error.
    pub fn check<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        outcome.map_err(|error| self.add(error)).ok()
    }

    /// Notes which choices a table with these headers follows. `is_followed` gets a role's name and a column.
    pub fn note_choices(
        &mut self,
        choices: &[(String, String)],
        names: &[String],
        is_followed: impl Fn(&str, usize) -> bool,
    ) {
        for choice @ (role, key) in choices {
            let is_used = columns_called(key, names).into_iter().any(|column| is_followed(role, column));
            *self.choices.entry(choice.clone()).or_default() |= is_used;
        }
    }

    /// Files an error for each choice of a column that no file has followed.
    pub fn check_choices(&mut self) {
        for ((role, key), _) in std::mem::take(&mut self.choices).into_iter().filter(|(_, is_used)| !is_used) {
            let message = format!("no table has a column {} that can be `{role}`", quoted(&key));
            self.add(
                Diagnostic::error(Kind::Column, message).with_advice("spell it as its header is, or leave it out"),
            );
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn has_error_in(&self, path: &Path) -> bool {
        let mut places = self.errors.diagnostics().iter().filter_map(|error| error.place.as_ref());
        places.any(|place| *place.file == *path)
    }

    pub fn last_skipped(&self) -> Option<&Diagnostic> {
        self.remarks.iter().rfind(|remark| remark.severity == Severity::Skipped)
    }

    /// Fails with the errors so far, if there are any.
    pub fn stop_at_errors(&mut self) -> Result<(), InputError> {
        if self.has_errors() { Err(std::mem::take(&mut self.errors)) } else { Ok(()) }
    }

    /// The notes, the skipped rows in the order of their places, and the warnings. Or else the errors.
    pub fn finish(mut self) -> Result<Vec<Diagnostic>, InputError> {
        self.stop_at_errors()?;
        self.remarks.sort_by(|a, b| {
            let are_skipped = a.severity == Severity::Skipped && b.severity == Severity::Skipped;
            if are_skipped { a.place.cmp(&b.place) } else { a.severity.cmp(&b.severity) }
        });
        Ok(self.remarks)
    }
}
