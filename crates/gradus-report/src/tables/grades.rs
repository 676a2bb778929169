//! Tables with a row for each submission, of peers or essays alike.

use gradus_core::measures::mean;
use gradus_core::records::Adjustment;
use gradus_core::rounding::tidy;
use gradus_grade::{Queued, Results, SubmissionRef};
use gradus_io::{Cell, Table};

use super::name_column::table_with_names;
use crate::explain::part_words;
use crate::selection::Selection;

/// A part of a grade with fewer points than this is the noise of floating point.
const MIN_POINTS: f64 = 1e-9;

/// `assignment,submission,grade,low,high,source,reviews,peer_mean,self,authors,out_of,letter,would_be,verdict,before,adjustment`,
/// and `name` if the
/// class has names.
pub fn grades_table<'a>(results: &'a Results, selection: Selection<'_>) -> Table<'a> {
    let columns = [
        "assignment",
        "submission",
        "grade",
        "low",
        "high",
        "source",
        "reviews",
        "peer_mean",
        "self",
        "authors",
        "out_of",
        "letter",
        "would_be",
        "verdict",
        "before",
        "adjustment",
        "name",
    ];
    table_with_names::<17, 16>(results, columns, selection.submissions(results).map(grade_row))
}

fn grade_row(work: SubmissionRef<'_>) -> [Cell<'_>; 17] {
    let submission = work.submission;
    let given = submission.given;
    let authors = work.authors();
    let adjustments = &work.record().adjustments;
    let has_other_authors = authors.iter().any(|author| *author != submission.id);
    [
        work.assignment.name.as_str().into(),
        (*submission.id).into(),
        given.map(|grade| grade.value).into(),
        given.map(|grade| grade.interval.0).into(),
        given.map(|grade| grade.interval.1).into(),
        submission.source_name().into(),
        work.peer_grades().len().into(),
        mean(work.peer_grades()).map(tidy).into(),
        mean(work.self_grades()).map(tidy).into(),
        has_other_authors.then(|| authors.join(";")).into(),
        work.assignment.scale.max().into(),
        submission.letter.as_deref().into(),
        submission.would_be.into(),
        work.assignment.verdict.status().name().into(),
        submission.before.map(|grade| grade.value).into(),
        (!adjustments.is_empty()).then(|| Adjustment::summary(adjustments)).into(),
        submission.name().into(),
    ]
}

/// The queue is dealt out in turn, so that each assistant gets some of the most useful work.
fn assistant_for(place: usize, assistants: &[String]) -> Cell<'_> {
    place.checked_rem(assistants.len()).map(|turn| assistants[turn].as_str()).into()
}

/// `assignment,submission,reason,assistant`, and `name` if the class has names.
pub fn queue_table<'a>(results: &Results, queue: &[Queued<'a>], assistants: &'a [String]) -> Table<'a> {
    let rows = queue.iter().enumerate().map(|(place, Queued { work, reason, .. })| {
        [
            work.assignment.name.as_str().into(),
            (*work.submission.id).into(),
            reason.to_string().into(),
            assistant_for(place, assistants),
            work.submission.name().into(),
        ]
    });
    table_with_names::<5, 4>(results, ["assignment", "submission", "reason", "assistant", "name"], rows)
}

/// `assignment,submission,assistant,grade`, and `name` if the class has names: the queue to fill in and give back. It
/// shows no peer's mark, which could sway.
pub fn grading_sheet<'a>(results: &Results, queue: &[Queued<'a>], assistants: &'a [String]) -> Table<'a> {
    let rows = queue.iter().enumerate().map(|(place, Queued { work, .. })| {
        [
            work.assignment.name.as_str().into(),
            (*work.submission.id).into(),
            assistant_for(place, assistants),
            Cell::Empty,
            work.submission.name().into(),
        ]
    });
    table_with_names::<5, 4>(results, ["assignment", "submission", "assistant", "grade", "name"], rows)
}

/// `assignment,submission,part,points`, and `name` if the class has names. A submission's points add up to its grade.
pub fn parts_table<'a>(results: &Results, submissions: &[SubmissionRef<'a>]) -> Table<'a> {
    let mut rows = Vec::new();
    for &work in submissions {
        for (index, part) in work.breakdown().parts.into_iter().enumerate() {
            if index == 0 || part.points.abs() > MIN_POINTS {
                rows.push([
                    work.assignment.name.as_str().into(),
                    (*work.submission.id).into(),
                    part_words(work, part).into(),
                    tidy(part.points).into(),
                    work.submission.name().into(),
                ]);
            }
        }
    }
    table_with_names::<5, 4>(results, ["assignment", "submission", "part", "points", "name"], rows.into_iter())
}
