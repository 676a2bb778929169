//! The table of the grades that a decision changes, in a preview and in the log.

use gradus_core::rounding::two_decimals;
use gradus_course::{GradeChange, GradeKind, PastGrade};

use crate::display;
use crate::layout::Layout;
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::sorting::Column;
use crate::url::Url;

/// The id of the table, which its fields in a URL start with.
const LIST_ID: &str = "changes";

/// A row of the macro `change_table`.
pub(crate) struct ChangeRow {
    pub change: GradeChange,
    /// The student's page, if the course has the submission now.
    pub url: Option<Url>,
    pub before: String,
    pub after: String,
    /// How far the grade moves, in points. Nothing unless there is a grade before and after, on one scale.
    pub difference: Option<f64>,
    /// Which grade changes, and how.
    pub description: String,
}

/// Every change, in the order given until the teacher sorts them. `url` is the page's own.
pub(crate) fn change_list(
    layout: &Layout,
    request: &Request,
    url: Url,
    changes: &[GradeChange],
) -> PagedList<ChangeRow> {
    let searched_text = |row: &ChangeRow| {
        let GradeChange { assignment, submission, title, .. } = &row.change;
        format!("{title} {submission} {assignment} {}", row.description)
    };
    let value = |grade: Option<PastGrade>| grade.map(|grade| grade.value).into();
    let assignment = |row: &ChangeRow| row.change.assignment.as_str().into();
    PagedList::builder(LIST_ID, url, searched_text)
        .column(Column::new("student", "Student", |row: &ChangeRow| row.change.title.as_str().into()))
        .column(Column::new("assignment", "Assignment", assignment).class("wide-only"))
        .column(Column::new("before", "Before", |row: &ChangeRow| value(row.change.before())).class("number"))
        .column(Column::new("after", "After", |row: &ChangeRow| value(row.change.after())).class("number"))
        .column(Column::new("difference", "Change", |row: &ChangeRow| row.difference.into()).class("number wide-only"))
        .column(Column::new("what", "What changes", |row: &ChangeRow| row.description.as_str().into()))
        .build(request, changes.iter().map(|change| row(layout, change)).collect())
}

fn row(layout: &Layout, change: &GradeChange) -> ChangeRow {
    let on_one_scale = change.before().zip(change.after()).filter(|(before, after)| before.scale == after.scale);
    let (before, after) = sides(change, change.before(), change.after());
    ChangeRow {
        url: layout.url_of_known_student(&change.assignment, &change.submission),
        before,
        after,
        difference: on_one_scale
            .filter(|_| change.adjustments.is_none())
            .map(|(before, after)| after.value - before.value),
        description: description(change),
        change: change.clone(),
    }
}

/// A change on one line, as in `Published grade: 13.84 → 11.62`.
pub(crate) fn headline(change: &GradeChange) -> String {
    let (was, now) = sides(change, change.was, change.now);
    let spelled = |side: String| if side == display::NOTHING { "none".to_owned() } else { side };
    format!("{}: {} → {}", kind_name(change.kind), spelled(was), spelled(now))
}

/// The adjustments before and after, or else these grades.
fn sides(change: &GradeChange, before: Option<PastGrade>, after: Option<PastGrade>) -> (String, String) {
    let words = |text: &str| if text.is_empty() { display::NOTHING } else { text }.to_owned();
    match &change.adjustments {
        Some((was, now)) => (words(was), words(now)),
        None => (grade_text(change, before), grade_text(change, after)),
    }
}

/// One side of a change. It has the top of its scale if the other side is on another.
fn grade_text(change: &GradeChange, grade: Option<PastGrade>) -> String {
    let number = display::two_decimals(&grade.map(|grade| grade.value));
    match grade.and_then(|grade| grade.scale) {
        Some(scale) if is_conversion(change) => format!("{number} of {}", scale.max()),
        _ => number,
    }
}

fn is_conversion(change: &GradeChange) -> bool {
    change.was.zip(change.now).is_some_and(|(was, now)| was.scale != now.scale)
}

/// Which of a submission's grades is meant, as the teacher is told.
fn kind_name(kind: GradeKind) -> &'static str {
    match kind {
        GradeKind::Published => "Published grade",
        GradeKind::Adjustment => "Adjustment",
        _ => "Your grade",
    }
}

fn description(change: &GradeChange) -> String {
    let adjustments = change.adjustments.as_ref().map(|(was, now)| (!was.is_empty(), !now.is_empty()));
    let how = match adjustments.unwrap_or((change.was.is_some(), change.now.is_some())) {
        (false, _) => "new",
        (_, false) => "withdrawn",
        _ if is_conversion(change) => "converted",
        _ => "replaced",
    };
    let text = format!("{}, {how}", kind_name(change.kind));
    match change.published {
        Some(published) => format!("{text}. {} is published", two_decimals(published.value)),
        None => text,
    }
}
