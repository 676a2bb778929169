//! The levels, qualities, biases and variances, and the updates of each given the rest.

use std::ops::Range;

use gradus_core::{Class, Review};

/// The standard deviation that the noise, the qualities and the biases are each pulled toward, as a share of the
/// scale. Chosen by hand, on the real classes of `docs/accuracy.md`.
const PRIOR_SD: f64 = 0.08;
/// The strength of that pull, in observations. Chosen by hand: it is what lets a class of eight work.
const PRIOR_OBSERVATIONS: f64 = 2.0;
/// Where the three variances start, in squared shares. The first sweep reads only their ratios, so any value will do.
const START_VARIANCE: f64 = 0.01;

/// A review, as the sweeps read it. The indices are narrow so that more marks fit in the cache.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The grade, as a share of the peers' scale.
    pub share: f64,
    /// How much the review counts, from 0 to 1.
    pub weight: f64,
    grader: u32,
    assignment: u32,
}

impl Mark {
    pub fn grader(&self) -> usize {
        self.grader as usize
    }

    pub fn assignment(&self) -> usize {
        self.assignment as usize
    }

    pub fn counts_over_half(&self) -> bool {
        self.weight > 0.5
    }

    pub fn counts_under_half(&self) -> bool {
        self.weight < 0.5
    }
}

/// A submission's quality, and the sums over its marks that give it.
pub(crate) struct Submission {
    pub assignment: usize,
    /// Where its marks are in [`Consensus::marks`].
    pub marks: Range<usize>,
    /// Σ weight.
    pub weight: f64,
    /// Σ weight·(share − grader's bias).
    pub corrected_sum: f64,
    /// The posterior mean of the grade that unbiased peers would give.
    pub quality: f64,
}

/// The random-effects model of one class's reviews.
pub(crate) struct Consensus {
    /// The reviews, in the class's order.
    pub marks: Vec<Mark>,
    /// Every submission of the class, reviewed or not.
    pub submissions: Vec<Submission>,
    /// For each assignment, the mean that its qualities lie about.
    pub levels: Vec<f64>,
    /// For each grader, the posterior mean of their bias.
    pub biases: Vec<f64>,
    /// For each grader, how many reviews' worth is known of their bias: Σ weight, less what the qualities take up.
    effective_reviews: Vec<f64>,
    /// The variance of a review about its quality plus its grader's bias.
    pub noise_variance: f64,
    /// The variance of the qualities about their levels.
    pub quality_variance: f64,
    /// The variance of the biases about 0.
    pub bias_variance: f64,
}

/// The numerator and the denominator of an assignment's level.
#[derive(Clone, Copy, Default)]
struct LevelSums {
    weighted_sum: f64,
    weight: f64,
}

/// Sums over one grader's marks.
#[derive(Clone, Copy, Default)]
struct GraderSums {
    /// Σ weight·(share − quality).
    gap: f64,
    weight: f64,
    effective_reviews: f64,
}

/// A variance from a sum of squares, pulled toward [`PRIOR_SD`]².
fn regularised_variance(squares: f64, degrees_of_freedom: f64) -> f64 {
    let prior_squares = PRIOR_OBSERVATIONS * (PRIOR_SD * PRIOR_SD);
    (squares + prior_squares) / (degrees_of_freedom.max(0.0) + PRIOR_OBSERVATIONS)
}

impl Consensus {
    /// The starting point: every review counts in full, and every effect is 0.
    pub fn new(class: &Class) -> Self {
        let roster = class.roster();
        let mut submissions = Vec::with_capacity(roster.submissions().len());
        let mut start = 0;
        for id in roster.submissions() {
            let end = start + class.reviews_of(id).len();
            let assignment = roster.assignment_of(id).index();
            submissions.push(Submission {
                assignment,
                marks: start..end,
                weight: 0.0,
                corrected_sum: 0.0,
                quality: 0.0,
            });
            start = end;
        }
        let mark = |review: &Review| Mark {
            share: review.share,
            weight: 1.0,
            grader: review.grader.index() as u32,
            assignment: roster.assignment_of(review.submission).index() as u32,
        };
        Self {
            marks: class.reviews().iter().map(mark).collect(),
            submissions,
            levels: vec![0.0; roster.assignments().len()],
            biases: vec![0.0; roster.graders().len()],
            effective_reviews: vec![0.0; roster.graders().len()],
            noise_variance: START_VARIANCE,
            quality_variance: START_VARIANCE,
            bias_variance: START_VARIANCE,
        }
    }

    pub fn marks_of(&self, submission: &Submission) -> &[Mark] {
        &self.marks[submission.marks.clone()]
    }

    /// How many reviews the prior of a quality is worth.
    pub fn quality_prior_weight(&self) -> f64 {
        self.noise_variance / self.quality_variance
    }

