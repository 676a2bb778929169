//! Showing students their grades.

use std::sync::Arc;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_core::evaluate::Status;
use gradus_core::records::PublishedGrade;
use gradus_core::rounding::hundredths;
use gradus_grade::{Grade, Source, SubmissionRef, SubmissionResult};
use gradus_report::{Audience, explanation, headline, verdict};
use gradus_store::{Action, Decision, NewEntry, Publication};

use crate::course::Course;
use crate::error::Result;
use crate::plan::Plan;
use crate::snapshot::Snapshot;

/// Which of an assignment's grades to publish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PublishScope {
    /// Those that students have not seen: new grades, and those that the teacher has since changed or adjusted.
    Pending,
    /// Those, and every published grade that the model would now give otherwise.
    All,
}

impl PublishScope {
    /// The grade that publishing would show this submission's authors, unless they would see nothing new.
    pub fn grade_for(self, submission: &SubmissionResult) -> Option<Grade> {
        let grade = self.basis(submission, submission.given, submission.fresh_adjusted)?;
        let Some(published) = submission.published else { return Some(grade) };
        // Students see two decimals, so a smaller move of the model's is none.
        let differs = if grade.source == Source::Teacher {
            grade.value != published
        } else {
            hundredths(grade.value) != hundredths(published)
        };
        differs.then_some(grade)
    }

    /// Chooses between what stands and what the model now gives.
    fn basis(self, submission: &SubmissionResult, standing: Option<Grade>, fresh: Option<Grade>) -> Option<Grade> {
        if self == Self::All && submission.fresh.is_some() { fresh } else { standing }
    }
}

/// What is kept of a grade that is published.
fn frozen(work: SubmissionRef<'_>, scope: PublishScope, grade: Grade) -> PublishedGrade {
    let record = work.record();
    let before = scope.basis(work.submission, work.submission.before, work.submission.fresh);
    let mut published = PublishedGrade::new(grade.value, Some(before.unwrap_or(grade).interval));
    published.before = before.filter(|_| !record.adjustments.is_empty()).map(|before| before.value);
    published.is_bare_zero = before.is_none();
    published.unmoderated = record.staff_grade.as_ref().and_then(|staff_grade| staff_grade.unmoderated);
    published
}

impl Course {
    /// Plans to record an assignment's grades as seen by students, after which no model moves them.
    ///
    /// Each grade is frozen with its scale, its rounding and its explanation. The plan's changes are exactly the grades
    /// that are published. It can be applied only while the course is at the snapshot's revision.
    ///
    /// A plan with a model's grades that are not checked has an [`objection`](Plan::objection), and the log says so.
    pub fn plan_publication(&self, snapshot: &Snapshot, assignment: &str, scope: PublishScope) -> Result<Plan> {
        let state = snapshot.state();
        let result = snapshot.result(assignment)?;
        let unpublished = snapshot.results_unpublished(assignment)?;

        let mut grades = Vec::new();
        let mut has_models_grades = false;
        for work in result.iter() {
            let submission = work.submission;
            let Some(grade) = scope.grade_for(submission) else { continue };
            has_models_grades |= grade.source == Source::Model;
            let mut published = frozen(work, scope, grade);
            // An adjustment of a published grade leaves that grade standing under it.
            let results = if grade.source == Source::Published { snapshot.results() } else { &unpublished };
            let text = explanation(results, assignment, &submission.id, Audience::Student);
            published.explanation = text.map(Arc::from);
            grades.push((state.require_work(assignment, &submission.id)?, published));
        }
        if grades.is_empty() {
            return Ok(Plan::new(state));
        }

        let mut line = self.log_line(Action::Published, assignment);
        let noun = if grades.len() == 1 { "grade" } else { "grades" };
        let manner = if scope == PublishScope::All { ", afresh" } else { "" };
        line.summary = format!("{} {noun}{manner}", grades.len());
        let status = result.verdict.status();
        if has_models_grades && status != Status::Checked {
            line.summary += &format!(", though {}", status.name());
        }
        let decision = Decision::Publish {
            assignment: state.require(assignment)?.heading.key,
            publication: Arc::new(Publication::new(result.scale, result.step, grades)),
        };
        let mut plan = Plan::of(state, NewEntry::new(line, decision))?;
        if has_models_grades && !result.verdict.is_trusted() {
            let reason = format!("{}. {}", headline(&result.verdict), verdict(&result.verdict));
            match status {
                Status::Checked => plan.remark(Diagnostic::warning(Kind::Model, reason)),
                Status::Unchecked | Status::Uninformative => plan.object(reason),
            }
        }
        Ok(plan)
    }
}
