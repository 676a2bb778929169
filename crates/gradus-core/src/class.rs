//! A class: who gave what to whom.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{ClassBuilder, ClassError, GraderId, Roster, Scales, SubmissionId};

/// One student's grade for another's submission.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// What was graded.
    pub submission: SubmissionId,
    /// By whom.
    pub grader: GraderId,
    /// On the peers' scale.
    pub grade: f64,
    /// The same as a share of that scale, from 0 to 1.
    pub share: f64,
    /// Seconds since 1970, if known.
    pub time: Option<i64>,
}

/// An author's grade for their own submission. Models do not see it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfReview {
    /// What was graded.
    pub submission: SubmissionId,
    /// On the peers' scale.
    pub grade: f64,
}

/// Reviews and teacher's grades, valid by construction. A clone shares the reviews.
#[derive(Clone, Debug)]
pub struct Class {
    pub(crate) roster: Arc<Roster>,
    pub(crate) peers: Arc<Peers>,
    pub(crate) teacher: Vec<Option<f64>>,
}

#[derive(Debug)]
pub(crate) struct Peers {
    /// By submission, then by grader.
    reviews: Vec<Review>,
    submission_starts: Vec<usize>,
    by_grader: Vec<u32>,
    grader_starts: Vec<usize>,
    /// These two are sorted by submission. One that is missing from `authors` bears its author's name.
    self_reviews: Vec<SelfReview>,
    authors: Vec<(SubmissionId, String)>,
    pub criteria: HashMap<(SubmissionId, GraderId), String>,
}

fn starts(groups: usize, members: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0; groups + 1];
    members.for_each(|group| starts[group + 1] += 1);
    (0..groups).for_each(|group| starts[group + 1] += starts[group]);
    starts
}

fn run_of<T>(sorted: &[T], submission: SubmissionId, key: impl Fn(&T) -> SubmissionId) -> &[T] {
    &sorted[sorted.partition_point(|x| key(x) < submission)..sorted.partition_point(|x| key(x) <= submission)]
}

impl Peers {
    pub fn new(
        roster: &Roster,
        reviews: Vec<Review>,
        self_reviews: Vec<SelfReview>,
        authors: Vec<(SubmissionId, String)>,
    ) -> Self {
        let submission_starts = starts(roster.submissions.len(), reviews.iter().map(|r| r.submission.index()));
        let grader_starts = starts(roster.graders.len(), reviews.iter().map(|r| r.grader.index()));
        let (mut next, mut by_grader) = (grader_starts.clone(), vec![0; reviews.len()]);
        for (review, index) in reviews.iter().zip(0..) {
            by_grader[next[review.grader.index()]] = index;
            next[review.grader.index()] += 1;
        }
        Self { reviews, submission_starts, by_grader, grader_starts, self_reviews, authors, criteria: HashMap::new() }
    }
}

impl Class {
    /// Starts a class whose assignments use these scales, unless they are given their own.
    pub fn builder(scales: impl Into<Scales>) -> ClassBuilder {
        ClassBuilder::new(scales.into())
    }

    /// The names, ids and scales.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Every peer review, by submission and then by grader.
    pub fn reviews(&self) -> &[Review] {
        &self.peers.reviews
    }

    /// The peer reviews that a submission received.
    pub fn reviews_of(&self, submission: SubmissionId) -> &[Review] {
        let starts = &self.peers.submission_starts;
        &self.peers.reviews[starts[submission.index()]..starts[submission.index() + 1]]
    }

    /// The peer reviews that a grader gave.
    pub fn reviews_by(&self, grader: GraderId) -> impl ExactSizeIterator<Item = &Review> + Clone {
        let Peers { reviews, by_grader, grader_starts: starts, .. } = &*self.peers;
        by_grader[starts[grader.index()]..starts[grader.index() + 1]].iter().map(|&index| &reviews[index as usize])
    }

