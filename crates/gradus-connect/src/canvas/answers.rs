//! The parts of Canvas's answers that are used. A field with no default must be there, if only as null.

use serde::Deserialize;

use crate::json::{Flag, Key, Number, Text};

/// The ways of handing in that bring work.
const WORK_TYPES: [&str; 3] = ["online_text_entry", "online_upload", "online_url"];

#[derive(Deserialize)]
pub(super) struct Course {
    pub id: Key,
    #[serde(default)]
    pub name: Text,
}

#[derive(Deserialize)]
pub(super) struct AssignmentSettings {
    pub id: Key,
    pub name: String,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    pub points_possible: Number,
    pub grading_type: Text,
    pub submission_types: Option<Vec<String>>,
    pub published: Option<Flag>,
    pub peer_reviews: Flag,
    pub group_category_id: Option<Key>,
    pub grade_group_students_individually: Flag,
    pub post_manually: Flag,
    pub anonymize_students: Flag,
    pub moderated_grading: Flag,
    pub grades_published: Flag,
    pub rubric_settings: Option<RubricSettings>,
    pub rubric: Option<Vec<RubricLine>>,
}

impl AssignmentSettings {
    pub fn takes_work(&self) -> bool {
        let Options { submission_types, peer_reviews, published, .. } = &self.options;
        let brings_work = |types: &Vec<String>| types.iter().any(|kind| WORK_TYPES.contains(&kind.as_str()));
        *published != Some(Flag(false)) && (peer_reviews.0 || submission_types.as_ref().is_none_or(brings_work))
    }

    /// Whether a group hands in one work, and Canvas copies its reviews and its grade to every member.
    pub fn is_group_work(&self) -> bool {
        self.options.group_category_id.is_some() && !self.options.grade_group_students_individually.0
    }
}

#[derive(Deserialize)]
pub(super) struct RubricSettings {
    pub id: Key,
    #[serde(default)]
    pub points_possible: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RubricLine {
    pub id: Text,
    pub description: Text,
    pub points: Number,
    pub ignore_for_scoring: Flag,
}

#[derive(Deserialize)]
pub(super) struct Submission {
    pub id: Key,
    pub user_id: Key,
    pub score: Number,
    #[serde(flatten)]
    pub details: SubmissionDetails,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SubmissionDetails {
    pub submission_type: Text,
    pub body: Text,
    pub url: Text,
    pub attachments: Option<Vec<Attachment>>,
    pub entered_score: Number,
    pub excused: Flag,
    pub grader_id: Option<Key>,
    pub posted_at: Text,
    pub group: Option<Group>,
    pub user: Option<User>,
    pub submission_comments: Option<Vec<Comment>>,
}

#[derive(Deserialize)]
pub(super) struct Attachment {
    pub id: Key,
    #[serde(default)]
    pub display_name: Text,
    #[serde(default)]
    pub size: Number,
    #[serde(default)]
    pub url: Text,
}

/// One who is in no group has one whose id is null.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Group {
    pub id: Option<Key>,
    pub name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct User {
    pub name: Text,
    pub display_name: Text,
    pub login_id: Text,
    pub sis_user_id: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Comment {
    pub author_id: Option<Key>,
    pub comment: Text,
}

#[derive(Deserialize)]
pub(super) struct PeerReview {
    /// The author.
    pub user_id: Key,
    pub assessor_id: Key,
    #[serde(default)]
    pub workflow_state: Text,
}

/// It has the assessments of every assignment that uses it, and lacks the field while there are none.
#[derive(Deserialize)]
pub(super) struct Rubric {
    pub id: Option<Key>,
    pub assessments: Option<Vec<Assessment>>,
}

#[derive(Deserialize)]
pub(super) struct Assessment {
    pub id: Key,
    pub artifact_id: Option<Key>,
    pub assessor_id: Option<Key>,
    pub assessment_type: String,
    #[serde(default)]
    pub artifact_type: Text,
    #[serde(default)]
    pub artifact_attempt: Number,
    #[serde(default)]
    pub score: Number,
    pub data: Option<Vec<Rating>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Rating {
    pub criterion_id: Text,
    pub points: Number,
    pub comments: Text,
}

/// A job that runs on the site.
#[derive(Deserialize)]
pub(super) struct Job {
    pub url: String,
    pub workflow_state: String,
}
