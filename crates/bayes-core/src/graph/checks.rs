//! What a model's statements require of their arguments, so that a failure can be named.

use super::layout::Slot;
use crate::block::Block;
use crate::distributions::{SUM_TOLERANCE, is_count};

/// The values that an argument may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Domain {
    Real,
    /// A bound, which may be infinite.
    Bound,
    Positive,
    NonNegative,
    /// From 0 to 1.
    Probability,
    /// Strictly between 0 and 1.
    Share,
    Correlation,
    Count,
    /// A whole number from 0, and below this.
    Category(usize),
    /// The sum of a set of probabilities.
    One,
}

impl Domain {
    fn holds(self, x: f64) -> bool {
        match self {
            Self::Real => x.is_finite(),
            Self::Bound => !x.is_nan(),
            Self::Positive => x.is_finite() && x > 0.0,
            Self::NonNegative => x.is_finite() && x >= 0.0,
            Self::Probability => (0.0..=1.0).contains(&x),
            Self::Share => x > 0.0 && x < 1.0,
            Self::Correlation => x.abs() < 1.0,
            Self::Count => is_count(x),
            Self::Category(count) => is_count(x) && x < count as f64,
            Self::One => (x - 1.0).abs() <= SUM_TOLERANCE,
        }
    }

    pub fn is_discrete(self) -> bool {
        matches!(self, Self::Count | Self::Category(_))
    }

    fn in_words(self) -> String {
        match self {
            Self::Real => "finite".to_owned(),
            Self::Bound => "a number".to_owned(),
            Self::Positive => "positive and finite".to_owned(),
            Self::NonNegative => "finite and at least 0".to_owned(),
            Self::Probability => "from 0 to 1".to_owned(),
            Self::Share => "between 0 and 1".to_owned(),
            Self::Correlation => "between −1 and 1".to_owned(),
            Self::Count => "a whole number from 0".to_owned(),
            Self::Category(count) => format!("a whole number from 0 to {}", count.saturating_sub(1)),
            Self::One => "1".to_owned(),
        }
    }
}

/// A vector that a statement reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Argument {
    /// What a message calls it, such as "the rate".
    pub name: &'static str,
    pub slot: Slot,
    pub domain: Domain,
}

impl Argument {
    /// What is wrong with its first element that is outside the domain.
    pub fn complaint(&self, values: &[Block]) -> Option<String> {
        let elements = self.slot.elements(values);
        let index = elements.iter().position(|&x| !self.domain.holds(x))?;
        let (name, value) = (self.name, elements[index]);
        Some(format!("{name} is {value}{}, but must be {}", place(index, elements.len()), self.domain.in_words()))
    }
}

/// Where in a vector something is wrong. A scalar needs no index.
pub(super) fn place(index: usize, len: usize) -> String {
    if len == 1 { String::new() } else { format!(" at index {index}") }
}

/// One call by which the user declared a parameter or added to the log-density.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// What a message calls it, such as "term 3 (`normal` of `mu`)".
    pub title: String,
    pub arguments: Vec<Argument>,
    /// Its terms run from this index to the next statement's.
    pub first_term: usize,
}
