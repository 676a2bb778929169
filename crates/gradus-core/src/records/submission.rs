//! One piece of work, with its reviews and the staff's grade.

use std::sync::Arc;

use super::adjustment::Adjustment;
use super::person::Id;
use crate::diagnostic::Place;

/// The points that one review or grade gives on one criterion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Points {
    /// The criterion's name, as in the assignment's rubric.
    pub criterion: Arc<str>,
    /// Nothing where the criterion was left blank, or is given only in words.
    pub points: Option<f64>,
    /// What the grader wrote or chose for this criterion.
    pub comment: Option<Arc<str>>,
}

impl Points {
    /// Points on a criterion, with no comment.
    pub fn new(criterion: impl Into<Arc<str>>, points: Option<f64>) -> Self {
        Self { criterion: criterion.into(), points, comment: None }
    }

    /// A list of points on one line, as in `Content: 8; Style: 6`. Blank criteria are left out.
    pub fn summary(all: &[Self]) -> String {
        let mut parts = Vec::new();
        for Self { criterion, points, comment } in all {
            match (points, comment) {
                (Some(points), _) => parts.push(format!("{criterion}: {points}")),
                // A summary that could not be split into criteria is kept whole, under no name.
                (None, Some(summary)) if criterion.is_empty() => parts.push(summary.to_string()),
                (None, _) => {}
            }
        }
        parts.join("; ")
    }

    /// The inverse of [`summary`](Self::summary), for tables that have such a line in a column. A line in any other
    /// form is kept whole, so that its summary is the same line again.
    pub fn from_summary(summary: &str) -> Vec<Self> {
        if summary.is_empty() {
            return Vec::new();
        }
        let parse_part = |part: &str| {
            let (criterion, points) = part.rsplit_once(": ")?;
            let points = points.parse::<f64>().ok().filter(|points| points.is_finite())?;
            Some(Self::new(criterion, Some(points)))
        };
        let parsed: Option<Vec<Self>> = summary.split("; ").map(parse_part).collect();
        match parsed {
            Some(parsed) if Self::summary(&parsed) == summary => parsed,
            _ => vec![Self { criterion: "".into(), points: None, comment: Some(summary.into()) }],
        }
    }
}

/// A student's review of a submission.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// Who gave it.
    pub grader: Id,
    /// On the peers' scale. Nothing for a review that is blank, struck out or only allocated: it does not count.
    pub grade: Option<f64>,
    /// Whether the file calls it a self-review. One by an author of the submission is a self-review in any case.
    pub is_self_review: bool,
    /// By criterion, in the file's order.
    pub points: Box<[Points]>,
    /// What the grader wrote about the whole.
    pub comment: Option<Arc<str>>,
    /// Seconds since 1970, if known.
    pub time: Option<i64>,
    /// Where it was read.
    pub place: Option<Place>,
}

impl Review {
    /// What the grader wrote, each with its criterion or, if it is about the whole, an empty name.
    pub fn comments(&self) -> impl Iterator<Item = (&str, &str)> {
        let named = self.points.iter().filter(|points| !points.criterion.is_empty());
        let by_criterion = named.filter_map(|points| Some((&*points.criterion, points.comment.as_deref()?)));
        self.comment.as_deref().map(|comment| ("", comment)).into_iter().chain(by_criterion)
    }

    /// A peer's review of which only the grade is known.
    pub fn new(grader: impl Into<Id>, grade: Option<f64>) -> Self {
        Self {
            grader: grader.into(),
            grade,
            is_self_review: false,
            points: Box::default(),
            comment: None,
            time: None,
            place: None,
        }
    }
}

