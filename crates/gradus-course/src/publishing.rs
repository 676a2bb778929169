//! Showing students their grades.

use std::sync::Arc;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use gradus_core::evaluate::Status;
use gradus_core::records::PublishedGrade;
use gradus_core::rounding::hundredths;
use gradus_grade::{Grade, Source, SubmissionResult};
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
    /// Those that students have not seen: new grades, and the teacher's own where they differ from the published ones.
    Pending,
    /// Those, and every published grade that the model would now give otherwise.
    All,
}

impl PublishScope {
    /// The grade that publishing would show this submission's authors, unless they would see nothing new.
    pub fn grade_for(self, submission: &SubmissionResult) -> Option<Grade> {
        let fresh = submission.fresh?;
        let Some(published) = submission.published else { return Some(fresh) };
        let differs = if fresh.source == Source::Teacher {
            fresh.value != published
        } else {
            // Students see two decimals, so a smaller move is none.
            self == Self::All && hundredths(fresh.value) != hundredths(published)
        };
        differs.then_some(fresh)
    }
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
        for submission in &result.submissions {
            let Some(grade) = scope.grade_for(submission) else { continue };
            has_models_grades |= grade.source == Source::Model;
            let mut published = PublishedGrade::new(grade.value, Some(grade.interval));
            let text = explanation(&unpublished, assignment, &submission.id, Audience::Student);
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
