//! Pushes an assignment's published grades to the platform.

use std::collections::BTreeMap;

use gradus_connect::{Activity, OutgoingGrade, PushRow, Status};
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::{Change, Id, Submission};
use gradus_core::rounding::convert;
use gradus_core::{Diagnostic, Records, Scale};
use gradus_grade::{AssignmentResult, Source, sort_key};
use gradus_report::comments;
use gradus_store::{Action, Decision, NewEntry};

use super::outcome::{Push, PushLine};
use super::sources::find_pulled;
use crate::course::Course;
use crate::error::Result;
use crate::plan::Plan;
use crate::publishing::PublishScope;
use crate::snapshot::Snapshot;
use crate::state::AssignmentState;

/// Which grades to push.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushRequest {
    /// The course's name for the assignment, or whatever [`Activity::find`] takes.
    pub assignment: String,
    /// Whether each student also gets their grade's explanation and the comments on their work.
    pub with_feedback: bool,
    /// Whether the grades that students have not seen are published first.
    pub publishes: bool,
}

impl PushRequest {
    /// The published grades alone.
    pub fn new(assignment: impl Into<String>) -> Self {
        Self { assignment: assignment.into(), with_feedback: false, publishes: false }
    }
}

impl Course {
    /// Reads the platform's grades, and shows `approve` what would change. Only if it agrees is anything published or
    /// written. `activities` are those of the connection, and `snapshot` is current.
    ///
    /// Other pulls and pushes wait meanwhile, and the platform is not read again after `approve`. To ask a person, push
    /// once without approving, and then again with a comparison of the two [fingerprints](Push::fingerprint).
    ///
    /// # Errors
    /// Those that come before the first write. A later one is the result's [`failure`](Push::failure).
    pub fn push(
        &self,
        snapshot: &Snapshot,
        activities: &[Activity],
        request: &PushRequest,
        approve: impl FnOnce(&Push) -> bool,
    ) -> Result<Push> {
        let _lock = self.lock_platform()?;
        let (assignment, activity) = find_pulled(snapshot.state(), activities, &request.assignment)?;
        let name = &assignment.heading.name;
        let publication = if request.publishes {
            self.plan_publication(snapshot, name, PublishScope::Pending)?
        } else {
            Plan::new(snapshot.state())
        };
        let known = self.known_of(publication.after(), &activity)?;
        let grades = outgoing_grades(snapshot, &known.records, assignment, &activity, request.with_feedback);
        if grades.is_empty() && known.deliveries.is_empty() {
            let error = Diagnostic::error(Kind::Missing, format!("no grade of {} is published", quoted(name)));
            return Err(if request.publishes {
                error.with_remedy(Remedy::GradeNext)
            } else {
                error.with_remedy(Remedy::Publish)
            }
            .into());
        }

        let plan = activity.plan_push(&grades, &known)?;
        let mut push = Push {
            assignment: name.clone(),
            platform: activity.platform,
            is_allocation: false,
            lines: lines(plan.rows(), &known.records, name),
            visibility: plan.visibility(),
            to_publish: publication.changes().len(),
            diagnostics: warnings(snapshot.result(name)?, &activity, &publication, request),
            is_approved: false,
            failure: None,
        };
        push.is_approved = approve(&push);
        if !push.is_approved {
            return Ok(push);
        }

        if !publication.is_empty() {
            self.apply(&publication, "")?;
        }
        let report = plan.send(|deliveries| self.store().append_deliveries(&activity.id, deliveries))?;
        push.lines = lines(&report.rows, &known.records, name);
        push.failure = report.failure;
        push.diagnostics = rounding_warning(&report.rows, &activity).into_iter().collect();
        self.log_push(assignment, &push, if request.with_feedback { "grades with feedback" } else { "grades" })?;
        Ok(push)
    }

    /// Gives the log a line, unless nothing was to be written.
    pub(super) fn log_push(&self, assignment: &AssignmentState, push: &Push, what: &str) -> Result<()> {
        let sent = push.changes().count();
        let failed = push.failed().count();
        let mut line = self.log_line(Action::Pushed, &push.assignment);
        line.summary = format!("{what} to {}: {sent}", push.platform);
        if failed > 0 {
            line.summary += &format!(", and {failed} that were not confirmed");
        }
        if sent + failed > 0 {
            let entry = NewEntry::new(line, Decision::Push { assignment: assignment.heading.key });
            self.store().append(&entry)?;
        }
        Ok(())
    }
}

fn is_excused(submission: &Submission) -> bool {
    submission.adjustments.iter().any(|adjustment| adjustment.change == Change::Excused)
}

