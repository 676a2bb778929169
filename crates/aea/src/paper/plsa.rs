//! Probabilistic latent semantic analysis, by tempered EM (section 2.3, after Hofmann, 2001).
//!
//! Each context d is a mixture P(z | d) of topics z, and each topic a distribution P(w | z) over words w. With the
//! counts n(d, w) and an inverse temperature β, one step of EM is
//!
//! ```text
//! P(z | d, w) ∝ [P(w | z) P(z | d)]^β       (Eq. 4)
//! P(w | z)    ∝ Σ_d n(d, w) P(z | d, w)     (Eq. 2)
//! P(z | d)    ∝ Σ_w n(d, w) P(z | d, w)     (Eq. 3)
//! ```
//!
//! A probability is called *tempered* here when it is raised to the power β.

use gradus_core::stream;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::matrix::Column;
use crate::Measure;
use crate::statistics::ratio_or_zero;
use crate::vector::{add_scaled, dot};

/// η of Hofmann's schedule: the factor by which β is lowered when EM stops improving. Chosen by hand.
const BETA_FACTOR: f64 = 0.9;
/// The most steps of EM after the warm-up. Chosen by hand, to bound the time of a fit.
const MAX_STEPS: usize = 200;
/// The number of steps that are taken unchecked. Chosen by hand: a random start is nearly symmetric, and the first
/// steps hardly move the perplexity either way.
const WARM_UP_STEPS: usize = 5;
/// The number of steps of EM that fold an essay in. Chosen by hand.
const FOLD_IN_STEPS: usize = 12;
/// The fall in the logarithm of the held-out perplexity, in nats a word, that counts as an improvement. Chosen by hand.
const MIN_IMPROVEMENT: f64 = 1e-4;
/// The least weight of an outcome before normalising. Chosen by hand, to keep clear of zero and of slow subnormal
/// numbers.
const MIN_PROBABILITY: f64 = 1e-12;

/// A PLSA model of the material.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plsa {
    /// P(w | z), by word and then by topic.
    #[serde(rename = "words")]
    word_probabilities: Vec<Vec<f64>>,
    /// P(z | d), by context and then by topic.
    #[serde(rename = "contexts")]
    context_mixtures: Vec<Vec<f64>>,
    /// The inverse temperature of the last step.
    beta: f64,
}

/// The counts of an essay that a model is tested on. Half of its words are folded in, and the other half predicted.
pub(super) struct HeldOutEssay {
    pub folded_in: Column,
    pub predicted: Column,
}

/// Scales weights so that they sum to 1, with none at zero.
fn normalise(weights: &mut [f64]) {
    for weight in weights.iter_mut() {
        *weight = weight.max(MIN_PROBABILITY);
    }
    let total: f64 = weights.iter().sum();
    for weight in weights {
        *weight /= total;
    }
}

/// Raises probabilities to the power β.
fn temper(probabilities: &[f64], beta: f64) -> Vec<f64> {
    probabilities.iter().map(|&p| if beta == 1.0 { p } else { p.powf(beta) }).collect()
}

fn multiply_elementwise(values: &mut [f64], factors: &[f64]) {
    for (value, factor) in values.iter_mut().zip(factors) {
        *value *= factor;
    }
}

/// The E-step (Eq. 4) and the M-step of the `mixture` P(z | d) (Eq. 3), for one context or essay with these `counts`.
///
/// For each word, `on_word` gets its row, a factor c and the tempered mixture from before the step, such that
/// n(d, w) P(z | d, w) = c · P(w | z)^β · P(z | d)^β.
fn update_mixture(
    tempered_words: &[Vec<f64>],
    counts: &Column,
    mixture: &mut [f64],
    beta: f64,
    mut on_word: impl FnMut(usize, f64, &[f64]),
) {
    let tempered_mixture = temper(mixture, beta);
    mixture.fill(0.0);
    for &(row, count) in counts {
        let Some(tempered_word) = tempered_words.get(row) else { continue };
        let factor = count / dot(tempered_word, &tempered_mixture).max(f64::MIN_POSITIVE);
        add_scaled(mixture, factor, tempered_word);
        on_word(row, factor, &tempered_mixture);
    }
    // P(z | d)^β is common to all terms of the sum over words, so it is multiplied in once.
    multiply_elementwise(mixture, &tempered_mixture);
    normalise(mixture);
}

