//! From the peers to the teacher: an average of Gaussian linear models, each weighted by its posterior probability.
//!
//! teacher's grade = tempered mean + terms·θ + group's offset + residual
//!
//! A *group* is an assignment, or a section of one. There is one model for each [`prior`], each size of the [`residual`], and each of a few guesses at which of
//! the teacher's grades are slips. [`regression`] solves one, and [`average`] adds them up.

mod average;
mod prior;
mod regression;
mod residual;
mod rising;
mod scatter;

use gradus_core::rounding::tidy;

use self::average::{Average, normalise};
use self::prior::Prior;
pub(crate) use self::regression::Anchor;
use self::scatter::Scatter;
use crate::constants::Constants;
use crate::predictors::{ClassPredictors, Predictors};
use crate::settings::LinkedSettings;
use crate::shifts::Shifts;
use crate::terms::Terms;

/// The most grades that are taken for slips. Each costs one more fit, and a class with many grades hardly feels one.
const MAX_SLIPS: usize = 4;
/// A grade within this many deviations of the link is no candidate for a slip: the odds would be under one in fifty.
const MIN_SLIP_Z_SCORE: f64 = 2.0;
/// Once a guess is this much less probable than an earlier one, in logarithms, no more slips are looked for.
const HOPELESS_LN_RATIO: f64 = 5.0;

/// What the teacher's grades have taught.
pub(crate) struct Link {
    average: Average,
    scatter: Scatter,
}

/// The moments of the grade that the teacher would give, in shares of the scale.
pub(crate) struct Prediction {
    pub mean: f64,
    pub variance: f64,
}

/// The group in which the teacher's grades lie most clearly apart from those in the others, by the two-sample statistic
/// of their gaps from the peers. Only that one is tried for a jump. Nothing unless the teacher has graded in two.
fn most_apart(anchors: &[Anchor<'_>], group_count: usize) -> Option<usize> {
    let mut counts = vec![0.0_f64; group_count];
    let mut gap_sums = vec![0.0; group_count];
    for Anchor { predictors, teacher_share } in anchors {
        counts[predictors.group] += 1.0;
        gap_sums[predictors.group] += teacher_share - predictors.tempered_mean;
    }
    let total_count = anchors.len() as f64;
    let total_gap: f64 = gap_sums.iter().sum();
    let statistic = |group: usize| {
        let other_count = total_count - counts[group];
        let difference = gap_sums[group] / counts[group] - (total_gap - gap_sums[group]) / other_count;
        difference.abs() * (counts[group] * other_count).sqrt()
    };
    let candidates = (0..group_count).filter(|&group| 0.0 < counts[group] && counts[group] < total_count);
    // Of two groups, each is as far from the other. Then it is the later that has jumped.
    candidates.max_by(|&a, &b| tidy(statistic(a)).total_cmp(&tidy(statistic(b))))
}

impl Link {
    /// Learns from the teacher's grades. With none, the link is the average of the priors.
    pub fn learn(
        class: &ClassPredictors,
        anchors: &[Anchor<'_>],
        settings: &LinkedSettings,
        constants: &Constants,
    ) -> Self {
        let mut priors = Prior::candidates(class, settings, constants);
        if let Some(group) = most_apart(anchors, class.group_count) {
            let with_jump: Vec<Prior> = priors.iter().filter_map(|prior| prior.with_jump_in(group)).collect();
            priors.extend(with_jump);
        }
        let grid = residual::grid(constants);
        let group_count = class.group_count;

        // The guesses at the slips are: none, the grade that lies farthest off, that and the next, and so on. A slip
        // is anywhere on the scale, which is a density of 1.
        let mut kept = anchors.to_vec();
        let mut averages = Vec::new();
        let mut ln_weights = Vec::new();
        for slips in 0..=MAX_SLIPS {
            let (average, ln_evidence) = Average::learn(&priors, &grid, &kept, group_count);
            let sizes = kept.iter().map(|anchor| average.z_score(anchor).abs());
            let farthest = sizes.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
            averages.push(average);
            let ln_weight = ln_evidence + slips as f64 * constants.slip_odds.ln();
            ln_weights.push(ln_weight);
            if ln_weights.iter().any(|&earlier| ln_weight < earlier - HOPELESS_LN_RATIO) {
                break;
            }
            let Some((index, _)) = farthest.filter(|&(_, size)| size > MIN_SLIP_Z_SCORE) else { break };
            kept.remove(index);
        }

        let mut average = Average::empty(group_count);
        for (guess, probability) in averages.iter().zip(normalise(&ln_weights).0) {
            average.add(probability, guess);
        }
        Self { scatter: Scatter::learn(&average, anchors, constants), average }
    }

    /// The posterior probability of the plain models.
    pub fn plain_probability(&self) -> f64 {
        self.average.plain_probability
    }

    /// The share of a grader's bias that a grade is corrected by.
    pub fn bias_share(&self) -> f64 {
        Terms::from_vector(self.average.theta_mean).bias
    }

    /// What is added to a submission's tempered mean, beyond the correction for its graders' biases.
    pub fn shifts(&self, submission: &Predictors) -> Shifts {
        let added = Terms::from_vector(submission.terms.to_vector().component_mul(&self.average.theta_mean));
        let group_offset = self.average.offsets[submission.group].mean;
        Shifts {
            shrinkage: added.shrinkage,
            spread: 0.0,
            history: added.history,
            teacher_standard: added.offset + added.other_scale + added.within + added.between + group_offset,
        }
    }

    /// The grade that the teacher would give a submission.
    pub fn predict(&self, submission: &Predictors) -> Prediction {
        let moments = self.average.predict(submission);
        let residual_variance = self.scatter.factor(submission) * moments.residual_variance;
        Prediction { mean: moments.mean, variance: moments.link_variance + residual_variance }
    }
}
