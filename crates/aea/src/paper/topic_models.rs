//! LSA and PLSA models of the material, ready to score essays.

use gradus_core::stream;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lsa::{Lsa, LsaSpace};
use super::matrix::{Column, Vocabulary, WordContextMatrix};
use super::plsa::{HeldOutEssay, Plsa};
use crate::material::Material;
use crate::text::{Word, content_words};
use crate::{Measure, Settings};

/// The number of scored essays whose perplexity stops EM (section 3.1).
const HELD_OUT_ESSAYS: usize = 20;
/// The dimension of the LSA model that `auto` takes a feature from. Chosen by hand, so that `auto` needs no search.
const AUTO_LSA_DIMENSION: usize = 30;
/// The numbers of topics of the PLSA models that `auto` averages into a feature. Chosen by hand, small for speed.
const AUTO_PLSA_TOPIC_COUNTS: [usize; 3] = [8, 16, 24];

/// At most one LSA model and any number of PLSA models, over one vocabulary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TopicModels {
    vocabulary: Vocabulary,
    lsa: Option<Lsa>,
    plsa: Vec<Plsa>,
    /// How the PLSA models compare an essay with a context. LSA's measure is built into its vectors.
    measure: Measure,
}

/// An essay's summed similarity to the material by each of the [`TopicModels`].
#[derive(Default)]
pub(crate) struct TopicScores {
    pub lsa: Option<f64>,
    pub plsa: Vec<f64>,
}

impl TopicScores {
    /// All scores in one list, LSA's first.
    pub fn into_vec(self) -> Vec<f64> {
        self.lsa.into_iter().chain(self.plsa).collect()
    }
}

impl TopicModels {
    /// The models behind two of `auto`'s features: LSA, and PLSA by the Hellinger distance.
    ///
    /// `None` with too little material.
    pub fn for_auto(settings: &Settings, material: &Material, essays: &[Vec<Word<'_>>]) -> Option<Self> {
        let trainer = TopicTrainer::new(settings, material, essays)?;
        let space = LsaSpace::new(&trainer.matrix, AUTO_LSA_DIMENSION, Measure::Cosine);
        let lsa = space.truncate(space.rank());
        Some(trainer.train(Some(lsa), &AUTO_PLSA_TOPIC_COUNTS, Measure::Hellinger))
    }

    /// Scores an essay by each model.
    pub fn scores(&self, words: &[Word<'_>]) -> TopicScores {
        let counts = self.vocabulary.counts(content_words(words));
        TopicScores {
            lsa: self.lsa.as_ref().map(|lsa| lsa.score(&self.vocabulary.weigh(&counts))),
            plsa: self.plsa.iter().map(|plsa| plsa.score(&counts, self.measure)).collect(),
        }
    }
}

/// What all topic models of one scorer are fitted to.
pub(super) struct TopicTrainer {
    pub matrix: WordContextMatrix,
    held_out: Vec<HeldOutEssay>,
    seed: u64,
}

impl TopicTrainer {
    /// Counts the material's words, and draws the scored essays that stop EM. `None` with too little material.
    pub fn new(settings: &Settings, material: &Material, essays: &[Vec<Word<'_>>]) -> Option<Self> {
        let matrix = WordContextMatrix::new(&material.contexts(settings.contexts))?;
        let split_alternately = |words: &Vec<Word<'_>>| HeldOutEssay {
            folded_in: matrix.vocabulary.counts(content_words(words).step_by(2)),
            predicted: matrix.vocabulary.counts(content_words(words).skip(1).step_by(2)),
        };
        let mut rng = stream(settings.seed, 0);
        let held_out = essays.choose_multiple(&mut rng, HELD_OUT_ESSAYS).map(split_alternately).collect();
        Some(Self { matrix, held_out, seed: settings.seed })
    }

    /// An essay's counts, weighted as LSA takes them.
    pub fn weighted_counts(&self, words: &[Word<'_>]) -> Column {
        let vocabulary = &self.matrix.vocabulary;
        vocabulary.weigh(&vocabulary.counts(content_words(words)))
    }

    /// Fits a PLSA model with each of these numbers of topics, and puts them beside an LSA model if one is given.
    pub fn train(&self, lsa: Option<Lsa>, topic_counts: &[usize], measure: Measure) -> TopicModels {
        let WordContextMatrix { vocabulary, columns } = &self.matrix;
        let fit = |&topic_count: &usize| Plsa::fit(columns, vocabulary.len(), topic_count, &self.held_out, self.seed);
        let plsa = topic_counts.par_iter().map(fit).collect();
        TopicModels { vocabulary: vocabulary.clone(), lsa, plsa, measure }
    }
}
