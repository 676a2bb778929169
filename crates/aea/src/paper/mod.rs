//! The methods `lsa`, `plsa` and `plsa-c`: an essay's summed similarity to the material, cut into grades.
//!
//! They are from Kakkonen, Myller, Timonen and Sutinen, *Automatic Essay Grading with Probabilistic Latent Semantic
//! Analysis* (2005). Sections and equations in these modules are that paper's, and `docs/essay-methods.md` lists where
//! they depart from it. A *context* is a sentence or a paragraph of the material.

mod limits;
mod lsa;
mod matrix;
mod plsa;
mod regression;
mod search;
mod svd;
mod topic_models;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::limits::GradeLimits;
use self::lsa::LsaSpace;
use self::regression::Regression;
use self::search::{MAX_DIMENSION, Spacing, best_candidate, cross_validate, dimensions_to_try};
pub(crate) use self::topic_models::TopicModels;
use self::topic_models::TopicTrainer;
use crate::material::Material;
use crate::prediction::{Fitted, Prediction};
use crate::statistics::{Standardiser, mean_or_zero, sd};
use crate::text::Word;
use crate::{Error, Measure, Method, Settings};

/// The numbers of topics of the models that PLSA-C averages (section 3.1).
const PLSA_C_TOPIC_COUNTS: [usize; 8] = [16, 32, 48, 64, 80, 96, 112, 128];
/// The most counts that the matrix may hold for PLSA to try every dimension. Chosen by hand: each costs a whole fit.
const MAX_ENTRIES_FOR_DENSE_SEARCH: usize = 2000;

/// What one of the paper's methods learned from the material and the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PaperModel {
    #[serde(rename = "topics")]
    topic_models: TopicModels,
    /// The dimension of LSA or PLSA. `None` for PLSA-C, which has several.
    pub dimension: Option<usize>,
    limits: GradeLimits,
    /// For each topic model, the mean and standard deviation of its scores among the scored essays.
    #[serde(rename = "standards")]
    score_standardisers: Vec<Standardiser>,
    #[serde(rename = "line")]
    regression: Regression,
}

/// The outcome of a method's search over dimensions.
struct Selection {
    topic_models: TopicModels,
    dimension: Option<usize>,
    /// For each dimension that was tried, the scored essays' scores.
    candidates: Vec<Vec<f64>>,
}

