//! What the link to the teacher's grade is given about each reviewed submission.

use std::collections::HashMap;

use gradus_core::measures::{mean, median};
use gradus_core::{Class, SubmissionId};
use nalgebra::SVector;

use crate::consensus::{Consensus, Mark, Submission};

pub(crate) const COUNT: usize = 8;
pub(crate) type Vector = SVector<f64, COUNT>;

/// The terms that are added to the weighted mean, each with a coefficient that is learned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms<T> {
    /// 1: the teacher's level against the peers'.
    pub offset: T,
    /// 1 where peers and teacher use different scales, whose ends need not mean the same.
    pub other_scale: T,
    /// The consensus less its assignment's, and that less the course's.
    pub within: T,
    pub between: T,
    /// What correcting for the graders' biases adds to the mean, and what shrinking toward the level then adds.
    pub bias: T,
    pub shrinkage: T,
    /// The reviews' spread, beyond what is usual at that consensus.
    pub spread: T,
    /// How the author's other submissions stand in their assignments.
    pub history: T,
}

impl<T> Terms<T> {
    pub fn into_array(self) -> [T; COUNT] {
        [self.offset, self.other_scale, self.within, self.between, self.bias, self.shrinkage, self.spread, self.history]
    }
}

pub(crate) struct Predictors {
    pub id: SubmissionId,
    pub assignment: usize,
    pub mean: f64,
    pub terms: Terms<f64>,
    /// The teacher's scatter here, as a multiple of the class's: less near the top mark, more where peers disagree.
    pub scatter: f64,
    /// The posterior variance of the quality.
    pub doubt: f64,
}

/// A submission whose reviews are all discounted falls back on its quality, which is then its assignment's level.
const FALLBACK_WEIGHT: f64 = 0.01;

fn describe(consensus: &Consensus, id: SubmissionId, own: &Submission, marks: &[Mark]) -> Predictors {
    let weighted = |f: &dyn Fn(&Mark) -> f64| marks.iter().map(|mark| mark.weight * f(mark)).sum::<f64>();
    let average = |sum: f64| (sum + FALLBACK_WEIGHT * own.quality) / (own.weight + FALLBACK_WEIGHT);
    let (mean, corrected) = (average(weighted(&|mark| mark.share)), average(own.sum));
    // A third of a pseudo-review gives a single review a usual spread.
    let squares = weighted(&|mark| (mark.share - mean).powi(2)) + 0.3 * consensus.noise_variance;
    let terms = Terms {
        offset: 1.0,
        within: 0.6 * corrected + 0.4 * own.quality,
        bias: corrected - mean,
        shrinkage: own.quality - corrected,
        spread: (squares / ((own.weight - 1.0).max(0.0) + 0.3)).sqrt(),
        ..Terms::default()
    };
    let doubt = consensus.noise_variance / (own.weight + consensus.priors().0);
    Predictors { id, assignment: own.assignment, mean, terms, scatter: 1.0, doubt }
}

/// In the order of the ids. The second value is the class's mean gap from a submission's mean up to its median.
pub(crate) fn predictors(class: &Class, consensus: &Consensus, author_history: bool) -> (Vec<Predictors>, f64) {
    let reviewed = || class.roster().submissions().zip(consensus.rows()).filter(|(_, (_, marks))| !marks.is_empty());
    let mut all: Vec<Predictors> = reviewed().map(|(id, (own, marks))| describe(consensus, id, own, marks)).collect();
    let skew = mean(reviewed().zip(&all).map(|((_, (_, marks)), own)| {
        median(marks.iter().filter(|mark| mark.weight > 0.5).map(|mark| mark.share))
            .map_or(0.0, |median| median - own.mean)
    }));

    let average = |all: &[Predictors], f: &dyn Fn(&Predictors) -> f64| mean(all.iter().map(f)).unwrap_or_default();
    let (centre, usual_spread) = (average(&all, &|p| p.terms.within), average(&all, &|p| p.terms.spread));
    let variance = average(&all, &|p| (p.terms.within - centre).powi(2));
    let trend = average(&all, &|p| (p.terms.within - centre) * (p.terms.spread - usual_spread)) / (variance + 1e-6);
    for assignment in all.chunk_by_mut(|a, b| a.assignment == b.assignment) {
        let (level, scales) = (average(assignment, &|p| p.terms.within), class.roster().scales(assignment[0].id));
        for Predictors { terms, scatter, .. } in assignment {
            *scatter = ((1.0 - terms.within).clamp(0.0, 0.5) + 0.15) * (1.0 + terms.spread / usual_spread).sqrt();
            terms.spread -= usual_spread + trend * (terms.within - centre);
            (terms.within, terms.between) = (terms.within - level, level - centre);
            terms.other_scale = f64::from(scales.peer != scales.teacher);
        }
    }
    let usual_scatter = average(&all, &|p| p.scatter);
    all.iter_mut().for_each(|p| p.scatter /= usual_scatter);
    if author_history {
        add_history(class, &mut all);
    }
    (all, skew.unwrap_or_default())
}

fn add_history(class: &Class, all: &mut [Predictors]) {
    let mut authors: HashMap<&str, (f64, f64)> = HashMap::new();
    for (own, author) in all.iter().flat_map(|own| class.authors(own.id).map(move |author| (own, author))) {
        let (sum, count) = authors.entry(author).or_default();
        (*sum, *count) = (*sum + own.terms.within, *count + 1.0);
    }
    for own in all {
        // Over all submissions, not the others alone: that shrinks a short history toward nothing.
        let others = class.authors(own.id).map(|author| (authors[author].0 - own.terms.within) / authors[author].1);
        own.terms.history = mean(others).unwrap_or_default();
    }
}
