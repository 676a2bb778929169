//! Collects a class row by row, and checks it once.

mod assemble;
mod names;

use std::collections::HashMap;

use self::names::NameTable;
pub use crate::class::ClassError;
use crate::class::MAX_ROWS;
use crate::{Class, Scales};

/// A review, with indices in place of names.
#[derive(Clone, Copy, Debug)]
struct ReviewRow {
    submission: u32,
    grader: u32,
    grade: f64,
    time: Option<i64>,
    is_self_review: bool,
}

/// One author of a submission, with indices in place of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AuthorRow {
    submission: u32,
    author: u32,
}

/// A review's points by criterion, in words.
#[derive(Clone, Debug)]
struct CriteriaRow {
    assignment: String,
    submission: String,
    grader: String,
    text: String,
}

/// What tells one submission from another: the indices of its assignment's name and of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SubmissionKey {
    assignment: u32,
    name: u32,
}

/// Collects the rows of a [`Class`] in any order. [`Class::builder`] makes one, and [`build`](Self::build) ends it.
///
/// With one assignment, its name may be empty.
#[derive(Clone, Debug)]
pub struct ClassBuilder {
    // All indices here count in the order of arrival. `build` numbers everything anew, in text order.
    default_scales: Scales,
    assignments: NameTable,
    scales_by_assignment: Vec<Scales>,
    /// Submissions, graders and authors share these, since a submission usually bears its author's name.
    people: NameTable,
    submissions: HashMap<SubmissionKey, u32>,
    reviews: Vec<ReviewRow>,
    /// The teacher's grades, by the index of the submission.
    teacher_grades: HashMap<u32, f64>,
    authors: Vec<AuthorRow>,
    criteria: Vec<CriteriaRow>,
    count_self_reviews: bool,
}

impl Class {
    /// Starts a class whose assignments use these scales, unless they are given their own.
    pub fn builder(scales: impl Into<Scales>) -> ClassBuilder {
        ClassBuilder::new(scales.into())
    }
}

impl ClassBuilder {
    fn new(default_scales: Scales) -> Self {
        Self {
            default_scales,
            assignments: NameTable::default(),
            scales_by_assignment: Vec::new(),
            people: NameTable::default(),
            submissions: HashMap::new(),
            reviews: Vec::new(),
            teacher_grades: HashMap::new(),
            authors: Vec::new(),
            criteria: Vec::new(),
            count_self_reviews: false,
        }
    }

    /// Gives one assignment its own scales, before its first row.
    pub fn scales(&mut self, assignment: &str, scales: impl Into<Scales>) -> Result<(), ClassError> {
        let index = self.assignments.intern(assignment) as usize;
        if index < self.scales_by_assignment.len() {
            return Err(ClassError::LateScales(assignment.to_owned()));
        }
        self.scales_by_assignment.push(scales.into());
        Ok(())
    }

    /// Lets authors' grades for their own work count as peer reviews too. By default they are only kept to be shown.
    pub fn count_self_reviews(&mut self, count: bool) {
        self.count_self_reviews = count;
    }

    /// Adds a submission that may have no grade at all. Any other row adds its own.
    pub fn submission(&mut self, assignment: &str, submission: &str) -> Result<(), ClassError> {
        self.intern_submission(assignment, submission)?;
        Ok(())
    }

    /// Names an author of a submission; a group has several. Without any, the submission's name is its author's.
    pub fn author(&mut self, assignment: &str, submission: &str, author: &str) -> Result<(), ClassError> {
        let (submission, _scales) = self.intern_submission(assignment, submission)?;
        let row = AuthorRow { submission, author: self.people.intern(author) };
        if self.authors.last() != Some(&row) {
            self.authors.push(row);
        }
        Ok(())
    }

    /// Adds a review. One by the submission's own author is a self-review.
    pub fn review(&mut self, assignment: &str, submission: &str, grader: &str, grade: f64) -> Result<(), ClassError> {
        self.timed_review(assignment, submission, grader, grade, None)
    }

    /// Adds a review with its time, in seconds since 1970.
    pub fn timed_review(
        &mut self,
        assignment: &str,
        submission: &str,
        grader: &str,
        grade: f64,
        time: Option<i64>,
    ) -> Result<(), ClassError> {
        let (submission, scales) = self.intern_submission(assignment, submission)?;
        ClassError::check_on_scale(grade, scales.peer)?;
        let grader = self.people.intern(grader);
        self.reviews.push(ReviewRow { submission, grader, grade, time, is_self_review: false });
        Ok(())
    }

    /// Adds a self-review, whatever the grader's name.
    pub fn self_review(
        &mut self,
        assignment: &str,
        submission: &str,
        grader: &str,
        grade: f64,
    ) -> Result<(), ClassError> {
        self.review(assignment, submission, grader, grade)?;
        if let Some(added) = self.reviews.last_mut() {
            added.is_self_review = true;
        }
        Ok(())
    }

    /// Keeps a review's points by criterion, in words, to be shown with it. No model reads them.
    pub fn criteria(&mut self, assignment: &str, submission: &str, grader: &str, text: &str) {
        self.criteria.push(CriteriaRow {
            assignment: assignment.to_owned(),
            submission: submission.to_owned(),
            grader: grader.to_owned(),
            text: text.to_owned(),
        });
    }

    /// Adds the teacher's own grade. Giving the same one again is no error.
    pub fn teacher_grade(&mut self, assignment: &str, submission: &str, grade: f64) -> Result<(), ClassError> {
        let (index, scales) = self.intern_submission(assignment, submission)?;
        ClassError::check_on_scale(grade, scales.teacher)?;
        let first_grade = *self.teacher_grades.entry(index).or_insert(grade);
        if first_grade != grade {
            return Err(ClassError::Twice { submission: submission.to_owned(), grader: "the teacher".to_owned() });
        }
        Ok(())
    }

    /// The index and the scales of a submission, which is added if it is new.
    fn intern_submission(&mut self, assignment: &str, submission: &str) -> Result<(u32, Scales), ClassError> {
        if self.reviews.len().max(self.submissions.len()).max(self.authors.len()) >= MAX_ROWS {
            return Err(ClassError::TooLarge);
        }
        let assignment = self.assignments.intern(assignment);
        self.scales_by_assignment.resize(self.assignments.len(), self.default_scales);
        let key = SubmissionKey { assignment, name: self.people.intern(submission) };
        let next_index = self.submissions.len() as u32;
        let index = *self.submissions.entry(key).or_insert(next_index);
        Ok((index, self.scales_by_assignment[assignment as usize]))
    }
}
