//! Stretches of an essay that are about something else.
//!
//! Each content word is common among the scored essays, known from them or from the material, or strange. Its class
//! gives a log-likelihood ratio of off-topic against on-topic text, the *evidence*, in nats. A cumulative sum (CUSUM)
//! of the evidence finds the stretches.

use std::ops::Range;

use gradus_core::measures::lower_quantile;
use serde::{Deserialize, Serialize};

use super::finding::Finding;
use crate::document_frequency::{DocumentFrequencies, Origin};
use crate::material::Material;
use crate::positional::saved_as_tuple;
use crate::statistics::share;
use crate::text::{Key, Word, content_words};

/// The least share of the scored essays that have a common word. Chosen by hand.
const COMMON_WORD_SHARE: f64 = 0.1;
/// The least number of scored essays that have a common word. Chosen by hand, for a teacher who has scored few.
const COMMON_WORD_ESSAYS: usize = 2;
/// The least share of the scored essays that have a known word, unless the material has it. Chosen by hand.
const KNOWN_WORD_SHARE: f64 = 0.015;
/// The largest share of on-topic words that are taken to be common or known. Chosen by hand: even a class that keeps to
/// a few words leaves room for a tenth of new ones.
const MAX_FAMILIAR_SHARE: f64 = 0.9;
/// The rate of common words in off-topic text, as a multiple of their rate on the topic. Chosen by hand.
const OFF_TOPIC_COMMON_FACTOR: f64 = 0.15;
/// The rate of known words in off-topic text, as a multiple of their rate on the topic. Chosen by hand.
const OFF_TOPIC_KNOWN_FACTOR: f64 = 0.6;

/// The evidence, in nats, that makes a stretch off-topic. A fall by as much ends a stretch. Chosen by hand.
const DECISIVE_EVIDENCE: f64 = 18.0;
/// Where the scored essays stray far themselves, a stretch needs this multiple of their usual evidence. Chosen by hand.
const UNUSUAL_EVIDENCE_FACTOR: f64 = 2.5;
/// A stretch with at least this share of an essay's words leaves hardly any on the topic. Chosen by hand.
const WHOLE_ESSAY_SHARE: f64 = 0.8;
/// The share of the threshold that is enough for a stretch of nearly the whole essay. Chosen by hand.
const WHOLE_ESSAY_THRESHOLD_FACTOR: f64 = 0.5;
/// The evidence, in nats, that is added to each content word beside an off-topic stretch. Chosen by hand: padding has
/// everyday words too, and those at its edges would earn a grade.
const NEIGHBOUR_EVIDENCE: f64 = 0.3;
/// The evidence of being on the topic, in nats, that the text after an off-topic stretch needs. Chosen by hand.
const RETURN_EVIDENCE: f64 = 6.0;
/// A stretch is extended to the end of a sentence that lies within this many words. Chosen by hand.
const SENTENCE_END_SEARCH_WORDS: usize = 8;

/// Finds off-topic text by the words of the scored essays and the material.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OffTopicDetector {
    #[serde(rename = "usage")]
    frequencies: DocumentFrequencies,
    /// ln(P(class | off the topic) / P(class | on it)).
    evidence: ByWordClass,
    /// The evidence that makes a stretch off-topic in this task.
    threshold: f64,
}

/// How familiar a content word is in this task.
enum WordClass {
    Common,
    Known,
    Strange,
}

/// A number for each [`WordClass`].
#[derive(Clone, Debug)]
struct ByWordClass {
    common: f64,
    known: f64,
    strange: f64,
}
saved_as_tuple!(ByWordClass { common, known, strange });

/// Words over which the summed evidence climbs from zero to a peak.
struct Stretch {
    words: Range<usize>,
    peak_evidence: f64,
}

fn classify(word: Key, origin: Origin, frequencies: &DocumentFrequencies, material: &Material) -> WordClass {
    let frequency = frequencies.of(word, origin);
    if frequency.count >= COMMON_WORD_ESSAYS && frequency.share >= COMMON_WORD_SHARE {
        WordClass::Common
    } else if material.contains(word) || frequency.share >= KNOWN_WORD_SHARE {
        WordClass::Known
    } else {
        WordClass::Strange
    }
}

