//! One assignment as it stands, whether peers reviewed it or it is of essays.

use aea::Strength;
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::{Choice, forecast_within};
use gradus_core::{AssignmentId, Scale, SubmissionId};

use crate::outcome::{Outcome, Source};
use crate::{Graded, GradedEssays};

/// How many more grades a forecast looks ahead.
const AHEAD: usize = 40;
/// More grading buys little once this many grades would take off less than this share of the error.
const LITTLE: (usize, f64) = (10, 0.05);

/// One submission.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// Its id.
    pub name: String,
    /// What the student is given.
    pub grade: Option<f64>,
    /// The 90% interval, unless the grade is the teacher's.
    pub interval: Option<(f64, f64)>,
    /// `teacher`, `published`, `model` or `none`.
    pub source: &'static str,
    /// What the model would give now, where that differs from a published grade.
    pub would_be: Option<f64>,
    /// The grade that the student has seen.
    pub published: Option<f64>,
    /// The peers' grades.
    pub reviews: Vec<f64>,
    /// An essay's flags.
    pub flags: Vec<String>,
    /// The grade and its interval, if nothing had been published.
    pub(super) fresh: Option<[f64; 3]>,
}

impl Line {
    fn new(name: &str, outcome: Option<Outcome>, fresh: Option<Outcome>, published: Option<f64>) -> Self {
        Self {
            name: name.to_owned(),
            grade: outcome.map(|outcome| outcome.grade),
            interval: outcome.filter(|outcome| outcome.source != Source::Teacher).map(|outcome| outcome.interval),
            source: outcome.map_or("none", |outcome| outcome.source.name()),
            would_be: outcome.and_then(|outcome| outcome.would_be),
            published,
            fresh: fresh.map(|Outcome { grade, interval: (low, high), .. }| [grade, low, high]),
            ..Self::default()
        }
    }

    /// Whether the grade is the teacher's own.
    pub fn is_teachers(&self) -> bool {
        self.source == Source::Teacher.name()
    }
}

/// An assignment's grades, and what to do about them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// Its name.
    pub name: String,
    /// The teacher's scale.
    pub scale: Scale,
    /// Whether its grades come from the text, and not from peers.
    pub is_of_essays: bool,
    /// In the order of their names.
    pub lines: Vec<Line>,
    /// Whether the grades can be trusted, in words.
    pub verdict: String,
    /// The same in short.
    pub is_trusted: bool,
    /// What the teacher must know.
    pub warnings: Vec<String>,
    /// What the teacher has not graded, the most useful first, as places in `lines`.
    pub queue: Vec<usize>,
    /// The expected error of a grade, in points: now, and after each more from the queue. It may be empty.
    pub forecast: Vec<f64>,
    /// The teacher's grades, each with its prediction from a fit without it.
    pub held_out: Vec<(f64, f64)>,
}

impl Assignment {
    /// `queue` is the whole class's.
    pub(super) fn of_peers(graded: &Graded, assignment: AssignmentId, scale: Scale, queue: &[Choice]) -> Self {
        let (class, roster) = (&graded.class, graded.class.roster());
        let is_here = |id: &SubmissionId| roster.assignment_of(*id) == assignment;
        let line = |id: SubmissionId| {
            let seen = graded.published.get(&id).map(|seen| seen.grade);
            let line = Line::new(roster.submission_name(id).1, graded.outcome(id), graded.fresh_outcome(id), seen);
            Line { reviews: class.reviews_of(id).iter().map(|review| review.grade).collect(), ..line }
        };
        let first = roster.submissions().find(is_here).map_or(0, SubmissionId::index);
        let queue = || queue.iter().filter(|choice| is_here(&choice.submission));
        let errors =
            forecast_within(class, &graded.grades, &queue().take(AHEAD).cloned().collect::<Vec<_>>(), assignment);
        Self {
            name: roster.assignment_name(assignment).to_owned(),
            scale,
            is_of_essays: false,
            lines: roster.submissions().filter(is_here).map(line).collect(),
            verdict: graded.verdict.to_string(),
            is_trusted: graded.verdict.is_sound(),
            warnings: graded.grades.warnings().to_vec(),
            queue: queue().map(|choice| choice.submission.index() - first).collect(),
            forecast: errors.into_iter().map(|share| share * scale.range()).collect(),
            held_out: graded.held_out.cases().filter(|case| is_here(&case.0)).map(|case| (case.1, case.2)).collect(),
        }
    }