/// A grade of the teacher's or an assistant's. It is final: no model changes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StaffGrade {
    /// On the teacher's scale.
    pub grade: f64,
    /// Who gave it, if the file says.
    pub grader: Option<Id>,
    /// By criterion, in the file's order.
    pub points: Box<[Points]>,
    /// What the grader wrote about the whole.
    pub comment: Option<Arc<str>>,
    /// Seconds since 1970, if known.
    pub time: Option<i64>,
    /// Where it was read. Nothing for a grade that was typed.
    pub place: Option<Place>,
    /// Set on a grade that is not about the work's quality alone, as after an appeal. No model learns from it.
    pub exception: Option<Exception>,
    /// The grade as its marker gave it, if it has been moved to another marker's standard.
    pub unmoderated: Option<f64>,
    /// What others of the staff gave the same work. They show how markers differ, and change no grade.
    pub second_marks: Vec<SecondMark>,
}

/// A mark by one of the staff of work that another has graded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SecondMark {
    /// Who gave it.
    pub marker: Id,
    /// On the teacher's scale.
    pub grade: f64,
}

impl SecondMark {
    /// A marker's second mark.
    pub fn new(marker: impl Into<Id>, grade: f64) -> Self {
        Self { marker: marker.into(), grade }
    }
}

/// What models are told of a submission whose grade is an exception.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exception {
    /// The staff's ordinary grade that it replaced. Models go on learning from that, so that no other grade moves.
    pub replaced: Option<f64>,
}

impl Exception {
    /// An exception in place of an ordinary grade, or of none.
    pub fn replacing(replaced: Option<f64>) -> Self {
        Self { replaced }
    }
}

impl StaffGrade {
    /// The [`marker`](Self::marker) of a grade that names nobody.
    pub const TEACHER: &str = "teacher";

    /// Who gave it.
    pub fn marker(&self) -> &str {
        self.grader.as_deref().unwrap_or(Self::TEACHER)
    }

    /// The grade as its marker gave it.
    pub fn as_given(&self) -> f64 {
        self.unmoderated.unwrap_or(self.grade)
    }

    /// A grade of which nothing else is known.
    pub fn new(grade: f64) -> Self {
        Self {
            grade,
            grader: None,
            points: Box::default(),
            comment: None,
            time: None,
            place: None,
            exception: None,
            unmoderated: None,
            second_marks: Vec::new(),
        }
    }

    /// The grade that models learn from: this one, unless it is an exception.
    pub fn teaching_grade(&self) -> Option<f64> {
        self.exception.map_or(Some(self.grade), |exception| exception.replaced)
    }
}

/// A grade that its student has seen. No model learns from it, or moves it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PublishedGrade {
    /// On the teacher's scale.
    pub grade: f64,
    /// The 90% interval that it had, if that is known.
    pub interval: Option<(f64, f64)>,
    /// The text that explained it to the student, if that was kept.
    pub explanation: Option<Arc<str>>,
    /// The grade before its adjustments, if it had any. The interval is that one's.
    pub before: Option<f64>,
    /// Whether it is a zero for work that had no grade. It then says nothing of the work, and stands only with the zero.
    pub is_bare_zero: bool,
    /// The marker's own grade, if the published one was moderated from it.
    pub unmoderated: Option<f64>,
}

impl PublishedGrade {
    /// A published grade whose explanation was not kept.
    pub fn new(grade: f64, interval: Option<(f64, f64)>) -> Self {
        Self { grade, interval, explanation: None, before: None, is_bare_zero: false, unmoderated: None }
    }
}

/// What a student handed in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Its title, if the platform asks for one.
    pub title: Option<String>,
    /// What could be read of it, as plain text.
    pub text: Arc<str>,
    /// Which of its files could not be read, and why.
    pub unread: Option<String>,
    /// The numbers that Moodle's download gives its authors, or their group. They hold for one assignment.
    pub participants: Vec<String>,
    /// Its files that are more than plain text, each as its path or, in a zip, as `zip's path/member's name`.
    pub files: Vec<String>,
    /// The web addresses that were handed in.
    pub links: Vec<String>,
}

