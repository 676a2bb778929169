//! The grade that a student is given: the model's, rounded, unless the teacher's or a published one stands.

use gradus_core::{Estimate, SubmissionId};
use gradus_io::tidy;

use crate::Graded;

/// Without a step, a published grade would move if the model's now differs by this share of the scale.
const NOTICEABLE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Teacher,
    Published,
    Model,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Teacher => "teacher",
            Self::Published => "published",
            Self::Model => "model",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub source: Source,
    pub grade: f64,
    pub interval: (f64, f64),
    /// The model's grade, where it would move a published one.
    pub would_be: Option<f64>,
}

/// A step rounds the grade to the nearest multiple, and the interval outward.
fn of_estimate(estimate: &Estimate, step: Option<f64>) -> Outcome {
    let (grade, (low, high)) = (estimate.grade(), estimate.interval());
    if estimate.is_teachers() {
        return Outcome { source: Source::Teacher, grade, interval: (grade, grade), would_be: None };
    }
    let round = |value: f64, how: fn(f64) -> f64| {
        estimate.scale().clamp(tidy(step.map_or(value, |step| how(tidy(value / step)) * step)))
    };
    Outcome {
        source: Source::Model,
        grade: round(grade, f64::round),
        interval: (round(low, f64::floor), round(high, f64::ceil)),
        would_be: None,
    }
}

impl Graded {
    fn step(&self) -> Option<f64> {
        self.options.step.filter(|&step| step.is_normal() && step > 0.0)
    }

    /// As if nothing had been published.
    pub(crate) fn fresh_outcome(&self, id: SubmissionId) -> Option<Outcome> {
        self.grades.get(id).map(|estimate| of_estimate(estimate, self.step()))
    }

    pub(crate) fn outcome(&self, id: SubmissionId) -> Option<Outcome> {
        let (step, now) = (self.step(), self.fresh_outcome(id));
        let Some(seen) = self.published.get(&id).filter(|_| self.class.teacher_grade(id).is_none()) else { return now };
        let least = step.map_or(NOTICEABLE * self.class.roster().scales(id).teacher.range(), |step| step / 2.0);
        let moves = |grade: &f64| match self.letter(id, *grade) {
            Some(letter) => Some(letter) != self.letter(id, seen.grade),
            None => (grade - seen.grade).abs() >= least,
        };
        let (low, high) = seen.interval.or(now.map(|now| now.interval)).unwrap_or((seen.grade, seen.grade));
        let interval = (low.min(seen.grade), high.max(seen.grade));
        Some(Outcome {
            source: Source::Published,
            grade: seen.grade,
            interval,
            would_be: now.map(|now| now.grade).filter(moves),
        })
    }

    pub(crate) fn letter(&self, id: SubmissionId, grade: f64) -> Option<&str> {
        Some(self.options.letters.as_ref()?.of(grade, self.class.roster().scales(id).teacher))
    }

    /// In words, each published grade that the evidence would now move, the largest move first. They stay as they are.
    pub fn would_move(&self) -> Vec<String> {
        let one =
            |&id: &SubmissionId| self.outcome(id).and_then(|outcome| Some((id, outcome.grade, outcome.would_be?)));
        let mut moves: Vec<_> = self.published.keys().filter_map(one).collect();
        moves.sort_by(|a, b| (b.2 - b.1).abs().total_cmp(&(a.2 - a.1).abs()));
        moves
            .into_iter()
            .map(|(id, was, now)| {
                format!("{} was published as {was:.2} and would now be {now:.2}", self.class.roster().label(id))
            })
            .collect()
    }
}
