//! What the students gave, indexed by submission and by grader.

use std::collections::HashMap;
use std::ops::Range;

use super::review::{Review, SelfReview};
use crate::{GraderId, Roster, SubmissionId};

/// One named author of a submission.
#[derive(Debug)]
pub(crate) struct Author {
    pub submission: SubmissionId,
    pub name: String,
}

/// The part of a class that never changes, and that its clones share.
#[derive(Debug)]
pub(crate) struct PeerData {
    /// Sorted by submission, and then by grader.
    reviews: Vec<Review>,
    /// Where each submission's reviews lie in `reviews`.
    submission_ranges: GroupRanges,
    /// Indices into `reviews`, sorted by grader, and then by submission.
    indices_by_grader: Vec<u32>,
    /// Where each grader's reviews lie in `indices_by_grader`.
    grader_ranges: GroupRanges,
    /// Sorted by submission.
    self_reviews: Vec<SelfReview>,
    /// Sorted by submission. One that is missing here bears its author's name.
    authors: Vec<Author>,
    criteria: HashMap<(SubmissionId, GraderId), String>,
}

impl PeerData {
    /// Indexes lists that are sorted as the fields of the same names say.
    pub fn new(
        roster: &Roster,
        reviews: Vec<Review>,
        self_reviews: Vec<SelfReview>,
        authors: Vec<Author>,
        criteria: HashMap<(SubmissionId, GraderId), String>,
    ) -> Self {
        let submission_ranges =
            GroupRanges::count(roster.submissions().len(), reviews.iter().map(|review| review.submission.index()));
        let grader_ranges =
            GroupRanges::count(roster.graders().len(), reviews.iter().map(|review| review.grader.index()));

        // A counting sort by grader.
        let mut next_slots = grader_ranges.starts.clone();
        let mut indices_by_grader = vec![0; reviews.len()];
        for (review, index) in reviews.iter().zip(0..) {
            let slot = &mut next_slots[review.grader.index()];
            indices_by_grader[*slot] = index;
            *slot += 1;
        }
        Self { reviews, submission_ranges, indices_by_grader, grader_ranges, self_reviews, authors, criteria }
    }

    #[inline]
    pub fn reviews(&self) -> &[Review] {
        &self.reviews
    }

    #[inline]
    pub fn reviews_of(&self, submission: SubmissionId) -> &[Review] {
        &self.reviews[self.submission_ranges.of(submission.index())]
    }

    #[inline]
    pub fn reviews_by(&self, grader: GraderId) -> impl ExactSizeIterator<Item = &Review> + Clone {
        let indices = &self.indices_by_grader[self.grader_ranges.of(grader.index())];
        indices.iter().map(|&index| &self.reviews[index as usize])
    }

    pub fn criteria(&self, review: &Review) -> Option<&str> {
        self.criteria.get(&(review.submission, review.grader)).map(String::as_str)
    }

    pub fn self_reviews_of(&self, submission: SubmissionId) -> &[SelfReview] {
        entries_of(submission, &self.self_reviews, |review| review.submission)
    }

    pub fn named_authors_of(&self, submission: SubmissionId) -> &[Author] {
        entries_of(submission, &self.authors, |author| author.submission)
    }
}

/// Where each group lies in a list that is sorted by group.
#[derive(Debug)]
struct GroupRanges {
    /// The start of each group, and last the length of the list.
    starts: Vec<usize>,
}

impl GroupRanges {
    /// Finds the ranges from the group of each item, in any order.
    fn count(group_count: usize, groups_of_items: impl Iterator<Item = usize>) -> Self {
        let mut starts = vec![0; group_count + 1];
        for group in groups_of_items {
            starts[group + 1] += 1;
        }
        for group in 0..group_count {
            starts[group + 1] += starts[group];
        }
        Self { starts }
    }

    #[inline]
    fn of(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group + 1]
    }
}

/// One submission's entries in a list that is sorted by submission.
fn entries_of<T>(submission: SubmissionId, sorted: &[T], submission_of: impl Fn(&T) -> SubmissionId) -> &[T] {
    let start = sorted.partition_point(|entry| submission_of(entry) < submission);
    let end = sorted.partition_point(|entry| submission_of(entry) <= submission);
    &sorted[start..end]
}
