//! Screening: which words of an essay count toward its grade, and what the teacher should look at.
//!
//! Words that do not count are *discounted*. The thresholds here and in the modules below were chosen by hand on the
//! sets of essays in `docs/essay-methods.md`. No command fits them; `cargo xtask essays DIR --beyond` measures
//! how many honest essays they flag, and how much cheating they let through.

mod finding;
mod nonsense;
mod off_topic;
mod pasted;
mod repeated;
mod shared_wording;

use std::ops::Range;

use gradus_core::measures::lower_quantile;
use serde::{Deserialize, Serialize};

use self::finding::Finding;
use self::nonsense::NonsenseDetector;
use self::off_topic::OffTopicDetector;
use self::pasted::find_pasted;
use self::repeated::find_repeated;
pub(crate) use self::shared_wording::{Fingerprint, SharedWordingIndex};
use crate::document_frequency::Origin;
use crate::material::Material;
use crate::positional::saved_as_tuple;
use crate::sequences::true_ranges;
use crate::text::{Word, stop_word_share};
use crate::{Concern, Flag, Method, Settings};

/// What this share of the scored essays stay within is usual for the task, and is held against nobody. Chosen by hand.
const USUAL_QUANTILE: f64 = 0.85;
/// Pasted or repeated words are discounted from this multiple of their usual share. Chosen by hand.
const UNUSUAL_FACTOR: f64 = 1.25;
/// An essay is too short under this share of the scored essays' median length. Chosen by hand.
const TOO_SHORT_SHARE: f64 = 0.125;
/// The most words that an essay may have. Chosen by hand, to bound the work on one essay.
const MAX_WORDS: usize = 100_000;
/// An essay's language is checked only if its share of stop words is at most this multiple of the median. Chosen by
/// hand: few stop words are a cheap sign, and spare honest essays the detector's mistakes.
const FEW_STOP_WORDS_FACTOR: f64 = 0.6;

/// What is usual among the scored essays, and so what stands out in another essay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Screen {
    /// Whether pasted, repeated and off-topic words are looked for at all.
    discount: bool,
    #[serde(rename = "topic")]
    off_topic: OffTopicDetector,
    #[serde(rename = "usual")]
    usual_shares: UsualShares,
    median_words: f64,
    median_stop_share: f64,
    /// Only `auto` has one, from format 2 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nonsense: Option<NonsenseDetector>,
}

/// The shares of an essay's words that are usually pasted and repeated in this task.
#[derive(Clone, Debug)]
struct UsualShares {
    pasted: f64,
    repeated: f64,
}
saved_as_tuple!(UsualShares { pasted, repeated });

/// An essay after screening.
pub(crate) struct Screened<'a> {
    /// The words that count.
    pub words: Vec<Word<'a>>,
    pub flags: Vec<Flag>,
    /// The byte ranges of the text that do not count, in order.
    pub discounted: Vec<Range<usize>>,
}

impl Screen {
    /// Learns what is usual from the scored essays and their grades.
    pub fn fit(material: &Material, essays: &[Vec<Word<'_>>], grades: &[f64], settings: &Settings) -> Self {
        // The teacher scores flagged essays first, and that must not make pasting usual unless it is rewarded.
        let median_grade = lower_median(grades.iter().copied());
        let better_half =
            || essays.iter().zip(grades).filter(|&(_, &grade)| grade >= median_grade).map(|(essay, _)| essay);
        let pasted_shares = better_half().map(|words| find_pasted(material, words).discounted_share());
        let repeated_shares = better_half().map(|words| find_repeated(words).discounted_share());
        Self {
            discount: settings.discount,
            nonsense: (settings.discount && settings.method == Method::Auto)
                .then(|| NonsenseDetector::fit(material, essays)),
            off_topic: OffTopicDetector::fit(material, essays, USUAL_QUANTILE),
            usual_shares: UsualShares {
                pasted: lower_quantile(pasted_shares, USUAL_QUANTILE).unwrap_or_default(),
                repeated: lower_quantile(repeated_shares, USUAL_QUANTILE).unwrap_or_default(),
            },
            median_words: lower_median(essays.iter().map(|words| words.len() as f64)),
            median_stop_share: lower_median(essays.iter().map(|words| stop_word_share(words))),
        }
    }

    /// Screens an essay, given as its text and that text's words.
    ///
    /// # Errors
    /// The flag that says why the essay can be given no grade at all.
    pub fn apply<'a>(
        &self,
        material: &Material,
        text: &str,
        words: Vec<Word<'a>>,
        origin: Origin,
    ) -> Result<Screened<'a>, Flag> {
        self.check_gradable(material, text, &words)?;
        let flags = self.flag_too_short(words.len()).into_iter().collect();
        let mut screened = Screened { words, flags, discounted: Vec::new() };
        if !self.discount {
            return Ok(screened);
        }

