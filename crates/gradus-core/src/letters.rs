//! Grades as letters or words.

use crate::{Scale, SettingError};

/// The letters or words that grades are given as, from the lowest up.
#[derive(Clone, Debug, PartialEq)]
pub struct LetterScale {
    letters: Vec<String>,
    /// The least grade that earns each letter. Without them, the letters are spread evenly over the scale.
    thresholds: Option<Vec<f64>>,
}

impl LetterScale {
    /// Letters that are spread evenly over a scale, from the lowest up.
    ///
    /// # Errors
    /// There are fewer than two.
    pub fn evenly_spread(letters: Vec<String>) -> Result<Self, SettingError> {
        SettingError::require(letters.len() >= 2, "letters", "two or more")?;
        Ok(Self { letters, thresholds: None })
    }

    /// Letters that each come with the least grade that earns them, in any order.
    ///
    /// # Errors
    /// There are fewer than two, or a grade is not a number.
    pub fn with_thresholds(mut letters: Vec<(String, f64)>) -> Result<Self, SettingError> {
        let are_finite = letters.iter().all(|(_, threshold)| threshold.is_finite());
        SettingError::require(letters.len() >= 2 && are_finite, "letters", "two or more, each with a number")?;
        letters.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (letters, thresholds) = letters.into_iter().unzip();
        Ok(Self { letters, thresholds: Some(thresholds) })
    }

    /// The letter of a grade: the highest whose threshold it reaches or, without thresholds, the nearest.
    pub fn letter(&self, grade: f64, scale: Scale) -> &str {
        let highest = self.letters.len() - 1;
        let index = match &self.thresholds {
            Some(thresholds) => thresholds.partition_point(|&threshold| threshold <= grade).saturating_sub(1),
            None => (scale.share_of(grade) * highest as f64).round() as usize,
        };
        &self.letters[index.min(highest)]
    }
}
