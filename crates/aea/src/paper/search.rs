//! The search for the dimension that agrees best with the teacher, and its cross-validation.
//!
//! A *candidate* is the list of the scored essays' scores in one dimension.

use rayon::prelude::*;

use super::limits::{GradeLimits, GradedScore};
use crate::Error;
use crate::statistics::spearman;

/// The first dimension that is tried (section 3.1).
const MIN_DIMENSION: usize = 2;
/// The largest dimension that is tried. Chosen by hand, to bound the time of a fit.
pub(super) const MAX_DIMENSION: usize = 300;
/// A dense search tries every dimension up to this. The paper tries every one, with up to about as many contexts.
const DENSE_SEARCH_LIMIT: usize = 150;
/// Past the dense part, a dimension grows by itself divided by this: by a quarter. Chosen by hand.
const GROWTH_DIVISOR: usize = 4;
/// The number of folds of the cross-validation: the customary ten.
const FOLDS: usize = 10;

/// How closely the dimensions that are tried follow each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    /// Every one up to [`DENSE_SEARCH_LIMIT`], and then steps of a quarter.
    Dense,
    /// Steps of a quarter throughout.
    Sparse,
}

/// The dimensions to try, rising: the `requested` one alone, or a series up to the most that the material supports.
pub(super) fn dimensions_to_try(
    requested: Option<usize>,
    supported: usize,
    spacing: Spacing,
) -> Result<Vec<usize>, Error> {
    let largest = supported.min(MAX_DIMENSION);
    if largest == 0 {
        return Err(Error::TooLittleMaterial);
    }
    if let Some(dimension) = requested {
        if !(1..=largest).contains(&dimension) {
            return Err(Error::Setting(format!("with this material, the dimension must be from 1 to {largest}")));
        }
        return Ok(vec![dimension]);
    }
    let mut dimensions = Vec::new();
    let mut dimension = MIN_DIMENSION;
    while dimension < largest {
        dimensions.push(dimension);
        let is_dense = spacing == Spacing::Dense && dimension < DENSE_SEARCH_LIMIT;
        dimension += if is_dense { 1 } else { (dimension / GROWTH_DIVISOR).max(1) };
    }
    dimensions.push(largest);
    Ok(dimensions)
}

/// The candidate that won a search, with the limits that cut its scores into grades.
pub(super) struct BestCandidate {
    pub index: usize,
    pub limits: GradeLimits,
}

/// The candidate whose grades have the highest rank correlation with the teacher's. Of equals, the first.
pub(super) fn best_candidate(candidates: &[Vec<f64>], grades: &[f64]) -> BestCandidate {
    let every_essay: Vec<usize> = (0..grades.len()).collect();
    best_candidate_on(&every_essay, candidates, grades)
}

/// [`best_candidate`], going by the essays with these indices alone.
fn best_candidate_on(essays: &[usize], candidates: &[Vec<f64>], grades: &[f64]) -> BestCandidate {
    let teacher_grades: Vec<f64> = essays.iter().map(|&essay| grades[essay]).collect();
    let fit_limits = |scores: &[f64]| {
        GradeLimits::fit(essays.iter().map(|&essay| GradedScore { score: scores[essay], grade: grades[essay] }))
    };
    let correlation = |scores: &Vec<f64>| {
        let limits = fit_limits(scores);
        let given_grades: Vec<f64> = essays.iter().map(|&essay| limits.grade(scores[essay])).collect();
        spearman(&teacher_grades, &given_grades)
    };
    let correlations: Vec<f64> = candidates.iter().map(correlation).collect();
    // Reversed, because `max_by` takes the last of equals.
    let best = (0..candidates.len()).rev().max_by(|&left, &right| correlations[left].total_cmp(&correlations[right]));
    let index = best.unwrap_or(0);
    BestCandidate { index, limits: fit_limits(&candidates[index]) }
}

/// Each essay's grade when both the search and the limits are redone without its fold.
pub(super) fn cross_validate(candidates: &[Vec<f64>], grades: &[f64]) -> Vec<f64> {
    let search_without = |fold: usize| {
        let training_essays: Vec<usize> = (0..grades.len()).filter(|essay| essay % FOLDS != fold).collect();
        best_candidate_on(&training_essays, candidates, grades)
    };
    let best_by_fold: Vec<BestCandidate> = (0..FOLDS).into_par_iter().map(search_without).collect();
    let held_out_grade = |essay: usize| {
        let best = &best_by_fold[essay % FOLDS];
        best.limits.grade(candidates[best.index][essay])
    };
    (0..grades.len()).map(held_out_grade).collect()
}
