//! The default method, `auto`: a fixed score from an essay's features, corrected by a committee of Gaussian processes.
//!
//! The *prior score* is a fixed weighted sum of the features' z-scores. With grades as z-scores too,
//!
//! ```text
//! grade = slope · prior score + f(essay) + noise
//! ```
//!
//! where the committee learns f from the scored essays. Constants that are "chosen by hand" here and in the modules
//! below were chosen on the three sets of essays in `docs/essay-methods.md`.

mod committee;
mod features;
mod kernel;
mod process;
mod reasons;
mod tf_idf;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::committee::{Committee, CommitteeFit};
use self::features::{Features, PRIOR_WEIGHTS};
use self::kernel::{KernelTerms, Point};
use self::reasons::reasons;
use self::tf_idf::{TermCounts, TfIdfIndex, character_terms, word_terms};
use crate::document_frequency::{DocumentFrequencies, Origin};
use crate::material::Material;
use crate::paper::TopicModels;
use crate::prediction::{Fitted, Prediction};
use crate::statistics::{Standardiser, ratio_or_zero, sd};
use crate::text::Word;
use crate::{Error, Settings};

/// The slope of the grade on the prior score before any grade is seen, both in standard deviations. Chosen by hand.
const PRIOR_SLOPE: f64 = 0.7;
/// The least standard deviation that the prior score is divided by. Chosen by hand, so that the score stays small among
/// essays that hardly differ.
const MIN_PRIOR_SCORE_SD: f64 = 0.3;
/// The spread that suggestions are stretched to, as a multiple of the teacher's. Chosen by hand: regression pulls
/// toward the middle, so that nobody would get the best grade or the worst.
const TARGET_SPREAD: f64 = 1.06;
/// The largest factor that suggestions are stretched by. Chosen by hand: more would only enlarge noise.
const MAX_STRETCH: f64 = 1.8;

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
    /// Learns from the scored essays' screened words and their grades. The held-out grades leave one essay out at a
    /// time.
    pub fn fit(
        settings: &Settings,
        material: &Material,
        essays: &[Vec<Word<'_>>],
        grades: &[f64],
    ) -> Result<Fitted<Self>, Error> {
        let frequencies = DocumentFrequencies::new(essays);
        let topic_models = if settings.topics { TopicModels::for_auto(settings, material, essays) } else { None };
        let features: Vec<Features> = essays
            .par_iter()
            .map(|words| Features::measure(words, Origin::Scored, material, &frequencies, topic_models.as_ref()))
            .collect();
        let feature_standardisers = fit_standardisers(&features);
        let prior_weights = scale_prior_weights(&features, &feature_standardisers);
        let scored_points: Vec<Point> =
            features.iter().map(|features| Point::new(features, &feature_standardisers, &prior_weights)).collect();

        let word_counts: Vec<TermCounts> = essays.par_iter().map(|words| word_terms(words)).collect();
        let character_counts: Vec<TermCounts> = essays.par_iter().map(|words| character_terms(words)).collect();
        let word_index = TfIdfIndex::new(&word_counts);
        let character_index = TfIdfIndex::new(&character_counts);
        let row_of_terms = |essay: usize| {
            let word_cosines = word_index.cosines(&word_counts[essay]);
            let character_cosines = character_index.cosines(&character_counts[essay]);
            terms_with_scored(&scored_points[essay], &scored_points, &word_cosines, &character_cosines)
        };
        let terms: Vec<Vec<KernelTerms>> = (0..essays.len()).into_par_iter().map(row_of_terms).collect();

        let grade_standardiser = Standardiser::fit(grades);
        let targets: Vec<f64> = grades.iter().map(|&grade| grade_standardiser.z_score(grade)).collect();
        let prior_means: Vec<f64> = scored_points.iter().map(|point| PRIOR_SLOPE * point.prior_score).collect();
        let CommitteeFit { committee, leave_one_out } =
            Committee::fit(&terms, &targets, &prior_means).ok_or(Error::TooFewScored(essays.len()))?;

        let model = Self {
            frequencies,
            topic_models,
            feature_standardisers,
            prior_weights,
            scored_points,
            word_index,
            character_index,
            grade_standardiser,
            prior_slope: PRIOR_SLOPE,
            committee,
            stretch: ratio_or_zero(TARGET_SPREAD, sd(&leave_one_out)).clamp(1.0, MAX_STRETCH),
        };
        let held_out_grades = leave_one_out.into_iter().map(|z_score| model.stretched_grade(z_score)).collect();
        Ok(Fitted { model, held_out_grades })
    }

    /// Predicts the grade of a new essay from its screened words.
    ///
    /// `scored_cases` is [`Agreement::held_out`](crate::Agreement::held_out), from which the reasons name essays.
    pub fn predict(&self, material: &Material, words: &[Word<'_>], scored_cases: &[(String, f64, f64)]) -> Prediction {
        let features = Features::measure(words, Origin::New, material, &self.frequencies, self.topic_models.as_ref());
        let point = Point::new(&features, &self.feature_standardisers, &self.prior_weights);
        let word_cosines = self.word_index.cosines(&word_terms(words));
        let character_cosines = self.character_index.cosines(&character_terms(words));
        let with_scored = terms_with_scored(&point, &self.scored_points, &word_cosines, &character_cosines);

        let correction = self.committee.predict(&with_scored, &KernelTerms::with_itself(&point));
        let z_score = self.prior_slope * point.prior_score + correction.mean;
        let Standardiser { mean: mean_grade, sd: grade_sd } = self.grade_standardiser;
        let expected_grade = mean_grade + grade_sd * z_score;
        Prediction {
            grade: self.stretched_grade(z_score),
            score: expected_grade,
            mean: expected_grade,
            variance: grade_sd.powi(2) * (correction.model_variance + correction.noise_variance),
            model_sd: grade_sd * correction.model_variance.sqrt(),
            reasons: reasons(&point, &self.scored_points, &with_scored, scored_cases),
        }
    }

    /// The grade to suggest for a predicted z-score, not yet rounded.
    fn stretched_grade(&self, z_score: f64) -> f64 {
        self.grade_standardiser.mean + self.grade_standardiser.sd * self.stretch * z_score
    }
}

/// The mean and standard deviation of each feature among the scored essays.
fn fit_standardisers(essays: &[Features]) -> [Standardiser; Features::LEN] {
    std::array::from_fn(|feature| {
        let values: Vec<f64> = essays.iter().map(|essay| essay.to_array()[feature]).collect();
        Standardiser::fit(&values)
    })
}

/// [`PRIOR_WEIGHTS`], scaled so that the scored essays' prior scores have a standard deviation of at most 1.
fn scale_prior_weights(essays: &[Features], standardisers: &[Standardiser; Features::LEN]) -> Features {
    let unscaled_scores: Vec<f64> =
        essays.iter().map(|essay| Point::new(essay, standardisers, &PRIOR_WEIGHTS).prior_score).collect();
    let score_sd = sd(&unscaled_scores).max(MIN_PRIOR_SCORE_SD);
    Features::from_array(PRIOR_WEIGHTS.to_array().map(|weight| weight / score_sd))
}

/// An essay's kernel terms with each scored essay, given the cosines of its wording with each.
fn terms_with_scored(
    point: &Point,
    scored_points: &[Point],
    word_cosines: &[f64],
    character_cosines: &[f64],
) -> Vec<KernelTerms> {
    let cosines = word_cosines.iter().zip(character_cosines);
    let terms = scored_points.iter().zip(cosines).map(|(scored_point, (&word_cosine, &character_cosine))| {
        KernelTerms::between(point, scored_point, word_cosine, character_cosine)
    });
    terms.collect()
}