    pub(super) fn of_essays(graded: &GradedEssays, name: &str, scale: Scale) -> Self {
        let line = |(place, essay): (usize, &gradus_io::EssayText)| {
            let seen = graded.published.get(&essay.id).map(|seen| seen[0]);
            let line = Line::new(&essay.id, graded.outcome(place), graded.fresh_outcome(place), seen);
            Line { flags: graded.flag_names(place).into_iter().map(str::to_owned).collect(), ..line }
        };
        let agreement = graded.scorer().map(|scorer| scorer.agreement());
        let held_out: Vec<(f64, f64)> =
            agreement.iter().flat_map(|a| &a.held_out).map(|case| (case.1, case.2)).collect();
        let queue: Vec<usize> = graded.queue().into_iter().filter_map(|(id, _)| graded.place(id)).collect();
        let mut assignment = Self {
            name: name.to_owned(),
            scale,
            is_of_essays: true,
            lines: graded.loaded.essays.iter().enumerate().map(line).collect(),
            verdict: graded.verdict(),
            is_trusted: agreement.is_some_and(|agreement| agreement.strength() == Strength::Good),
            warnings: graded.warnings().to_vec(),
            queue,
            forecast: Vec::new(),
            held_out,
        };
        assignment.forecast = assignment.forecast_of_essays(graded).unwrap_or_default();
        assignment
    }

    /// The cross-validated error, of which the scorer's doubt falls as 1/n. The teacher's own grades count as exact.
    fn forecast_of_essays(&self, graded: &GradedEssays) -> Option<Vec<f64>> {
        let total = rmse(self.held_out.iter().map(|(teacher, scorer)| teacher - scorer))?.powi(2);
        let doubt = mean(self.queue.iter().map(|&place| graded.suggestions[place].doubt.powi(2)))?.min(total / 2.0);
        let (scored, open) = (self.held_out.len() as f64, self.queue.len() as f64);
        let after = |more: f64| (total - doubt * more / (scored + more)) * (open - more) / self.lines.len() as f64;
        Some((0..=AHEAD.min(self.queue.len())).map(|more| after(more as f64).sqrt()).collect())
    }

    /// The submission of this name.
    pub fn line(&self, name: &str) -> Option<&Line> {
        self.lines.binary_search_by(|line| line.name.as_str().cmp(name)).ok().map(|place| &self.lines[place])
    }

    /// Whether the grades are trusted, all that needs the teacher is done, and ten more would lower the error by under 5%.
    pub fn buys_little(&self) -> bool {
        let is_urgent = |&place: &usize| self.lines[place].grade.is_none() || !self.lines[place].flags.is_empty();
        let is_flat = self.forecast.get(LITTLE.0).is_some_and(|later| *later > (1.0 - LITTLE.1) * self.forecast[0]);
        self.is_trusted && is_flat && !self.queue.iter().any(is_urgent)
    }

    /// What more grading would buy, as a sentence.
    pub fn outlook(&self) -> Option<String> {
        let (now, more) = (self.forecast.first().filter(|&&now| now > 0.0)?, LITTLE.0.min(self.forecast.len() - 1));
        let advice = if self.buys_little() { " More grading buys little: you can publish." } else { "" };
        let later = self.forecast[more];
        Some(format!(
            "A grade is expected to be {now:.2} points off yours; after {more} more of your grades, {later:.2}.{advice}"
        ))
    }

    /// The grades that publishing would add or change, each with its interval.
    pub(super) fn unpublished(&self, afresh: bool) -> Vec<(&str, [f64; 3])> {
        let is_new = |line: &&Line| afresh || line.published != line.grade;
        self.lines.iter().filter(is_new).filter_map(|line| Some((line.name.as_str(), line.fresh?))).collect()
    }
}
