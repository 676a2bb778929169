//! What of an essay counts, and what the teacher should look at.

mod padding;
mod topic;
mod twins;
mod usage;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::padding::Found;
use self::topic::Topic;
pub(crate) use self::twins::{Twins, Wording};
pub(crate) use self::usage::{Among, Usage};
use crate::material::Material;
use crate::numbers::{quantile, ratio};
use crate::text::{Word, stretches};

/// What this share of the scored essays stay within is usual for the task, and is not held against anyone.
const USUAL: f64 = 0.85;
const MAX_WORDS: usize = 100_000;

/// What a flag is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Concern {
    /// From the material, or shared with another essay.
    Copied,
    /// It says the same words again.
    Repeated,
    /// All or some of it is on another subject.
    OffTopic,
    /// Under an eighth of the usual length.
    TooShort,
    /// Over 100,000 words. It gets no grade.
    TooLong,
    /// Not in the scorer's language. It gets no grade.
    OtherLanguage,
}

impl Concern {
    /// As one word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Copied => "copied",
            Self::Repeated => "repeated",
            Self::OffTopic => "off-topic",
            Self::TooShort => "too-short",
            Self::TooLong => "too-long",
            Self::OtherLanguage => "other-language",
        }
    }
}

/// A reason to read an essay. It proves nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flag {
    /// What for.
    pub concern: Concern,
    /// In words, with the place in the essay.
    pub evidence: String,
}

#[derive(Default)]
pub(crate) struct Screened<'a> {
    pub words: Vec<Word<'a>>,
    pub flags: Vec<Flag>,
    /// The bytes that do not count, in order.
    pub discounted: Vec<Range<usize>>,
    pub can_be_graded: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Screen {
    discount: bool,
    topic: Topic,
    /// The usual shares of pasted and of repeated words.
    usual: [f64; 2],
    median_words: f64,
    median_stop_share: f64,
}

fn stop_share(words: &[Word<'_>]) -> f64 {
    ratio(words.iter().filter(|word| word.is_stop).count() as f64, words.len() as f64)
}

fn share(found: &Found) -> f64 {
    ratio(found.count() as f64, found.marks.len() as f64)
}

impl Screen {
    pub fn new(material: &Material, essays: &[Vec<Word<'_>>], grades: &[f64], discount: bool) -> Self {
        // The teacher scores flagged essays first, and that must not make pasting usual unless it is rewarded.
        let middle = quantile(grades.iter().copied(), 0.5);
        let better = || essays.iter().zip(grades).filter(|&(_, &grade)| grade >= middle).map(|(essay, _)| essay);
        let median = |of: &dyn Fn(&[Word<'_>]) -> f64| quantile(essays.iter().map(|essay| of(essay)), 0.5);
        Self {
            discount,
            topic: Topic::new(material, essays),
            usual: [
                quantile(better().map(|words| share(&padding::pasted(material, words))), USUAL),
                quantile(better().map(|words| share(&padding::repeated(words))), USUAL),
            ],
            median_words: median(&|words| words.len() as f64),
            median_stop_share: median(&stop_share),
        }
    }

    /// Why an essay can be given no grade at all.
    fn refusal(&self, material: &Material, text: &str, words: &[Word<'_>]) -> Option<Flag> {
        let (concern, evidence) = match words.len() {
            0 => (Concern::TooShort, "it has no words".to_owned()),
            count if count > MAX_WORDS => {
                (Concern::TooLong, format!("it has {count} words, and the limit is {MAX_WORDS}"))
            }
            // Few stop words are a cheap sign, and spare honest essays the detector's mistakes.
            _ if stop_share(words) > 0.6 * self.median_stop_share => return None,
            _ => {
                let (other, own) = (material.language.other_in(text)?, material.language);
                (Concern::OtherLanguage, format!("it seems to be in {other}, and the scorer knows {own}"))
            }
        };
        Some(Flag { concern, evidence })
    }

    pub fn read<'a>(&self, material: &Material, text: &'a str, mut words: Vec<Word<'a>>, among: Among) -> Screened<'a> {
        if let Some(flag) = self.refusal(material, text, &words) {
            return Screened { flags: vec![flag], ..Screened::default() };
        }
        let (mut flags, mut discounted, length) = (Vec::new(), Vec::new(), words.len());
        if (length as f64) < self.median_words / 8.0 {
            let evidence = format!("the scored essays typically have {} words, and it has {length}", self.median_words);
            flags.push(Flag { concern: Concern::TooShort, evidence });
        }
        for concern in [Concern::Repeated, Concern::Copied, Concern::OffTopic].into_iter().filter(|_| self.discount) {
            let (found, usual) = match concern {
                Concern::Copied => (padding::pasted(material, &words), self.usual[0]),
                Concern::Repeated => (padding::repeated(&words), self.usual[1]),
                _ => (padding::strayed(&words, self.topic.strays(material, &words, among)), 0.0),
            };
            if share(&found) >= 1.25 * usual {
                let Found { marks, evidence } = found;
                flags.extend(evidence.map(|evidence| Flag { concern, evidence }));
                let bytes = |stretch: Range<usize>| words[stretch.start].start..words[stretch.end - 1].span().end;
                discounted.extend(stretches(marks.iter().copied()).into_iter().map(bytes));
                words =
                    words.into_iter().zip(marks).filter_map(|(word, is_marked)| (!is_marked).then_some(word)).collect();
            }
        }
        // A later stretch may reach over an earlier one.
        discounted.sort_by_key(|bytes| bytes.start);
        discounted.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        Screened { words, flags, discounted, can_be_graded: true }
    }
}