impl Plsa {
    /// A random start for EM. Each number of topics has a random stream of its own.
    fn random(word_count: usize, context_count: usize, topic_count: usize, seed: u64) -> Self {
        let mut rng = stream(seed, topic_count as u64);
        let mut random_row = || -> Vec<f64> { (0..topic_count).map(|_| rng.random()).collect() };
        let word_probabilities = (0..word_count).map(|_| random_row()).collect();
        let context_mixtures = (0..context_count).map(|_| random_row()).collect();
        let mut model = Self { word_probabilities, context_mixtures, beta: 1.0 };
        for mixture in &mut model.context_mixtures {
            normalise(mixture);
        }
        model.normalise_topics();
        model
    }

    /// Fits the contexts' counts by Hofmann's schedule: plain EM until the held-out perplexity stops falling, then on
    /// with β ← ηβ for as long as that helps.
    pub fn fit(
        contexts: &[Column],
        word_count: usize,
        topic_count: usize,
        held_out: &[HeldOutEssay],
        seed: u64,
    ) -> Self {
        let mut best = Self::random(word_count, contexts.len(), topic_count, seed);
        for _ in 0..WARM_UP_STEPS {
            best = best.em_step(contexts, 1.0);
        }
        let mut best_ln_perplexity = best.ln_perplexity(held_out);
        let mut beta = 1.0;
        let mut has_beta_helped = true;
        for _ in 0..MAX_STEPS {
            let next = best.em_step(contexts, beta);
            let ln_perplexity = next.ln_perplexity(held_out);
            if ln_perplexity < best_ln_perplexity - MIN_IMPROVEMENT {
                best = next;
                best_ln_perplexity = ln_perplexity;
                has_beta_helped = true;
            } else if has_beta_helped {
                beta *= BETA_FACTOR;
                has_beta_helped = false;
            } else {
                break;
            }
        }
        tracing::debug!(topics = topic_count, beta = best.beta, perplexity = best_ln_perplexity.exp(), "PLSA");
        best
    }

    fn topic_count(&self) -> usize {
        self.context_mixtures.first().map_or(0, Vec::len)
    }

    /// P(w | z)^β, by word and then by topic.
    fn tempered_words(&self, beta: f64) -> Vec<Vec<f64>> {
        self.word_probabilities.iter().map(|word| temper(word, beta)).collect()
    }

    /// Scales each topic's weights so that they sum to 1 over the words, with none at zero.
    fn normalise_topics(&mut self) {
        let mut topic_totals = vec![0.0; self.topic_count()];
        for word in &mut self.word_probabilities {
            for (weight, total) in word.iter_mut().zip(&mut topic_totals) {
                *weight = weight.max(MIN_PROBABILITY);
                *total += *weight;
            }
        }
        for word in &mut self.word_probabilities {
            for (weight, total) in word.iter_mut().zip(&topic_totals) {
                *weight /= total;
            }
        }
    }

    /// The model after one step of tempered EM (Eq. 2 to 4).
    fn em_step(&self, contexts: &[Column], beta: f64) -> Self {
        let tempered_words = self.tempered_words(beta);
        let mut context_mixtures = self.context_mixtures.clone();
        let mut word_weights = vec![vec![0.0; self.topic_count()]; self.word_probabilities.len()];
        for (counts, mixture) in contexts.iter().zip(&mut context_mixtures) {
            update_mixture(&tempered_words, counts, mixture, beta, |row, factor, tempered_mixture| {
                add_scaled(&mut word_weights[row], factor, tempered_mixture);
            });
        }
        // P(w | z)^β is common to all terms of the sum over contexts, so it is multiplied in once.
        for (weights, tempered_word) in word_weights.iter_mut().zip(&tempered_words) {
            multiply_elementwise(weights, tempered_word);
        }
        let mut next = Self { word_probabilities: word_weights, context_mixtures, beta };
        next.normalise_topics();
        next
    }