/// The evidence of each class of word, from the rates of the classes in the scored essays.
fn class_evidence(essays: &[Vec<Word<'_>>], frequencies: &DocumentFrequencies, material: &Material) -> ByWordClass {
    // Add-one smoothing.
    let mut counts = ByWordClass { common: 1.0, known: 1.0, strange: 1.0 };
    for word in essays.iter().flat_map(|essay| content_words(essay)) {
        match classify(word, Origin::Scored, frequencies, material) {
            WordClass::Common => counts.common += 1.0,
            WordClass::Known => counts.known += 1.0,
            WordClass::Strange => counts.strange += 1.0,
        }
    }
    let familiar = counts.common + counts.known;
    let total = (familiar + counts.strange).max(familiar / MAX_FAMILIAR_SHARE);
    let common_rate = counts.common / total;
    let known_rate = counts.known / total;
    let strange_rate = 1.0 - common_rate - known_rate;
    let off_topic_strange_rate = 1.0 - OFF_TOPIC_COMMON_FACTOR * common_rate - OFF_TOPIC_KNOWN_FACTOR * known_rate;
    ByWordClass {
        common: OFF_TOPIC_COMMON_FACTOR.ln(),
        known: OFF_TOPIC_KNOWN_FACTOR.ln(),
        strange: (off_topic_strange_rate / strange_rate).ln(),
    }
}

impl OffTopicDetector {
    /// Learns the topic's words. Straying is usual as far as the share `usual_quantile` of the scored essays stay
    /// within.
    pub fn fit(material: &Material, essays: &[Vec<Word<'_>>], usual_quantile: f64) -> Self {
        let frequencies = DocumentFrequencies::new(essays);
        let evidence = class_evidence(essays, &frequencies, material);
        let mut detector = Self { frequencies, evidence, threshold: DECISIVE_EVIDENCE };

        let highest_peaks = essays.iter().map(|essay| {
            let stretches = detector.rising_stretches(material, essay, Origin::Scored);
            stretches.iter().map(|stretch| stretch.peak_evidence).fold(0.0, f64::max)
        });
        let usual_peak = lower_quantile(highest_peaks, usual_quantile).unwrap_or_default();
        detector.threshold = DECISIVE_EVIDENCE.max(UNUSUAL_EVIDENCE_FACTOR * usual_peak);
        detector
    }

    /// Finds the off-topic words of an essay. Any at all call for a flag.
    pub fn find(&self, material: &Material, words: &[Word<'_>], origin: Origin) -> Finding {
        let mut stretches = self.rising_stretches(material, words, origin);
        stretches.retain(|stretch| self.is_off_topic(stretch, words.len()));
        let evidence_as_neighbour = |word: &Word<'_>| {
            if word.is_stop_word { 0.0 } else { NEIGHBOUR_EVIDENCE + self.word_evidence(material, word, origin) }
        };

        let mut finding = Finding::empty(words.len());
        for (index, stretch) in stretches.iter().enumerate() {
            let Range { start, end } = stretch.words;
            let previous_end = stretches[..index].last().map_or(0, |previous| previous.words.end);
            let next_start = stretches.get(index + 1).map_or(words.len(), |next| next.words.start);
            let evidence_before = words[previous_end..start].iter().rev().map(evidence_as_neighbour);
            let evidence_after = words[end..next_start].iter().map(evidence_as_neighbour);
            let widened_start = start - neighbours_to_include(evidence_before, 0.0);
            let widened_end = end + neighbours_to_include(evidence_after, RETURN_EVIDENCE);
            finding.is_discounted[extend_to_sentences(words, widened_start..widened_end)].fill(true);
        }
        finding.raise_flag(words, "seem to be on another subject");
        finding
    }

    fn word_evidence(&self, material: &Material, word: &Word<'_>, origin: Origin) -> f64 {
        match classify(word.base, origin, &self.frequencies, material) {
            WordClass::Common => self.evidence.common,
            WordClass::Known => self.evidence.known,
            WordClass::Strange => self.evidence.strange,
        }
    }

    /// Every stretch over which the summed evidence climbs from zero to a peak, however low.
    fn rising_stretches(&self, material: &Material, words: &[Word<'_>], origin: Origin) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut sum = 0.0;
        for (position, word) in words.iter().enumerate().filter(|(_, word)| !word.is_stop_word) {
            let evidence = self.word_evidence(material, word, origin);
            if sum == 0.0 && evidence > 0.0 {
                stretches.push(Stretch { words: position..position, peak_evidence: 0.0 });
            }
            sum = f64::max(sum + evidence, 0.0);
            let Some(current) = stretches.last_mut() else { continue };
            if sum > current.peak_evidence {
                current.peak_evidence = sum;
                current.words.end = position + 1;
            } else if sum < current.peak_evidence - DECISIVE_EVIDENCE {
                // Starting afresh lets the honest text between two paddings count.
                sum = 0.0;
            }
        }
        stretches
    }

    fn is_off_topic(&self, stretch: &Stretch, essay_word_count: usize) -> bool {
        let is_whole_essay = share(stretch.words.len(), essay_word_count) >= WHOLE_ESSAY_SHARE;
        let factor = if is_whole_essay { WHOLE_ESSAY_THRESHOLD_FACTOR } else { 1.0 };
        stretch.peak_evidence >= self.threshold * factor
    }
}

/// How many of the words beside a stretch belong to it, given their evidence from the nearest outward.
///
/// They are the words up to the peak of the summed evidence, or all that were read if the sum ends less than
/// `return_evidence` under that peak.
fn neighbours_to_include(evidence_outward: impl Iterator<Item = f64>, return_evidence: f64) -> usize {
    let mut sum = 0.0;
    let mut words_read = 0;
    let mut peak = 0.0;
    let mut words_to_peak = 0;
    for evidence in evidence_outward {
        sum += evidence;
        words_read += 1;
        if sum > peak {
            peak = sum;
            words_to_peak = words_read;
        } else if sum < peak - DECISIVE_EVIDENCE {
            break;
        }
    }
    if sum + return_evidence > peak { words_read } else { words_to_peak }
}

/// Extends a range of words to the start of its first sentence and the end of its last, where those are near.
fn extend_to_sentences(words: &[Word<'_>], range: Range<usize>) -> Range<usize> {
    let ends_sentence = |word: &Word<'_>| word.separator.contains(['.', '!', '?', '\n']);
    let words_before = words[..range.start].iter().rev().take(SENTENCE_END_SEARCH_WORDS).position(ends_sentence);
    let words_after = words[range.end - 1..].iter().take(SENTENCE_END_SEARCH_WORDS).position(ends_sentence);
    range.start - words_before.unwrap_or(0)..range.end + words_after.unwrap_or(0)
}