impl PaperModel {
    /// Learns from the scored essays' screened words and their grades. The held-out grades are from ten folds.
    pub fn fit(
        settings: &Settings,
        material: &Material,
        essays: &[Vec<Word<'_>>],
        grades: &[f64],
    ) -> Result<Fitted<Self>, Error> {
        let trainer = TopicTrainer::new(settings, material, essays).ok_or(Error::TooLittleMaterial)?;
        let Selection { topic_models, dimension, candidates } = match settings.method {
            Method::Lsa => select_lsa(settings, &trainer, essays, grades)?,
            Method::Plsa => select_plsa(settings, &trainer, essays, grades)?,
            _ => combine_plsa(settings.measure, &trainer, essays),
        };
        let best = best_candidate(&candidates, grades);
        let model = Self {
            score_standardisers: fit_standardisers(&topic_models, essays),
            topic_models,
            dimension,
            limits: best.limits,
            regression: Regression::fit(&candidates[best.index], grades),
        };
        Ok(Fitted { model, held_out_grades: cross_validate(&candidates, grades) })
    }

    /// Predicts the grade of a new essay from its screened words.
    pub fn predict(&self, words: &[Word<'_>]) -> Prediction {
        let model_scores = self.topic_models.scores(words).into_vec();
        let score = mean_or_zero(&model_scores);
        let model_z_scores: Vec<f64> = model_scores
            .iter()
            .zip(&self.score_standardisers)
            .map(|(&score, standardiser)| standardiser.z_score(score))
            .collect();
        // How far the topic models disagree, in grades.
        let disagreement_sd = self.regression.slope * sd(&model_z_scores);
        let line_variance = self.regression.line_variance(score);
        let usual = self.regression.score_standardiser;
        Prediction {
            grade: self.limits.grade(score),
            score,
            mean: self.regression.expected_grade(score),
            variance: self.regression.residual_variance + line_variance,
            model_sd: (line_variance + disagreement_sd.powi(2)).sqrt(),
            similar: Vec::new(),
            reasons: vec![format!(
                "its summed similarity to the material is {score:.2}, where the scored essays have {:.2} ± {:.2}",
                usual.mean, usual.sd
            )],
        }
    }
}

/// LSA in the dimension that agrees best with the teacher.
fn select_lsa(
    settings: &Settings,
    trainer: &TopicTrainer,
    essays: &[Vec<Word<'_>>],
    grades: &[f64],
) -> Result<Selection, Error> {
    let space = LsaSpace::new(&trainer.matrix, MAX_DIMENSION, settings.measure);
    let dimensions = dimensions_to_try(settings.dimension, space.rank(), Spacing::Dense)?;
    let weighted_essays: Vec<_> = essays.iter().map(|words| trainer.weighted_counts(words)).collect();
    let candidates = space.scores_by_dimension(&weighted_essays, &dimensions);
    let dimension = dimensions[best_candidate(&candidates, grades).index];
    let topic_models = trainer.train(Some(space.truncate(dimension)), &[], settings.measure);
    Ok(Selection { topic_models, dimension: Some(dimension), candidates })
}

/// PLSA with the number of topics that agrees best with the teacher.
fn select_plsa(
    settings: &Settings,
    trainer: &TopicTrainer,
    essays: &[Vec<Word<'_>>],
    grades: &[f64],
) -> Result<Selection, Error> {
    let contexts = &trainer.matrix.columns;
    let entry_count: usize = contexts.iter().map(Vec::len).sum();
    let spacing = if entry_count <= MAX_ENTRIES_FOR_DENSE_SEARCH { Spacing::Dense } else { Spacing::Sparse };
    let topic_counts = dimensions_to_try(settings.dimension, contexts.len(), spacing)?;
    let train = |topic_count: usize| trainer.train(None, &[topic_count], settings.measure);
    // One task for each fit, since their costs differ widely. The best is fitted again, so that none need be kept.
    let candidates: Vec<Vec<f64>> =
        topic_counts.par_iter().with_max_len(1).map(|&topic_count| mean_scores(&train(topic_count), essays)).collect();
    let topic_count = topic_counts[best_candidate(&candidates, grades).index];
    Ok(Selection { topic_models: train(topic_count), dimension: Some(topic_count), candidates })
}

/// PLSA-C, which has nothing to search: its one candidate is the mean of its models.
fn combine_plsa(measure: Measure, trainer: &TopicTrainer, essays: &[Vec<Word<'_>>]) -> Selection {
    let topic_models = trainer.train(None, &PLSA_C_TOPIC_COUNTS, measure);
    let candidates = vec![mean_scores(&topic_models, essays)];
    Selection { topic_models, dimension: None, candidates }
}

/// Each essay's score, averaged over the topic models.
fn mean_scores(models: &TopicModels, essays: &[Vec<Word<'_>>]) -> Vec<f64> {
    essays.par_iter().map(|words| mean_or_zero(&models.scores(words).into_vec())).collect()
}

/// The mean and standard deviation of each topic model's scores among one or more essays.
fn fit_standardisers(models: &TopicModels, essays: &[Vec<Word<'_>>]) -> Vec<Standardiser> {
    let scores_by_essay: Vec<Vec<f64>> = essays.par_iter().map(|words| models.scores(words).into_vec()).collect();
    let model_count = scores_by_essay[0].len();
    let fit_model = |model: usize| {
        let scores: Vec<f64> = scores_by_essay.iter().map(|scores| scores[model]).collect();
        Standardiser::fit(&scores)
    };
    (0..model_count).map(fit_model).collect()
}
