//! Reads and writes an assignment's grades and comments.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Assignment;
use super::answers::{Grades, Submission, SubmissionStatus};
use crate::api::{Cell, Replies, Write};
use crate::error::Result;
use crate::json::{Answers, Key, scalar_text};
use crate::moodle::comment::{HTML_FORMAT, set_comment, with_feedback};

const GRADES: &str = "mod_assign_get_grades";
const STATUS: &str = "mod_assign_get_submission_status";
const SAVE: &str = "mod_assign_save_grades";
/// Each takes seven of the 1,000 fields that PHP reads by default.
const GRADES_IN_CALL: usize = 100;
/// Stands for a student's latest attempt.
const LATEST_ATTEMPT: i64 = -1;
const COMMENT_EDITOR: &str = "assignfeedbackcomments_editor";

impl Assignment {
    /// A cell for each enrolled student, and for anyone else with a submission.
    pub(super) fn cells_of(&self, submissions: &[Submission], answers: &mut Answers) -> Result<BTreeMap<Key, Cell>> {
        let own: BTreeMap<&Key, &Submission> =
            submissions.iter().map(|submission| (&submission.userid, submission)).collect();
        let authors = own.iter().filter(|(user, submission)| user.is_person() && submission.status != "new");
        let users = self.enrolment.students()?.map(|(student, _)| student).chain(authors.map(|(&user, _)| user));
        let mut cells: BTreeMap<Key, Cell> =
            users.map(|user| (user.clone(), self.empty_cell(user, own.get(user).copied()))).collect();

        let mut grades = self.own_part::<Grades>(GRADES, answers)?.map(|own| own.grades).unwrap_or_default();
        grades.sort_by_key(|grade| grade.attemptnumber.whole());
        let mut assessed = BTreeMap::new();
        for grade in grades {
            let latest_attempt = own.get(&grade.userid).and_then(|submission| submission.attemptnumber.whole());
            let is_outdated =
                grade.attemptnumber.whole().zip(latest_attempt).is_some_and(|(graded, latest)| graded < latest);
            if let Some(cell) = cells.get_mut(&grade.userid).filter(|_| !is_outdated) {
                cell.grade = grade.grade.0.filter(|&points| points >= 0.0);
                cell.grader = grade.grader;
                assessed.insert(
                    grade.userid.clone(),
                    json!({ "assignid": self.settings.id.to_json(), "userid": grade.userid.to_json() }),
                );
            }
        }

        let calls: Vec<Value> = assessed.values().cloned().collect();
        let statuses: Vec<SubmissionStatus> =
            answers.keep(STATUS, self.client().read_each("reading the comments", STATUS, &calls)?)?;
        for (user, status) in assessed.keys().zip(&statuses) {
            cells.entry(user.clone()).and_modify(|cell| self.add_comment(cell, status));
        }
        Ok(cells)
    }

    fn empty_cell(&self, user: &Key, submission: Option<&Submission>) -> Cell {
        let in_workflow = submission.filter(|_| self.settings.options.markingworkflow.0);
        let unchanged_arguments = json!({
            "userid": user.to_json(),
            "attemptnumber": LATEST_ATTEMPT,
            "addattempt": 0,
            "workflowstate": in_workflow.map_or("", |submission| &submission.gradingstatus.0),
            "plugindata": { COMMENT_EDITOR: { "text": "", "format": HTML_FORMAT } },
        });
        Cell { unchanged_arguments, ..Cell::new(user.clone()) }
    }

    fn add_comment(&self, cell: &mut Cell, status: &SubmissionStatus) {
        let plugins = status.feedback.iter().flat_map(|feedback| &feedback.plugins);
        let field = plugins.filter(|plugin| plugin.kind.0 == "comments").flat_map(|plugin| &plugin.editorfields).next();
        if let Some(field) = field {
            set_comment(cell, &field.text.0);
            let format = field.format.whole().unwrap_or(HTML_FORMAT.into());
            cell.unchanged_arguments["plugindata"][COMMENT_EDITOR] = json!({ "text": field.text.0, "format": format });
        } else if let (Some(arguments), true) =
            (cell.unchanged_arguments.as_object_mut(), self.settings.options.markingworkflow.0)
        {
            // The workflow may hide a comment. A write with none then fails, where one with an empty one would erase it.
            arguments.remove("plugindata");
        }
    }

    /// Moodle answers null even when it drops a grade. One grade that it refuses fails the whole call.
    pub(super) fn write_grades(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()> {
        let (retries, first_tries): (Vec<&Write<'_>>, Vec<&Write<'_>>) =
            writes.iter().partition(|write| write.is_retry);
        let mut done = 0;
        for part in first_tries.chunks(GRADES_IN_CALL).chain(retries.chunks(1)) {
            self.client().http.settings.report("writing", done, writes.len());
            let grades: Value = part.iter().map(|write| arguments_of(write)).collect();
            let arguments = json!({ "assignmentid": self.settings.id.to_json(), "applytoall": 0, "grades": grades });
            let refusal = self.client().outcome(SAVE, &arguments)?.err().filter(|_| part.len() == 1);
            replies.extend(part.iter().map(|write| (write.cell.user.clone(), refusal.clone())));
            done += part.len();
        }
        Ok(())
    }
}

fn arguments_of(write: &Write<'_>) -> Value {
    let mut arguments = write.cell.unchanged_arguments.clone();
    arguments["grade"] = write.grade.or(write.cell.grade).into();
    if let Some(feedback) = write.feedback {
        let editor = &mut arguments["plugindata"][COMMENT_EDITOR];
        *editor =
            json!({ "text": with_feedback(&scalar_text(&editor["text"]), feedback, write), "format": HTML_FORMAT });
    }
    arguments
}
