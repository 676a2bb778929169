//! Paragraphs and sentences.

use unicode_segmentation::UnicodeSegmentation;

/// The paragraphs of a text, each on one line with single spaces.
///
/// Empty lines part them. A text with no empty line breaks wherever a line ends a sentence.
pub(crate) fn paragraphs(text: &str) -> Vec<String> {
    let lines = || text.trim().lines().map(str::trim);
    let has_empty_lines = lines().any(str::is_empty);
    let mut paragraphs = Vec::new();
    let mut current_words = Vec::new();
    for line in lines() {
        current_words.extend(line.split_whitespace());
        let ends_sentence = line.ends_with(['.', '!', '?', '"', '”', '»']);
        if line.is_empty() || (!has_empty_lines && ends_sentence) {
            paragraphs.push(current_words.join(" "));
            current_words.clear();
        }
    }
    paragraphs.push(current_words.join(" "));
    paragraphs.retain(|paragraph| paragraph.contains(char::is_alphanumeric));
    paragraphs
}

/// The sentences of a paragraph, by Unicode's rules (UAX #29).
pub(crate) fn sentences(paragraph: &str) -> impl Iterator<Item = &str> {
    paragraph.unicode_sentences()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paragraphs_survive_wrapping() {
        let expected = ["One two. Three four.", "Five six."];
        for text in ["One two.\r\nThree\r\nfour.\r\n \r\nFive six.", "One two. Three\nfour.\nFive six.\n\n"] {
            assert_eq!(paragraphs(text), expected);
        }
    }
}
