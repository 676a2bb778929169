//! A Moodle workshop. Its grades are read in percent, and written in points as the teacher's override.

mod answers;
mod read;

use std::sync::{Arc, OnceLock};

use gradus_core::diagnostic::quoted;
use gradus_core::rounding::hundredths;
use gradus_io::html_text;
use serde_json::{Value, json};

use self::answers::{Settings, Submission, Submissions, Workshops};
use super::client::{Client, Outcome};
use super::comment::{HTML_FORMAT, set_comment, with_feedback};
use super::people::Enrolment;
use crate::activity::Activity;
use crate::api::{ActivityApi, Cell, Contents, RemoteFile, Replies, Write};
use crate::error::{ConnectError, Result};
use crate::http::Http;
use crate::json::{Answers, Flag, parse, scalar_text, unexpected};
use crate::site::Platform;

const LIST: &str = "mod_workshop_get_workshops_by_courses";
const RIGHTS: &str = "mod_workshop_get_workshop_access_information";
const SUBMISSIONS: &str = "mod_workshop_get_submissions";
const EVALUATE: &str = "mod_workshop_evaluate_submission";
/// In any other phase, Moodle accepts an override and stores nothing.
const EVALUATION_PHASE: i64 = 40;
/// A percentage with five decimals gives points that are good to about four.
const POINTS_RESOLUTION: f64 = 1e4;

struct Workshop {
    enrolment: Arc<Enrolment>,
    settings: Settings,
    /// What the token's user may do in it, once that has been asked.
    rights: OnceLock<Value>,
}

pub(super) fn list(enrolment: &Arc<Enrolment>) -> Result<Vec<Activity>> {
    if !enrolment.client.offers(LIST)? {
        return Ok(Vec::new());
    }
    let answer = enrolment.client.call(LIST, &json!({ "courseids": [enrolment.course.to_json()] }))?;
    let Workshops { workshops } = parse(LIST, &answer)?;
    let workshop = |settings| Workshop { enrolment: Arc::clone(enrolment), settings, rights: OnceLock::new() };
    Ok(workshops.into_iter().map(workshop).map(Workshop::into_activity).collect())
}

impl Workshop {
    fn into_activity(self) -> Activity {
        let workshop = Arc::new(self);
        let settings = &workshop.settings;
        let name = html_text(&settings.name);
        let mut activity = Activity::new(Platform::Moodle, &settings.id, &name, settings.grade.0, workshop.clone());
        activity.id = format!("workshop-{}", settings.id);
        activity.page_number.clone_from(&settings.coursemodule);
        // That strategy gives every review full marks.
        activity.is_peer_reviewed = settings.strategy.0 != "comments";
        activity.abilities.may_refuse_decimals = true;
        activity.abilities.grades_obstacle = (settings.phase.whole() != Some(EVALUATION_PHASE))
            .then(|| "Moodle stores them only in its grading evaluation phase: switch it to that phase".to_owned());
        activity
    }

    fn client(&self) -> &Client {
        &self.enrolment.client
    }

    /// Without a right, Moodle leaves things out of its answers and does not say so.
    fn require_rights(&self, rights: &[&str], purpose: &str) -> Result<()> {
        if self.rights.get().is_none() {
            let answer = self.client().call(RIGHTS, &json!({ "workshopid": self.settings.id.to_json() }))?;
            self.rights.get_or_init(|| answer);
        }
        for &right in rights {
            let granted = self.rights.get().and_then(|all| all.get(right));
            let Flag(is_granted) = parse(RIGHTS, granted.ok_or_else(|| unexpected(RIGHTS, "a right is missing"))?)?;
            if !is_granted {
                let name = quoted(&html_text(&self.settings.name));
                let message = format!("in {name}, you may not {purpose}: ask for a teacher's rights in it");
                return Err(ConnectError::Forbidden(message));
            }
        }
        Ok(())
    }

    fn in_points(&self, percent: f64) -> f64 {
        let top = self.settings.grade.0.unwrap_or_default();
        let points = percent * top / 100.0;
        let rounded = (points * POINTS_RESOLUTION).round() / POINTS_RESOLUTION;
        if points <= top { rounded.min(top) } else { rounded }
    }

    /// The students' own, without the teacher's examples.
    fn submissions(&self, answers: &mut Answers) -> Result<Vec<Submission>> {
        let arguments = json!({ "workshopid": self.settings.id.to_json(), "page": 0, "perpage": 0 });
        let mut all: Submissions = answers.keep(SUBMISSIONS, self.client().call(SUBMISSIONS, &arguments)?)?;
        if all.totalcount.0.is_some_and(|total| total > all.submissions.len() as f64) {
            return Err(unexpected(SUBMISSIONS, "it has only some of them"));
        }
        all.submissions.retain(|submission| !submission.details.example.0);
        Ok(all.submissions)
    }

    fn cell(&self, submission: &Submission) -> Cell {
        let details = &submission.details;
        let mut cell = Cell::new(submission.authorid.clone());
        cell.grade = submission.gradeover.0.map(|percent| self.in_points(percent));
        cell.grader.clone_from(&details.gradeoverby);
        set_comment(&mut cell, &details.feedbackauthor.0);
        cell.unchanged_arguments = json!({
            "submissionid": submission.id.to_json(),
            "feedbacktext": details.feedbackauthor.0,
            "feedbackformat": details.feedbackauthorformat.whole().unwrap_or(HTML_FORMAT.into()),
            "published": u8::from(details.published.0),
        });
        cell
    }

    fn refusal_in(&self, outcome: Outcome) -> Option<String> {
        match outcome {
            Ok(answer) if answer["status"] == false => {
                Some(self.http().quote(&scalar_text(&answer["warnings"][0]["message"])))
            }
            other => other.err(),
        }
    }
}

/// Moodle refuses a decimal point here, and a comma too, but reads `6150e-2` as 61.5.
fn spelled_without_point(grade: f64) -> String {
    if grade.fract() == 0.0 { grade.to_string() } else { format!("{:.0}e-2", hundredths(grade) * 100.0) }
}

fn arguments_of(write: &Write<'_>) -> Value {
    let mut arguments = write.cell.unchanged_arguments.clone();
    arguments["gradeover"] = write.grade.or(write.cell.grade).map(spelled_without_point).unwrap_or_default().into();
    if let Some(feedback) = write.feedback {
        arguments["feedbacktext"] = with_feedback(&scalar_text(&arguments["feedbacktext"]), feedback, write).into();
        arguments["feedbackformat"] = HTML_FORMAT.into();
    }
    arguments
}

impl ActivityApi for Workshop {
    fn http(&self) -> &Http {
        &self.client().http
    }

    fn read(&self) -> Result<Contents> {
        self.read_contents()
    }

    fn download(&self, file: &RemoteFile) -> Result<Option<Vec<u8>>> {
        self.client().download(file)
    }

    fn cells(&self) -> Result<Vec<Cell>> {
        self.require_rights(&["canoverridegrades"], "override its grades")?;
        Ok(self.submissions(&mut Answers::default())?.iter().map(|submission| self.cell(submission)).collect())
    }

    fn write(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()> {
        let calls: Vec<Value> = writes.iter().map(arguments_of).collect();
        self.client().call_each("writing", EVALUATE, &calls, |index, outcome| {
            replies.insert(writes[index].cell.user.clone(), self.refusal_in(outcome));
        })
    }

    fn visibility(&self, _: &[&Cell]) -> String {
        "students will not see the grades until you close the workshop, which also puts them into the gradebook"
            .to_owned()
    }
}