/// The published grades in `records`, on the platform's scale.
fn outgoing_grades(
    snapshot: &Snapshot,
    records: &Records,
    assignment: &AssignmentState,
    activity: &Activity,
    with_feedback: bool,
) -> Vec<OutgoingGrade> {
    let name = &assignment.heading.name;
    let scale = assignment.scale();
    let results = snapshot.results();
    let outgoing = |(id, submission): (&Id, &Submission)| {
        let published = submission.published.as_ref().filter(|_| !is_excused(submission))?;
        let mut outgoing = OutgoingGrade::new(id.clone(), on_platform(published.grade, scale, activity.scale?));
        outgoing.authors = submission.authors_or(id).to_vec();
        if with_feedback {
            let explanation = published.explanation.as_deref().unwrap_or_default();
            let comments = results.get(name, id).map(|work| comments(results, work)).unwrap_or_default();
            outgoing.feedback = Some(format!("{explanation}\n{comments}")).filter(|text| !text.trim().is_empty());
        }
        Some(outgoing)
    };
    records.assignments.get(name).iter().flat_map(|records| &records.submissions).filter_map(outgoing).collect()
}

/// A grade keeps its share of the scale, as the staff's grades do on their way in. A zero below the scale stays zero.
fn on_platform(grade: f64, own: Scale, platforms: Scale) -> f64 {
    platforms.clamp(convert(own.clamp(grade), own, platforms))
}

pub(super) fn line(records: &Records, assignment: &str, submission: &Id, student: &Id, status: &Status) -> PushLine {
    let work = records.assignments.get(assignment).and_then(|assignment| assignment.submissions.get(submission));
    PushLine {
        submission: submission.clone(),
        title: work.map_or_else(|| submission.to_string(), |work| records.submission_title(submission, work)),
        student: student.clone(),
        name: records.display_name(student).to_owned(),
        was: None,
        now: None,
        feedback: None,
        status: status.clone(),
    }
}

fn lines(rows: &[PushRow], records: &Records, assignment: &str) -> Vec<PushLine> {
    let with_grades = |row: &PushRow| PushLine {
        was: row.was,
        now: row.now,
        feedback: row.feedback.clone(),
        ..line(records, assignment, &row.submission, &row.student, &row.status)
    };
    let mut lines: Vec<PushLine> = rows.iter().map(with_grades).collect();
    lines.sort_by_cached_key(|line| sort_key(&line.name));
    lines
}

fn warnings(
    result: &AssignmentResult,
    activity: &Activity,
    publication: &Plan,
    request: &PushRequest,
) -> Vec<Diagnostic> {
    let mut warnings = publication.diagnostics().to_vec();
    warnings.extend(publication.objection().map(|objection| Diagnostic::warning(Kind::Model, objection)));
    if let Some(scale) = activity.scale.filter(|&scale| scale != result.scale) {
        let message = format!("the grades are converted from {} to {}'s {scale}", result.scale, activity.platform);
        warnings.push(Diagnostic::warning(Kind::Scale, message));
    }

    let excused = format!("these are excused here, so check that they are on {} too", activity.platform);
    let mut ids_by_message: BTreeMap<&str, Vec<&Id>> = BTreeMap::new();
    for submission in &result.submissions {
        let is_pending = PublishScope::Pending.grade_for(submission).is_some();
        let is_unread =
            submission.given.is_some_and(|given| given.source == Source::Model) && !submission.flags.is_empty();
        let message = match submission.given {
            _ if submission.is_excused() => &excused,
            None => "these have no grade, so nothing is sent for them",
            Some(_) if is_pending && !request.publishes => {
                "these have a new grade that is not published, and is not sent"
            }
            Some(_) if is_pending && is_unread => "these have a flag, and you have not read them",
            Some(_) => continue,
        };
        ids_by_message.entry(message).or_default().push(&submission.id);
    }
    let warning =
        |(message, ids): (&str, Vec<&Id>)| Diagnostic::warning(Kind::NoGrade, format!("{message}: {}", listed(ids)));
    warnings.extend(ids_by_message.into_iter().map(warning));
    warnings
}

fn rounding_warning(rows: &[PushRow], activity: &Activity) -> Option<Diagnostic> {
    let rounded = rows.iter().filter(|row| row.unrounded.is_some()).count();
    let message =
        format!("{} took only whole points, so {rounded} grades are rounded there, and not here", activity.platform);
    (rounded > 0).then(|| Diagnostic::warning(Kind::Step, message))
}
