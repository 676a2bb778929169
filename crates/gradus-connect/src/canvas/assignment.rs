//! One Canvas assignment.

use std::sync::Arc;

use gradus_core::diagnostic::quoted;
use gradus_io::editor_text;
use serde_json::Value;

use super::answers::{AssignmentSettings, PeerReview, Submission};
use super::client::Client;
use crate::activity::Activity;
use crate::api::{ActivityApi, AskedReview, Cell, Comment, Contents, RemoteAllocation, RemoteFile, Replies, Write};
use crate::error::{ConnectError, Result};
use crate::http::{Credential, Http, Request};
use crate::json::{Key, parse};
use crate::site::Platform;

pub(super) const SUBMISSIONS: &str = "the submissions";
pub(super) const PEER_REVIEWS: &str = "the peer reviews";

pub(super) struct Assignment {
    pub client: Arc<Client>,
    pub course: Key,
    pub settings: AssignmentSettings,
}

impl Assignment {
    pub fn into_activity(self) -> Activity {
        let assignment = Arc::new(self);
        let AssignmentSettings { id, name, options } = &assignment.settings;
        let is_graded = options.grading_type.0 != "not_graded";
        let top = options.points_possible.0.filter(|_| is_graded);

        let mut activity = Activity::new(Platform::Canvas, id, name, top, assignment.clone());
        activity.is_peer_reviewed = options.peer_reviews.0 && options.rubric_settings.is_some();
        activity.is_anonymous = options.anonymize_students.0;
        activity.abilities.takes_feedback_alone = true;
        activity.abilities.grades_obstacle = if options.grading_type.0 == "pass_fail" {
            Some("it is graded as complete or incomplete: have it display its grade as points".to_owned())
        } else if options.moderated_grading.0 && !options.grades_published.0 {
            Some("its grading is moderated: release its grades in Canvas first".to_owned())
        } else {
            None
        };
        activity
    }

    pub fn path(&self, rest: &str) -> String {
        format!("courses/{}/assignments/{}/{rest}", self.course, self.settings.id)
    }

    pub fn submissions(&self) -> Result<Value> {
        let included = ["submission_comments", "user", "group"].map(|part| ("include[]", part));
        self.client.list(SUBMISSIONS, &self.path("submissions"), &included)
    }

    pub fn peer_reviews(&self) -> Result<Value> {
        self.client.list(PEER_REVIEWS, &self.path("peer_reviews"), &[])
    }

    pub fn cell(&self, submission: &Submission) -> Cell {
        let details = &submission.details;
        let comments = details.submission_comments.iter().flatten();
        let group = details.group.as_ref().filter(|_| self.settings.is_group_work());
        Cell {
            grade: details.entered_score.0.or(submission.score.0),
            grader: details.grader_id.clone(),
            is_excused: details.excused.0,
            is_posted: !details.posted_at.0.is_empty(),
            shared_with: group.and_then(|group| group.id.clone()),
            comments: comments
                .map(|comment| Comment { author: comment.author_id.clone(), text: editor_text(&comment.comment.0) })
                .collect(),
            ..Cell::new(submission.user_id.clone())
        }
    }
}

/// One for each student. A list that shifts between two pages has one of them twice.
pub(super) fn without_repeats(mut submissions: Vec<Submission>) -> Vec<Submission> {
    submissions.sort_by(|a, b| a.user_id.cmp(&b.user_id));
    submissions.dedup_by(|a, b| a.user_id == b.user_id);
    submissions
}

impl ActivityApi for Assignment {
    fn http(&self) -> &Http {
        &self.client.http
    }

    fn read(&self) -> Result<Contents> {
        self.read_contents()
    }

    fn download(&self, file: &RemoteFile) -> Result<Option<Vec<u8>>> {
        if file.address.is_empty() {
            return Ok(None);
        }
        let request =
            Request { is_download: true, ..Request::get(self.http().resolve(&file.address)?, Credential::Bearer) };
        match self.client.checked(&quoted(&file.name), self.http().send(request)?) {
            Ok(answer) => Ok(Some(answer.body)),
            Err(ConnectError::Forbidden(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn cells(&self) -> Result<Vec<Cell>> {
        let submissions = without_repeats(parse(SUBMISSIONS, &self.submissions()?)?);
        Ok(submissions.iter().map(|submission| self.cell(submission)).collect())
    }

    fn write(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()> {
        self.write_grades(writes, replies)
    }

    fn visibility(&self, cells: &[&Cell]) -> String {
        if !self.settings.options.post_manually.0 {
            return "students will see the grades at once, since Canvas posts this assignment's automatically"
                .to_owned();
        }
        let hidden = "students will not see the grades until you post them in Canvas";
        match cells.iter().filter(|cell| cell.is_posted).count() {
            0 => hidden.to_owned(),
            posted => format!("{hidden}, but the {posted} whose grades you have posted before will see theirs at once"),
        }
    }

    fn allocation(&self) -> Result<RemoteAllocation> {
        if !self.settings.options.peer_reviews.0 {
            let message = format!("{} has no peer reviews: turn them on in Canvas first", quoted(&self.settings.name));
            return Err(ConnectError::Unsuited(message));
        }
        let submissions: Vec<Submission> = parse(SUBMISSIONS, &self.submissions()?)?;
        let reviews: Vec<PeerReview> = parse(PEER_REVIEWS, &self.peer_reviews()?)?;
        let asked = |review: PeerReview| AskedReview { author: review.user_id, reviewer: review.assessor_id };
        Ok(RemoteAllocation {
            submissions: submissions.into_iter().map(|submission| (submission.user_id, submission.id)).collect(),
            reviews: reviews.into_iter().map(asked).collect(),
        })
    }

    fn allocate(&self, submission: &Key, reviewer: &Key) -> Result<()> {
        // This path has the submission's id, where that of a grade has the user's.
        let url = self.client.url(&self.path(&format!("submissions/{submission}/peer_reviews")));
        let fields = vec![("user_id".to_owned(), reviewer.to_string())];
        self.client.call("this review", Request::post(url, fields, Credential::Bearer).once()).map(drop)
    }
}