        // Each search sees only the words that the one before it left.
        let repeated = find_repeated(&screened.words);
        if repeated.discounted_share() >= UNUSUAL_FACTOR * self.usual_shares.repeated {
            screened.discount(Concern::Repeated, repeated);
        }
        let pasted = find_pasted(material, &screened.words);
        if pasted.discounted_share() >= UNUSUAL_FACTOR * self.usual_shares.pasted {
            screened.discount(Concern::Copied, pasted);
        }
        let off_topic = self.off_topic.find(material, &screened.words, origin);
        screened.discount(Concern::OffTopic, off_topic);
        // The detector has learnt a scored essay's order of words by heart.
        if let Some(detector) = self.nonsense.as_ref().filter(|_| origin == Origin::New) {
            let nonsense = detector.find(&screened.words);
            screened.discount(Concern::Nonsense, nonsense);
        }

        // A later search's range may reach over an earlier one's.
        merge_overlapping(&mut screened.discounted);
        Ok(screened)
    }

    /// Refuses an essay that is empty, too long or in another language.
    fn check_gradable(&self, material: &Material, text: &str, words: &[Word<'_>]) -> Result<(), Flag> {
        if words.is_empty() {
            return Err(Flag { concern: Concern::TooShort, evidence: "it has no words".to_owned() });
        }
        if words.len() > MAX_WORDS {
            let evidence = format!("it has {} words, and the limit is {MAX_WORDS}", words.len());
            return Err(Flag { concern: Concern::TooLong, evidence });
        }
        let has_few_stop_words = stop_word_share(words) <= FEW_STOP_WORDS_FACTOR * self.median_stop_share;
        if has_few_stop_words && let Some(detected) = material.language.other_language_in(text) {
            let evidence = format!("it seems to be in {detected}, and the scorer knows {}", material.language);
            return Err(Flag { concern: Concern::OtherLanguage, evidence });
        }
        Ok(())
    }

    fn flag_too_short(&self, word_count: usize) -> Option<Flag> {
        let is_too_short = (word_count as f64) < TOO_SHORT_SHARE * self.median_words;
        is_too_short.then(|| Flag {
            concern: Concern::TooShort,
            evidence: format!("the scored essays typically have {} words, and it has {word_count}", self.median_words),
        })
    }
}

impl Screened<'_> {
    /// Takes out the words of a finding, notes their bytes, and raises its flag if it has one.
    fn discount(&mut self, concern: Concern, Finding { is_discounted, evidence }: Finding) {
        if let Some(evidence) = evidence {
            self.flags.push(Flag { concern, evidence });
        }
        for range in true_ranges(is_discounted.iter().copied()) {
            let first = &self.words[range.start];
            let last = &self.words[range.end - 1];
            self.discounted.push(first.start..last.span().end);
        }
        let mut is_discounted = is_discounted.into_iter();
        self.words.retain(|_| is_discounted.next() == Some(false));
    }
}

/// The middle value, or the lower of the two middle ones. Zero for no values.
fn lower_median(values: impl IntoIterator<Item = f64>) -> f64 {
    lower_quantile(values, 0.5).unwrap_or_default()
}

/// Sorts ranges, and joins those that touch or overlap.
fn merge_overlapping(ranges: &mut Vec<Range<usize>>) {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
}