    /// A review's points by criterion, in words, if they are known.
    pub fn criteria(&self, review: &Review) -> Option<&str> {
        self.peers.criteria.get(&(review.submission, review.grader)).map(String::as_str)
    }

    /// What a submission's own authors gave it.
    pub fn self_reviews_of(&self, submission: SubmissionId) -> &[SelfReview] {
        run_of(&self.peers.self_reviews, submission, |review| review.submission)
    }

    /// Who wrote a submission: its own name, unless authors were given.
    pub fn authors(&self, submission: SubmissionId) -> impl Iterator<Item = &str> {
        let named = run_of(&self.peers.authors, submission, |(submission, _)| *submission);
        let own = named.is_empty().then(|| self.roster.submission_name(submission).1);
        named.iter().map(|(_, author)| author.as_str()).chain(own)
    }

    /// The teacher's grade, on the teacher's scale.
    pub fn teacher_grade(&self, submission: SubmissionId) -> Option<f64> {
        self.teacher[submission.index()]
    }

    /// The same as a share of that scale.
    pub fn teacher_share(&self, submission: SubmissionId) -> Option<f64> {
        self.teacher_grade(submission).map(|grade| self.roster.scales(submission).teacher.share_of(grade))
    }

    /// The submissions with both a teacher's grade and a peer review: all that links the two standards.
    pub fn anchors(&self) -> impl Iterator<Item = SubmissionId> + Clone {
        self.roster.submissions().filter(|&id| self.teacher[id.index()].is_some() && !self.reviews_of(id).is_empty())
    }

    /// Gives or changes the teacher's grade, or with `None` hides it.
    ///
    /// # Errors
    /// The grade is off the teacher's scale.
    pub fn set_teacher_grade(&mut self, submission: SubmissionId, grade: Option<f64>) -> Result<(), ClassError> {
        grade.map_or(Ok(()), |grade| ClassError::check(grade, self.roster.scales(submission).teacher))?;
        self.teacher[submission.index()] = grade;
        Ok(())
    }

    /// The number of parts that the reviewed submissions fall into, where two parts have no grader in common.
    pub fn parts(&self) -> usize {
        let (mut seen, mut grader_seen) = (vec![false; self.teacher.len()], vec![false; self.roster.graders.len()]);
        let mut parts = 0;
        for first in self.roster.submissions() {
            if seen[first.index()] || self.reviews_of(first).is_empty() {
                continue;
            }
            parts += 1;
            let mut open = vec![first];
            while let Some(submission) = open.pop() {
                for review in self.reviews_of(submission) {
                    if !std::mem::replace(&mut grader_seen[review.grader.index()], true) {
                        let others = self.reviews_by(review.grader).map(|other| other.submission);
                        open.extend(others.filter(|other| !std::mem::replace(&mut seen[other.index()], true)));
                    }
                }
            }
        }
        parts
    }

    /// The coarsest step that all peer grades of each assignment are multiples of, as a share of its scale.
    ///
    /// It is 0 for an assignment whose grades lie on no usual grid.
    pub fn peer_steps(&self) -> Vec<f64> {
        let mut steps = vec![0.0; self.roster.assignments.len()];
        let assignment = |review: &Review| self.roster.assignment_of(review.submission);
        for reviews in self.reviews().chunk_by(|a, b| assignment(a) == assignment(b)) {
            let range = self.roster.scales(reviews[0].submission).peer.range();
            let on_grid = |step: f64| reviews.iter().all(|r| (r.grade / step - (r.grade / step).round()).abs() < 1e-6);
            let usual =
                [10.0, 5.0, 1.0, 0.5, 0.25, 0.1].into_iter().filter(|&step| step <= (range / 10.0).max(1.0).min(range));
            steps[assignment(&reviews[0]).index()] =
                usual.into_iter().find(|&step| on_grid(step)).unwrap_or(0.0) / range;
        }
        steps
    }
}
