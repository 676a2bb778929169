//! How a grade came about, in words that a student can follow.

use gradus_core::Scale;
use gradus_core::evaluate::ENOUGH_GRADES;
use gradus_core::rounding::{hundredths, tidy, two_decimals};
use gradus_grade::{Basis, Part, PartKind, PeerReview, Results, ReviewEffect, Source, SubmissionRef};

use crate::essay_view::EssayView;
use crate::figures::whole_percent;

/// A review with at least this weight is not said to count for less. Chosen by hand.
const NEARLY_FULL_WEIGHT: f64 = 0.95;

/// Who an explanation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees the graders' names, and an essay's flags.
    Teacher,
    /// Sees no grader's name and no flag, and the reviews in the order of their marks.
    Student,
}

/// How a submission's grade comes about now, as plain text in which the figures add up as they are shown. Nothing if
/// there is no such submission.
pub fn explanation(results: &Results, assignment: &str, submission: &str, audience: Audience) -> Option<String> {
    results.get(assignment, submission).map(|work| explain(results, work, audience))
}

pub(crate) fn explain(results: &Results, work: SubmissionRef<'_>, audience: Audience) -> String {
    let mut lines = match work.assignment.basis {
        Basis::Reviews => lines_of_reviewed(results, work, audience),
        Basis::Text => lines_of_essay(work, audience),
    };
    lines.push(String::new());
    lines.join("\n")
}

/// As in `Ana Lima in week 1`.
pub(crate) fn heading(work: SubmissionRef<'_>) -> String {
    let name = work.submission.name_or_id();
    if work.assignment.name.is_empty() { name.to_owned() } else { format!("{name} in {}", work.assignment.name) }
}

fn lines_of_reviewed(results: &Results, work: SubmissionRef<'_>, audience: Audience) -> Vec<String> {
    let heading = heading(work);
    let Some(given) = work.submission.given else {
        return vec![format!("{heading} has no grade yet: neither a peer nor the teacher has graded it.")];
    };
    let scale = work.assignment.scale;
    let letter = work.submission.letter.as_ref().map(|letter| format!(", which is {letter}")).unwrap_or_default();
    let grade = two_decimals(given.value);
    let mut lines = vec![format!("{heading}: {grade} on a scale of {} to {}{letter}", scale.min(), scale.max())];

    let breakdown = work.breakdown();
    lines.extend(review_lines(results, work, &breakdown.effects, audience));
    lines.extend(self_review_lines(work));
    lines.extend(sum_lines(work, &breakdown.parts));

    if let Some((low, high)) = given.uncertainty().filter(|(low, high)| low < high) {
        lines.push(format!(
            "\nThe teacher has not graded this work. Nine times in ten, their grade would be from {} to {}.",
            two_decimals(low),
            two_decimals(high)
        ));
    }
    let is_standard_unknown = || results.peers().is_some_and(|peers| peers.verdict().grades_needed() == ENOUGH_GRADES);
    if given.source == Source::Model && is_standard_unknown() {
        lines.push("The teacher has graded no reviewed work yet, so their standard is a guess.".to_owned());
    }
    lines
}

fn peer_scale(work: SubmissionRef<'_>) -> Scale {
    work.assignment.record().scales.map_or(work.assignment.scale, |scales| scales.peer)
}

