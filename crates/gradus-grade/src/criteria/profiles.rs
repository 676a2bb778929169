//! What the peers say of each submission's strong and weak criteria, without each grader's own habits on them.
//!
//! A *profile* is a share of its range for each criterion, less the mean over the criteria. For a review,
//! profile = the class's + the submission's + the grader's + noise, with the last three shrunk toward zero.

use std::collections::HashMap;

use gradus_core::records::Assignment;

use super::sum::CriterionSum;

/// A submission's profile is shrunk as if it had this many more reviews with none. It and the next are chosen by hand.
const SUBMISSION_SHRINKAGE: f64 = 2.0;
const GRADER_SHRINKAGE: f64 = 5.0;
/// The two are estimated in turn, and have settled after this many rounds.
const ROUNDS: usize = 8;

struct ReviewProfile {
    submission: usize,
    grader: usize,
    values: Vec<f64>,
}

pub(super) struct Profiles {
    /// The mean over all reviews.
    pub of_class: Vec<f64>,
    /// How each submission differs from that.
    pub of_submissions: Vec<Vec<f64>>,
}

/// Shares less their mean.
pub(super) fn profile_of(sum: &CriterionSum, shares: &[f64]) -> Vec<f64> {
    let level = sum.weighted_mean(shares);
    shares.iter().map(|share| share - level).collect()
}

impl Profiles {
    pub fn new(assignment: &Assignment, sum: &CriterionSum) -> Self {
        let mut graders: HashMap<&str, usize> = HashMap::new();
        let mut reviews = Vec::new();
        for (submission, (id, record)) in assignment.submissions.iter().enumerate() {
            for review in record.counted_reviews().filter(|review| !record.is_self_review(id, review)) {
                let Some(shares) = sum.shares(&review.points) else { continue };
                let next_grader = graders.len();
                let grader = *graders.entry(&review.grader).or_insert(next_grader);
                reviews.push(ReviewProfile { submission, grader, values: profile_of(sum, &shares) });
            }
        }

        let size = sum.terms().len();
        let mut profiles =
            Self { of_class: vec![0.0; size], of_submissions: vec![vec![0.0; size]; assignment.submissions.len()] };
        for criterion in 0..size {
            let level =
                gradus_core::measures::mean(reviews.iter().map(|review| review.values[criterion])).unwrap_or_default();
            let mut habits = vec![0.0; graders.len()];
            let mut effects = Vec::new();
            for _ in 0..ROUNDS {
                let left = reviews
                    .iter()
                    .map(|review| (review.submission, review.values[criterion] - level - habits[review.grader]));
                effects = shrunk_means(left, assignment.submissions.len(), SUBMISSION_SHRINKAGE);
                let left = reviews
                    .iter()
                    .map(|review| (review.grader, review.values[criterion] - level - effects[review.submission]));
                habits = shrunk_means(left, graders.len(), GRADER_SHRINKAGE);
            }
            profiles.of_class[criterion] = level;
            for (profile, effect) in profiles.of_submissions.iter_mut().zip(effects) {
                profile[criterion] = effect;
            }
        }
        profiles
    }
}

/// Σ values / (count + shrinkage), for each of `groups`.
fn shrunk_means(values: impl Iterator<Item = (usize, f64)>, groups: usize, shrinkage: f64) -> Vec<f64> {
    let mut sums = vec![0.0; groups];
    let mut counts = vec![shrinkage; groups];
    for (group, value) in values {
        sums[group] += value;
        counts[group] += 1.0;
    }
    sums.into_iter().zip(counts).map(|(sum, count)| sum / count).collect()
}
