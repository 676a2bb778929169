//! Which essays are most like one another.

use rayon::prelude::*;

use crate::Language;
use crate::text::tokenise;
use crate::tf_idf::{TermCounts, TfIdfIndex, word_terms};

/// The number of similar scored essays that are named. Chosen by hand, to fit beside an essay.
const SIMILAR_ESSAYS_NAMED: usize = 3;
/// The most essays in one index, which numbers them in 16 bits.
const ESSAYS_IN_INDEX: usize = 1 << 15;

/// A scored essay that is like another essay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Similar {
    /// Its id.
    pub id: String,
    /// The teacher's grade.
    pub grade: f64,
}

/// The indices of the values, the largest first, and equal ones in their order.
fn ranked(similarities: impl Iterator<Item = f64>) -> Vec<usize> {
    let mut ranked: Vec<(usize, f64)> = similarities.enumerate().collect();
    ranked.sort_by(|(_, left), (_, right)| right.total_cmp(left));
    ranked.into_iter().map(|(index, _)| index).collect()
}

/// The indices of the few largest similarities.
pub(crate) fn nearest(similarities: impl Iterator<Item = f64>) -> Vec<usize> {
    let mut indices = ranked(similarities);
    indices.truncate(SIMILAR_ESSAYS_NAMED);
    indices
}

/// The indices of `others`, from the one whose wording is most like this text's. It needs no scored essay.
///
/// A teacher who scores like answers one after another holds them to one standard.
///
/// ```
/// let others = ["Wasps sting.", "Bees carry pollen to flowers."];
/// assert_eq!(aea::most_alike("A bee carries pollen.", &others, aea::Language::default()), [1, 0]);
/// ```
pub fn most_alike(text: &str, others: &[&str], language: Language) -> Vec<usize> {
    let terms_of = |text: &&str| word_terms(&tokenise(text, language));
    let own = terms_of(&text);
    let cosines = others.chunks(ESSAYS_IN_INDEX).flat_map(|texts| {
        let terms: Vec<TermCounts> = texts.par_iter().map(terms_of).collect();
        TfIdfIndex::new(&terms).cosines(&own)
    });
    ranked(cosines)
}
