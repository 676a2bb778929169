//! What the peers alone say: review = quality + grader's bias + noise, where each quality lies about the level of its
//! assignment.
//!
//! Everything is in shares of the scale. Each round sweeps over the reviews to find the effects, sets the variances by
//! empirical Bayes, and bounds the reviews' influence anew. So time and memory are linear in the reviews.

mod bounds;
mod effects;
mod habits;
mod influence;
mod rounding;
mod variances;

use gradus_core::{Class, FitError, Run};

use self::bounds::Bounds;
pub(crate) use self::effects::{Consensus, Submission};
use self::habits::Habits;
use self::influence::Influence;
use crate::constants::Constants;

/// The number of rounds in which the variances and the bounds are learned. More change no grade by a hundredth.
const ROUNDS: usize = 20;
/// The number of those that come before any review is bounded, to find a consensus to measure the gaps from.
const FREE_ROUNDS: usize = 6;
/// The weight that a grader's marks start with if nearly all are the bottom one. In full they would inflate the noise, and so
/// excuse themselves.
const BOTTOM_MARKS_FIRST_WEIGHT: f64 = 0.05;
/// The final sweeps stop once nothing moves by more than this share of the scale, which is far below any grade's step.
const TOLERANCE: f64 = 1e-5;
/// The most final sweeps that are made, to bound the time.
const MAX_FINAL_SWEEPS: usize = 200;
/// The share of a whole fit's work that is reported as done after the rounds. A rough guess.
const PROGRESS_AFTER_ROUNDS: f64 = 0.6;

/// Learns the variances and the reviews' bounds, and then solves for the qualities and the biases.
pub(crate) fn fit(class: &Class, constants: &Constants, run: &Run<'_>) -> Result<Consensus, FitError> {
    let mut consensus = Consensus::new(class);
    let habits = Habits::find(class);
    for review in habits.among_bottom_marks() {
        consensus.marks[review].weight = BOTTOM_MARKS_FIRST_WEIGHT;
    }
    for _ in 0..FREE_ROUNDS {
        consensus.sweep();
        variances::learn(&mut consensus, constants);
    }
    consensus.update_qualities();
    let bounds = Bounds::judge(&consensus, &habits, constants);
    consensus.unread_probabilities = bounds.unread_probabilities(consensus.marks.len());

    let mut influences = vec![Influence::FULL; consensus.marks.len()];
    for round in FREE_ROUNDS..ROUNDS {
        run.progress(PROGRESS_AFTER_ROUNDS * round as f64 / ROUNDS as f64)?;
        influences = bounds.influences(&consensus, constants);
        consensus.reweigh(&influences);
        consensus.sweep();
        variances::learn(&mut consensus, constants);
        consensus.update_qualities();
    }

    let mut sweeps = 0;
    while sweeps < MAX_FINAL_SWEEPS {
        sweeps += 1;
        let bias_change = consensus.sweep();
        let mark_change = consensus.reweigh(&influences);
        if bias_change.max(mark_change) < TOLERANCE {
            break;
        }
    }
    consensus.update_qualities();
    tracing::debug!(sweeps, consensus.bias_variance, "consensus");
    Ok(consensus)
}

#[cfg(test)]
mod tests {
    use gradus_core::{Scale, stream};
    use nalgebra::{DMatrix, DVector};
    use sim::{Design, Pg1Population};

    use super::*;

    /// The consensus of a class whose noise, qualities and biases have deviations of 0.1, 0.15 and 0.07 of the scale.
    fn invented_consensus(students: usize) -> Consensus {
        let mut population = Pg1Population::default();
        population.scale = Scale::TEN.open();
        population.grade_sd = 1.5;
        population.bias_sd = 0.7;
        let invented = Design::new(students, 4).unwrap().pg1(&population, &mut stream(1, 0)).unwrap();
        fit(invented.class(), &Constants::default(), &Run::default()).unwrap()
    }

    #[test]
    fn the_sweeps_reach_the_dense_solution() {
        let students = 40;
        let consensus = invented_consensus(students);
        let assignment = consensus.assignments[0];

        // The unknowns are the level, each submission's deviation from it, and each grader's bias.
        let unknowns = 1 + 2 * students;
        let level = 0;
        let deviation_of = |submission: usize| 1 + submission;
        let bias_of = |grader: usize| 1 + students + grader;

        let mut precision = DMatrix::zeros(unknowns, unknowns);
        for student in 0..students {
            precision[(deviation_of(student), deviation_of(student))] = assignment.quality_prior_weight();
            precision[(bias_of(student), bias_of(student))] = assignment.noise_variance / consensus.bias_variance;
        }
        let mut right_side = DVector::zeros(unknowns);
        for (index, submission) in consensus.submissions.iter().enumerate() {
            for mark in consensus.marks_of(submission) {
                let columns = [level, deviation_of(index), bias_of(mark.grader())];
                let row = DVector::from_fn(unknowns, |column, _| f64::from(columns.contains(&column)));
                precision += &row * row.transpose() * mark.weight;
                right_side += row * mark.weight * mark.share;
            }
        }
        let inverse = precision.try_inverse().unwrap();
        let exact = &inverse * right_side;

        for student in 0..students {
            let exact_quality = exact[level] + exact[deviation_of(student)];
            assert!((consensus.submissions[student].quality - exact_quality).abs() < 1e-5);
            assert!((consensus.biases[student] - exact[bias_of(student)]).abs() < 1e-5);
            let exact_variance = assignment.noise_variance * inverse[(bias_of(student), bias_of(student))];
            let ratio = consensus.posterior_variance_of_bias(student) / exact_variance;
            assert!((0.88..=1.0).contains(&ratio), "{ratio}");
        }
    }

    #[test]
    fn empirical_bayes_finds_the_three_deviations() {
        let Consensus { assignments, bias_variance, .. } = invented_consensus(5000);
        let effects::Assignment { noise_variance, quality_variance, .. } = assignments[0];
        for (variance, true_sd) in [(noise_variance, 0.1), (quality_variance, 0.15), (bias_variance, 0.07)] {
            let sd = variance.sqrt();
            assert!((sd / true_sd - 1.0).abs() < 0.05, "{sd} against {true_sd}");
        }
    }
}
