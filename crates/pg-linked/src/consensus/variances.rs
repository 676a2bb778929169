//! Learns the variances by MacKay's update: each is a sum of squares, over the effective number of values that the data
//! determine.

use super::effects::Consensus;
use crate::constants::Constants;

/// The strength, in observations, of the pull of the course's variances toward the prior. It lets a class of eight work.
const PRIOR_OBSERVATIONS: f64 = 2.0;

#[derive(Clone, Copy, Default)]
struct SumOfSquares {
    squares: f64,
    degrees_of_freedom: f64,
}

impl SumOfSquares {
    fn add(&mut self, squares: f64, degrees_of_freedom: f64) {
        self.squares += squares;
        self.degrees_of_freedom += degrees_of_freedom;
    }

    /// The variance, pulled toward another by this many observations.
    fn variance(self, prior_variance: f64, observations: f64) -> f64 {
        (self.squares + observations * prior_variance) / (self.degrees_of_freedom.max(0.0) + observations)
    }
}

/// Each assignment's variance, pulled toward the course's, which is pulled toward the prior.
fn pooled_variances(by_assignment: &[SumOfSquares], constants: &Constants) -> Vec<f64> {
    let mut total = SumOfSquares::default();
    for sums in by_assignment {
        total.add(sums.squares, sums.degrees_of_freedom);
    }
    let course_variance = total.variance(constants.prior_sd.powi(2), PRIOR_OBSERVATIONS);
    if by_assignment.len() == 1 {
        return vec![course_variance];
    }
    by_assignment.iter().map(|sums| sums.variance(course_variance, constants.pooling)).collect()
}

pub(super) fn learn(consensus: &mut Consensus, constants: &Constants) {
    let mut biases = SumOfSquares::default();
    for (bias, precision) in consensus.biases.iter().zip(&consensus.bias_precisions) {
        biases.add(bias * bias, precision / (precision + 1.0 / consensus.bias_variance));
    }
    // Each review gives up an equal part of the degrees of freedom that the biases take.
    let taken_by_biases = biases.degrees_of_freedom / consensus.marks.len().max(1) as f64;

    let mut noise = vec![SumOfSquares::default(); consensus.assignments.len()];
    let mut qualities = noise.clone();
    for submission in &consensus.submissions {
        let assignment = &consensus.assignments[submission.assignment];
        let taken_by_quality = submission.weight / (submission.weight + assignment.quality_prior_weight());
        qualities[submission.assignment].add((submission.quality - assignment.level).powi(2), taken_by_quality);

        let marks = consensus.marks_of(submission);
        let squares = marks.iter().map(|mark| mark.weight * consensus.gap(mark).powi(2)).sum();
        let left_for_noise = submission.weight - taken_by_quality - taken_by_biases * marks.len() as f64;
        noise[submission.assignment].add(squares, left_for_noise);
    }

    consensus.bias_variance = biases.variance(constants.prior_sd.powi(2), PRIOR_OBSERVATIONS);
    let variances = pooled_variances(&noise, constants).into_iter().zip(pooled_variances(&qualities, constants));
    for (assignment, (noise_variance, quality_variance)) in consensus.assignments.iter_mut().zip(variances) {
        assignment.noise_variance = noise_variance;
        assignment.quality_variance = quality_variance;
    }
}
