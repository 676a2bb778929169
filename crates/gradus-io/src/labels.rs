//! Letter grades and ordered labels.

use std::str::FromStr;

use gradus_core::{Scale, SettingError};

use crate::cells::Number;

/// Grades as words: `bad,good,excellent`, from the lowest up and spread evenly over the scale, or with their points,
/// as in `A=90,B=80,F=0`. Letter case does not matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// From the lowest up, each with its points or else its place.
    words: Vec<(String, f64)>,
    has_points: bool,
}

impl FromStr for Labels {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let has_points = text.contains('=');
        let word = |(item, place): (&str, u32)| {
            let (word, points) = if has_points { item.rsplit_once('=')? } else { (item, "") };
            let points = if has_points { points.trim().parse().ok()? } else { f64::from(place) };
            Some((word.trim().to_owned(), points)).filter(|(word, points)| !word.is_empty() && points.is_finite())
        };
        let mut words: Vec<(String, f64)> =
            text.split(',').zip(0..).map(word).collect::<Option<_>>().unwrap_or_default();
        words.sort_by(|a, b| a.1.total_cmp(&b.1));
        let different: std::collections::HashSet<String> = words.iter().map(|(word, _)| word.to_lowercase()).collect();
        let expected = "two or more different words, as in bad,good,excellent or A=90,B=80,F=0";
        SettingError::require(words.len() >= 2 && different.len() == words.len(), "labels", expected)?;
        Ok(Self { words, has_points })
    }
}

impl Labels {
    /// The label of a grade: the highest whose points it reaches or, without points, the nearest.
    pub fn of(&self, grade: f64, scale: Scale) -> &str {
        let reached = if self.has_points { grade } else { (scale.share_of(grade) * self.top()).round() };
        &self.words[self.words.partition_point(|(_, points)| *points <= reached).saturating_sub(1)].0
    }

    fn top(&self) -> f64 {
        (self.words.len() - 1) as f64
    }

    pub(crate) fn points(&self, cell: &str) -> Option<f64> {
        let cell = cell.to_lowercase();
        self.words.iter().find(|(word, _)| word.to_lowercase() == cell).map(|(_, points)| *points)
    }

    pub(crate) fn read(&self, cell: &str) -> Option<Number> {
        let points = self.points(cell)?;
        Some(if self.has_points {
            points.into()
        } else {
            Number { is_label: true, ..Number::share(points / self.top()) }
        })
    }

    /// The places of labels that have no points.
    pub(crate) fn own_scale(&self) -> Option<Scale> {
        Scale::new(0.0, self.top()).ok().filter(|_| !self.has_points)
    }
}
