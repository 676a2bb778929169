//! What a fit has learned of the graders, with intervals and in the class's own units.

use gradus_core::Scale;
use gradus_nuts::Sampled;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::density::grader_labels;
use crate::fit::BivariateFit;
use crate::settings::Form;

/// The most graders in a matrix of correlations. Chosen by hand: it then takes 200 MB.
const MAX_MATRIX_SIZE: usize = 5000;

/// A posterior mean, with the central 90% of the posterior.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The posterior mean.
    pub mean: f64,
    /// The 5% quantile.
    pub low: f64,
    /// The 95% quantile.
    pub high: f64,
}

impl Interval {
    /// That of the value at an index of a draw.
    pub(crate) fn of(sampled: &Sampled, index: usize) -> Self {
        let (low, high) = sampled.interval[index];
        Self { mean: sampled.mean[index], low, high }
    }

    /// Whether a value lies within it.
    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { mean: rising(self.mean), low: rising(self.low), high: rising(self.high) }
    }
}

/// How one student marks.
///
/// Use [`Form::Pooled`] if the intervals matter. The other forms count each review several times, so their 90%
/// intervals of a bias or a spread hold half of the time or less. A correlation takes about twenty reviews to learn in
/// any form.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grader {
    /// μ: the mark that they give on average.
    pub mean: Interval,
    /// How far that lies above the mean of all students' μ, which is taken as known.
    pub bias: Interval,
    /// σ: the standard deviation of their marks.
    pub spread: Interval,
    /// ρ: the correlation of their marks with the teacher's.
    pub correlation: Interval,
}

impl Grader {
    /// From the posteriors on 0..10, and the mean of all students' μ.
    pub(crate) fn new(mean: Interval, spread: Interval, correlation: Interval, student_level: f64) -> Self {
        Self { mean, bias: mean.map(|mark| mark - student_level), spread, correlation }
    }

    /// Moves it from 0..10 onto a scale.
    fn on(self, scale: Scale) -> Self {
        let stretch = |points: f64| points * scale.range() / Scale::TEN.range();
        Self {
            mean: self.mean.map(|mark| scale.grade_at(Scale::TEN.share_of(mark))),
            bias: self.bias.map(stretch),
            spread: self.spread.map(stretch),
            correlation: self.correlation,
        }
    }
}

/// The posterior mean correlation of two students who have met, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PairCorrelation {
    pub first: usize,
    pub second: usize,
    pub mean: f64,
}

/// The posterior mean correlation of each two graders.
///
/// The model has a 2×2 matrix for each pair, so the whole need not be positive definite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Correlations {
    /// The graders of the rows, and of the columns: the students, and last `teacher`.
    pub labels: Vec<String>,
    /// It is symmetric, and NaN for two students who never met. The pooled form gives any two students the product of
    /// their correlations with the teacher.
    pub matrix: Array2<f64>,
}

impl Correlations {
    /// The correlation of the graders with these labels, if the model has one.
    pub fn get(&self, first: &str, second: &str) -> Option<f64> {
        let index = |wanted: &str| self.labels.iter().position(|label| label == wanted);
        Some(self.matrix[(index(first)?, index(second)?)]).filter(|correlation| !correlation.is_nan())
    }
}

impl BivariateFit {
    /// A student as a grader, found by name, in points of the scale on which the peers mark an assignment.
    ///
    /// Some saved fits have only the [`habits`](Self::habits), and give nothing here.
    pub fn find_grader(&self, assignment: &str, name: &str) -> Option<Grader> {
        let roster = self.grades.roster();
        let grader = self.graders.get(roster.grader(name)?.index())?;
        Some(grader.on(roster.find_scales(assignment)?.peer))
    }

    /// The correlations of all graders, as a labelled matrix. Nothing for more than 5,000 graders.
    pub fn correlations(&self) -> Option<Correlations> {
        let teacher = self.habits.len();
        if teacher >= MAX_MATRIX_SIZE {
            return None;
        }
        let with_teacher = |grader: usize| self.habits.get(grader).map_or(1.0, |habits| habits.correlation);
        let mut matrix = Array2::from_shape_fn((teacher + 1, teacher + 1), |(first, second)| {
            if first == second {
                1.0
            } else if first.max(second) == teacher || self.settings.form == Form::Pooled {
                with_teacher(first) * with_teacher(second)
            } else {
                f64::NAN
            }
        });
        for &PairCorrelation { first, second, mean } in &self.pairs {
            *matrix.get_mut((first, second))? = mean;
            *matrix.get_mut((second, first))? = mean;
        }
        Some(Correlations { labels: grader_labels(self.grades.roster()), matrix })
    }
}
