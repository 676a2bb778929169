//! Words, sentences and paragraphs.

use std::hash::Hasher;
use std::ops::Range;

use fnv::FnvHasher;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use crate::Language;

/// A word or a run of words, as a hash that is the same on every machine. A saved scorer holds these, and no essay.
pub(crate) type Key = u64;

/// Letters past this many are no part of a word's identity or length, which bounds the stemmer's work.
const LONGEST_WORD: usize = 40;

pub(crate) fn key(bytes: &[u8]) -> Key {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

pub(crate) fn joined(keys: impl IntoIterator<Item = Key>) -> Key {
    let mut hasher = FnvHasher::default();
    keys.into_iter().for_each(|key| hasher.write(&key.to_le_bytes()));
    hasher.finish()
}

#[derive(Clone, Debug)]
pub(crate) struct Word<'a> {
    pub written: &'a str,
    /// The spaces and punctuation up to the next word.
    pub after: &'a str,
    pub start: usize,
    /// In lower case.
    pub form: Key,
    pub base: Key,
    pub letters: usize,
    pub is_stop: bool,
    /// Whether it lies in a run of words that the material has too. [`Material::mark`](crate::material) sets it.
    pub is_quoted: bool,
}

impl Word<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.written.len()
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn words(text: &str, language: Language) -> Vec<Word<'_>> {
    let is_inner = |c: char| c.is_alphanumeric() || matches!(c, '\'' | '’') || is_combining_mark(c) || is_invisible(c);
    let mut words: Vec<Word<'_>> = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find(char::is_alphanumeric).map(|offset| from + offset) {
        from = text[start..].find(|c| !is_inner(c)).map_or(text.len(), |length| start + length);
        let written = text[start..from].trim_end_matches(['\'', '’']);
        if let Some(last) = words.last_mut() {
            last.after = &text[last.span().end..start];
        }
        let form: String = if written.is_ascii() {
            written[..written.len().min(LONGEST_WORD)].to_ascii_lowercase()
        } else {
            let visible = written.chars().filter(|&c| !is_invisible(c)).take(2 * LONGEST_WORD);
            visible.nfkc().take(LONGEST_WORD).collect::<String>().to_lowercase().replace('’', "'")
        };
        words.push(Word {
            written,
            after: &text[start + written.len()..],
            start,
            form: key(form.as_bytes()),
            base: key(language.base_form(&form).as_bytes()),
            letters: form.chars().count(),
            is_stop: language.is_stop(&form),
            is_quoted: false,
        });
    }
    words
}

/// The base forms of the words that are no stop words.
pub(crate) fn content<'a>(words: &'a [Word<'_>]) -> impl Iterator<Item = Key> + 'a {
    words.iter().filter(|word| !word.is_stop).map(|word| word.base)
}

/// Each key once, in order, with its count.
pub(crate) fn counted<K: Ord + Copy>(keys: impl IntoIterator<Item = K>) -> Vec<(K, usize)> {
    let mut keys: Vec<K> = keys.into_iter().collect();
    keys.sort_unstable();
    keys.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
}

/// Every run of `length` words, in the order of their first words.
pub(crate) fn runs<'a>(words: &'a [Word<'_>], length: usize) -> impl Iterator<Item = Key> + 'a {
    words.windows(length).map(|run| joined(run.iter().map(|word| word.form)))
}

/// The stretches in which `marks` is true.
pub(crate) fn stretches(marks: impl IntoIterator<Item = bool>) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for place in marks.into_iter().enumerate().filter_map(|(place, is_marked)| is_marked.then_some(place)) {
        match found.last_mut() {
            Some(last) if last.end == place => last.end += 1,
            _ => found.push(place..place + 1),
        }
    }
    found
}

/// Between empty lines, each on one line. A text with no empty line breaks where a line ends a sentence.
pub(crate) fn paragraphs(text: &str) -> Vec<String> {
    let lines = || text.trim().lines().map(str::trim);
    let (has_gaps, mut all) = (lines().any(str::is_empty), vec![Vec::new()]);
    for line in lines() {
        all.last_mut().into_iter().for_each(|paragraph| paragraph.extend(line.split_whitespace()));
        if line.is_empty() || (!has_gaps && line.ends_with(['.', '!', '?', '"', '”', '»'])) {
            all.push(Vec::new());
        }
    }
    all.iter().map(|words| words.join(" ")).filter(|paragraph| paragraph.contains(char::is_alphanumeric)).collect()
}

pub(crate) fn sentences(paragraph: &str) -> impl Iterator<Item = &str> {
    paragraph.unicode_sentences()
}

/// The first words of a stretch, as evidence shows them.
pub(crate) fn opening(words: &[Word<'_>]) -> String {
    let first = words.iter().take(8).map(|word| word.written.chars().take(LONGEST_WORD).collect::<String>());
    format!("“{}{}”", first.collect::<Vec<_>>().join(" "), if words.len() > 8 { "…" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_the_same_however_it_is_encoded() {
        let forms = |text| words(text, Language::default()).iter().map(|word| word.form).collect::<Vec<_>>();
        assert_eq!(
            forms("The ﬁrst cafe\u{301} didn’t o\u{ad}pen.Then 'it' did"),
            forms("the first café didn't open then it did")
        );
    }

    #[test]
    fn paragraphs_survive_wrapping() {
        let expected = ["One two. Three four.", "Five six."];
        for text in ["One two.\r\nThree\r\nfour.\r\n \r\nFive six.", "One two. Three\nfour.\nFive six.\n\n"] {
            assert_eq!(paragraphs(text), expected);
        }
    }
}
