//! The table of a researcher's own folds.

use std::path::Path;

use gradus_core::evaluate::Folds;
use gradus_core::{Diagnostic, Records};

use super::works::WorkFinder;
use crate::cells;
use crate::error::InputError;
use crate::file::Held;
use crate::findings::Findings;
use crate::options::ReadOptions;
use crate::schema::{ASSIGNMENT, SUBMISSION, Schema};

/// The tolerated columns are those of the held-out predictions, which can be given back as they are.
const FOLDS: Schema<3> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, &["fold"]],
    required: &["submission", "fold"],
    tolerated: &["model", "teacher", "grade", "low", "high", "out_of"],
};

/// Reads a table of `assignment,submission,fold`, with its notes and warnings. Work with a blank fold is in none.
///
/// # Errors
/// The file is no such table, names work that `records` do not have, or puts a submission into two folds.
pub fn read_folds(path: &Path, held: &Held, records: &Records) -> Result<(Folds, Vec<Diagnostic>), InputError> {
    let finder = WorkFinder::new(records, None);
    let mut folds = Folds::default();
    let mut findings = Findings::default();
    FOLDS.read_file(path, held, &ReadOptions::default(), &mut findings, |_, [assignment, submission, fold], _| {
        let (assignment, submission) = finder.find(assignment, submission)?;
        if is_missing(fold) { Ok(()) } else { folds.insert(assignment, &submission, &cells::id(fold)?) }
    });
    Ok((folds, findings.finish()?))
}

/// Whether a cell is blank, as R's `NA` is. An `x` stands for no grade, but here it names a fold.
fn is_missing(fold: &str) -> bool {
    cells::is_blank(fold) && !fold.eq_ignore_ascii_case("x")
}
