//! The points that earn marks, and which of them an essay makes.

use super::passages::{Coverage, EssaySentence, Passage};
use super::word_weights::{Sentence, WordWeights};
use crate::Language;
use crate::statistics::ratio_or_zero;
use crate::text::{self, Word, content_words, tokenise};

/// One sentence makes a point if it has this share of the point's weight. Chosen by hand.
const MAKING_SHARE: f64 = 0.35;
/// It needs this many of the point's words too, unless the point has fewer. Chosen by hand.
const MIN_WORDS: usize = 2;
const BULLETS: [char; 5] = ['-', '*', '•', '–', '·'];

#[derive(Clone, Debug)]
pub(super) struct ModelAnswer {
    pub points: Vec<Passage>,
    /// A word weighs more, the fewer points have it.
    pub weights: WordWeights,
}

/// A line without the bullet or the number in front of it, if it has one.
fn without_marker(line: &str) -> Option<&str> {
    let (marker, rest) = line.split_once(char::is_whitespace)?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    (is_number || marker.trim_matches(BULLETS).is_empty()).then(|| rest.trim())
}

/// The items of a list, or the sentences of prose. Prose that is wrapped has lines that end within a sentence.
pub(super) fn cut_points(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect();
    let is_marked = lines.iter().any(|line| without_marker(line).is_some());
    let is_prose = !is_marked && lines.last().is_some_and(|last| last.ends_with(['.', '!', '?']));

    let mut items: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in lines {
        let item = without_marker(line);
        match items.last_mut() {
            Some(last) if is_open && item.is_none() => *last += &format!(" {line}"),
            _ => items.push(item.unwrap_or(line).to_owned()),
        }
        is_open = (is_prose || is_marked) && !line.ends_with(['.', '!', '?', ':']);
    }
    // A line such as `Key points:` is a heading.
    items.retain(|item| !item.ends_with(':'));
    if is_marked {
        return items;
    }
    items.iter().flat_map(|item| text::sentences(item)).map(|sentence| sentence.trim().to_owned()).collect()
}

impl ModelAnswer {
    /// Nothing if no point has a content word.
    pub fn new(mut points: Vec<String>, language: Language) -> Option<Self> {
        points.retain(|point| content_words(&tokenise(point, language)).next().is_some());
        let words: Vec<Vec<Word<'_>>> = points.iter().map(|point| tokenise(point, language)).collect();
        let sentences: Vec<Sentence> = words.iter().map(|words| content_words(words).collect()).collect();
        let weights = WordWeights::new(words.iter().flatten(), sentences.iter());
        let passage =
            |(point, sentence): (&String, &Sentence)| Passage::new(point, std::slice::from_ref(sentence), &weights);
        let points: Vec<Passage> = points.iter().zip(&sentences).map(passage).collect();
        (!points.is_empty()).then_some(Self { points, weights })
    }

    pub fn points(&self) -> impl Iterator<Item = &str> {
        self.points.iter().map(Passage::text)
    }

    /// A point is made in one sentence. Its words strewn over the whole essay do not make it.
    pub fn coverage(&self, sentences: &[EssaySentence]) -> Vec<Coverage> {
        let of_point = |point: &Passage| {
            let best = point.best_sentence(sentences, &self.weights);
            let words = best.map(|sentence| sentence.words.clone()).unwrap_or_default();
            let used: Vec<_> = point.words.iter().filter(|word| words.contains(word)).collect();
            let share = ratio_or_zero(self.weights.total(used.iter().copied()), self.weights.total(&point.words));
            let is_covered = share >= MAKING_SHARE && used.len() >= MIN_WORDS.min(point.words.len());
            let sentence = best.filter(|_| is_covered).map(|sentence| sentence.bytes.clone());
            Coverage { is_covered, sentence, ..point.coverage(&words, &[], &self.weights) }
        };
        self.points.iter().map(of_point).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::cut_points;

    #[test]
    fn a_list_and_prose_give_the_same_points() {
        for text in [
            "Key points:\n- Bees carry pollen.\n- Fruit then\n  grows.",
            "1. Bees carry pollen.\r\n\r\n2) Fruit then grows.",
            "Bees carry pollen. Fruit then\ngrows.",
        ] {
            assert_eq!(cut_points(text), ["Bees carry pollen.", "Fruit then grows."], "{text}");
        }
        assert_eq!(cut_points("how much water\nwhich soil\n"), ["how much water", "which soil"]);
    }
}
