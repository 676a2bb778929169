//! What one search of an essay found.

use crate::sequences::true_ranges;
use crate::statistics::share;
use crate::text::{Word, excerpt};

/// The words of an essay that one search would discount.
pub(super) struct Finding {
    /// One entry for each word of the essay.
    pub is_discounted: Vec<bool>,
    /// The text of a flag, if the finding calls for one.
    pub evidence: Option<String>,
}

impl Finding {
    /// A finding that discounts none of this many words yet.
    pub fn empty(word_count: usize) -> Self {
        Self { is_discounted: vec![false; word_count], evidence: None }
    }

    pub fn discounted_count(&self) -> usize {
        self.is_discounted.iter().filter(|&&is_discounted| is_discounted).count()
    }

    pub fn discounted_share(&self) -> f64 {
        share(self.discounted_count(), self.is_discounted.len())
    }

    /// Calls for a flag that quotes the longest discounted range, unless no word is discounted.
    ///
    /// `predicate` says what the words do, as in "repeat earlier ones".
    pub fn raise_flag(&mut self, words: &[Word<'_>], predicate: &str) {
        let ranges = true_ranges(self.is_discounted.iter().copied());
        // Reversed, so that the first of equally long ranges is taken.
        let Some(longest) = ranges.into_iter().rev().max_by_key(|range| range.len()) else { return };
        self.evidence = Some(format!(
            "{} of its {} words {predicate} and do not count, as in {}",
            self.discounted_count(),
            words.len(),
            excerpt(&words[longest])
        ));
    }
}
