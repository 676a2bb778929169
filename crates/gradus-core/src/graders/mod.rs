//! Each grader's record. It is worked out after the grades and never feeds back, so no flag can lower a grade.

mod chains;
mod flags;
mod gaps;
mod quality;
mod reliability;

pub use self::chains::{Tie, ties};
use self::flags::flag_graders;
pub use self::flags::{Concern, Flag};
use self::gaps::{Gap, Gaps};
use self::quality::Judge;
pub use self::quality::Quality;
pub use self::reliability::reliabilities;
use crate::measures::mean;
use crate::{Bias, Class, GraderId, Grades};

/// The 95% point of the standard normal distribution: a 90% interval reaches this many deviations to either side.
const Z_95: f64 = 1.644_853_626_951_472_7;
/// The prior standard deviation of a bias, as a share of the scale, for models that estimate none. Chosen by hand.
const PRIOR_BIAS_SD: f64 = 0.08;
/// The number of deviations past which a grader's gaps are not put down to chance: the customary two.
const CONTRADICTION_SDS: f64 = 2.0;

/// A value with its 90% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranged {
    /// The best estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// What one grader's reviews show of them: their bias, their agreement with others, and any flags.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The grader whose record this is.
    pub grader: GraderId,
    /// The number of reviews that they gave.
    pub reviews: usize,
    /// How far above the others they mark, as a share of the scale.
    pub bias: Ranged,
    /// The share of their reviews that are near the teacher's grade or, without one, the other reviews' median.
    /// `None` if no review of theirs can be compared.
    pub agreement: Option<Ranged>,
    /// The quality of all their reviews, from 0 to 1. `None` if no review of theirs can be compared.
    pub mark: Option<f64>,
    /// The same for each assignment that they reviewed in.
    pub qualities: Vec<Quality>,
    /// Reasons to look at their reviews.
    pub flags: Vec<Flag>,
}

/// The record of each grader, in the order of their ids.
pub fn records(class: &Class, grades: &Grades) -> Vec<Record> {
    let gaps = Gaps::new(class);
    let judge = Judge::new(class, &gaps);
    let record = |(grader, flags): (GraderId, Vec<Flag>)| {
        let grader_gaps = &gaps.by_grader[grader.index()];
        let compared = grader_gaps.len() as f64;
        let agreeing = grader_gaps.iter().filter(|gap| gap.is_agreement()).count() as f64;
        let bias = shown_bias(grades.bias(grader), bias_from_gaps(grader_gaps, gaps.sd));
        let qualities = judge.qualities(grader);
        let of_each_review = qualities.iter().flat_map(|quality| std::iter::repeat_n(quality.value(), quality.reviews));
        Record {
            grader,
            reviews: class.reviews_by(grader).len(),
            bias: Ranged { value: bias.mean, low: bias.mean - Z_95 * bias.sd, high: bias.mean + Z_95 * bias.sd },
            agreement: (compared > 0.0).then(|| wilson_interval(agreeing, compared)),
            mark: mean(of_each_review).filter(|_| compared > 0.0),
            qualities,
            flags,
        }
    };
    class.roster().graders().zip(flag_graders(class, &gaps)).map(record).collect()
}

/// The model's bias, unless the gaps contradict it. They do for a grader whose marks the model has set aside.
fn shown_bias(by_model: Option<Bias>, by_gaps: Bias) -> Bias {
    by_model.filter(|bias| (bias.mean - by_gaps.mean).abs() <= CONTRADICTION_SDS * by_gaps.sd).unwrap_or(by_gaps)
}

/// The posterior of a bias, if each of a grader's gaps is that bias plus noise of `gap_sd`.
///
/// The prior is normal, and is widened to what the gaps themselves show, so that a large bias is not shrunk away.
fn bias_from_gaps(gaps: &[Gap<'_>], gap_sd: f64) -> Bias {
    let count = gaps.len() as f64;
    let mean_gap = mean(gaps.iter().map(|gap| gap.size)).unwrap_or_default();
    let shown_variance = mean_gap * mean_gap - (CONTRADICTION_SDS * gap_sd).powi(2) / count.max(1.0);
    let effective_reviews = count + gap_sd * gap_sd / shown_variance.max(PRIOR_BIAS_SD * PRIOR_BIAS_SD);
    Bias::new(count * mean_gap / effective_reviews, gap_sd / effective_reviews.sqrt())
}

/// A proportion with Wilson's 90% score interval: (k + z²/2 ± z √(k (n − k)/n + z²/4)) / (n + z²).
fn wilson_interval(successes: f64, trials: f64) -> Ranged {
    let z_squared = Z_95 * Z_95;
    let centre = successes + z_squared / 2.0;
    let margin = Z_95 * (successes * (trials - successes) / trials + z_squared / 4.0).sqrt();
    let as_proportion = |count: f64| (count / (trials + z_squared)).clamp(0.0, 1.0);
    let value = successes / trials;
    Ranged { value, low: as_proportion(centre - margin).min(value), high: as_proportion(centre + margin).max(value) }
}
