//! What a platform's module gives, in words that fit every platform. The rules of pulling and pushing stand above it.

use std::collections::BTreeMap;

use gradus_core::records::{Criterion, Person, Points};
use gradus_core::{Diagnostic, Scale};
use serde_json::Value;

use crate::activity::Activity;
use crate::error::{ConnectError, Result};
use crate::http::Http;
use crate::json::{Answers, Key};
use crate::session::PlatformCourse;

/// A site, as one user sees it.
pub(crate) trait SiteApi: Send + Sync {
    fn courses(&self) -> Result<Vec<PlatformCourse>>;
    fn activities(&self, course: &Key) -> Result<Vec<Activity>>;
}

/// One assignment on a site.
pub(crate) trait ActivityApi: Send + Sync {
    fn http(&self) -> &Http;
    fn read(&self) -> Result<Contents>;
    /// Nothing if the site no longer has the file, or will not give it.
    fn download(&self, file: &RemoteFile) -> Result<Option<Vec<u8>>>;

    /// A cell for each student whose grade can be written.
    fn cells(&self) -> Result<Vec<Cell>>;
    /// Makes some or all of the writes, and files a reply for each that the site has answered, even if it then fails.
    fn write(&self, writes: &[Write<'_>], replies: &mut Replies) -> Result<()>;
    /// When students see the grades that are written to these cells.
    fn visibility(&self, cells: &[&Cell]) -> String;

    /// Who is to review whose work.
    fn allocation(&self) -> Result<RemoteAllocation> {
        Err(cannot_allocate())
    }
    /// Has a student review a submission, which notifies them even if they were to do so already.
    fn allocate(&self, _submission: &Key, _reviewer: &Key) -> Result<()> {
        Err(cannot_allocate())
    }
}

fn cannot_allocate() -> ConnectError {
    ConnectError::Unsuited("only Canvas takes an allocation of reviews: allocate them on the platform".to_owned())
}

/// What a platform can do with an assignment's grades.
#[derive(Clone, Debug, Default)]
pub(crate) struct Abilities {
    /// Why no grade can be written now.
    pub grades_obstacle: Option<String>,
    /// Why no feedback can be written now.
    pub feedback_obstacle: Option<String>,
    /// Whether feedback can be written without writing the grade again.
    pub takes_feedback_alone: bool,
    /// Whether a site may take only whole points.
    pub may_refuse_decimals: bool,
}

/// One student's place in the gradebook.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub user: Key,
    /// In the platform's points, before any late penalty of its own.
    pub grade: Option<f64>,
    /// Who gave the grade. A negative id is a program's.
    pub grader: Option<Key>,
    pub is_excused: bool,
    /// Whether the student sees changes at once, though the assignment's grades are held back.
    pub is_posted: bool,
    /// The group whose other members get whatever grade is written here.
    pub shared_with: Option<Key>,
    pub comments: Vec<Comment>,
    /// The arguments of a write that leave all else as it is, where an omitted one would erase something.
    pub unchanged_arguments: Value,
}

impl Cell {
    pub fn new(user: Key) -> Self {
        Self {
            user,
            grade: None,
            grader: None,
            is_excused: false,
            is_posted: false,
            shared_with: None,
            comments: Vec::new(),
            unchanged_arguments: Value::Null,
        }
    }