fn review_lines(
    results: &Results,
    work: SubmissionRef<'_>,
    effects: &[ReviewEffect],
    audience: Audience,
) -> Vec<String> {
    let mut reviews: Vec<(PeerReview<'_>, String)> = Vec::new();
    for (index, review) in work.reviews().enumerate() {
        reviews.push((review, review_words(review, effects.get(index))));
    }
    if reviews.is_empty() {
        return Vec::new();
    }
    // The order of the graders' ids could tell a student who gave what.
    if audience == Audience::Student {
        reviews.sort_by(|(a, a_words), (b, b_words)| b.grade.total_cmp(&a.grade).then_with(|| a_words.cmp(b_words)));
    }
    let scale = peer_scale(work);
    let mut lines = vec![format!("\nThe reviews, on a scale of {} to {}", scale.min(), scale.max())];
    for (index, (review, words)) in reviews.iter().enumerate() {
        lines.push(match audience {
            Audience::Teacher => format!("  {} {words}", results.person(review.grader)),
            Audience::Student => format!("  Reviewer {} {words}", index + 1),
        });
    }
    lines
}

fn review_words(review: PeerReview<'_>, effect: Option<&ReviewEffect>) -> String {
    let mut words = format!("gave {}", tidy(review.grade));
    if let Some(criteria) = review.criteria {
        words += &format!(" ({criteria})");
    }
    let Some(effect) = effect else { return words };
    if !effect.basis.is_empty() {
        words += &format!("; corrected by {:+.2}: this grader {}", hundredths(effect.correction), effect.basis);
    }
    if effect.weight < NEARLY_FULL_WEIGHT {
        words += &format!("; it counts {}%", whole_percent(effect.weight));
    }
    words
}

fn self_review_lines(work: SubmissionRef<'_>) -> Vec<String> {
    let is_by_author = |review: PeerReview<'_>| work.authors().iter().any(|author| **author == *review.grader);
    let line = |grade: f64| {
        let status = if work.reviews().any(is_by_author) { "is among these" } else { "does not count" };
        format!("  The author's own mark, {}, {status}.", tidy(grade))
    };
    work.self_grades().map(line).collect()
}

/// The running total is rounded, and not each part, so that the figures add up as they are shown.
fn sum_lines(work: SubmissionRef<'_>, parts: &[Part]) -> Vec<String> {
    let mut lines = vec!["\nHow it adds up".to_owned()];
    let mut exact_total = 0.0;
    let mut shown_total = 0.0;
    for (index, part) in parts.iter().enumerate() {
        exact_total += part.points;
        let total = hundredths(tidy(exact_total));
        let shown = hundredths(total - shown_total);
        shown_total = total;
        let words = part_words(work, part.kind);
        if index == 0 {
            lines.push(format!("{shown:>8.2}  {words}"));
        } else if shown != 0.0 {
            lines.push(format!("{shown:>+8.2}  {words}"));
        }
    }
    lines.push(format!("{shown_total:>8.2}  the grade"));
    lines
}

pub(crate) fn part_words(work: SubmissionRef<'_>, kind: PartKind) -> &'static str {
    match kind {
        PartKind::PeerMean if peer_scale(work) == work.assignment.scale => "the plain mean of the reviews",
        PartKind::PeerMean => "the plain mean of the reviews, on the teacher's scale",
        PartKind::Suggestion => "the essay scorer's suggestion",
        PartKind::Weights => "some reviews count for less than others",
        PartKind::Corrections => "the corrections for the graders",
        PartKind::Model(words) => words,
        PartKind::Final(Source::Teacher) => "the teacher graded it, and that grade is final",
        PartKind::Final(Source::Published) => "the grade that was published stays",
        PartKind::Final(Source::Model) => "rounding to the teacher's step",
        _ => "another step of the model",
    }
}

/// A student's text names no other student, and accuses nobody.
fn lines_of_essay(work: SubmissionRef<'_>, audience: Audience) -> Vec<String> {
    let view = EssayView::of(work);
    let mut lines = vec![format!("Grade: {}.", view.summary)];
    if work.submission.given.is_some_and(|given| given.source != Source::Teacher) {
        lines.push(
            "A program suggested it from the essay's length, wording and content, by the teacher's grades of other \
             essays. It cannot judge whether the essay is right. Ask the teacher to read it if you disagree."
                .to_owned(),
        );
        if !view.discounted.is_empty() {
            lines.push("Some text that was quoted, repeated or off the topic did not count.".to_owned());
        }
    }
    if audience == Audience::Teacher {
        lines.insert(0, heading(work));
        lines.extend(view.flags.iter().map(|(name, evidence)| format!("Flag {name}: {evidence}.")));
        if !view.reasons.is_empty() {
            lines.push(format!("What the scorer saw: {}.", view.reasons.join("; ")));
        }
    }
    for passage in &view.passages {
        let status = if passage.is_covered() { "is covered, with" } else { "seems to be missing, which has" };
        let words = passage.words.join(", ");
        lines.push(format!("Passage {} of the material {status} the words {words}.", passage.number));
    }
    lines
}
