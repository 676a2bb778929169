//! The parts of a grade, in a student's words. None of them suggests that anyone was dishonest.

use gradus_core::rounding::{hundredths, tidy};
use gradus_grade::{Part, PartKind, Source, SubmissionRef};
use serde::Serialize;

/// One row of the table that adds up to a grade.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct PartRow {
    /// In points of the teacher's scale. Those between the first and the last have a sign.
    pub points: String,
    pub words: &'static str,
}

/// The running total is rounded, and not each part, so that the figures add up as they are shown.
pub(super) fn rows(work: SubmissionRef<'_>, parts: &[Part]) -> Vec<PartRow> {
    let mut rows = Vec::new();
    let mut exact_total = 0.0;
    let mut shown_total = 0.0;
    for (index, &part) in parts.iter().enumerate() {
        exact_total += part.points;
        let total = hundredths(tidy(exact_total));
        let shown = hundredths(total - shown_total);
        shown_total = total;
        let words = part_words(work, part);
        if index == 0 {
            rows.push(PartRow { points: format!("{shown:.2}"), words });
        } else if shown != 0.0 {
            rows.push(PartRow { points: format!("{shown:+.2}"), words });
        }
    }
    rows.push(PartRow { points: format!("{shown_total:.2}"), words: "the grade" });
    rows
}

/// Why a part raises or lowers the grade.
pub(crate) fn part_words(work: SubmissionRef<'_>, part: Part) -> &'static str {
    let raises = part.points > 0.0;
    match part.kind {
        PartKind::PeerMean if work.peer_scale() == work.assignment.scale => "the average of the reviews",
        PartKind::PeerMean => "the average of the reviews, on the teacher's scale",
        PartKind::Suggestion => "the essay scorer's suggestion",
        PartKind::Weights => "some reviews count for less than others",
        PartKind::Tempering if raises => "a review that is unusually low counts for less",
        PartKind::Tempering => "a review that is unusually high counts for less",
        PartKind::Corrections if raises => "these reviewers tend to mark lower than others do",
        PartKind::Corrections => "these reviewers tend to mark higher than others do",
        PartKind::Standard if raises => "the teacher tends to give such work more than its reviewers do",
        PartKind::Standard => "the teacher tends to give such work less than its reviewers do",
        PartKind::Model(words) => words,
        PartKind::Final(Source::Teacher) => "the teacher graded it, and that grade is final",
        PartKind::Final(Source::Published) => "the grade that was published stays",
        PartKind::Final(Source::Model) => "rounding to the teacher's step",
        PartKind::Moderation if raises => "this marker marks lower than the course's standard",
        PartKind::Moderation => "this marker marks higher than the course's standard",
        PartKind::Adjustment => "an adjustment that is not about the work's quality",
        _ => "another step of the model",
    }
}
