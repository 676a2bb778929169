//! A researcher's own split of the submissions.

use std::collections::{BTreeMap, BTreeSet};

use crate::Diagnostic;
use crate::diagnostic::{Kind, quoted};

/// The most folds that there can be. Each costs a fit, and this many leave one out of a thousand grades.
const MAX_OWN_FOLDS: usize = 1000;

/// Named folds for cross-validation. The teacher's grades in one fold are hidden together, and then predicted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Folds {
    /// A fold's name, by assignment and submission.
    folds: BTreeMap<(String, String), String>,
    names: BTreeSet<String>,
}

impl Folds {
    /// Puts a submission into a fold.
    ///
    /// # Errors
    /// It is in another fold already, or there would be over 1,000 folds.
    pub fn insert(&mut self, assignment: &str, submission: &str, fold: &str) -> Result<(), Diagnostic> {
        if let Some(other) = self.fold_of(assignment, submission).filter(|other| *other != fold) {
            let message = format!("{} is in the folds {} and {}", quoted(submission), quoted(other), quoted(fold));
            return Err(Diagnostic::error(Kind::Contradiction, message).with_advice("keep it in one"));
        }
        if self.names.len() == MAX_OWN_FOLDS && !self.names.contains(fold) {
            let message = format!("there are over {MAX_OWN_FOLDS} folds");
            return Err(Diagnostic::error(Kind::TooLarge, message).with_advice("join some"));
        }
        self.names.insert(fold.to_owned());
        self.folds.insert((assignment.to_owned(), submission.to_owned()), fold.to_owned());
        Ok(())
    }

    /// The name of a submission's fold.
    pub fn fold_of(&self, assignment: &str, submission: &str) -> Option<&str> {
        self.folds.get(&(assignment.to_owned(), submission.to_owned())).map(String::as_str)
    }

    /// The number of submissions that are in a fold.
    pub fn submission_count(&self) -> usize {
        self.folds.len()
    }
}
