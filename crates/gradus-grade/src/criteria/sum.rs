//! How points by criterion make a grade.

use std::sync::Arc;

use gradus_core::records::{Assignment, Criterion, Points};
use gradus_core::rounding::tidy;
use gradus_core::{Scale, Scales};

/// A way to add up is the platform's if it gives this share of the reviews' totals. It and the next are chosen by hand.
const MIN_EXPLAINED: f64 = 0.9;
/// A total is given if it is met within this share of the scale.
const TOLERANCE: f64 = 0.01;

/// One criterion as a term of the grade.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// The criterion's name.
    pub name: Arc<str>,
    /// The range of its points: as stated, or else from 0 to the most that anyone was given.
    pub scale: Scale,
    /// Whether that range was stated.
    pub is_scale_stated: bool,
    /// What its lowest points add to the grade.
    pub(crate) base: f64,
    /// What its highest points add beyond that.
    pub(crate) span: f64,
}

impl Term {
    pub(crate) fn part_at(&self, share: f64) -> f64 {
        self.base + self.span * share
    }
}

/// The criteria of an assignment, and how each adds to a grade on the teacher's scale.
#[derive(Clone, Debug, PartialEq)]
pub struct CriterionSum {
    terms: Vec<Term>,
    criteria: Vec<Criterion>,
}

impl CriterionSum {
    /// The teacher's rubric, or else the way in which the reviews' points make their totals. Nothing if there is none.
    pub(crate) fn of(assignment: &Assignment) -> Option<Self> {
        let scales = assignment.scales?;
        let mut criteria = Vec::new();
        let mut terms = Vec::new();
        for criterion in &assignment.rubric {
            let observed = observed_scale(assignment, criterion);
            let Some(scale) =
                criterion.scale.or(observed).filter(|_| observed.is_some() || assignment.is_summed_by_rubric)
            else {
                continue;
            };
            let weight = criterion.weight.unwrap_or(1.0);
            terms.push(Term {
                name: Arc::clone(&criterion.name),
                scale,
                is_scale_stated: criterion.scale.is_some(),
                base: weight * scale.min(),
                span: weight * scale.range(),
            });
            criteria.push(criterion.clone());
        }
        let plain = Self { terms, criteria };
        if assignment.is_summed_by_rubric {
            return Some(plain.moved(plain.extent()?, scales.teacher));
        }
        if plain.terms.len() < 2 {
            return None;
        }

        // Moodle stretches the sum over the scale, and in one strategy first gives each criterion the same range.
        let mut levelled = plain.clone();
        for term in &mut levelled.terms {
            term.span /= term.scale.range();
        }
        let stretched = |sum: &Self| Some(sum.moved(sum.extent()?, scales.peer));
        let candidates = [Some(plain.clone()), stretched(&plain), stretched(&levelled)];
        let found = candidates.into_iter().flatten().find(|sum| sum.explains(assignment, scales))?;
        Some(found.moved(scales.peer, scales.teacher))
    }

    /// In the rubric's order.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The grade that these points make. Nothing unless they have every criterion.
    pub fn total(&self, points: &[Points]) -> Option<f64> {
        let shares = self.shares(points)?;
        Some(tidy(self.terms.iter().zip(shares).map(|(term, share)| term.part_at(share)).sum()))
    }

    /// Where some points lie on each criterion's range. Nothing unless they have every criterion.
    pub(crate) fn shares(&self, points: &[Points]) -> Option<Vec<f64>> {
        let share = |(criterion, term): (&Criterion, &Term)| Some(term.scale.share_of(criterion.points_in(points)?));
        self.criteria.iter().zip(&self.terms).map(share).collect()
    }

    /// From the lowest total to the highest.
    pub(crate) fn extent(&self) -> Option<Scale> {
        let total_at = |share: f64| self.terms.iter().map(|term| term.part_at(share)).sum();
        Scale::new(total_at(0.0), total_at(1.0)).ok()
    }

    /// The mean of a value for each criterion, weighted as the criteria are in the grade.
    pub(crate) fn weighted_mean(&self, values: &[f64]) -> f64 {
        let weighted: f64 = self.terms.iter().zip(values).map(|(term, value)| term.span * value).sum();
        weighted / self.terms.iter().map(|term| term.span).sum::<f64>()
    }

    /// The same sum on another scale. Each term takes its share of the shift.
    fn moved(&self, from: Scale, to: Scale) -> Self {
        let factor = to.range() / from.range();
        let shift = to.min() - factor * from.min();
        let whole_span: f64 = self.terms.iter().map(|term| term.span).sum();
        let mut moved = self.clone();
        for term in &mut moved.terms {
            term.base = factor * term.base + shift * term.span / whole_span;
            term.span *= factor;
        }
        moved
    }

    fn explains(&self, assignment: &Assignment, scales: Scales) -> bool {
        let mut compared = 0.0;
        let mut explained = 0.0;
        for review in assignment.submissions.values().flat_map(|submission| &submission.reviews) {
            if let Some((total, grade)) = self.total(&review.points).zip(review.grade) {
                compared += 1.0;
                explained += f64::from((total - grade).abs() <= TOLERANCE * scales.peer.range());
            }
        }
        compared > 0.0 && explained >= MIN_EXPLAINED * compared
    }
}

/// From 0, or the lowest points if they are less, to the highest. Nothing for a criterion that nobody got points on.
fn observed_scale(assignment: &Assignment, criterion: &Criterion) -> Option<Scale> {
    let reviews = assignment.submissions.values().flat_map(|submission| submission.counted_reviews());
    let points = reviews.filter_map(|review| criterion.points_in(&review.points));
    let (lowest, highest) =
        points.fold((0.0_f64, f64::NEG_INFINITY), |(low, high), next| (low.min(next), high.max(next)));
    Scale::new(lowest, highest).ok()
}
