//! Compares an essay with each scored essay, by every kernel.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kernel::{KernelTerms, Products};
use super::meaning::MeaningIndex;
use super::shared_terms::{SharedTerms, content_terms, ngram_terms};
use crate::document_frequency::{DocumentFrequencies, Origin};
use crate::features::Features;
use crate::material::Material;
use crate::paper::TopicModels;
use crate::statistics::{Standardiser, mean_or_zero, ratio_or_zero};
use crate::text::{Word, tokenise};
use crate::tf_idf::{Term, TfIdfIndex, character_terms, word_terms};
use crate::{Encoder, Error, Settings};

/// An essay as the Gaussian processes see it.
pub(super) struct Comparison {
    pub z_scores: Features,
    pub with_scored: Vec<KernelTerms>,
    /// Only this has noise.
    pub with_itself: KernelTerms,
}

/// The scored essays, indexed. It knows none of their grades.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Comparer {
    frequencies: DocumentFrequencies,
    topic_models: Option<TopicModels>,
    standardisers: [Standardiser; Features::LEN],
    scored_z_scores: Vec<Features>,
    mean_words: f64,
    words: TfIdfIndex,
    characters: TfIdfIndex,
    ngrams: SharedTerms,
    /// Nothing without a reference.
    reference_ngrams: Option<SharedTerms>,
    reference_words: SharedTerms,
    meaning: Option<MeaningIndex>,
}

fn of_each<T: Send>(essays: &[Vec<Word<'_>>], measure: impl Fn(&[Word<'_>]) -> T + Sync) -> Vec<T> {
    essays.par_iter().map(|words| measure(words)).collect()
}

impl Comparer {
    pub fn new(settings: &Settings, material: &Material, essays: &[Vec<Word<'_>>]) -> Result<Self, Error> {
        let frequencies = DocumentFrequencies::new(essays);
        let topic_models = if settings.topics { TopicModels::for_auto(settings, material, essays) } else { None };
        let features = of_each(essays, |words| {
            Features::measure(words, Origin::Scored, material, &frequencies, topic_models.as_ref())
        });
        let standardisers = Features::standardisers(&features);

        let reference = material.reference();
        let reference_words: Vec<Word<'_>> =
            reference.iter().flat_map(|text| tokenise(text, material.language)).collect();
        let of_reference =
            |terms: fn(&[Word<'_>]) -> Vec<Term>| (!reference.is_empty()).then(|| terms(&reference_words));
        let ngram_sets = of_each(essays, ngram_terms);
        let ngrams = SharedTerms::new(&ngram_sets, None);
        let reference_ngrams = of_reference(ngram_terms).map(|only| SharedTerms::new(&ngram_sets, Some(only)));
        drop(ngram_sets);

        let encoder = settings.encoder.as_deref();
        Ok(Self {
            frequencies,
            topic_models,
            standardisers,
            scored_z_scores: features.iter().map(|features| features.z_scores(&standardisers)).collect(),
            mean_words: mean_or_zero(&of_each(essays, |words| words.len() as f64)),
            words: TfIdfIndex::new(&of_each(essays, word_terms)),
            characters: TfIdfIndex::new(&of_each(essays, character_terms)),
            ngrams,
            reference_ngrams,
            reference_words: SharedTerms::new(&of_each(essays, content_terms), of_reference(content_terms)),
            meaning: encoder.map(|encoder| MeaningIndex::new(essays, &reference, encoder)).transpose()?,
        })
    }

    pub fn scored_z_scores(&self) -> std::slice::Iter<'_, Features> {
        self.scored_z_scores.iter()
    }

    /// The name and the fingerprint of the encoder that it needs.
    pub fn encoder(&self) -> Option<(&str, &str)> {
        self.meaning.as_ref().map(|meaning| (&*meaning.encoder_name, &*meaning.encoder_fingerprint))
    }

    /// The terms with the scored essays before the one with the index `first` mean nothing. A kernel matrix is
    /// symmetric, and leaving them out saves time.
    pub fn compare(
        &self,
        material: &Material,
        words: &[Word<'_>],
        origin: Origin,
        first: usize,
        encoder: Option<&dyn Encoder>,
    ) -> Result<Comparison, Error> {
        let features = Features::measure(words, origin, material, &self.frequencies, self.topic_models.as_ref());
        let z_scores = features.z_scores(&self.standardisers);
        let others = self.scored_z_scores.iter().chain([&z_scores]);
        let mut terms: Vec<KernelTerms> = others.map(|other| KernelTerms::of_features(&z_scores, other)).collect();
        let mut set = |field: fn(&mut KernelTerms) -> &mut f64, values: &Products| {
            terms.iter_mut().zip(values).for_each(|(terms, &value)| *field(terms) = value);
        };

        set(|terms| &mut terms.word_cosine, &self.words.cosines_from(first, &word_terms(words)));
        set(|terms| &mut terms.character_cosine, &self.characters.cosines_from(first, &character_terms(words)));
        let ngrams = ngram_terms(words);
        let shared = self.ngrams.products(&ngrams);
        set(|terms| &mut terms.shared_ngrams, &shared);
        let of_reference = self.reference_ngrams.as_ref().map(|index| index.products(&ngrams));
        set(|terms| &mut terms.reference_ngrams, &of_reference.unwrap_or(shared));
        set(|terms| &mut terms.reference_words, &self.reference_words.products(&content_terms(words)));
        if let Some(meaning) = &self.meaning {
            let products = meaning.products(words, encoder)?;
            set(|terms| &mut terms.token_matches, &products.matches);
            set(|terms| &mut terms.close_token_matches, &products.close_matches);
            set(|terms| &mut terms.reference_token_matches, &products.reference_matches);
            set(|terms| &mut terms.mean_vector, &products.mean_vector);
        }

        let with_itself = KernelTerms {
            word_cosine: 1.0,
            character_cosine: 1.0,
            noise: 1.0,
            noise_by_length: ratio_or_zero(words.len() as f64, self.mean_words),
            ..terms.pop().unwrap_or_default()
        };
        Ok(Comparison { z_scores, with_scored: terms, with_itself })
    }
}

impl Comparison {
    /// The row of the kernel matrix, for the scored essay with this index.
    pub fn into_row(mut self, index: usize) -> Vec<KernelTerms> {
        self.with_scored[index] = self.with_itself;
        self.with_scored
    }
}
