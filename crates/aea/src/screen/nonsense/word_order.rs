//! How much likelier one word is after another than anywhere.
//!
//! A few thousand words cannot say that of most pairs, so the ratio is refined in steps, from coarse classes of the two
//! words to the words themselves. At each step a pair that was seen n times, where the ratio so far expects e,
//! multiplies it by (n + k) / (e + k): the posterior mean of a Poisson rate under a gamma prior.

use fnv::{FnvHashMap, FnvHashSet};
use serde::{Deserialize, Serialize};

use crate::statistics::ratio_or_zero;
use crate::text::{Key, Word, hash_bytes, hash_sequence};
use crate::tf_idf::{Term, term_of};

/// A word that is no stop word goes by this many of its last letters, where most languages have their endings.
const ENDING_LETTERS: usize = 2;
/// Two content words are neighbours with at most this many others between them. Chosen by hand.
const MAX_WORDS_BETWEEN_NEIGHBOURS: usize = 2;

/// How closely a word is looked at.
#[derive(Clone, Copy)]
enum Grain {
    /// Whether it is a stop word.
    Kind,
    /// Which stop word it is, or else its ending.
    Class,
    Form,
}

/// The grains of the first word and the second at each step, and its k. Chosen by hand.
const STEPS: [(Grain, Grain, f64); 4] = [
    (Grain::Class, Grain::Kind, 2.0),
    (Grain::Kind, Grain::Class, 2.0),
    (Grain::Class, Grain::Class, 0.7),
    (Grain::Form, Grain::Form, 0.25),
];

/// A word's key at each grain.
#[derive(Clone, Copy)]
pub(super) struct Token([Key; 3]);

impl Token {
    /// What stands before the first word of a sentence.
    pub const SENTENCE_START: Self = Self([2; 3]);

    pub fn of(word: &Word<'_>) -> Self {
        if word.is_stop_word {
            return Self([1, word.form, word.form]);
        }
        let ending: String = word.written.chars().rev().take(ENDING_LETTERS).flat_map(char::to_lowercase).collect();
        Self([0, !hash_bytes(ending.as_bytes()), word.form])
    }

    /// Each word of a text, with what stands before it.
    pub fn pairs<'a>(words: &'a [Word<'_>]) -> impl Iterator<Item = (Self, Self)> + 'a {
        words.iter().scan(Self::SENTENCE_START, |previous, word| {
            let token = Self::of(word);
            let first = std::mem::replace(previous, if word.ends_sentence() { Self::SENTENCE_START } else { token });
            Some((first, token))
        })
    }
}

/// The keys under which a step counts a pair, its first word and its second.
fn keys(step: usize, first: Token, second: Token) -> [Term; 3] {
    let (first_grain, second_grain, _) = STEPS[step];
    let first = first.0[first_grain as usize];
    let second = second.0[second_grain as usize];
    [[first, second], [first, Key::MAX], [Key::MAX, second]]
        .map(|[first, second]| term_of(hash_sequence([step as Key, first, second])))
}

fn neighbours_key(first: Key, second: Key) -> Term {
    term_of(hash_sequence([first.min(second), first.max(second)]))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct WordOrder {
    counts: FnvHashMap<Term, u32>,
    pair_count: usize,
    /// The content words, and the pairs of them that have been neighbours, by their base forms.
    neighbours: FnvHashSet<Term>,
}

impl WordOrder {
    pub fn new<'a>(texts: impl Iterator<Item = &'a [Word<'a>]>) -> Self {
        let mut order = Self::default();
        for words in texts {
            order.pair_count += words.len();
            for (first, second) in Token::pairs(words) {
                for key in (0..STEPS.len()).flat_map(|step| keys(step, first, second)) {
                    *order.counts.entry(key).or_default() += 1;
                }
            }
            let content: Vec<Key> = words.iter().filter(|word| !word.is_stop_word).map(|word| word.base).collect();
            for (index, &word) in content.iter().enumerate() {
                order.neighbours.insert(term_of(word));
                let following = content[index + 1..].iter().take(MAX_WORDS_BETWEEN_NEIGHBOURS + 1);
                order.neighbours.extend(following.map(|&other| neighbours_key(word, other)));
            }
        }
        order
    }

    /// ln(P(second | first) / P(second))
    pub fn ln_ratio(&self, first: Token, second: Token) -> f64 {
        let mut ratio = 1.0;
        for (step, &(_, _, prior_count)) in STEPS.iter().enumerate() {
            let [pairs, firsts, seconds] =
                keys(step, first, second).map(|key| f64::from(self.counts.get(&key).copied().unwrap_or(0)));
            let expected = ratio * ratio_or_zero(firsts * seconds, self.pair_count as f64);
            ratio *= (pairs + prior_count) / (expected + prior_count);
        }
        ratio.ln()
    }

    pub fn knows(&self, base: Key) -> bool {
        self.neighbours.contains(&term_of(base))
    }

    pub fn are_neighbours(&self, first: Key, second: Key) -> bool {
        self.neighbours.contains(&neighbours_key(first, second))
    }
}
