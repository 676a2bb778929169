//! The reviews behind a grade, a line each.

use gradus_core::rounding::{tidy, two_decimals};
use gradus_grade::{PeerReview, Results, ReviewEffect, SubmissionRef};

use super::Audience;
use crate::figures::whole_percent;

/// A review with at least this weight is not said to count for less.
const NEARLY_FULL_WEIGHT: f64 = 0.95;
/// A review that is moved by less than this share of the scale is not said to be moved.
const MIN_TOLD_TEMPERING: f64 = 0.01;

/// A student is told the marks alone. What is known of each grader is for the teacher.
pub(super) fn lines(
    results: &Results,
    work: SubmissionRef<'_>,
    effects: &[ReviewEffect],
    audience: Audience,
) -> Vec<String> {
    let mut lines = match audience {
        Audience::Teacher => teachers_lines(results, work, effects),
        Audience::Student => students_lines(work),
    };
    let is_by_author = |review: PeerReview<'_>| work.authors().iter().any(|author| **author == *review.grader);
    for grade in work.self_grades() {
        let status = if work.reviews().any(is_by_author) { "is among these" } else { "does not count" };
        lines.push(format!("The author's own mark, {}, {status}.", tidy(grade)));
    }
    lines
}

fn mark_words(review: PeerReview<'_>) -> String {
    let criteria = review.criteria.map(|criteria| format!(" ({criteria})")).unwrap_or_default();
    format!("gave {}{criteria}", tidy(review.grade))
}

/// From the highest mark down, since the order of the graders' ids could tell a student who gave what.
fn students_lines(work: SubmissionRef<'_>) -> Vec<String> {
    let mut reviews: Vec<PeerReview<'_>> = work.reviews().collect();
    reviews.sort_by(|a, b| b.grade.total_cmp(&a.grade).then_with(|| a.criteria.cmp(&b.criteria)));
    let mut lines: Vec<String> = reviews
        .into_iter()
        .zip(1..)
        .map(|(review, number)| format!("Reviewer {number} {}", mark_words(review)))
        .collect();
    match work.record().struck_reviews.len() {
        0 => {}
        1 => lines.push("The teacher has left out one other review.".to_owned()),
        count => lines.push(format!("The teacher has left out {count} other reviews.")),
    }
    lines
}

fn teachers_lines(results: &Results, work: SubmissionRef<'_>, effects: &[ReviewEffect]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, review) in work.reviews().enumerate() {
        let effect = effects.get(index).map(|effect| effect_words(work, review, effect)).unwrap_or_default();
        lines.push(format!("{} {}{effect}", results.person(review.grader), mark_words(review)));
    }
    for review in &work.record().struck_reviews {
        let grade = tidy(review.grade.unwrap_or_default());
        lines.push(format!("{} gave {grade}, which you have struck out", results.person(&review.grader)));
    }
    lines
}

/// On the peers' scale, as the mark itself is.
fn effect_words(work: SubmissionRef<'_>, review: PeerReview<'_>, effect: &ReviewEffect) -> String {
    let mut words = String::new();
    let tempering = effect.tempering / work.assignment.scale.range();
    if tempering.abs() >= MIN_TOLD_TEMPERING {
        words += &format!(", which counts as {}", two_decimals(review.grade + tempering * work.peer_scale().range()));
    }
    if effect.weight < NEARLY_FULL_WEIGHT {
        words += &format!(", which counts {}%", whole_percent(effect.weight));
    }
    if !effect.basis.is_empty() {
        words += &format!("; this grader {}", effect.basis);
    }
    words
}
