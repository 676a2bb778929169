//! Krippendorff's alpha: 1 − the disagreement within submissions / that between any two marks.
//!
//! Its interval is the jackknife's over submissions, on ln(1 − α). Each sum has a closed form, so no pair is visited.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Coefficient, Moments, UPPER_LEVEL};
use crate::measures::{mean_and_sd, sorted};

/// The fewest submissions that give an interval. Chosen by hand: the jackknife of two has no spread at all.
const MIN_SUBMISSIONS_FOR_INTERVAL: usize = 5;

/// Some marks, and the sum of the differences of all their ordered pairs.
#[derive(Clone, Copy)]
struct PairSum {
    count: f64,
    differences: f64,
}

impl PairSum {
    /// The sum over the marks of each one's mean difference from the others.
    fn disagreement(self) -> f64 {
        self.differences / (self.count - 1.0)
    }

    /// Σᵢⱼ (xᵢ − xⱼ)² = 2n Σ (x − mean)²
    fn of_squares(count: f64, squares: f64) -> Self {
        Self { count, differences: 2.0 * count * squares }
    }

    /// Of n² ordered pairs, Σ n_c² are of equal marks, where the mark c is given n_c times.
    fn of_tallies(count: f64, squared_tallies: f64) -> Self {
        Self { count, differences: count * count - squared_tallies }
    }
}

/// The pairs among one submission's marks, and those among all marks but these.
struct Split {
    own: PairSum,
    rest: PairSum,
}

pub(super) fn interval(marks: &[Vec<f64>]) -> Option<Coefficient> {
    let all = Moments::of(marks.iter().flatten());
    let split = |submission: &Vec<f64>| {
        let own = Moments::of(submission);
        let rest_count = all.count - own.count;
        let between = all.count * own.count / rest_count * (own.mean - all.mean).powi(2);
        Split {
            own: PairSum::of_squares(own.count, own.squares),
            rest: PairSum::of_squares(rest_count, all.squares - own.squares - between),
        }
    };
    alpha(PairSum::of_squares(all.count, all.squares), &marks.iter().map(split).collect::<Vec<_>>())
}

/// Krippendorff's ordinal difference of two marks is the distance of their mid-ranks. The jackknife keeps those fixed.
pub(super) fn ordinal(marks: &[Vec<f64>]) -> Option<Coefficient> {
    let all = sorted(marks.iter().flatten().copied());
    let mid_rank = |mark: &f64| {
        let below = all.partition_point(|other| other < mark);
        let up_to = all.partition_point(|other| other <= mark);
        (below + up_to) as f64 / 2.0
    };
    let ranks: Vec<Vec<f64>> = marks.iter().map(|submission| submission.iter().map(mid_rank).collect()).collect();
    interval(&ranks)
}

pub(super) fn nominal(marks: &[Vec<f64>]) -> Option<Coefficient> {
    let tallies = tally(marks.iter().flatten());
    let count: f64 = tallies.values().sum();
    let squared_tallies: f64 = tallies.values().map(|tally| tally * tally).sum();
    let split = |submission: &Vec<f64>| {
        let own_tallies = tally(submission);
        let own_count = submission.len() as f64;
        let own_squares = own_tallies.values().map(|own| own * own).sum();
        let lost_squares: f64 = own_tallies.iter().map(|(mark, own)| own * (2.0 * tallies[mark] - own)).sum();
        Split {
            own: PairSum::of_tallies(own_count, own_squares),
            rest: PairSum::of_tallies(count - own_count, squared_tallies - lost_squares),
        }
    };
    alpha(PairSum::of_tallies(count, squared_tallies), &marks.iter().map(split).collect::<Vec<_>>())
}

/// How often each mark is given, by its bits.
fn tally<'a>(marks: impl IntoIterator<Item = &'a f64>) -> BTreeMap<u64, f64> {
    let mut tallies = BTreeMap::new();
    for mark in marks {
        *tallies.entry(mark.to_bits()).or_default() += 1.0;
    }
    tallies
}

fn alpha(all: PairSum, splits: &[Split]) -> Option<Coefficient> {
    let observed: f64 = splits.iter().map(|split| split.own.disagreement()).sum();
    let ratio = observed / all.disagreement();
    if splits.len() < MIN_SUBMISSIONS_FOR_INTERVAL {
        return Coefficient::new(1.0 - ratio, None);
    }
    let ln_ratio_without = |split: &Split| ((observed - split.own.disagreement()) / split.rest.disagreement()).ln();
    let (_, sd) = mean_and_sd(splits.iter().map(ln_ratio_without))?;
    let count = splits.len() as f64;
    let standard_error = sd * (count - 1.0) / count.sqrt();
    let margin = standard_error * StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(UPPER_LEVEL);
    Coefficient::new(1.0 - ratio, Some((1.0 - ratio * margin.exp(), 1.0 - ratio * (-margin).exp())))
}
