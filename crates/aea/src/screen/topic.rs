//! Stretches of an essay that are about something else.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::usage::{Among, Usage};
use crate::material::Material;
use crate::numbers::quantile;
use crate::text::{Key, Word, content};

/// Text on another subject has this share of the usual rates of common and of known words.
const OFF_TOPIC_RATES: [f64; 2] = [0.15, 0.6];
/// The log-likelihood ratio that a stretch needs, unless the scored essays stray so far that it needs more.
const LEAST_EVIDENCE: f64 = 18.0;
const OVER_USUAL: f64 = 2.5;
/// Padding has everyday words too. So beside a stretch that strays, each word is this much more suspect, and the text
/// that follows it counts only on this much evidence of being on the topic.
const SUSPICION: f64 = 0.3;
const RETURN: f64 = 6.0;

/// Content words are common among the scored essays, known from them or the material, or strange.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Topic {
    usage: Usage,
    /// ln(P(kind | off the topic) / P(kind | on it)).
    evidence: [f64; 3],
    threshold: f64,
}

impl Topic {
    pub fn new(material: &Material, essays: &[Vec<Word<'_>>]) -> Self {
        let (mut topic, mut counts) =
            (Self { usage: Usage::new(essays), evidence: [0.0; 3], threshold: 0.0 }, [1.0; 3]);
        essays
            .iter()
            .flat_map(|essay| content(essay))
            .for_each(|word| counts[topic.kind(material, word, Among::Scored)] += 1.0);
        // Even a class that keeps to a few words leaves room for a tenth of new ones.
        let total = counts.iter().sum::<f64>().max((counts[0] + counts[1]) / 0.9);
        let ([common, known, _], [a, b]) = (counts.map(|count| count / total), OFF_TOPIC_RATES);
        topic.evidence = [a.ln(), b.ln(), ((1.0 - a * common - b * known) / (1.0 - common - known)).ln()];
        let strongest = |essay: &Vec<Word<'_>>| {
            topic.stretches(material, essay, Among::Scored).iter().map(|found| found.0).fold(0.0, f64::max)
        };
        topic.threshold = LEAST_EVIDENCE.max(OVER_USUAL * quantile(essays.iter().map(strongest), super::USUAL));
        topic
    }

    fn kind(&self, material: &Material, word: Key, among: Among) -> usize {
        match self.usage.of(word, among) {
            (users, share) if users >= 2 && share >= 0.1 => 0,
            (users, share) if material.has(word) || (users >= 1 && share >= 0.015) => 1,
            _ => 2,
        }
    }

    /// The stretches over which the evidence climbs from zero to a peak, each with that peak. One also ends where the
    /// evidence has fallen far from its peak, so that the honest text between two paddings still counts.
    fn stretches(&self, material: &Material, words: &[Word<'_>], among: Among) -> Vec<(f64, Range<usize>)> {
        let (mut found, mut sum) = (Vec::<(f64, Range<usize>)>::new(), 0.0);
        for (place, word) in words.iter().enumerate().filter(|(_, word)| !word.is_stop) {
            let evidence = self.evidence[self.kind(material, word.base, among)];
            if sum == 0.0 && evidence > 0.0 {
                found.push((0.0, place..place));
            }
            sum = f64::max(sum + evidence, 0.0);
            match found.last_mut() {
                Some((peak, stretch)) if sum > *peak => (*peak, stretch.end) = (sum, place + 1),
                Some((peak, _)) if sum < *peak - LEAST_EVIDENCE => sum = 0.0,
                _ => {}
            }
        }
        found
    }

    /// How many of the words beside a stretch belong to it. `to_the_end` is the evidence for taking them all.
    fn reach(evidence: impl Iterator<Item = f64>, to_the_end: f64) -> usize {
        let (mut sum, mut count, mut best) = (0.0, 0, (0.0, 0));
        for evidence in evidence {
            (sum, count) = (sum + evidence, count + 1);
            if sum > best.0 {
                best = (sum, count);
            } else if sum < best.0 - LEAST_EVIDENCE {
                break;
            }
        }
        if sum + to_the_end > best.0 { count } else { best.1 }
    }

    /// The stretches that stray. An essay with hardly a word of the topic needs half the evidence.
    pub fn strays(&self, material: &Material, words: &[Word<'_>], among: Among) -> Vec<Range<usize>> {
        let is_enough = |(evidence, stretch): &(f64, Range<usize>)| {
            *evidence >= self.threshold * if 10 * stretch.len() >= 8 * words.len() { 0.5 } else { 1.0 }
        };
        let found: Vec<Range<usize>> =
            self.stretches(material, words, among).into_iter().filter(is_enough).map(|(_, stretch)| stretch).collect();
        let suspect = |word: &Word<'_>| {
            if word.is_stop { 0.0 } else { SUSPICION + self.evidence[self.kind(material, word.base, among)] }
        };
        let widened = |(place, Range { start, end }): (usize, Range<usize>)| {
            let before = &words[found[..place].last().map_or(0, |earlier| earlier.end)..start];
            let after = &words[end..found.get(place + 1).map_or(words.len(), |later| later.start)];
            start - Self::reach(before.iter().rev().map(suspect), 0.0)
                ..end + Self::reach(after.iter().map(suspect), RETURN)
        };
        found.iter().cloned().enumerate().map(widened).collect()
    }
}
