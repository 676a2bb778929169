//! Probabilistic latent semantic analysis, by tempered EM (section 2.3).

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::matrix::Column;
use crate::Measure;
use crate::numbers::{add_scaled, dot, ratio, stream};

/// η: each cooling multiplies β by it.
const COOLING: f64 = 0.9;
const MAX_STEPS: usize = 200;
/// A random start is nearly symmetric, and the first steps hardly move the perplexity either way.
const FIRST_STEPS: usize = 5;
const FOLDING_STEPS: usize = 12;
/// A step improves the held-out perplexity if its logarithm falls by this much.
const PROGRESS: f64 = 1e-4;
/// Keeps probabilities clear of zero, and of the slow subnormal numbers.
const FLOOR: f64 = 1e-12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plsa {
    /// P(w | z), by word.
    words: Vec<Vec<f64>>,
    /// P(z | d), by context.
    contexts: Vec<Vec<f64>>,
    beta: f64,
}

/// An essay that the model is tested on. Half of its words are folded in, and the other half predicted.
pub(crate) struct HeldOut {
    pub shown: Column,
    pub hidden: Column,
}

fn normalise(values: &mut [f64]) {
    values.iter_mut().for_each(|value| *value = value.max(FLOOR));
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

fn powers(values: &[f64], beta: f64) -> Vec<f64> {
    values.iter().map(|&value| if beta == 1.0 { value } else { value.powf(beta) }).collect()
}

/// One E-step (Eq. 4) and the M-step for P(z | d) (Eq. 3), given P(w | z)^β. `each` gets n(d, w) P(z | d, w) as a factor
/// of P(w | z)^β P(z | d)^β.
fn update(words: &[Vec<f64>], column: &Column, mix: &mut [f64], beta: f64, mut each: impl FnMut(usize, f64, &[f64])) {
    let tempered = powers(mix, beta);
    mix.fill(0.0);
    for (row, word, count) in column.iter().filter_map(|&(row, count)| Some((row, words.get(row)?, count))) {
        let factor = count / dot(word, &tempered).max(f64::MIN_POSITIVE);
        add_scaled(mix, factor, word);
        each(row, factor, &tempered);
    }
    mix.iter_mut().zip(&tempered).for_each(|(sum, tempered)| *sum *= tempered);
    normalise(mix);
}

impl Plsa {
    fn random(words: usize, contexts: usize, topics: usize, seed: u64) -> Self {
        let mut stream = stream(seed, topics as u64);
        let mut rows = |count| (0..count).map(|_| (0..topics).map(|_| stream.random()).collect()).collect();
        let mut model = Self { words: rows(words), contexts: rows(contexts), beta: 1.0 };
        model.contexts.iter_mut().for_each(|mix| normalise(mix));
        model.normalise_words();
        model
    }

    /// Hofmann's schedule: plain EM until the held-out perplexity stops falling, then on with β ← ηβ for as long as
    /// that helps.
    pub fn fit(columns: &[Column], words: usize, topics: usize, held_out: &[HeldOut], seed: u64) -> Self {
        let mut best = Self::random(words, columns.len(), topics, seed);
        (0..FIRST_STEPS).for_each(|_| best = best.step(columns, 1.0));
        let (mut lowest, mut beta, mut has_helped) = (best.ln_perplexity(held_out), 1.0, true);
        for _ in 0..MAX_STEPS {
            let next = best.step(columns, beta);
            let perplexity = next.ln_perplexity(held_out);
            if perplexity < lowest - PROGRESS {
                (best, lowest, has_helped) = (next, perplexity, true);
            } else if std::mem::take(&mut has_helped) {
                beta *= COOLING;
            } else {
                break;
            }
        }
        tracing::debug!(topics, beta = best.beta, perplexity = lowest.exp(), "PLSA");
        best
    }

    fn topics(&self) -> usize {
        self.contexts.first().map_or(0, Vec::len)
    }

    fn tempered(&self, beta: f64) -> Vec<Vec<f64>> {
        self.words.iter().map(|word| powers(word, beta)).collect()
    }

    fn normalise_words(&mut self) {
        let mut totals = vec![0.0; self.topics()];
        self.words.iter_mut().flatten().for_each(|value| *value = value.max(FLOOR));
        self.words.iter().for_each(|word| add_scaled(&mut totals, 1.0, word));
        self.words.iter_mut().flat_map(|word| word.iter_mut().zip(&totals)).for_each(|(value, total)| *value /= total);
    }

    /// Equations 2 to 4.
    fn step(&self, columns: &[Column], beta: f64) -> Self {
        let (tempered, mut contexts) = (self.tempered(beta), self.contexts.clone());
        let mut words = vec![vec![0.0; self.topics()]; self.words.len()];
        for (column, mix) in columns.iter().zip(&mut contexts) {
            update(&tempered, column, mix, beta, |row, factor, mix| add_scaled(&mut words[row], factor, mix));
        }
        words.iter_mut().flatten().zip(tempered.iter().flatten()).for_each(|(sum, tempered)| *sum *= tempered);
        let mut next = Self { words, contexts, beta };
        next.normalise_words();
        next
    }

    /// P(z | q), with P(w | z) kept as it is.
    fn fold(&self, essay: &Column) -> Vec<f64> {
        let tempered = |&(row, count): &(usize, f64)| Some((powers(self.words.get(row)?, self.beta), count));
        let (words, counts): (Vec<Vec<f64>>, Vec<f64>) = essay.iter().filter_map(tempered).unzip();
        self.fold_with(&words, &counts.into_iter().enumerate().collect())
    }

    fn fold_with(&self, tempered: &[Vec<f64>], essay: &Column) -> Vec<f64> {
        let mut mix = vec![1.0 / self.topics() as f64; self.topics()];
        (0..FOLDING_STEPS).for_each(|_| update(tempered, essay, &mut mix, self.beta, |_, _, _| ()));
        mix
    }

    fn ln_likelihood(&self, column: &Column, mix: &[f64]) -> f64 {
        column.iter().map(|&(row, count)| count * dot(&self.words[row], mix).ln()).sum()
    }

    /// Of Eq. 5.
    fn ln_perplexity(&self, essays: &[HeldOut]) -> f64 {
        let tempered = self.tempered(self.beta);
        let one = |essay: &HeldOut| self.ln_likelihood(&essay.hidden, &self.fold_with(&tempered, &essay.shown));
        -ratio(essays.iter().map(one).sum(), essays.iter().flat_map(|essay| &essay.hidden).map(|entry| entry.1).sum())
    }

    /// The similarity of an essay's counts to each context, summed. An essay with no word of the material has none.
    pub fn score(&self, essay: &Column, measure: Measure) -> f64 {
        if essay.is_empty() {
            return 0.0;
        }
        let mix = self.fold(essay);
        self.contexts.iter().map(|context| similarity(&mix, context, measure)).sum()
    }
}

fn similarity(p: &[f64], q: &[f64], measure: Measure) -> f64 {
    let pairs = p.iter().zip(q);
    let bits = |p: f64, q: f64| p * (2.0 * p / (p + q)).log2();
    match measure {
        Measure::Cosine | Measure::FoldedCosine => ratio(dot(p, q), (dot(p, p) * dot(q, q)).sqrt()),
        Measure::Hellinger => pairs.map(|(p, q)| (p * q).sqrt()).sum(),
        Measure::JensenShannon => 1.0 - pairs.map(|(&p, &q)| (bits(p, q) + bits(q, p)) / 2.0).sum::<f64>(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paper::svd::tests::random;

    #[test]
    fn plain_em_never_lowers_the_likelihood() {
        for seed in 0..10 {
            let (columns, _) = random(30, 15, seed);
            let total =
                |model: &Plsa| columns.iter().zip(&model.contexts).map(|(c, mix)| model.ln_likelihood(c, mix)).sum();
            let models = std::iter::successors(Some(Plsa::random(30, 15, 2 + seed as usize, seed)), |m| {
                Some(m.step(&columns, 1.0))
            });
            let path: Vec<f64> = models.take(80).map(|model| total(&model)).collect();
            assert!(path.windows(2).all(|pair| pair[1] >= pair[0] - 1e-8), "{path:?}");
            assert!(path[79] > path[0] + 10.0);
        }
    }

    #[test]
    fn a_tempered_step_is_the_equations_written_out() {
        let ((columns, counts), model) = (random(8, 5, 1), Plsa::random(8, 5, 3, 1));
        let joint = |w: usize, d: usize, z: usize| (model.words[w][z] * model.contexts[d][z]).powf(0.7);
        let expected = |w, d, z| counts[(w, d)] * joint(w, d, z) / (0..3).map(|z| joint(w, d, z)).sum::<f64>();
        let of_word = |w, z| (0..5).map(|d| expected(w, d, z)).sum::<f64>();
        let next = model.step(&columns, 0.7);
        for (w, d, z) in (0..120).map(|n| (n % 8, n / 8 % 5, n / 40)).filter(|&(_, d, _)| !columns[d].is_empty()) {
            assert!((next.words[w][z] - of_word(w, z) / (0..8).map(|w| of_word(w, z)).sum::<f64>()).abs() < 1e-9);
            let of_context = (0..8).map(|w| expected(w, d, z)).sum::<f64>() / counts.column(d).sum();
            assert!((next.contexts[d][z] - of_context).abs() < 1e-9);
        }
    }

    #[test]
    fn tempering_predicts_unseen_words_better_than_em_run_to_its_end() {
        let (columns, _) = random(40, 80, 2);
        let unseen = |d: usize| HeldOut { shown: columns[d].clone(), hidden: columns[d + 20].clone() };
        let (material, stopping, testing): (_, Vec<_>, Vec<_>) =
            (&columns[..16], (16..28).map(unseen).collect(), (48..60).map(unseen).collect());
        let tempered = Plsa::fit(material, 40, 12, &stopping, 1);
        let plain = (0..200).fold(Plsa::random(40, 16, 12, 1), |model, _| model.step(material, 1.0));
        assert!(tempered.beta < 1.0 && tempered.ln_perplexity(&testing) < plain.ln_perplexity(&testing) - 0.1);
    }

    #[test]
    fn folding_in_finds_the_mix_of_topics_that_share_no_word() {
        let words = vec![vec![0.5, FLOOR], vec![0.5, FLOOR], vec![FLOOR, 1.0]];
        let model = Plsa { words, contexts: vec![vec![0.75, 0.25]], beta: 1.0 };
        let essay = vec![(0, 2.0), (1, 1.0), (2, 1.0)];
        assert!((model.fold(&essay)[0] - 0.75).abs() < 1e-9);
        for measure in [Measure::Cosine, Measure::Hellinger, Measure::JensenShannon] {
            assert!((model.score(&essay, measure) - 1.0).abs() < 1e-9);
            assert!(similarity(&[1.0, FLOOR], &[FLOOR, 1.0], measure) < 1e-5);
        }
    }
}
