//! The words of a text.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::key::{Key, hash_bytes, hash_sequence};
use crate::Language;
use crate::statistics::share;

/// Letters past this many are no part of a word's identity or length. Chosen by hand, to bound the stemmer's work.
const MAX_WORD_LETTERS: usize = 40;
/// The number of words that evidence quotes. Chosen by hand: enough to find the place.
const EXCERPT_WORDS: usize = 8;
const APOSTROPHES: [char; 2] = ['\'', '’'];

/// One word of a text, where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Word<'a> {
    /// The word as the text has it.
    pub written: &'a str,
    /// The spaces and punctuation up to the next word.
    pub separator: &'a str,
    /// The byte of the text at which the word begins.
    pub start: usize,
    /// The key of the word in lower case.
    pub form: Key,
    /// The key of its stem or lemma.
    pub base: Key,
    pub letter_count: usize,
    pub is_stop_word: bool,
    /// Whether it lies in an n-gram that the material has too. Only the material's own tokeniser sets it.
    pub is_quoted: bool,
}

impl Word<'_> {
    /// The bytes of the text that the word takes up.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.written.len()
    }

    /// In lower case and in Unicode's form NFKC, with nothing invisible.
    pub fn normal_form(&self) -> String {
        normal_form(self.written)
    }

    /// Whether a full stop or its like follows it, or a new line. A point within a number or an abbreviation is none.
    pub fn ends_sentence(&self) -> bool {
        self.separator.contains(['.', '!', '?', '؟', '\n']) && self.separator != "."
    }
}

/// Whether a character is a soft hyphen, or a space or joiner of no width.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

fn continues_word(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '\'' | '’')
        || is_combining_mark(character)
        || is_invisible(character)
}

/// A word in lower case and in Unicode's form NFKC, with plain apostrophes and nothing invisible.
fn normal_form(written: &str) -> String {
    if written.is_ascii() {
        return written[..written.len().min(MAX_WORD_LETTERS)].to_ascii_lowercase();
    }
    // Twice the limit leaves room for an accent on each letter, which NFKC joins to it.
    let visible = written.chars().filter(|&character| !is_invisible(character)).take(2 * MAX_WORD_LETTERS);
    let composed: String = visible.nfkc().take(MAX_WORD_LETTERS).collect();
    composed.to_lowercase().replace('’', "'")
}

/// Cuts a text into words. A word begins at a letter or a digit.
pub(crate) fn tokenise(text: &str, language: Language) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let mut cursor = 0;
    while let Some(offset) = text[cursor..].find(char::is_alphanumeric) {
        let start = cursor + offset;
        let length = text[start..].find(|character| !continues_word(character));
        cursor = length.map_or(text.len(), |length| start + length);
        let written = text[start..cursor].trim_end_matches(APOSTROPHES);
        if let Some(previous) = words.last_mut() {
            previous.separator = &text[previous.span().end..start];
        }
        let form = normal_form(written);
        words.push(Word {
            written,
            // The rest of the text, until the next word is found.
            separator: &text[start + written.len()..],
            start,
            form: hash_bytes(form.as_bytes()),
            base: hash_bytes(language.base_form(&form).as_bytes()),
            letter_count: form.chars().count(),
            is_stop_word: language.is_stop_word(&form),
            is_quoted: false,
        });
    }
    words
}

/// The base forms of the words that are not stop words.
pub(crate) fn content_words<'a>(words: &'a [Word<'_>]) -> impl Iterator<Item = Key> + 'a {
    words.iter().filter(|word| !word.is_stop_word).map(|word| word.base)
}

/// The share of the words that are stop words.
pub(crate) fn stop_word_share(words: &[Word<'_>]) -> f64 {
    share(words.iter().filter(|word| word.is_stop_word).count(), words.len())
}

/// The key of every `length` words in a row, by their forms. The key at index i is of the n-gram that begins at word i.
pub(crate) fn ngrams<'a>(words: &'a [Word<'_>], length: usize) -> impl Iterator<Item = Key> + 'a {
    words.windows(length).map(|ngram| hash_sequence(ngram.iter().map(|word| word.form)))
}

/// The key of every two words in a row, by their base forms.
pub(crate) fn base_bigrams<'a>(words: &'a [Word<'_>]) -> impl Iterator<Item = Key> + 'a {
    words.windows(2).map(|pair| hash_sequence([pair[0].base, pair[1].base]))
}

/// The first few words in quotation marks, as a flag's evidence shows them.
pub(crate) fn excerpt(words: &[Word<'_>]) -> String {
    let shortened = |word: &Word<'_>| word.written.chars().take(MAX_WORD_LETTERS).collect();
    let shown: Vec<String> = words.iter().take(EXCERPT_WORDS).map(shortened).collect();
    let ellipsis = if words.len() > EXCERPT_WORDS { "…" } else { "" };
    format!("“{}{ellipsis}”", shown.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_the_same_however_it_is_encoded() {
        let forms = |text| tokenise(text, Language::default()).iter().map(|word| word.form).collect::<Vec<_>>();
        assert_eq!(
            forms("The ﬁrst cafe\u{301} didn’t o\u{ad}pen.Then 'it' did"),
            forms("the first café didn't open then it did")
        );
    }
}
