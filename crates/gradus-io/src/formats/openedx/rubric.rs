//! A problem's rubric, which a report does not state, and the scores that fit it.

use std::collections::BTreeMap;

use gradus_core::diagnostic::quoted;
use gradus_core::records::Points;

use super::blocks::Assessment;
use crate::rows::points_on;

/// How many scores of each criterion a whole assessment has. Labels that differ only after a colon count as one.
pub(super) struct Rubric<'a>(BTreeMap<&'a str, usize>);

fn count_scores<'a>(assessment: &Assessment<'a>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for score in &assessment.scores {
        *counts.entry(score.criterion).or_default() += 1;
    }
    counts
}

impl<'a> Rubric<'a> {
    /// What at least half of a problem's assessments have.
    pub fn usual<'b>(assessments: impl Iterator<Item = &'b Assessment<'a>>) -> Self
    where
        'a: 'b,
    {
        let mut all_counts: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut assessment_count = 0;
        for assessment in assessments {
            assessment_count += 1;
            for (criterion, count) in count_scores(assessment) {
                all_counts.entry(criterion).or_default().push(count);
            }
        }
        // The assessments that lack a criterion would come last, with a count of 0.
        let median = |(criterion, mut counts): (&'a str, Vec<usize>)| {
            counts.sort_unstable_by(|a, b| b.cmp(a));
            Some((criterion, *counts.get((assessment_count - 1) / 2)?))
        };
        Self(all_counts.into_iter().filter_map(median).collect())
    }

    /// Whether an assessment begins with a criterion of another rubric.
    pub fn is_foreign(&self, assessment: &Assessment<'_>) -> bool {
        assessment.scores.first().is_some_and(|score| !score.follows_feedback && !self.0.contains_key(score.criterion))
    }

    /// The scores that are real, and a blank for each that is missing. Or else why the assessment has no grade.
    pub fn points(&self, assessment: &Assessment<'_>) -> Result<Vec<Points>, String> {
        let counts = count_scores(assessment);
        let mut points = Vec::new();
        for score in &assessment.scores {
            match self.0.get(score.criterion) {
                None if score.follows_feedback => {}
                Some(&usual) if counts[score.criterion] > usual => {
                    return Err(format!("{} is scored twice, perhaps once in its feedback", quoted(score.criterion)));
                }
                _ => points.push(points_on(score.criterion, Some(score.points), &score.feedback)),
            }
        }
        if points.is_empty() {
            return Err("it has no points".to_owned());
        }
        let missing = self.0.iter().filter(|&(criterion, usual)| counts.get(criterion) < Some(usual));
        points.extend(missing.map(|(criterion, _)| points_on(criterion, None, "")));
        Ok(points)
    }
}
