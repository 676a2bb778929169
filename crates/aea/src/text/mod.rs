//! Cutting text into paragraphs, sentences and words.

mod key;
mod paragraphs;
mod words;

pub(crate) use self::key::{Key, hash_bytes, hash_sequence};
pub(crate) use self::paragraphs::{paragraphs, sentences};
pub(crate) use self::words::{Word, base_bigrams, content_words, excerpt, ngrams, stop_word_share, tokenise};