    /// How many reviews the prior of a bias is worth.
    pub fn bias_prior_weight(&self) -> f64 {
        self.noise_variance / self.bias_variance
    }

    /// The posterior variance of a submission's quality, given the biases and the level.
    pub fn posterior_variance_of_quality(&self, submission: &Submission) -> f64 {
        self.noise_variance / (submission.weight + self.quality_prior_weight())
    }

    /// The posterior variance of a grader's bias, taking the graph of the reviews for a tree.
    pub fn posterior_variance_of_bias(&self, grader: usize) -> f64 {
        self.noise_variance / (self.effective_reviews[grader] + self.bias_prior_weight())
    }

    /// Updates the qualities and then the biases, and returns the largest change of a bias.
    pub fn sweep(&mut self) -> f64 {
        self.update_qualities();
        self.update_biases()
    }

    /// Sets the levels and the qualities to their exact posterior means, given the biases.
    pub fn update_qualities(&mut self) {
        let prior_weight = self.quality_prior_weight();
        let mut level_sums = vec![LevelSums::default(); self.levels.len()];
        for submission in &mut self.submissions {
            submission.weight = 0.0;
            submission.corrected_sum = 0.0;
            for mark in &self.marks[submission.marks.clone()] {
                submission.weight += mark.weight;
                submission.corrected_sum += mark.weight * (mark.share - self.biases[mark.grader()]);
            }
            let sums = &mut level_sums[submission.assignment];
            sums.weighted_sum += submission.corrected_sum / (submission.weight + prior_weight);
            sums.weight += submission.weight / (submission.weight + prior_weight);
        }
        for (level, sums) in self.levels.iter_mut().zip(level_sums) {
            *level = if sums.weight > 0.0 { sums.weighted_sum / sums.weight } else { 0.0 };
        }
        for submission in &mut self.submissions {
            let level = self.levels[submission.assignment];
            submission.quality = (submission.corrected_sum + prior_weight * level) / (submission.weight + prior_weight);
        }
    }

    /// Sets the biases to their posterior means given the qualities, and returns the largest change.
    fn update_biases(&mut self) -> f64 {
        let quality_prior_weight = self.quality_prior_weight();
        let mut grader_sums = vec![GraderSums::default(); self.biases.len()];
        for submission in &self.submissions {
            let leverage_per_weight = 1.0 / (submission.weight + quality_prior_weight);
            for mark in self.marks_of(submission) {
                let sums = &mut grader_sums[mark.grader()];
                sums.gap += mark.weight * (mark.share - submission.quality);
                sums.weight += mark.weight;
                sums.effective_reviews += mark.weight * (1.0 - mark.weight * leverage_per_weight);
            }
        }

        // The levels have no prior, so the biases sum to zero at the solution. Sweeps alone would get there slowly.
        let bias_prior_weight = self.bias_prior_weight();
        let uncentred_bias = |sums: &GraderSums| sums.gap / (sums.weight + bias_prior_weight);
        let mean_bias = grader_sums.iter().map(uncentred_bias).sum::<f64>() / grader_sums.len() as f64;
        let mut largest_change = 0.0_f64;
        for (grader, sums) in grader_sums.iter().enumerate() {
            let bias = uncentred_bias(sums) - mean_bias;
            largest_change = largest_change.max((bias - self.biases[grader]).abs());
            self.biases[grader] = bias;
            self.effective_reviews[grader] = sums.effective_reviews;
        }
        largest_change
    }

    /// MacKay's update: each variance is a sum of squares over the effective number of values that the data determine.
    pub fn learn_variances(&mut self) {
        let quality_prior_weight = self.quality_prior_weight();
        let bias_prior_weight = self.bias_prior_weight();

        let mut noise_squares = 0.0;
        let mut quality_squares = 0.0;
        let mut total_weight = 0.0;
        let mut effective_qualities = 0.0;
        for submission in &self.submissions {
            let squared_residual =
                |mark: &Mark| mark.weight * (mark.share - submission.quality - self.biases[mark.grader()]).powi(2);
            noise_squares += self.marks_of(submission).iter().map(squared_residual).sum::<f64>();
            quality_squares += (submission.quality - self.levels[submission.assignment]).powi(2);
            total_weight += submission.weight;
            effective_qualities += submission.weight / (submission.weight + quality_prior_weight);
        }
        let bias_squares: f64 = self.biases.iter().map(|bias| bias * bias).sum();
        let effective_biases: f64 =
            self.effective_reviews.iter().map(|reviews| reviews / (reviews + bias_prior_weight)).sum();

        self.quality_variance = regularised_variance(quality_squares, effective_qualities);
        self.bias_variance = regularised_variance(bias_squares, effective_biases);
        self.noise_variance =
            regularised_variance(noise_squares, total_weight - effective_qualities - effective_biases);
    }
}
