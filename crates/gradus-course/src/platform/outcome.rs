//! What a pull has brought, and what a push would do or has done.

use gradus_connect::{Activity, ConnectError, Platform, Status};
use gradus_core::records::{Assignment, Id};
use gradus_core::rounding::hundredths;
use gradus_core::{Diagnostic, Records};
use gradus_store::{GradeKind, PastGrade};
use sha2::{Digest, Sha256};

use crate::change::GradeChange;
use crate::import::Difference;

/// What a pull has found in one of the platform's assignments.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pull {
    /// The [`Activity::id`].
    pub activity: String,
    /// What the platform calls it.
    pub activity_name: String,
    /// What the course calls it. Nothing if it has not come in, which the diagnostics explain.
    pub name: Option<String>,
    /// Whether the course did not have it before.
    pub is_new: bool,
    /// Whether the course has changed.
    pub is_changed: bool,
    /// What it holds, as in `160 peer reviews, 12 grades of yours`.
    pub summary: String,
    /// How many students or groups have handed in work.
    pub works: usize,
    /// How many reviews count.
    pub reviews: usize,
    /// How many grades of the staff's it has.
    pub staff_grades: usize,
    /// How many files were downloaded, since the course did not have them.
    pub downloaded: usize,
    /// Which submissions and reviews are new, changed and gone.
    pub difference: Difference,
    /// Each change to a grade of the staff's, a published one or an excusal.
    pub grade_changes: Vec<GradeChange>,
    /// What was left out and why, and the warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Pull {
    pub(super) fn unchanged(activity: &Activity) -> Self {
        Self { activity: activity.id.clone(), activity_name: activity.name.clone(), ..Self::default() }
    }

    pub(super) fn count(&mut self, records: &Assignment) {
        for submission in records.submissions.values() {
            self.works += usize::from(submission.work.is_some());
            self.reviews += submission.counted_reviews().count();
            self.staff_grades += usize::from(submission.staff_grade.is_some());
        }
    }

    /// Each change to an assignment that the course had already, as a line in lower case after a name.
    pub fn changes(&self, people: &Records) -> Vec<String> {
        if self.is_new {
            return Vec::new();
        }
        let shown = |grade: Option<f64>| grade.map_or("none".to_owned(), |grade| hundredths(grade).to_string());
        let value = |grade: Option<PastGrade>| shown(grade.map(|grade| grade.value));
        let mut lines = Vec::new();
        for change in &self.grade_changes {
            let what = match (&change.adjustments, change.kind) {
                (Some((_, now)), _) if now.is_empty() => "no longer adjusted".to_owned(),
                (Some((_, now)), _) => now.clone(),
                (None, GradeKind::Published) => {
                    format!("published grade {} → {}", value(change.was), value(change.now))
                }
                (None, _) => format!("your grade {} → {}", value(change.was), value(change.now)),
            };
            lines.push(format!("{}: {what}", change.title));
        }

        let difference = &self.difference;
        let submissions = [
            (&difference.gone_submissions, "no longer in the assignment"),
            (&difference.new_submissions, "new in the assignment"),
            (&difference.changed_texts, "the work has changed"),
        ];
        for (ids, what) in submissions {
            lines.extend(ids.iter().map(|id| format!("{}: {what}", people.display_name(id))));
        }
        for review in
            [&difference.changed_reviews, &difference.gone_reviews, &difference.new_reviews].into_iter().flatten()
        {
            let author = people.display_name(&review.submission);
            let grader = people.display_name(&review.grader);
            lines.push(format!("{author}: review by {grader} {} → {}", shown(review.was), shown(review.now)));
        }
        lines
    }
}

/// One student's grade, or one review that a student is asked for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PushLine {
    /// The id of the work.
    pub submission: Id,
    /// What to call the work: by its authors' names, where they are known.
    pub title: String,
    /// The id of the student who gets the grade, or gives the review.
    pub student: Id,
    /// Their name, or else their id.
    pub name: String,
    /// The platform's grade before.
    pub was: Option<f64>,
    /// The platform's grade after, or the one that it would have had.
    pub now: Option<f64>,
    /// The feedback that is written.
    pub feedback: Option<String>,
    /// Where it stands.
    pub status: Status,
}

/// What a push would do or, once it has been approved, has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Push {
    /// What the course calls the assignment.
    pub assignment: String,
    /// Where it goes.
    pub platform: Platform,
    /// Whether it asks for reviews, and is not of grades.
    pub is_allocation: bool,
    /// In the order of the students' names.
    pub lines: Vec<PushLine>,
    /// What students will see of it and when, as a sentence in lower case.
    pub visibility: String,
    /// How many grades are published first.
    pub to_publish: usize,
    /// What else the teacher should know.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it was approved, so that the lines say what has happened.
    pub is_approved: bool,
    /// Why it stopped before its end. It is safe to push again.
    pub failure: Option<ConnectError>,
}

impl Push {
    /// The lines that are to be written, or have been.
    pub fn changes(&self) -> impl Iterator<Item = &PushLine> {
        self.lines.iter().filter(|line| matches!(line.status, Status::Pending | Status::Sent))
    }

    /// The lines that are not written, each of which has its reason.
    pub fn left(&self) -> impl Iterator<Item = &PushLine> {
        self.lines.iter().filter(|line| matches!(line.status, Status::Left(_)))
    }

    /// The lines that were to be written and have not been read back, each of which has its reason.
    pub fn failed(&self) -> impl Iterator<Item = &PushLine> {
        self.lines.iter().filter(|line| matches!(line.status, Status::Failed(_)))
    }

    /// How many lines the platform has already.
    pub fn unchanged(&self) -> usize {
        self.lines.iter().filter(|line| line.status == Status::Unchanged).count()
    }

    /// A short text that is the same for two previews only if they do the same. It is not stable between versions.
    pub fn fingerprint(&self) -> String {
        let changes: Vec<&PushLine> = self.changes().collect();
        format!("{:x}", Sha256::digest(format!("{:?}", (changes, &self.visibility, self.to_publish))))
    }
}
