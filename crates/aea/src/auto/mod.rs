//! The default method, `auto`: Gaussian processes on what an essay says, each for one kind of teacher.
//!
//! With grades and features as z-scores, each kind of teacher has
//!
//! ```text
//! grade = weights · features + f(essay) + noise
//! ```
//!
//! with its own weights, and its own covariance for f. One kind goes mostly by how much is written, and another by
//! which points are made. The scored essays say how likely each kind is, and so how much length counts.

mod comparison;
mod fitted;
mod kernel;
mod meaning;
mod process;
mod shared_terms;
mod tuning;
mod unfitted;
mod weights;

use serde::{Deserialize, Serialize};

use self::comparison::Comparer;
use self::process::{Committee, CommitteeFit};
pub use self::tuning::Sample;
pub use self::weights::Weights;
use crate::document_frequency::Origin;
use crate::likeness::nearest;
use crate::material::Material;
use crate::opinion::{Case, MIN_CASES, OpinionFit};
use crate::prediction::{Fitted, Prediction};
use crate::scorer::TrainingSet;
use crate::statistics::{Standardiser, ratio_or_zero, sd};
use crate::text::Word;
use crate::{Encoder, Error, Settings};

/// The largest factor that suggestions are stretched by. Chosen by hand: more would only enlarge noise.
const MAX_STRETCH: f64 = 1.8;

/// What `auto` learned from the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AutoModel {
    comparer: Comparer,
    committee: Committee,
    grade_standardiser: Standardiser,
    /// The factor by which a suggestion lies further from the mean grade than the expected grade does.
    stretch: f64,
    /// Nothing if too few scored essays had one.
    pub opinion: Option<OpinionFit>,
    /// The stretch of an essay that has an opinion.
    stretch_with_opinion: f64,
}

/// Regression pulls toward the middle, so that nobody would get the best grade or the worst. This factor undoes that.
fn stretch(spread: f64, leave_one_out: &[f64]) -> f64 {
    ratio_or_zero(spread, sd(leave_one_out)).clamp(1.0, MAX_STRETCH)
}

impl AutoModel {
    /// Learns from the scored essays. The held-out grades leave one essay out at a time.
    pub fn fit(settings: &Settings, material: &Material, training: &TrainingSet<'_>) -> Result<Fitted<Self>, Error> {
        let encoder = settings.encoder.as_deref();
        let weights = settings.weights.unwrap_or(Weights::released(encoder.is_some()));
        let comparer = Comparer::new(settings, material, &training.essays)?;
        let grade_standardiser = Standardiser::fit(&training.grades);
        let targets: Vec<f64> = training.grades.iter().map(|&grade| grade_standardiser.z_score(grade)).collect();

        let compare =
            |essay: usize| comparer.compare(material, &training.essays[essay], Origin::Scored, essay, encoder);
        let teachers = [&weights.teachers[..], &unfitted::teachers(material.has_model_answer())].concat();
        let CommitteeFit { committee, leave_one_out } = Committee::fit(&teachers, &targets, compare)?;
        let text_stretch = stretch(weights.spread, &leave_one_out);
        let mut model = Self {
            comparer,
            committee,
            grade_standardiser,
            stretch: text_stretch,
            opinion: None,
            stretch_with_opinion: 1.0,
        };
        let mut held_out_grades: Vec<f64> =
            leave_one_out.iter().map(|&z_score| model.grade_at(text_stretch * z_score)).collect();

        let case = |(essay, opinion): (usize, &Option<f64>)| {
            Some((essay, Case { opinion: (*opinion)?, predicted: leave_one_out[essay], target: targets[essay] }))
        };
        let (essays, cases): (Vec<usize>, Vec<Case>) = training.opinions.iter().enumerate().filter_map(case).unzip();
        if cases.len() >= MIN_CASES {
            let fit = OpinionFit::new(&cases);
            let with_opinions = OpinionFit::leave_one_out(&cases);
            // The less error is left, the less pull there is to undo.
            model.stretch_with_opinion = 1.0 + fit.variance_share * (text_stretch - 1.0);
            model.opinion = Some(fit);
            for (essay, z_score) in essays.into_iter().zip(with_opinions) {
                held_out_grades[essay] = model.grade_at(model.stretch_with_opinion * z_score);
            }
        }
        Ok(Fitted { model, held_out_grades })
    }

    /// Predicts the grade of a new essay from its screened words, and from someone else's mark if there is one.
    pub fn predict(
        &self,
        material: &Material,
        words: &[Word<'_>],
        opinion: Option<f64>,
        encoder: Option<&dyn Encoder>,
    ) -> Result<Prediction, Error> {
        let comparison = self.comparer.compare(material, words, Origin::New, 0, encoder)?;
        let from_text = self.committee.predict(&comparison);
        let mut reasons = comparison.z_scores.in_words(self.comparer.scored_z_scores());

        let mut predictive = from_text;
        let mut stretch = self.stretch;
        if let Some((fit, opinion)) = self.opinion.zip(opinion) {
            predictive = fit.update(from_text, opinion);
            stretch = self.stretch_with_opinion;
            let shift = self.grade_standardiser.sd * (predictive.mean - from_text.mean);
            reasons.push(format!("the other mark, {opinion}, moves it by {shift:+.2}"));
        }

        let grade_sd = self.grade_standardiser.sd;
        Ok(Prediction {
            grade: self.grade_at(stretch * predictive.mean),
            score: self.grade_at(predictive.mean),
            mean: self.grade_at(predictive.mean),
            variance: grade_sd.powi(2) * (predictive.model_variance + predictive.noise_variance),
            model_sd: grade_sd * predictive.model_variance.sqrt(),
            reasons,
            similar: nearest(comparison.with_scored.iter().map(|terms| terms.likeness())),
        })
    }

    /// The name and the fingerprint of the encoder that it needs.
    pub fn encoder(&self) -> Option<(&str, &str)> {
        self.comparer.encoder()
    }

    fn grade_at(&self, z_score: f64) -> f64 {
        self.grade_standardiser.mean + self.grade_standardiser.sd * z_score
    }
}