impl Work {
    /// Whether a text is nothing but an address on the web.
    pub fn is_link(text: &str) -> bool {
        ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) && !text.contains(char::is_whitespace)
    }

    /// Work that was read whole, and has no title.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// One student's or group's answer to an assignment. It may have neither work nor grades yet.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Submission {
    /// In text order. Empty if the submission goes by its only author's id.
    pub authors: Vec<Id>,
    /// What was handed in, where the file has it.
    pub work: Option<Work>,
    /// One for each grader, in the text order of their ids. [`set_review`](Self::set_review) keeps them so.
    pub reviews: Vec<Review>,
    /// The reviews that the teacher has struck out, in the same order. They do not count.
    pub struck_reviews: Box<[Review]>,
    /// The grade that the staff gave.
    pub staff_grade: Option<Box<StaffGrade>>,
    /// The grade that its authors have seen.
    pub published: Option<Box<PublishedGrade>>,
    /// Its penalties and bonuses.
    pub adjustments: Box<[Adjustment]>,
    /// The graders whose comments its authors are not shown.
    pub hidden_comments: Box<[Id]>,
}

impl Submission {
    /// The review by this grader, whether or not it counts.
    pub fn review_by(&self, grader: &str) -> Option<&Review> {
        let index = self.index_of_review(grader).ok()?;
        Some(&self.reviews[index])
    }

    /// The reviews that have a grade.
    pub fn counted_reviews(&self) -> impl Iterator<Item = &Review> + Clone {
        self.reviews.iter().filter(|review| review.grade.is_some())
    }

    /// The ids of those who wrote it, given its own id.
    pub fn authors_or<'a>(&'a self, id: &'a Id) -> &'a [Id] {
        if self.authors.is_empty() { std::slice::from_ref(id) } else { &self.authors }
    }

    /// Whether one of its reviews is by an author, given its own id.
    pub fn is_self_review(&self, id: &Id, review: &Review) -> bool {
        review.is_self_review || self.authors_or(id).contains(&review.grader)
    }

    /// Adds a review, in place of an earlier one by the same grader.
    pub fn set_review(&mut self, review: Review) {
        match self.index_of_review(&review.grader) {
            Ok(index) => self.reviews[index] = review,
            Err(index) => self.reviews.insert(index, review),
        }
    }

    /// Moves a grader's review to the [`struck_reviews`](Self::struck_reviews), if it counts.
    pub fn strike_out(&mut self, grader: &str) {
        let Some(index) = self.index_of_review(grader).ok().filter(|&index| self.reviews[index].grade.is_some()) else {
            return;
        };
        let mut struck = std::mem::take(&mut self.struck_reviews).into_vec();
        struck.push(self.reviews.remove(index));
        struck.sort_by(|a, b| a.grader.cmp(&b.grader));
        self.struck_reviews = struck.into();
    }

    /// Adds an author, unless they are one already.
    pub fn add_author(&mut self, author: Id) {
        if let Err(index) = self.authors.binary_search(&author) {
            self.authors.insert(index, author);
        }
    }

    /// Takes on what a later file says of the same submission, and keeps what that file leaves out. A later review
    /// with no grade withdraws the earlier one.
    pub fn update(&mut self, later: &Self) {
        if !later.authors.is_empty() {
            self.authors.clone_from(&later.authors);
        }
        if later.work.is_some() {
            self.work.clone_from(&later.work);
        }
        if later.staff_grade.is_some() {
            self.staff_grade.clone_from(&later.staff_grade);
        }
        if later.published.is_some() {
            self.published.clone_from(&later.published);
        }
        if !later.adjustments.is_empty() {
            self.adjustments.clone_from(&later.adjustments);
        }
        for review in &later.reviews {
            self.set_review(review.clone());
        }
    }

    fn index_of_review(&self, grader: &str) -> Result<usize, usize> {
        self.reviews.binary_search_by(|review| (*review.grader).cmp(grader))
    }
}
