//! How far a scorer agrees with the teacher.

use std::fmt;

use gradus_core::measures::{lower_quantile, sorted};
use gradus_core::stream;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::statistics::{covariance, mean_or_zero, ratio_or_zero, share, spearman, variance};

/// The number of scored essays that a verdict needs. Chosen by hand: with fewer, a kappa says little.
const MIN_ESSAYS_FOR_VERDICT: usize = 20;
/// The kappa under which a scorer is too weak to use. Chosen by hand.
const MIN_USABLE_KAPPA: f64 = 0.5;
/// The kappa from which a scorer is called good. Chosen by hand, as about what a second rater reaches.
const MIN_GOOD_KAPPA: f64 = 0.7;
/// How far a usable scorer's kappa may lie under the word count's. Chosen by hand.
const MAX_KAPPA_BELOW_WORD_COUNT: f64 = 0.1;
/// The number of bootstrap samples behind kappa's interval. Chosen by hand: it leaves 20 in each tail.
const BOOTSTRAP_SAMPLES: usize = 400;

/// Two lists of grades for the same essays, compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Match {
    /// Quadratic weighted kappa: 1 is full agreement, and 0 is chance.
    pub kappa: f64,
    /// The share of equal grades.
    pub same: f64,
    /// The share of grades that are exactly one step apart.
    pub adjacent: f64,
    /// Spearman's rank correlation.
    pub spearman: f64,
}

/// Quadratic weighted kappa: 1 − E(teacher − given)² / (the same for independent grades).
fn quadratic_kappa(teacher: &[f64], given: &[f64]) -> f64 {
    let mean_difference = mean_or_zero(teacher) - mean_or_zero(given);
    let chance_disagreement = variance(teacher) + variance(given) + mean_difference.powi(2);
    ratio_or_zero(2.0 * covariance(teacher, given), chance_disagreement)
}

impl Match {
    /// Compares the teacher's grades with those given to the same essays. `step` is the distance between neighbouring
    /// grades.
    pub fn of(teacher: &[f64], given: &[f64], step: f64) -> Self {
        let share_apart_by = |steps: f64| {
            let differences = teacher.iter().zip(given).map(|(teacher, given)| (teacher - given).abs());
            let count = differences.filter(|difference| (difference / step).round() == steps).count();
            share(count, teacher.len())
        };
        Self {
            kappa: quadratic_kappa(teacher, given),
            same: share_apart_by(0.0),
            adjacent: share_apart_by(1.0),
            spearman: spearman(teacher, given),
        }
    }
}

/// How far a scorer can be relied on: the verdict of an [`Agreement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strength {
    /// Fewer than 20 essays are scored.
    Unchecked,
    /// Kappa is under 0.5, or over 0.1 under the word count's.
    TooWeak,
    /// Kappa is under 0.7: read the essays before giving these grades.
    Rough,
    /// Kappa is 0.7 or more, about what a second rater reaches.
    Good,
}

/// How well a scorer agrees with the teacher on the scored essays, each graded without its own grade.
///
/// It displays as two plain sentences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agreement {
    /// Each essay's id, the teacher's grade and the scorer's, in the order of the ids.
    pub held_out: Vec<(String, f64, f64)>,
    /// The scorer against the teacher.
    pub scorer: Match,
    /// A 90% bootstrap interval of the scorer's kappa.
    pub kappa_interval: (f64, f64),
    /// A baseline that ranks the essays by their number of words, against the teacher.
    pub word_count: Match,
}

/// The baseline: each essay gets the grade whose rank among the other essays' grades is the rank of its length.
fn grades_by_word_count(word_counts: &[f64], grades: &[f64]) -> Vec<f64> {
    let sorted_counts = sorted(word_counts.iter().copied());
    let sorted_grades = sorted(grades.iter().copied());
    let baseline_grade = |(word_count, teacher_grade): (&f64, &f64)| {
        // Essays of equal length share the middle of their ranks.
        let first_rank = sorted_counts.partition_point(|count| count < word_count);
        let last_rank = sorted_counts.partition_point(|count| count <= word_count) - 1;
        let rank = ((first_rank + last_rank) / 2).min(grades.len() - 2);
        // Step over the essay's own grade, which the baseline must not see.
        let left_out = sorted_grades.partition_point(|grade| grade < teacher_grade);
        sorted_grades[rank + usize::from(rank >= left_out)]
    };
    word_counts.iter().zip(grades).map(baseline_grade).collect()
}