    /// The comments of whoever gave the grade.
    pub fn graders_comments(&self) -> impl Iterator<Item = &str> {
        let own = self.comments.iter().filter(|comment| comment.author == self.grader);
        own.map(|comment| comment.text.as_str())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Comment {
    pub author: Option<Key>,
    /// As plain text.
    pub text: String,
}

/// A grade, feedback or both, for one cell.
#[derive(Clone, Debug)]
pub(crate) struct Write<'a> {
    pub cell: &'a Cell,
    pub grade: Option<f64>,
    /// As plain text, under its heading.
    pub feedback: Option<&'a str>,
    /// The feedback that gradus has sent to this cell before, which the new one may replace.
    pub earlier_feedback: Vec<&'a str>,
    /// Whether the feedback is for every member of the cell's group.
    pub is_for_group: bool,
    /// Whether the site has answered an earlier write of this push for this cell.
    pub is_retry: bool,
}

/// For each user whose write was answered, the site's reason if it refused.
pub(crate) type Replies = BTreeMap<Key, Option<String>>;

/// All that a platform has of one assignment.
#[derive(Default)]
pub(crate) struct Contents {
    /// The token's user, if the site says who that is.
    pub teacher: Option<Key>,
    pub people: BTreeMap<Key, Person>,
    /// What assessments are on, where that is not the gradebook's scale.
    pub peer_scale: Option<Scale>,
    pub rubric: Vec<Criterion>,
    /// One for each student, whether or not they have handed anything in.
    pub students: Vec<StudentPart>,
    pub diagnostics: Vec<Diagnostic>,
    pub answers: Answers,
}

/// One student's work, and what it was given. Each member of a group has a copy.
pub(crate) struct StudentPart {
    pub cell: Cell,
    /// Set if the group hands in one work, and gets one grade.
    pub group: Option<Group>,
    pub work: Option<RemoteWork>,
    /// Why something that they have begun does not count as handed in.
    pub unfinished: Option<&'static str>,
    pub assessments: Vec<Assessment>,
}

impl StudentPart {
    pub fn new(cell: Cell) -> Self {
        Self { cell, group: None, work: None, unfinished: None, assessments: Vec::new() }
    }
}

#[derive(Clone)]
pub(crate) struct Group {
    pub id: Key,
    pub name: String,
}

#[derive(Clone, Default)]
pub(crate) struct RemoteWork {
    pub title: String,
    /// As the platform's editor stores it.
    pub typed: String,
    pub link: String,
    pub files: Vec<RemoteFile>,
}

#[derive(Clone)]
pub(crate) struct RemoteFile {
    /// It differs between any two files of an assignment, and between two versions of one.
    pub version: String,
    pub name: String,
    pub bytes: Option<u64>,
    pub address: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Peer,
    Author,
    Staff,
}

/// A review, or one of the staff's filled rubrics.
#[derive(Clone)]
pub(crate) struct Assessment {
    pub assessor: Key,
    pub role: Role,
    /// On the peers' scale, or why it has none.
    pub grade: std::result::Result<f64, String>,
    pub points: Vec<Points>,
    /// As plain text.
    pub comment: String,
    /// Seconds since 1970.
    pub time: Option<i64>,
    /// Of two, the later has the greater.
    pub order: (i64, i64),
}

impl Assessment {
    /// A peer's, of which only the grade is known.
    pub fn new(assessor: Key, grade: std::result::Result<f64, String>) -> Self {
        Self {
            assessor,
            role: Role::Peer,
            grade,
            points: Vec::new(),
            comment: String::new(),
            time: None,
            order: (0, 0),
        }
    }
}

/// The reviews that a platform has asked for.
pub(crate) struct RemoteAllocation {
    /// Each student's submission, by the student.
    pub submissions: BTreeMap<Key, Key>,
    pub reviews: Vec<AskedReview>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct AskedReview {
    pub author: Key,
    pub reviewer: Key,
}

/// Points on a criterion, with what was written about it, which may be empty.
pub(crate) fn points_on(criterion: &Criterion, points: Option<f64>, comment: &str) -> Points {
    let mut points = Points::new(criterion.name.clone(), points);
    points.comment = Some(comment.trim()).filter(|comment| !comment.is_empty()).map(Into::into);
    points
}

/// Adds a criterion under the first line of its description, with a number if another has that name.
pub(crate) fn add_criterion<'a>(rubric: &'a mut Vec<Criterion>, description: &str) -> &'a mut Criterion {
    const MAX_NAME_CHARS: usize = 80;

    let number = rubric.len() + 1;
    let first_line = description.trim().lines().next().unwrap_or_default();
    let mut name: String =
        first_line.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect();
    if name.is_empty() {
        name = format!("criterion {number}");
    } else if rubric.iter().any(|other| other.is_called(&name)) {
        name = format!("{name} ({number})");
    }
    rubric.push(Criterion::new(name));
    &mut rubric[number - 1]
}