    /// An essay's mixture P(z | q), by EM with P(w | z) held fixed.
    fn fold_in(&self, essay: &Column) -> Vec<f64> {
        // Tempering is costly, so only the essay's words are tempered, and they get new rows.
        let mut tempered_words = Vec::with_capacity(essay.len());
        let mut counts = Column::with_capacity(essay.len());
        for &(row, count) in essay {
            if let Some(word) = self.word_probabilities.get(row) {
                counts.push((tempered_words.len(), count));
                tempered_words.push(temper(word, self.beta));
            }
        }
        self.fold_in_tempered(&tempered_words, &counts)
    }

    /// [`fold_in`](Self::fold_in), for an essay whose rows index words that are tempered already.
    fn fold_in_tempered(&self, tempered_words: &[Vec<f64>], essay: &Column) -> Vec<f64> {
        let mut mixture = vec![1.0 / self.topic_count() as f64; self.topic_count()];
        for _ in 0..FOLD_IN_STEPS {
            update_mixture(tempered_words, essay, &mut mixture, self.beta, |_, _, _| ());
        }
        mixture
    }

    /// Σ_w n(w) ln P(w), for words that are drawn from this mixture of topics.
    fn ln_likelihood(&self, counts: &Column, mixture: &[f64]) -> f64 {
        counts.iter().map(|&(row, count)| count * dot(&self.word_probabilities[row], mixture).ln()).sum()
    }

    /// The logarithm of the perplexity (Eq. 5) of the essays' predicted halves.
    fn ln_perplexity(&self, essays: &[HeldOutEssay]) -> f64 {
        let tempered_words = self.tempered_words(self.beta);
        let essay_ln_likelihood = |essay: &HeldOutEssay| {
            let mixture = self.fold_in_tempered(&tempered_words, &essay.folded_in);
            self.ln_likelihood(&essay.predicted, &mixture)
        };
        let ln_likelihood: f64 = essays.iter().map(essay_ln_likelihood).sum();
        let word_count: f64 = essays.iter().flat_map(|essay| &essay.predicted).map(|&(_row, count)| count).sum();
        -ratio_or_zero(ln_likelihood, word_count)
    }

    /// The sum of an essay's similarities to the contexts, from its counts. Zero if it has no word of the material.
    pub fn score(&self, essay: &Column, measure: Measure) -> f64 {
        if essay.is_empty() {
            return 0.0;
        }
        let essay_mixture = self.fold_in(essay);
        self.context_mixtures.iter().map(|context_mixture| similarity(&essay_mixture, context_mixture, measure)).sum()
    }
}

