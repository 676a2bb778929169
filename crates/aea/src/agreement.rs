//! How far a scorer agrees with the teacher.

use std::fmt;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::numbers::{covariance, mean, quantile, ratio, sorted, spearman, stream};

/// With fewer scored essays, a kappa says little.
const ENOUGH: usize = 20;
const RESAMPLES: usize = 400;

/// Two lists of grades for the same essays, compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Match {
    /// Quadratic weighted kappa: 1 is full agreement, and 0 is chance.
    pub kappa: f64,
    /// The share of equal grades.
    pub same: f64,
    /// The share that are one step apart.
    pub adjacent: f64,
    /// The rank correlation.
    pub spearman: f64,
}

/// 1 − E(a − b)² / (the same for independent a and b).
fn kappa(a: &[f64], b: &[f64]) -> f64 {
    let size = covariance(a, a) + covariance(b, b) + (mean(a) - mean(b)).powi(2);
    ratio(2.0 * covariance(a, b), size)
}

impl Match {
    /// `step` is the distance between neighbouring grades.
    pub fn of(teacher: &[f64], given: &[f64], step: f64) -> Self {
        let apart = |steps: f64| {
            let count = teacher.iter().zip(given).filter(|&(a, b)| ((a - b).abs() / step).round() == steps).count();
            ratio(count as f64, teacher.len() as f64)
        };
        Self {
            kappa: kappa(teacher, given),
            same: apart(0.0),
            adjacent: apart(1.0),
            spearman: spearman(teacher, given),
        }
    }
}

/// What a scorer is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strength {
    /// Fewer than 20 essays are scored.
    Unchecked,
    /// Kappa is under 0.5, or over 0.1 under the word count's.
    TooWeak,
    /// Kappa is under 0.7.
    Rough,
    /// Kappa is about what a second rater reaches.
    Good,
}

/// The scored essays, each graded without its own grade. It displays as two plain sentences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agreement {
    /// Each essay's id, the teacher's grade and the scorer's, in the order of the ids.
    pub held_out: Vec<(String, f64, f64)>,
    /// The scorer against the teacher.
    pub scorer: Match,
    /// A 90% bootstrap interval of its kappa.
    pub kappa_interval: (f64, f64),
    /// Ranking by the number of words, against the teacher.
    pub word_count: Match,
}

/// Each essay gets the grade that has the same rank among the others as its length has.
fn by_word_count(lengths: &[f64], grades: &[f64]) -> Vec<f64> {
    let (by_length, by_grade) = (sorted(lengths.iter().copied()), sorted(grades.iter().copied()));
    let one = |(length, grade): (&f64, &f64)| {
        let ranks = by_length.partition_point(|x| x < length) + by_length.partition_point(|x| x <= length) - 1;
        let rank = (ranks / 2).min(grades.len() - 2);
        by_grade[rank + usize::from(rank >= by_grade.partition_point(|x| x < grade))]
    };
    lengths.iter().zip(grades).map(one).collect()
}

impl Agreement {
    /// Of two or more essays.
    pub(crate) fn new(held_out: Vec<(String, f64, f64)>, lengths: &[f64], step: f64) -> Self {
        let (teacher, given): (Vec<f64>, Vec<f64>) = held_out.iter().map(|case| (case.1, case.2)).unzip();
        let mut stream = stream(0, 0);
        let mut resample = || {
            let drawn = teacher.iter().map(|_| stream.random_range(0..teacher.len() as u32) as usize);
            let (a, b): (Vec<f64>, Vec<f64>) = drawn.map(|index| (teacher[index], given[index])).unzip();
            kappa(&a, &b)
        };
        let kappas: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
        Self {
            held_out,
            scorer: Match::of(&teacher, &given, step),
            kappa_interval: [0.05, 0.95].map(|level| quantile(kappas.iter().copied(), level)).into(),
            word_count: Match::of(&teacher, &by_word_count(lengths, &teacher), step),
        }
    }

    /// The verdict.
    pub fn strength(&self) -> Strength {
        match self.scorer.kappa {
            _ if self.held_out.len() < ENOUGH => Strength::Unchecked,
            kappa if kappa < 0.5 || kappa < self.word_count.kappa - 0.1 => Strength::TooWeak,
            kappa if kappa < 0.7 => Strength::Rough,
            _ => Strength::Good,
        }
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, (low, high), Match { kappa, same, .. }) = (self.held_out.len(), self.kappa_interval, self.scorer);
        write!(
            f,
            "Cross-validated on your {count} scored essays, the scorer matched {:.0}% of your grades, with a kappa \
             of {kappa:.2} ({low:.2} to {high:.2}); the word count alone has {:.2}. ",
            100.0 * same,
            self.word_count.kappa
        )?;
        match self.strength() {
            Strength::Unchecked => write!(f, "That is too few to rely on: score at least {} more.", ENOUGH - count),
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
        let (a, b) = ([0., 0., 1., 2., 2., 3., 1.], [0., 1., 1., 2., 3., 1., 1.]);
        let observed: f64 = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b) / 7.0).sum();
        let expected: f64 = a.iter().flat_map(|a| b.map(|b| (a - b) * (a - b) / 49.0)).sum();
        let found = Match::of(&a, &b, 1.0);
        assert!((found.kappa - (1.0 - observed / expected)).abs() < 1e-12);
        assert_eq!((found.same, found.adjacent), (4.0 / 7.0, 2.0 / 7.0));
    }

    #[test]
    fn the_word_count_is_not_shown_an_essays_own_grade() {
        assert_eq!(by_word_count(&[10., 20., 30., 40.], &[1., 1., 2., 9.]), [1., 2., 9., 2.]);
    }
}
