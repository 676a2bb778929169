//! Criteria, and the total that points on them come to.

use std::sync::Arc;

use super::assignment::Assignment;
use super::review::Points;
use crate::diagnostic::{Kind, listed, quoted};
use crate::rounding::{convert, tidy};
use crate::{Diagnostic, Scale};

/// One line of a rubric.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Criterion {
    /// As the file has it, on one line.
    pub name: Arc<str>,
    /// The range of its points, if the file states it.
    pub scale: Option<Scale>,
    /// Its weight in the total, if the file states one.
    pub weight: Option<f64>,
}

impl Criterion {
    /// A criterion of which only the name is known.
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), scale: None, weight: None }
    }

    /// Whether this is its name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        let own = self.name.chars().flat_map(char::to_lowercase);
        *self.name == *name || own.eq(name.chars().flat_map(char::to_lowercase))
    }

    /// The points that a review or a grade gives on it.
    pub fn points_in(&self, all: &[Points]) -> Option<f64> {
        let spelled_alike = all.iter().find(|points| points.criterion == self.name);
        spelled_alike.or_else(|| all.iter().find(|points| self.is_called(&points.criterion)))?.points
    }
}

/// Criteria whose weighted sum is the grade.
#[derive(Clone, Copy, Debug)]
pub struct Rubric<'a> {
    criteria: &'a [Criterion],
    scale: Scale,
}

impl<'a> Rubric<'a> {
    /// Nothing unless every criterion has a scale, and their weighted sum has one too.
    pub fn new(criteria: &'a [Criterion]) -> Option<Self> {
        let sum_of = |end: fn(Scale) -> f64| -> Option<f64> {
            criteria.iter().map(|criterion| Some(criterion.weight.unwrap_or(1.0) * end(criterion.scale?))).sum()
        };
        let scale = Scale::new(tidy(sum_of(Scale::min)?), tidy(sum_of(Scale::max)?)).ok()?;
        Some(Self { criteria, scale })
    }

    /// From the lowest sum to the highest.
    pub fn scale(self) -> Scale {
        self.scale
    }

    /// The weighted sum of some points. Nothing if there are none, as in a grade that was given as a total.
    ///
    /// # Errors
    /// The points are on a criterion that the rubric lacks, lack one that it has, or are outside a criterion's range.
    pub fn total(self, all: &[Points]) -> Result<Option<f64>, Diagnostic> {
        let scored = all.iter().filter(|points| points.points.is_some());
        let mut total = 0.0;
        let mut found = 0;
        let mut missing = None;
        for criterion in self.criteria {
            let Some(points) = criterion.points_in(all) else {
                missing = missing.or(Some(criterion));
                continue;
            };
            if let Some(scale) = criterion.scale.filter(|scale| !scale.contains(points)) {
                let message = format!("{points} on {} is outside the rubric's {scale}", quoted(&criterion.name));
                return Err(Diagnostic::error(Kind::OffScale, message).with_advice("correct the points or the rubric"));
            }
            total += criterion.weight.unwrap_or(1.0) * points;
            found += 1;
        }
        let is_unknown = |points: &&Points| !self.criteria.iter().any(|known| known.is_called(&points.criterion));
        if found < scored.clone().count()
            && let Some(unknown) = scored.into_iter().find(is_unknown)
        {
            let names = listed(self.criteria.iter().map(|criterion| &criterion.name));
            let message = format!("{} is not among the rubric's criteria ({names})", quoted(&unknown.criterion));
            return Err(
                Diagnostic::error(Kind::Column, message).with_advice("spell them alike, or add it to the rubric")
            );
        }
        match missing {
            _ if found == 0 => Ok(None),
            Some(criterion) => {
                let error =
                    Diagnostic::error(Kind::Missing, format!("it has no points on {}", quoted(&criterion.name)));
                Err(error.with_advice("give them, or take that criterion out of the rubric"))
            }
            None => Ok(Some(self.scale.clamp(tidy(total)))),
        }
    }

    /// The [`total`](Self::total) on another scale, such as the teacher's.
    ///
    /// # Errors
    /// Those of [`total`](Self::total).
    pub fn total_on(self, all: &[Points], scale: Scale) -> Result<Option<f64>, Diagnostic> {
        Ok(self.total(all)?.map(|total| convert(total, self.scale, scale)))
    }
}

impl Assignment {
    /// The rubric that the teacher gave, if the grades are its sums.
    pub fn summing_rubric(&self) -> Option<Rubric<'_>> {
        Rubric::new(&self.rubric).filter(|_| self.is_summed_by_rubric)
    }

    /// Makes each grade that has points the sum of the [`summing_rubric`](Self::summing_rubric), if there is one.
    ///
    /// # Errors
    /// The first review or grade whose points do not fit the rubric. Those before it have been changed.
    pub fn sum_by_rubric(&mut self) -> Result<(), Diagnostic> {
        let Some(rubric) = Rubric::new(&self.rubric).filter(|_| self.is_summed_by_rubric) else { return Ok(()) };
        let teacher_scale = self.scales.map_or(rubric.scale, |scales| scales.teacher);
        for submission in self.submissions.values_mut() {
            for review in submission.reviews.iter_mut().filter(|review| review.grade.is_some()) {
                let total = rubric.total(&review.points).map_err(|error| error.at(review.place.clone()))?;
                review.grade = total.or(review.grade);
            }
            if let Some(staff) = &mut submission.staff_grade {
                let total =
                    rubric.total_on(&staff.points, teacher_scale).map_err(|error| error.at(staff.place.clone()))?;
                staff.grade = total.unwrap_or(staff.grade);
            }
        }
        Ok(())
    }
}
