//! The parts of a class: groups of reviewed submissions that have no grader in common, even by way of others.

use super::Class;
use crate::SubmissionId;

impl Class {
    /// The number of connected components of the reviews: groups of reviewed submissions that have no grader in common.
    pub fn parts(&self) -> usize {
        self.part_of_each().into_iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// For each submission, the number of its [part](Self::parts), from 0. Nothing for one with no review.
    pub fn part_of_each(&self) -> Vec<Option<usize>> {
        let mut parts = vec![None; self.roster.submissions().len()];
        let mut is_grader_seen = vec![false; self.roster.graders().len()];
        let mut part_count = 0;
        for start in self.roster.submissions() {
            if parts[start.index()].is_none() && !self.reviews_of(start).is_empty() {
                self.visit_part(start, part_count, &mut parts, &mut is_grader_seen);
                part_count += 1;
            }
        }
        parts
    }

    /// Puts every submission that reviews connect to `start` into a part, by depth-first search.
    fn visit_part(&self, start: SubmissionId, part: usize, parts: &mut [Option<usize>], is_grader_seen: &mut [bool]) {
        parts[start.index()] = Some(part);
        let mut pending = vec![start];
        while let Some(submission) = pending.pop() {
            for grader in self.reviews_of(submission).iter().map(|review| review.grader) {
                if std::mem::replace(&mut is_grader_seen[grader.index()], true) {
                    continue;
                }
                for review in self.reviews_by(grader) {
                    if parts[review.submission.index()].replace(part).is_none() {
                        pending.push(review.submission);
                    }
                }
            }
        }
    }
}