/// The 90% percentile bootstrap interval of kappa. The seed is fixed, so the same grades give the same interval.
fn bootstrap_kappa_interval(teacher: &[f64], given: &[f64]) -> (f64, f64) {
    let mut rng = stream(0, 0);
    let essay_count = teacher.len() as u32;
    let mut kappas = Vec::with_capacity(BOOTSTRAP_SAMPLES);
    for _ in 0..BOOTSTRAP_SAMPLES {
        let drawn = (0..essay_count).map(|_| rng.random_range(0..essay_count) as usize);
        let (drawn_teacher, drawn_given): (Vec<f64>, Vec<f64>) =
            drawn.map(|essay| (teacher[essay], given[essay])).unzip();
        kappas.push(quadratic_kappa(&drawn_teacher, &drawn_given));
    }
    let quantile = |level| lower_quantile(kappas.iter().copied(), level).unwrap_or_default();
    (quantile(0.05), quantile(0.95))
}

impl Agreement {
    /// Measures the agreement on two or more essays. `word_counts` are in the order of `held_out`.
    pub(crate) fn new(held_out: Vec<(String, f64, f64)>, word_counts: &[f64], step: f64) -> Self {
        let teacher: Vec<f64> = held_out.iter().map(|(_id, teacher, _given)| *teacher).collect();
        let given: Vec<f64> = held_out.iter().map(|(_id, _teacher, given)| *given).collect();
        Self {
            held_out,
            scorer: Match::of(&teacher, &given, step),
            kappa_interval: bootstrap_kappa_interval(&teacher, &given),
            word_count: Match::of(&teacher, &grades_by_word_count(word_counts, &teacher), step),
        }
    }

    /// How far the scorer can be relied on, going by its kappa and the number of scored essays.
    pub fn strength(&self) -> Strength {
        let kappa = self.scorer.kappa;
        if self.held_out.len() < MIN_ESSAYS_FOR_VERDICT {
            Strength::Unchecked
        } else if kappa < MIN_USABLE_KAPPA || kappa < self.word_count.kappa - MAX_KAPPA_BELOW_WORD_COUNT {
            Strength::TooWeak
        } else if kappa < MIN_GOOD_KAPPA {
            Strength::Rough
        } else {
            Strength::Good
        }
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.held_out.len();
        let (low, high) = self.kappa_interval;
        let Match { kappa, same, .. } = self.scorer;
        write!(
            f,
            "Cross-validated on your {count} scored essays, the scorer matched {:.0}% of your grades, with a kappa \
             of {kappa:.2} ({low:.2} to {high:.2}); the word count alone has {:.2}. ",
            100.0 * same,
            self.word_count.kappa
        )?;
        match self.strength() {
            Strength::Unchecked => {
                write!(f, "That is too few to rely on: score at least {} more.", MIN_ESSAYS_FOR_VERDICT - count)
            }
            Strength::TooWeak => write!(f, "It is too weak to use: score more essays, or grade these yourself."),
            Strength::Rough => write!(f, "It is a rough guide: read the essays before you give these grades."),
            Strength::Good => write!(f, "That is about as close as a second rater usually comes."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_is_that_of_the_table_of_counts() {
        let teacher = [0., 0., 1., 2., 2., 3., 1.];
        let given = [0., 1., 1., 2., 3., 1., 1.];
        let observed: f64 = teacher.iter().zip(given).map(|(a, b)| (a - b) * (a - b) / 7.0).sum();
        let by_chance: f64 = teacher.iter().flat_map(|a| given.map(|b| (a - b) * (a - b) / 49.0)).sum();
        let found = Match::of(&teacher, &given, 1.0);
        assert!((found.kappa - (1.0 - observed / by_chance)).abs() < 1e-12);
        assert_eq!(found.same, 4.0 / 7.0);
        assert_eq!(found.adjacent, 2.0 / 7.0);
    }

    #[test]
    fn the_word_count_is_not_shown_an_essays_own_grade() {
        assert_eq!(grades_by_word_count(&[10., 20., 30., 40.], &[1., 1., 2., 9.]), [1., 2., 9., 2.]);
    }
}
