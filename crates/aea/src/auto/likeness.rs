//! How much an essay's wording resembles each scored essay's: the TF-IDF cosine.

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::numbers::ratio;
use crate::text::{Word, counted, joined, key};

/// Each with its count. Among 2³² terms, a clash is too rare to matter.
pub(super) type Terms = Vec<(u32, usize)>;

fn short(key: u64) -> u32 {
    (key ^ (key >> 32)) as u32
}

/// Base forms, and pairs of them.
pub(super) fn word_terms(words: &[Word<'_>]) -> Terms {
    let pairs = words.windows(2).map(|pair| joined([pair[0].base, pair[1].base]));
    counted(words.iter().map(|word| word.base).chain(pairs).map(short))
}

/// Runs of two to four characters, which see spelling, capitals and punctuation.
pub(super) fn letter_terms(words: &[Word<'_>]) -> Terms {
    let text: String = words.iter().flat_map(|word| [word.written, word.after]).collect();
    let text = if text.is_ascii() {
        text
    } else {
        text.nfkc().collect::<String>().replace(['“', '”'], "\"").replace(['‘', '’'], "'")
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let bounds: Vec<usize> = text.char_indices().map(|(place, _)| place).chain([text.len()]).collect();
    let runs = (2..=4).flat_map(|length| bounds.windows(length + 1).map(move |run| run[0]..run[length]));
    counted(runs.map(|run| short(key(&text.as_bytes()[run]))))
}

/// For each term, the scored essays that have it, with its part of their unit vectors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Likeness {
    essays: u16,
    postings: FnvHashMap<u32, Vec<(u16, f32)>>,
}

impl Likeness {
    pub fn new(essays: &[Terms]) -> Self {
        let mut likeness = Self { essays: essays.len() as u16, postings: FnvHashMap::default() };
        let users: FnvHashMap<u32, usize> = counted(essays.iter().flatten().map(|term| term.0)).into_iter().collect();
        for (terms, essay) in essays.iter().zip(0..) {
            let weights: Vec<f64> = terms.iter().map(|(term, count)| likeness.weight(*count, users[term])).collect();
            let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
            for ((term, _), weight) in terms.iter().zip(weights) {
                likeness.postings.entry(*term).or_default().push((essay, (weight / length) as f32));
            }
        }
        likeness
    }

    fn weight(&self, count: usize, users: usize) -> f64 {
        let frequency = if count == 1 { 1.0 } else { 1.0 + (count as f64).ln() };
        frequency * (1.0 + ((1.0 + f64::from(self.essays)) / (1.0 + users as f64)).ln())
    }

    pub fn cosines(&self, terms: &Terms) -> Vec<f64> {
        let (mut sums, mut squares) = (vec![0.0; self.essays.into()], 0.0);
        for (term, count) in terms {
            let users = self.postings.get(term).map_or(&[][..], Vec::as_slice);
            let weight = self.weight(*count, users.len());
            squares += weight * weight;
            for &(essay, part) in users {
                sums.get_mut(usize::from(essay)).into_iter().for_each(|sum| *sum += weight * f64::from(part));
            }
        }
        sums.into_iter().map(|sum| ratio(sum, squares.sqrt())).collect()
    }
}
