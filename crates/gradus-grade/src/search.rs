//! Searching and sorting names as people type them: in any order of words, and without case or accents.

/// A run of digits is sorted as a number of this many places, which holds any 64-bit id.
const NUMBER_WIDTH: usize = 20;

/// Words to look for. A text matches if each of them is a word of it, or a part of one.
///
/// ```
/// use gradus_grade::Query;
///
/// assert!(Query::new("nunez, jo").matches("José Núñez"));
/// assert!(!Query::new("nunez maria").matches("José Núñez"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    words: Vec<String>,
}

impl Query {
    /// Splits what was typed at spaces and commas.
    pub fn new(text: &str) -> Self {
        let key = search_key(text);
        let words = key.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        Self { words: words.map(str::to_owned).collect() }
    }

    /// Whether there is no word to look for. Every text then matches.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the text has every word of the query.
    pub fn matches(&self, text: &str) -> bool {
        if self.is_empty() {
            return true;
        }
        let key = search_key(text);
        self.words.iter().all(|word| key.contains(word))
    }
}

/// A text as it is searched: in lower case, and in plain Latin letters where its script has a transliteration.
pub fn search_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for character in text.chars().flat_map(char::to_lowercase) {
        match deunicode::deunicode_char(character) {
            Some(latin) if !character.is_ascii() => key.push_str(latin),
            _ => key.push(character),
        }
    }
    key.make_ascii_lowercase();
    key
}

/// A key that puts names in the order of a class list: without regard to case or accents, and with `s2` before `s10`.
pub fn sort_key(name: &str) -> String {
    let characters: Vec<char> = search_key(name).chars().collect();
    let mut key = String::new();
    for run in characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n('0', NUMBER_WIDTH.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}
