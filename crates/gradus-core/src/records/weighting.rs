//! How a term's assignments add up.

use std::collections::BTreeMap;

use crate::Diagnostic;
use crate::diagnostic::{Kind, listed, quoted};

/// What counts for how much in a student's total.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Weighting {
    /// By the assignment's name. One that has none weighs 1. Only their ratios matter.
    pub weights: BTreeMap<String, f64>,
    /// The share of the total that the marks for reviewing have, from 0 to 1.
    pub reviewing_share: f64,
    /// How many reviews each student was to give, where no allocation says so.
    pub reviews_each: Option<usize>,
}

impl Weighting {
    /// The weight of the assignment of this name.
    pub fn weight_of(&self, assignment: &str) -> f64 {
        self.weights.get(assignment).copied().unwrap_or(1.0)
    }

    /// Checks it against the names of a class's assignments.
    ///
    /// # Errors
    /// A weight is negative or for no assignment, all are zero, or the share or the number of reviews is impossible.
    pub fn check(&self, assignments: &[&str]) -> Result<(), Diagnostic> {
        let refuse =
            |message: String, advice: &str| Err(Diagnostic::error(Kind::BadValue, message).with_advice(advice));
        for (name, weight) in &self.weights {
            if !assignments.contains(&name.as_str()) {
                let message =
                    format!("a weight is for {}, and the assignments are {}", quoted(name), listed(assignments));
                return refuse(message, "spell it as they are");
            }
            if !(0.0..=f64::from(f32::MAX)).contains(weight) {
                return refuse(format!("{weight} is no weight for {}", quoted(name)), "give 0 or more");
            }
        }
        if !assignments.is_empty() && assignments.iter().all(|name| self.weight_of(name) == 0.0) {
            return refuse("every assignment has the weight 0".to_owned(), "give one of them more");
        }
        if !(0.0..=1.0).contains(&self.reviewing_share) {
            return refuse("the share for reviewing is impossible".to_owned(), "give 0 to 100 percent");
        }
        if self.reviews_each == Some(0) {
            return refuse("no review is due".to_owned(), "give 1 or more, or leave it out");
        }
        Ok(())
    }
}
