//! Each student's total over the term.

use std::collections::HashMap;
use std::sync::Arc;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::evaluate::Status;
use gradus_core::records::{Id, lowest_grade};

use crate::assignment::AssignmentResult;
use crate::outcome::Source;
use crate::results::Results;

/// What one assignment gives one student.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Standing {
    /// A grade after its adjustments, as a share of the top grade.
    Graded(f64),
    /// No grade, which counts as zero.
    Missing,
    /// The assignment is left out, and so is the reviewing in it.
    Excused,
}

impl Standing {
    /// What it counts as in a total, from 0 to 1. Nothing if it is left out.
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Graded(share) => Some(share),
            Self::Missing => Some(0.0),
            Self::Excused => None,
        }
    }
}

/// One student's term.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StudentTotal {
    /// Their id.
    pub student: Id,
    /// One for each of [`Totals::assignments`].
    pub standings: Vec<Standing>,
    /// The weighted mean of their marks for reviewing, from 0 to 1. Nothing if no review was due.
    pub reviewing: Option<f64>,
    /// From 0 to 1. Nothing if they are excused from everything.
    pub total: Option<f64>,
}

/// A class's totals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Totals<'a> {
    /// The assignments that count: those with a weight above 0 in which anyone has a grade.
    pub assignments: Vec<&'a AssignmentResult>,
    /// In the order of their ids.
    pub students: Vec<StudentTotal>,
    /// What was left out or counted as zero, and what rests on grades that are not checked.
    pub diagnostics: Vec<Diagnostic>,
}

impl Results {
    /// The totals under the records' [`weighting`](gradus_core::Records::weighting).
    ///
    /// # Errors
    /// The weighting does not fit the assignments.
    pub fn totals(&self) -> Result<Totals<'_>, Diagnostic> {
        let weighting = &self.records().weighting;
        weighting.check(&self.assignments().iter().map(|assignment| assignment.name.as_str()).collect::<Vec<_>>())?;
        let weighed = self.assignments().iter().filter(|assignment| weighting.weight_of(&assignment.name) > 0.0);
        let has_grades =
            |assignment: &&AssignmentResult| assignment.submissions.iter().any(|work| work.before.is_some());
        let (assignments, ungraded): (Vec<_>, Vec<_>) = weighed.partition(has_grades);

        let weights: Vec<f64> = assignments.iter().map(|assignment| weighting.weight_of(&assignment.name)).collect();
        let all_standings: Vec<_> = assignments.iter().map(|assignment| standings_in(assignment)).collect();
        let all_marks: Vec<_> = assignments.iter().map(|assignment| self.reviewing(assignment)).collect();
        let total_of = |(index, student): (usize, &Id)| {
            let standing =
                |standings: &HashMap<&str, Standing>| standings.get(&**student).copied().unwrap_or(Standing::Missing);
            let standings: Vec<Standing> = all_standings.iter().map(standing).collect();
            let work = weighted_mean(standings.iter().map(|standing| standing.share()), &weights);
            let marks =
                all_marks.iter().zip(&standings).map(|(marks, standing)| standing.share().and(marks.get(index)?.mark));
            let reviewing = weighted_mean(marks, &weights);
            let total = work.map(|work| work + weighting.reviewing_share * (reviewing.unwrap_or(work) - work));
            StudentTotal { student: Arc::clone(student), standings, reviewing, total }
        };
        let students = self.students().iter().enumerate().map(total_of).collect();

        let mut totals = Totals { assignments, students, diagnostics: Vec::new() };
        totals.diagnostics = self.doubts(&totals, &ungraded);
        Ok(totals)
    }

    fn doubts(&self, totals: &Totals<'_>, ungraded: &[&AssignmentResult]) -> Vec<Diagnostic> {
        let names = |assignments: &[&AssignmentResult]| listed(assignments.iter().map(|assignment| &assignment.name));
        let mut doubts = Vec::new();
        if !ungraded.is_empty() {
            doubts.push(Diagnostic::warning(
                Kind::NoGrade,
                format!("nobody has a grade in {}, which is left out", names(ungraded)),
            ));
        }
        for (index, assignment) in totals.assignments.iter().enumerate() {
            let lacking = totals.students.iter().filter(|student| student.standings[index] == Standing::Missing);
            let lacking = listed(lacking.map(|student| self.person(&student.student)));
            if !lacking.is_empty() {
                let message =
                    format!("these have no grade in {}, which counts as zero: {lacking}", quoted(&assignment.name));
                let advice = "grade them, or excuse them in a table of adjustments";
                doubts.push(Diagnostic::warning(Kind::NoGrade, message).with_advice(advice));
            }
        }
        let mut unchecked = totals.assignments.clone();
        unchecked.retain(|assignment| {
            let mut grades = assignment.submissions.iter().filter_map(|submission| submission.given);
            assignment.verdict.status() != Status::Checked && grades.any(|grade| grade.source != Source::Teacher)
        });
        if !unchecked.is_empty() {
            let message = format!("the model's grades in {} are not shown to agree with yours", names(&unchecked));
            doubts.push(Diagnostic::warning(Kind::Model, message).with_remedy(Remedy::GradeNext));
        }
        doubts
    }
}

/// By author. One who handed in twice has the better grade.
fn standings_in(assignment: &AssignmentResult) -> HashMap<&str, Standing> {
    let lowest = lowest_grade(assignment.scale);
    let rank = |standing: Standing| standing.share().unwrap_or(f64::INFINITY);
    let mut standings = HashMap::new();
    for work in assignment.iter() {
        let standing = match work.submission.given {
            _ if work.submission.is_excused() => Standing::Excused,
            Some(grade) => Standing::Graded((grade.value - lowest) / (assignment.scale.max() - lowest)),
            None => continue,
        };
        for author in work.authors() {
            let best = standings.entry(&**author).or_insert(standing);
            if rank(standing) > rank(*best) {
                *best = standing;
            }
        }
    }
    standings
}

/// The mean of the values that there are.
fn weighted_mean(values: impl Iterator<Item = Option<f64>>, weights: &[f64]) -> Option<f64> {
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    for (value, weight) in values.zip(weights) {
        if let Some(value) = value {
            sum += weight * value;
            total_weight += weight;
        }
    }
    (total_weight > 0.0).then(|| sum / total_weight)
}
