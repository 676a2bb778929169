//! A paper's claim, beside what was measured.

use serde::{Deserialize, Serialize};

use crate::repeats::{Band, finite_mean};

/// One claim of a paper, and the verdict on it.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    /// What is checked.
    #[serde(rename = "claim")]
    pub statement: String,
    /// What the paper reports.
    pub paper: String,
    pub measured: String,
    pub holds: bool,
    /// Why the claim fails. Empty if it holds.
    pub why: String,
}

impl Claim {
    /// A claim with a verdict. `why_not` is kept only if the claim fails.
    pub fn new(statement: String, paper: &str, measured: String, holds: bool, why_not: &str) -> Self {
        let why = if holds { "" } else { why_not };
        Self { statement, paper: paper.to_owned(), measured, holds, why: why.to_owned() }
    }

    /// The claim that the runs of `lower` lie below those of `higher` on the same classes.
    ///
    /// It holds if they do so by over two standard errors of the difference. `why_reversed` explains the opposite.
    pub fn below(statement: String, paper: &str, lower: &[f64], higher: &[f64], why_reversed: &str) -> Self {
        let difference = Band::of_differences(lower, higher);
        let why_not =
            if difference.low() > 0.0 { why_reversed } else { "The difference is within the noise of these runs." };
        Self::new(statement, paper, describe_difference(lower, higher), difference.high() < 0.0, why_not)
    }

    /// Whether the claim holds, as a table's cell.
    pub fn verdict(&self) -> &'static str {
        if self.holds { "yes" } else { "no" }
    }
}

/// The means of two sets of runs, and the band of their difference, in words.
pub fn describe_difference(first: &[f64], second: &[f64]) -> String {
    let first_mean = finite_mean(first.iter().copied());
    let second_mean = finite_mean(second.iter().copied());
    let difference = Band::of_differences(first, second);
    format!("{first_mean:.3} against {second_mean:.3}; difference {difference}")
}

#[cfg(test)]
mod tests {
    use super::Claim;

    #[test]
    fn below_needs_a_gap_beyond_the_noise() {
        let holds = |a: &[f64]| Claim::below(String::new(), "", a, &[1.0, 5.0, 9.0], "").holds;
        assert!(holds(&[0.8, 4.7, 8.8]));
        assert!(!holds(&[0.0, 5.5, 9.0]) && !holds(&[1.2, 5.3, 9.2]) && !holds(&[]));
    }
}
