//! The tables of a term: criteria, the staff, comments, marks for reviewing, lists of reviews to do, and totals.

use std::collections::BTreeMap;

use gradus_core::Records;
use gradus_core::records::AllocatedReview;
use gradus_core::rounding::{hundredths, tidy};
use gradus_grade::{Results, Totals};
use gradus_io::{Cell, GradebookGrade, Table};

use super::name_column::{name_of, table_with_names};
use crate::feedback::{commented_reviews, review_text};
use crate::figures::percent_to_tenths;
use crate::selection::Selection;

fn percent_to_hundredths(share: Option<f64>) -> Cell<'static> {
    share.map(|share| hundredths(100.0 * share)).into()
}

/// `assignment,submission,criterion,grade,low,high,points`. A submission's grades add up to its grade before any
/// adjustment. `points` are on the criterion's own range, without its weight.
pub fn criteria_table<'a>(results: &'a Results, selection: Selection<'_>) -> Table<'a> {
    let mut rows = Vec::new();
    for work in selection.submissions(results) {
        for grade in work.criteria() {
            rows.push([
                work.assignment.name.as_str().into(),
                (*work.submission.id).into(),
                grade.criterion.to_string().into(),
                grade.part.into(),
                grade.interval.0.into(),
                grade.interval.1.into(),
                grade.points.into(),
            ]);
        }
    }
    Table::new(["assignment", "submission", "criterion", "grade", "low", "high", "points"], rows)
}

/// `grader,offset,low,high,grades`: how far above the staff's mean each marks, in percent of the scale.
pub fn staff_table(results: &Results) -> Table<'_> {
    let rows = results.markers().iter().map(|marker| {
        let (low, high) = marker.interval;
        let [offset, low, high] = [marker.offset, low, high].map(|share| Cell::from(percent_to_tenths(share)));
        [(*marker.name).into(), offset, low, high, marker.grades.into()]
    });
    Table::new(["grader", "offset", "low", "high", "grades"], rows)
}

/// `assignment,submission,grader,hide,comment`: what the peers wrote, with `x` beside what is hidden.
pub fn comments_table<'a>(results: &'a Results, selection: Selection<'_>) -> Table<'a> {
    let mut rows = Vec::new();
    for work in selection.submissions(results) {
        for review in commented_reviews(work) {
            rows.push([
                work.assignment.name.as_str().into(),
                (*work.submission.id).into(),
                (*review.grader).into(),
                work.record().hidden_comments.contains(&review.grader).then_some("x").into(),
                review_text(review).into(),
            ]);
        }
    }
    Table::new(["assignment", "submission", "grader", "hide", "comment"], rows)
}

/// `assignment,grader,done,mark,due,quality`, and `name` if the class has names. The mark and the quality are in percent.
pub fn reviewing_table(results: &Results) -> Table<'_> {
    let mut rows = Vec::new();
    for assignment in results.assignments() {
        for (student, reviewing) in results.students().iter().zip(results.reviewing(assignment)) {
            rows.push([
                assignment.name.as_str().into(),
                (**student).into(),
                reviewing.done.into(),
                percent_to_hundredths(reviewing.mark),
                reviewing.due.into(),
                percent_to_hundredths(reviewing.quality.map(|quality| quality.value())),
                name_of(results.records(), student),
            ]);
        }
    }
    table_with_names::<7, 6>(
        results,
        ["assignment", "grader", "done", "mark", "due", "quality", "name"],
        rows.into_iter(),
    )
}

/// `student,total,reviewing`, `name` if the class has names, and a column for each assignment, all in percent.
pub fn totals_table<'a>(results: &'a Results, totals: &Totals<'a>) -> Table<'a> {
    let rows = results.students().iter().zip(&totals.students).map(|(id, student)| {
        [
            (**id).into(),
            percent_to_hundredths(student.total),
            percent_to_hundredths(student.reviewing),
            name_of(results.records(), id),
        ]
    });
    let mut table = table_with_names::<4, 3>(results, ["student", "total", "reviewing", "name"], rows);
    for (index, assignment) in totals.assignments.iter().enumerate() {
        let is_usable = !assignment.name.is_empty() && !table.columns().contains(&assignment.name.as_str());
        let cells = totals.students.iter().map(|student| percent_to_hundredths(student.standings[index].share()));
        table = table.with_column(if is_usable { &assignment.name } else { "assignment" }, cells);
    }
    table
}

/// Each total as a gradebook takes it, out of `maximum`. It names no assignment.
pub fn gradebook_totals(totals: &Totals<'_>, maximum: f64) -> Vec<GradebookGrade> {
    let mut grades = Vec::new();
    for student in &totals.students {
        let Some(total) = student.total else { continue };
        let mut grade = GradebookGrade::new("", vec![student.student.clone()], tidy(maximum * total));
        grade.out_of = Some(maximum);
        grades.push(grade);
    }
    grades
}

/// `student,name,email,own_code,codes`: a row for each reviewer, for a mail merge. It does not say whose work a code is.
///
/// `work_of` gives the id of a student's own submission, which is their group's if they are in one.
pub fn review_lists<'a>(
    allocation: &'a [AllocatedReview],
    people: &'a Records,
    work_of: impl Fn(&'a str) -> &'a str,
) -> Table<'a> {
    let codes: BTreeMap<&str, &str> = allocation.iter().map(|review| (&*review.submission, &*review.code)).collect();
    let mut lists: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for review in allocation {
        lists.entry(&review.grader).or_default().push(&review.code);
    }
    let rows = lists.into_iter().map(|(student, list)| {
        let address = people.people.get(student).and_then(|person| person.address.as_deref());
        [
            student.into(),
            people.display_name(student).into(),
            address.or(student.contains('@').then_some(student)).into(),
            codes.get(work_of(student)).or(codes.get(student)).copied().into(),
            list.join(", ").into(),
        ]
    });
    Table::new(["student", "name", "email", "own_code", "codes"], rows)
}
