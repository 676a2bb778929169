//! Finds the graders who gave one mark to everything in an assignment.

use gradus_core::{Class, Review};

/// All the reviews of one grader in one assignment, where there are several and their marks are equal.
pub(super) struct UniformBatch {
    pub assignment: usize,
    /// The one mark, as a share of the scale.
    pub share: f64,
    /// The number of reviews.
    pub size: usize,
}

/// The uniform batches of a class.
pub(super) struct UniformBatches {
    pub batches: Vec<UniformBatch>,
    /// For each review of the class, the index of its batch if it is in one.
    pub batch_of_review: Vec<Option<u32>>,
}

impl UniformBatches {
    pub fn find(class: &Class) -> Self {
        let assignment_of = |review: &Review| class.roster().assignment_of(review.submission);
        let mut batches = Vec::new();
        let mut batch_of_review = vec![None; class.reviews().len()];
        for grader in class.roster().graders() {
            let reviews: Vec<&Review> = class.reviews_by(grader).collect();
            for batch in reviews.chunk_by(|first, second| assignment_of(first) == assignment_of(second)) {
                let share = batch[0].share;
                let is_uniform = batch.len() > 1 && batch.iter().all(|review| review.share == share);
                if !is_uniform {
                    continue;
                }
                for review in batch {
                    batch_of_review[index_in_class(class, review)] = Some(batches.len() as u32);
                }
                batches.push(UniformBatch { assignment: assignment_of(batch[0]).index(), share, size: batch.len() });
            }
        }
        Self { batches, batch_of_review }
    }
}

/// A review's index among the class's reviews, which are sorted by submission and then by grader.
fn index_in_class(class: &Class, review: &Review) -> usize {
    class.reviews().partition_point(|other| (other.submission, other.grader) < (review.submission, review.grader))
}
