//! Letter grades and ordered labels.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use gradus_core::{LetterScale, Scale, SettingError};

/// One word that stands for a grade.
#[derive(Clone, Debug, PartialEq)]
struct Label {
    word: String,
    /// Its points or, where the labels have none, its rank from 0.
    value: f64,
}

/// What a label in a cell is worth.
pub(crate) enum Worth {
    Points(f64),
    /// From 0 at the bottom of the scale to 1 at its top.
    ShareOfRange(f64),
}

/// Grades as words: `bad,good,excellent`, from the lowest up and spread evenly over the scale, or with their points,
/// as in `A=90,B=80,F=0`. Letter case does not matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// From the lowest up.
    labels: Vec<Label>,
    has_points: bool,
    letters: LetterScale,
}

fn parse_label(item: &str, rank: usize, has_points: bool) -> Option<Label> {
    let (word, value) = if has_points {
        let (word, points) = item.rsplit_once('=')?;
        (word.trim(), points.trim().parse::<f64>().ok()?)
    } else {
        (item.trim(), rank as f64)
    };
    (!word.is_empty() && value.is_finite()).then(|| Label { word: word.to_owned(), value })
}

impl FromStr for Labels {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let has_points = text.contains('=');
        let parsed = text.split(',').enumerate().map(|(rank, item)| parse_label(item, rank, has_points));
        let mut labels: Vec<Label> = parsed.collect::<Option<_>>().unwrap_or_default();
        labels.sort_by(|a, b| a.value.total_cmp(&b.value));
        let different: HashSet<String> = labels.iter().map(|label| label.word.to_lowercase()).collect();
        let expected = "two or more different words, as in bad,good,excellent or A=90,B=80,F=0";
        SettingError::require(labels.len() >= 2 && different.len() == labels.len(), "labels", expected)?;

        let letters = if has_points {
            LetterScale::with_thresholds(labels.iter().map(|label| (label.word.clone(), label.value)).collect())?
        } else {
            LetterScale::evenly_spread(labels.iter().map(|label| label.word.clone()).collect())?
        };
        Ok(Self { labels, has_points, letters })
    }
}

impl fmt::Display for Labels {
    /// Writes them as [`from_str`](Self::from_str) reads them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write =
            |Label { word, value }: &Label| if self.has_points { format!("{word}={value}") } else { word.clone() };
        f.write_str(&self.labels.iter().map(write).collect::<Vec<_>>().join(","))
    }
}

impl Labels {
    /// The label of a grade: the highest whose points it reaches or, without points, the nearest.
    pub fn of(&self, grade: f64, scale: Scale) -> &str {
        self.letters.letter(grade, scale)
    }

    /// The same words as the letters that results are given.
    pub fn letters(&self) -> LetterScale {
        self.letters.clone()
    }

    fn highest_rank(&self) -> f64 {
        (self.labels.len() - 1) as f64
    }

    /// The points of the label in a cell, or its rank where the labels have no points.
    pub(crate) fn points(&self, cell: &str) -> Option<f64> {
        let cell = cell.to_lowercase();
        self.labels.iter().find(|label| label.word.to_lowercase() == cell).map(|label| label.value)
    }

    pub(crate) fn worth(&self, cell: &str) -> Option<Worth> {
        let value = self.points(cell)?;
        Some(if self.has_points { Worth::Points(value) } else { Worth::ShareOfRange(value / self.highest_rank()) })
    }

    /// The scale of the ranks, for labels that have no points.
    pub(crate) fn own_scale(&self) -> Option<Scale> {
        Scale::new(0.0, self.highest_rank()).ok().filter(|_| !self.has_points)
    }
}
