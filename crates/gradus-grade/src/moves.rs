//! How the grades differ between two results.

use gradus_core::rounding::hundredths;

use crate::assignment::SubmissionRef;
use crate::results::Results;

/// A grade that differs from an earlier one, as students see them: to two decimals.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Move<'a> {
    /// The submission, in the later results.
    pub work: SubmissionRef<'a>,
    /// Its grade before. Nothing if it had none.
    pub before: Option<f64>,
    /// Its grade after. Nothing if it has none.
    pub after: Option<f64>,
}

impl Move<'_> {
    /// How far the grade moves, in points. Nothing for one that comes or goes.
    pub fn points(&self) -> Option<f64> {
        Some(hundredths((self.after? - self.before?).abs()))
    }

    fn share_of_scale(&self) -> f64 {
        self.points().map_or(f64::INFINITY, |points| points / self.work.assignment.scale.range())
    }
}

impl Results {
    /// The grades that differ from those of `earlier`: first those that come or go, and then the largest move.
    pub fn moves_from(&self, earlier: &Self) -> Vec<Move<'_>> {
        let shown = |work: SubmissionRef<'_>| work.submission.given.map(|grade| hundredths(grade.value));
        let mut moves = Vec::new();
        for work in self.assignments().iter().flat_map(|assignment| assignment.iter()) {
            let before = earlier.get(&work.assignment.name, &work.submission.id).and_then(shown);
            let after = shown(work);
            if before != after {
                moves.push(Move { work, before, after });
            }
        }
        moves.sort_by(|a, b| b.share_of_scale().total_cmp(&a.share_of_scale()));
        moves
    }
}
