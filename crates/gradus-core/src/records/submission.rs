//! One piece of work, with its reviews and the staff's grade.

use std::sync::Arc;

use super::adjustment::Adjustment;
use super::grades::{PublishedGrade, StaffGrade};
use super::person::Id;
use super::review::Review;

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
