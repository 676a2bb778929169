//! `auto` as a scorer of format 1 has it. Nothing is fitted this way any more, and such a scorer grades as it did.
//!
//! With grades as z-scores, `grade = slope · prior score + f(essay) + noise`, where the prior score is a weighted sum
//! of the features' z-scores, and f is a committee of Gaussian processes.

mod committee;
mod kernel;

use serde::{Deserialize, Serialize};

use self::committee::Committee;
use self::kernel::{KernelTerms, Point};
use crate::document_frequency::{DocumentFrequencies, Origin};
use crate::features::Features;
use crate::likeness::nearest;
use crate::material::Material;
use crate::paper::TopicModels;
use crate::prediction::Prediction;
use crate::statistics::Standardiser;
use crate::text::Word;
use crate::tf_idf::{TfIdfIndex, character_terms, word_terms};

/// What `auto` learned from the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AutoModel {
    #[serde(rename = "usage")]
    frequencies: DocumentFrequencies,
    #[serde(rename = "topics")]
    topic_models: Option<TopicModels>,
    #[serde(rename = "standards")]
    feature_standardisers: [Standardiser; Features::LEN],
    /// The weights of the features' z-scores in the prior score.
    #[serde(rename = "weights")]
    prior_weights: Features,
    #[serde(rename = "points")]
    scored_points: Vec<Point>,
    #[serde(rename = "words")]
    word_index: TfIdfIndex,
    #[serde(rename = "letters")]
    character_index: TfIdfIndex,
    #[serde(rename = "grade")]
    grade_standardiser: Standardiser,
    #[serde(rename = "slope")]
    prior_slope: f64,
    committee: Committee,
    /// The factor by which a suggestion lies further from the mean grade than the expected grade does.
    stretch: f64,
}

impl AutoModel {
    /// Predicts the grade of a new essay from its screened words.
    pub fn predict(&self, material: &Material, words: &[Word<'_>]) -> Prediction {
        let features = Features::measure(words, Origin::New, material, &self.frequencies, self.topic_models.as_ref());
        let point = Point::new(&features, &self.feature_standardisers, &self.prior_weights);
        let word_cosines = self.word_index.cosines(&word_terms(words));
        let character_cosines = self.character_index.cosines(&character_terms(words));
        let terms = |(scored, (&word, &character))| KernelTerms::between(&point, scored, word, character);
        let cosines = word_cosines.iter().zip(&character_cosines);
        let with_scored: Vec<KernelTerms> = self.scored_points.iter().zip(cosines).map(terms).collect();

        let correction = self.committee.predict(&with_scored, &KernelTerms::with_itself(&point));
        let z_score = self.prior_slope * point.prior_score + correction.mean;
        let Standardiser { mean: mean_grade, sd: grade_sd } = self.grade_standardiser;
        let expected_grade = mean_grade + grade_sd * z_score;
        Prediction {
            grade: mean_grade + grade_sd * self.stretch * z_score,
            score: expected_grade,
            mean: expected_grade,
            variance: grade_sd.powi(2) * (correction.model_variance + correction.noise_variance),
            model_sd: grade_sd * correction.model_variance.sqrt(),
            reasons: point.z_scores.in_words(self.scored_points.iter().map(|scored| &scored.z_scores)),
            similar: nearest(
                with_scored.iter().map(|terms| terms.features_rbf + terms.word_cosine + terms.character_cosine),
            ),
        }
    }
}
