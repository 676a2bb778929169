//! How a grade came about, in words that a student can follow.

mod essay;
mod parts;
mod reviews;

use std::fmt;

use askama::Template;
use gradus_core::evaluate::Status;
use gradus_core::rounding::two_decimals;
use gradus_grade::{Basis, Grade, Results, Source, SubmissionRef, Verdict};
use serde::Serialize;

use self::parts::PartRow;
pub(crate) use self::parts::part_words;
use crate::error::ReportError;
use crate::feedback::criterion_line;

/// Who an explanation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees the graders' names and habits, and an essay's flags.
    Teacher,
    /// Sees no grader's name and no flag, and the reviews in the order of their marks.
    Student,
}

/// How one grade comes about. It displays as plain text, in which the figures add up as they are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Explanation {
    /// Whose grade it is, and what it is. An essay has all its lines here.
    opening: Vec<String>,
    reviews_heading: String,
    reviews: Vec<String>,
    /// The table that adds up to the grade.
    parts: Vec<PartRow>,
    /// The grade on each criterion, a line each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    criteria: Vec<String>,
    /// The adjustments, and how sure the grade is.
    closing: Vec<String>,
}

#[derive(Template)]
#[template(path = "explanation.html")]
struct ExplanationHtml<'a> {
    explanation: &'a Explanation,
}

/// The [`Explanation`] of a submission's grade as plain text. Nothing if there is no such submission.
pub fn explanation(results: &Results, assignment: &str, submission: &str, audience: Audience) -> Option<String> {
    results.get(assignment, submission).map(|work| Explanation::of(results, work, audience).to_string())
}

/// As in `Ana Lima in week 1`.
pub(crate) fn heading(work: SubmissionRef<'_>) -> String {
    let name = work.submission.name_or_id();
    if work.assignment.name.is_empty() { name.to_owned() } else { format!("{name} in {}", work.assignment.name) }
}

impl Explanation {
    /// How a submission's grade comes about now.
    pub fn of(results: &Results, work: SubmissionRef<'_>, audience: Audience) -> Self {
        let heading = heading(work);
        if work.submission.is_excused() {
            let opening = format!("{heading} is excused: it has no grade, and is left out of the total.");
            return Self { opening: vec![opening], closing: adjustment_lines(work), ..Self::default() };
        }
        if work.assignment.basis == Basis::Text {
            return Self { opening: essay::lines(work, audience), closing: adjustment_lines(work), ..Self::default() };
        }
        let Some(given) = work.submission.given else {
            let opening =
                format!("{heading} has no grade yet: it has no review that counts, and no grade of the teacher's.");
            return Self { opening: vec![opening], ..Self::default() };
        };
        let scale = work.assignment.scale;
        let letter = work.submission.letter.as_ref().map(|letter| format!(", which is {letter}")).unwrap_or_default();
        let grade = two_decimals(given.value);
        let breakdown = work.breakdown();
        Self {
            opening: vec![format!("{heading}: {grade} on a scale of {} to {}{letter}", scale.min(), scale.max())],
            reviews_heading: format!(
                "The reviews, on a scale of {} to {}",
                work.peer_scale().min(),
                work.peer_scale().max()
            ),
            reviews: reviews::lines(results, work, &breakdown.effects, audience),
            parts: parts::rows(work, &breakdown.parts),
            criteria: work.criteria().iter().map(criterion_line).collect(),
            closing: closing(work, given),
        }
    }

    /// One that is only these lines.
    pub(crate) fn of_text(text: &str) -> Self {
        Self { opening: text.lines().map(str::to_owned).collect(), ..Self::default() }
    }

    /// The same as a part of a page, with its parts in a table of the class `parts`. Users' text in it is escaped.
    ///
    /// # Errors
    /// The template cannot be rendered.
    pub fn html(&self) -> Result<String, ReportError> {
        ExplanationHtml { explanation: self }.render().map_err(ReportError::new)
    }
}

fn adjustment_lines(work: SubmissionRef<'_>) -> Vec<String> {
    let adjustments = &work.record().adjustments;
    let mut lines: Vec<String> = adjustments.iter().map(|adjustment| format!("Adjustment: {adjustment}.")).collect();
    if let Some(before) = work.submission.before.filter(|_| !lines.is_empty() && !work.submission.is_excused()) {
        lines.push(format!("Before that, the grade was {}.", two_decimals(before.value)));
    }
    lines
}

fn closing(work: SubmissionRef<'_>, given: Grade) -> Vec<String> {
    let mut lines = adjustment_lines(work);
    if let Some((low, high)) = given.uncertainty().filter(|(low, high)| low < high) {
        lines.push(format!(
            "The teacher has not graded this work. Nine times in ten, their grade would be from {} to {}.",
            two_decimals(low),
            two_decimals(high)
        ));
    }
    let Verdict::Reviews(check) = &work.assignment.verdict else { return lines };
    if given.source == Source::Model && check.grades_given() == 0 {
        lines.push(
            "The teacher has graded no reviewed work in this assignment, so their standard is a guess.".to_owned(),
        );
    } else if given.source == Source::Model && check.status() != Status::Checked {
        lines.push(
            "Grades like this one have not been shown to agree with the teacher's in this assignment.".to_owned(),
        );
    }
    lines
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.opening.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        if !self.reviews.is_empty() {
            writeln!(f, "\n{}", self.reviews_heading)?;
            self.reviews.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        if !self.parts.is_empty() {
            writeln!(f, "\nHow it adds up")?;
            self.parts.iter().try_for_each(|PartRow { points, words }| write_row(f, points, words))?;
        }
        if !self.criteria.is_empty() {
            writeln!(f, "\nBy criterion")?;
            self.criteria.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        if !self.closing.is_empty() {
            writeln!(f)?;
        }
        self.closing.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// The width of the table's column of points, in characters.
const POINTS_WIDTH: usize = 7;
/// The width of its column of words, so that a row fits the forty characters that a phone shows.
const WORDS_WIDTH: usize = 31;

fn write_row(f: &mut fmt::Formatter<'_>, points: &str, words: &str) -> fmt::Result {
    let first_cells = std::iter::once(points).chain(std::iter::repeat(""));
    for (points, line) in first_cells.zip(textwrap::wrap(words, WORDS_WIDTH)) {
        writeln!(f, "{points:>POINTS_WIDTH$}  {line}")?;
    }
    Ok(())
}