/// The similarity of two distributions p and q over the topics, from 0 to 1.
fn similarity(p: &[f64], q: &[f64], measure: Measure) -> f64 {
    let pairs = p.iter().zip(q);
    match measure {
        Measure::Cosine | Measure::FoldedCosine => ratio_or_zero(dot(p, q), (dot(p, p) * dot(q, q)).sqrt()),
        Measure::Hellinger => pairs.map(|(p, q)| (p * q).sqrt()).sum(),
        Measure::JensenShannon => {
            let bits_from_midpoint = |p: f64, q: f64| p * (2.0 * p / (p + q)).log2();
            let divergence: f64 =
                pairs.map(|(&p, &q)| (bits_from_midpoint(p, q) + bits_from_midpoint(q, p)) / 2.0).sum();
            1.0 - divergence
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paper::svd::tests::random_counts;

    #[test]
    fn plain_em_never_lowers_the_likelihood() {
        for seed in 0..10 {
            let contexts = random_counts(30, 15, seed).columns;
            let mut model = Plsa::random(30, 15, 2 + seed as usize, seed);
            let mut history: Vec<f64> = Vec::new();
            for _ in 0..80 {
                let with_mixtures = contexts.iter().zip(&model.context_mixtures);
                history.push(with_mixtures.map(|(counts, mixture)| model.ln_likelihood(counts, mixture)).sum());
                model = model.em_step(&contexts, 1.0);
            }
            assert!(history.windows(2).all(|pair| pair[1] >= pair[0] - 1e-8), "{history:?}");
            assert!(history[79] > history[0] + 10.0);
        }
    }

    #[test]
    fn a_tempered_step_is_the_equations_written_out() {
        const WORDS: usize = 8;
        const CONTEXTS: usize = 5;
        const TOPICS: usize = 3;
        const BETA: f64 = 0.7;
        let counts = random_counts(WORDS, CONTEXTS, 1);
        let model = Plsa::random(WORDS, CONTEXTS, TOPICS, 1);
        let next = model.em_step(&counts.columns, BETA);

        let joint =
            |w: usize, d: usize, z: usize| (model.word_probabilities[w][z] * model.context_mixtures[d][z]).powf(BETA);
        let posterior = |w, d, z| joint(w, d, z) / (0..TOPICS).map(|z| joint(w, d, z)).sum::<f64>();
        let expected_count = |w, d, z| counts.dense[(w, d)] * posterior(w, d, z);
        let word_total = |w, z| (0..CONTEXTS).map(|d| expected_count(w, d, z)).sum::<f64>();
        for z in 0..TOPICS {
            let topic_total: f64 = (0..WORDS).map(|w| word_total(w, z)).sum();
            for w in 0..WORDS {
                assert!((next.word_probabilities[w][z] - word_total(w, z) / topic_total).abs() < 1e-9);
            }
            for d in (0..CONTEXTS).filter(|&d| !counts.columns[d].is_empty()) {
                let context_total: f64 = (0..WORDS).map(|w| expected_count(w, d, z)).sum();
                assert!((next.context_mixtures[d][z] - context_total / counts.dense.column(d).sum()).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn tempering_predicts_unseen_words_better_than_em_run_to_its_end() {
        let columns = random_counts(40, 80, 2).columns;
        // Columns that lie 20 apart have the same topic.
        let essay =
            |index: usize| HeldOutEssay { folded_in: columns[index].clone(), predicted: columns[index + 20].clone() };
        let material = &columns[..16];
        let stopping_essays: Vec<_> = (16..28).map(essay).collect();
        let test_essays: Vec<_> = (48..60).map(essay).collect();

        let tempered = Plsa::fit(material, 40, 12, &stopping_essays, 1);
        let mut plain = Plsa::random(40, 16, 12, 1);
        for _ in 0..200 {
            plain = plain.em_step(material, 1.0);
        }
        assert!(tempered.beta < 1.0);
        assert!(tempered.ln_perplexity(&test_essays) < plain.ln_perplexity(&test_essays) - 0.1);
    }

    #[test]
    fn folding_in_finds_the_mix_of_topics_that_share_no_word() {
        let model = Plsa {
            word_probabilities: vec![
                vec![0.5, MIN_PROBABILITY],
                vec![0.5, MIN_PROBABILITY],
                vec![MIN_PROBABILITY, 1.0],
            ],
            context_mixtures: vec![vec![0.75, 0.25]],
            beta: 1.0,
        };
        let essay = vec![(0, 2.0), (1, 1.0), (2, 1.0)];
        assert!((model.fold_in(&essay)[0] - 0.75).abs() < 1e-9);
        for measure in [Measure::Cosine, Measure::Hellinger, Measure::JensenShannon] {
            assert!((model.score(&essay, measure) - 1.0).abs() < 1e-9);
            assert!(similarity(&[1.0, MIN_PROBABILITY], &[MIN_PROBABILITY, 1.0], measure) < 1e-5);
        }
    }
}
