//! Each student's mark for reviewing: the share of their reviews that they gave, times the quality of those.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use gradus_core::graders::Quality;
use gradus_core::records::{Assignment, Id};

use crate::assignment::AssignmentResult;
use crate::results::Results;

/// One student's reviewing in one assignment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewingMark {
    /// The student's id.
    pub grader: Id,
    /// How many of their reviews count. One that is struck out does not.
    pub done: usize,
    /// How many they were to give.
    pub due: usize,
    /// Nothing if they gave none.
    pub quality: Option<Quality>,
    /// From 0 to 1. Nothing if no review was due.
    pub mark: Option<f64>,
}

/// How many reviews each student of one assignment was to give.
enum Due<'a> {
    Allocated(HashMap<&'a str, usize>),
    Each(usize),
}

fn count_each<'a>(ids: impl Iterator<Item = &'a Id>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for id in ids {
        *counts.entry(&**id).or_default() += 1;
    }
    counts
}

impl<'a> Due<'a> {
    fn of(assignment: &'a Assignment, reviews_each: Option<usize>) -> Self {
        if !assignment.allocation.is_empty() {
            return Self::Allocated(count_each(assignment.allocation.iter().map(|review| &review.grader)));
        }
        let mut listed = Vec::new();
        for (id, submission) in &assignment.submissions {
            let reviews = submission.reviews.iter().chain(&submission.struck_reviews);
            // A review that a later file has withdrawn has neither a grade nor a place.
            let in_files = reviews.filter(|review| review.grade.is_some() || review.place.is_some());
            listed.extend(in_files.filter(|review| !submission.is_self_review(id, review)));
        }
        let counts = count_each(listed.iter().map(|review| &review.grader));

        // A file with a row for every student, of which some are blank, lists what was allocated.
        let mut authors = assignment.submissions.iter().flat_map(|(id, submission)| submission.authors_or(id));
        if listed.iter().any(|review| review.grade.is_none()) && authors.all(|author| counts.contains_key(&**author)) {
            return Self::Allocated(counts);
        }
        let mut sorted: Vec<usize> = counts.into_values().collect();
        sorted.sort_unstable();
        Self::Each(reviews_each.or(sorted.get(sorted.len() / 2).copied()).unwrap_or_default())
    }

    fn by(&self, student: &str) -> usize {
        match self {
            Self::Allocated(counts) => counts.get(student).copied().unwrap_or_default(),
            Self::Each(count) => *count,
        }
    }
}

impl Results {
    /// The ids of everyone who wrote, gave a review or is to give one, in any assignment. They are in text order.
    pub fn students(&self) -> &[Id] {
        self.0.students.get_or_init(|| {
            let mut students = BTreeSet::new();
            for assignment in self.records().assignments.values() {
                students.extend(assignment.allocation.iter().map(|review| &review.grader));
                for (id, submission) in &assignment.submissions {
                    students.extend(submission.authors_or(id));
                    students.extend(
                        submission.reviews.iter().chain(&submission.struck_reviews).map(|review| &review.grader),
                    );
                }
            }
            students.into_iter().cloned().collect()
        })
    }

    /// A mark for each of the [`students`](Self::students). Empty for an assignment with no peer review.
    ///
    /// The reviews that were due are the allocation's, or else the weighting's number, or else the class's median.
    pub fn reviewing(&self, assignment: &AssignmentResult) -> Vec<ReviewingMark> {
        let reviewed = assignment.iter().find(|work| work.peer_grades().len() > 0).and_then(|work| work.class_id());
        let Some((peers, reviewed)) = self.peers().zip(reviewed) else { return Vec::new() };
        let roster = peers.class().roster();
        let due = Due::of(assignment.record(), self.records().weighting.reviews_each);
        let mark = |student: &Id| {
            let qualities = roster.grader(student).map_or(&[][..], |grader| &peers.graders()[grader.index()].qualities);
            let quality =
                qualities.iter().find(|quality| quality.assignment == roster.assignment_of(reviewed)).copied();
            let done = quality.map_or(0, |quality| quality.reviews);
            let due = due.by(student);
            let share_done = (due > 0).then(|| done.min(due) as f64 / due as f64);
            let mark = share_done.map(|share| share * quality.map_or(0.0, |quality| quality.value()));
            ReviewingMark { grader: Arc::clone(student), done, due, quality, mark }
        };
        self.students().iter().map(mark).collect()
    }
}
