//! A Moodle assignment, whose work comes as essays.

mod answers;
mod grades;
mod read;

use std::sync::Arc;

use gradus_core::diagnostic::quoted;
use gradus_io::html_text;
use serde::de::DeserializeOwned;
use serde_json::json;

use self::answers::{Assignments, Courses, Settings};
use super::client::Client;
use super::people::Enrolment;
use crate::activity::Activity;
use crate::api::{ActivityApi, Cell, Contents, RemoteFile, Replies, Write};
use crate::error::{ConnectError, Result};
use crate::http::Http;
use crate::json::{Answers, parse};
use crate::site::Platform;

const LIST: &str = "mod_assign_get_assignments";
/// The code of the warning that stands in place of an assignment which the user may not grade.
const NO_ACCESS_WARNING: &str = "1";

struct Assignment {
    enrolment: Arc<Enrolment>,
    settings: Settings,
}

pub(super) fn list(enrolment: &Arc<Enrolment>) -> Result<Vec<Activity>> {
    if !enrolment.client.offers(LIST)? {
        return Ok(Vec::new());
    }
    let answer = enrolment.client.call(LIST, &json!({ "courseids": [enrolment.course.to_json()] }))?;
    let Courses { courses } = parse(LIST, &answer)?;
    let with_work =
        courses.into_iter().flat_map(|course| course.assignments).filter(|settings| !settings.options.nosubmissions.0);
    Ok(with_work.map(|settings| Assignment { enrolment: Arc::clone(enrolment), settings }.into_activity()).collect())
}

impl Assignment {
    fn into_activity(self) -> Activity {
        let assignment = Arc::new(self);
        let Settings { id, name, grade, options } = &assignment.settings;
        let mut activity = Activity::new(Platform::Moodle, id, &html_text(name), grade.0, assignment.clone());
        activity.id = format!("assignment-{id}");
        activity.page_number.clone_from(&options.cmid);
        activity.is_anonymous = assignment.is_blind();
        activity.abilities.feedback_obstacle = options.markingworkflow.0.then(|| {
            "its marking workflow hides comments from gradus, which could erase yours: push the grades alone".to_owned()
        });
        activity
    }

    fn client(&self) -> &Client {
        &self.enrolment.client
    }

    fn is_blind(&self) -> bool {
        self.settings.options.blindmarking.0 && !self.settings.options.revealidentities.0
    }

    /// This assignment's part of the answer of a function that takes several. Nothing if it has nothing to list.
    fn own_part<T: DeserializeOwned>(&self, function: &str, answers: &mut Answers) -> Result<Option<T>> {
        let answer = self.client().call(function, &json!({ "assignmentids": [self.settings.id.to_json()] }))?;
        let Assignments { mut assignments, warnings } = answers.keep(function, answer)?;
        if assignments.is_empty() && warnings.iter().any(|warning| warning.warningcode.0 == NO_ACCESS_WARNING) {
            let name = quoted(&html_text(&self.settings.name));
            return Err(ConnectError::Forbidden(format!("you may not grade {name}: ask for a teacher's rights in it")));
        }
        Ok(assignments.pop())
    }
}

impl ActivityApi for Assignment {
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
        let mut answers = Answers::default();
        // They say where in the workflow each grade stands, and who has begun another attempt.
        let submissions = self.submissions(&mut answers)?;
        Ok(self.cells_of(&submissions, &mut answers)?.into_values().collect())
    }

    fn write(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()> {
        self.write_grades(writes, replies)
    }

    fn visibility(&self, _: &[&Cell]) -> String {
        let when = if self.settings.options.markingworkflow.0 {
            "once you release them in Moodle's marking workflow, and at once where you have"
        } else if self.is_blind() {
            "once you reveal their identities in Moodle, but may see feedback at once"
        } else {
            "at once, unless you have hidden them in Moodle's gradebook"
        };
        format!("students will see the grades {when}")
    }
}
