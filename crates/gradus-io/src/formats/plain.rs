//! The plain tables of reviews and of the teacher's grades.

use std::collections::BTreeSet;
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::Points;

use super::criterion_rows::CriterionRows;
use crate::cells;
use crate::file::{RawTable, open_table};
use crate::findings::{Findings, in_file, in_row};
use crate::options::ReadOptions;
use crate::rows::{Entry, FileKind, Role, Rows, no_grade};
use crate::schema::{ASSIGNMENT, COMMENT, CRITERION, GRADE, GRADER, NAME, RESULT_COLUMNS, SUBMISSION, Schema};
use crate::sources::Sources;

const AUTHOR: &[&str] = &["author", "authors", "members"];
const TIME: &[&str] = &["time", "timestamp", "date", "submitted_at", "graded_at"];

const AUTHORS_NAME: &[&str] = &["submission_name", "reviewee_name", "student_name"];
const GRADERS_NAME: &[&str] = &["grader_name", "reviewer_name"];

pub(super) const REVIEWS: Schema<12> = Schema {
    columns: [
        ASSIGNMENT,
        SUBMISSION,
        GRADER,
        GRADE,
        AUTHOR,
        &["role"],
        TIME,
        &["criteria"],
        COMMENT,
        AUTHORS_NAME,
        GRADERS_NAME,
        CRITERION,
    ],
    required: &["submission", "grader", "grade"],
    tolerated: &["code"],
};
const TEACHERS_GRADES: Schema<12> = Schema {
    columns: [
        ASSIGNMENT,
        SUBMISSION,
        GRADE,
        &["source"],
        GRADER,
        TIME,
        COMMENT,
        NAME,
        CRITERION,
        &["assistant"],
        &["before"],
        &["adjustment"],
    ],
    required: &["submission", "grade"],
    tolerated: RESULT_COLUMNS,
};

fn parse_role(cell: &str) -> Result<Role, Diagnostic> {
    if cell.is_empty() || cell.eq_ignore_ascii_case("peer") {
        Ok(Role::Peer)
    } else if cell.eq_ignore_ascii_case("self") {
        Ok(Role::Author)
    } else if cells::names_teacher(cell) {
        Ok(Role::Teacher)
    } else {
        let error = Diagnostic::error(Kind::BadValue, format!("{} is no role", quoted(cell)));
        Err(error.with_advice("write peer, self or teacher"))
    }
}

pub(super) fn read_reviews(table: &RawTable, options: &ReadOptions, rows: &mut Rows, findings: &mut Findings) {
    rows.read_file(&table.path, FileKind::Reviews, findings, |rows, findings| {
        let mut by_criterion = CriterionRows::default();
        REVIEWS.read(table, &options.columns, findings, |row, cells, findings| {
            let [
                assignment,
                submission,
                grader,
                grade,
                author,
                role,
                time,
                criteria,
                comment,
                authors_name,
                graders_name,
                criterion,
            ] = cells;
            rows.set_name(submission, cells::unguarded(authors_name));
            rows.set_name(grader, cells::unguarded(graders_name));
            let role = parse_role(role)?;
            let comment = cells::unguarded(comment);
            let review = Entry::new(row, submission, grader, Err(no_grade()));
            let mut entry = Entry { assignment, author, role, time, comment, ..review };
            // A column `criteria` may name one criterion, in place of summing up all.
            let criterion = if criterion.is_empty() && !criteria.contains(':') { criteria } else { criterion };
            if !criterion.is_empty() {
                return by_criterion.add(&table.path, &entry, (criterion, grade), options.labels.as_ref(), findings);
            }
            entry.grade = cells::grade(grade, options.labels.as_ref())?.ok_or_else(no_grade);
            entry.points = Points::from_summary(cells::unguarded(criteria));
            rows.add(entry, findings);
            Ok(())
        });
        by_criterion.sum_into(&table.path, rows, findings);
    });
}

/// Reads all the teacher's own tables into rows.
pub(crate) fn read_teachers_grades(sources: &Sources, rows: &mut Rows, findings: &mut Findings) {
    for path in &sources.teacher {
        let options = sources.options_for_grades(path);
        let columns = &options.columns;
        let fits = |table: &RawTable| TEACHERS_GRADES.fits(table, columns) && !REVIEWS.fits(table, columns);
        let table = open_table(path, &sources.held, options.sheet.as_deref(), fits, findings);
        if let Some(table) = findings.check(table) {
            rows.read_file(path, FileKind::Grades, findings, |rows, findings| {
                read_grades_table(&table, &options, rows, findings);
            });
        }
    }
}

/// The reason to skip a row of gradus's own table of grades that is not the teacher's.
pub(crate) fn not_the_teachers(path: &Path, row: u32, source: &str) -> Diagnostic {
    Diagnostic::skipped(Kind::NoGrade, format!("its source is {}, not `teacher`", quoted(source))).at(in_row(path, row))
}

fn read_grades_table(table: &RawTable, options: &ReadOptions, rows: &mut Rows, findings: &mut Findings) {
    let mut graders = BTreeSet::new();
    let mut authors = BTreeSet::new();
    let mut by_criterion = CriterionRows::default();
    TEACHERS_GRADES.read(table, &options.columns, findings, |row, cells, findings| {
        let [
            assignment,
            submission,
            grade,
            source,
            grader,
            time,
            comment,
            name,
            criterion,
            assistant,
            before,
            adjustment,
        ] = cells;
        if !source.is_empty() && !source.eq_ignore_ascii_case("teacher") {
            findings.add(not_the_teachers(&table.path, row, source));
            return Ok(());
        }
        // In gradus's own table, `name` may be a whole group's.
        if source.is_empty() {
            rows.set_name(submission, cells::unguarded(name));
        }
        // In gradus's own table, the work was worth what it had before its adjustment.
        let grade = if source.is_empty() || adjustment.is_empty() { grade } else { before };
        let grader = if grader.is_empty() { assistant } else { grader };
        graders.extend((!grader.is_empty()).then(|| grader.to_owned()));
        authors.insert(submission.to_owned());
        // Its `feedback` has the peers' comments too.
        let comment = if source.is_empty() { cells::unguarded(comment) } else { "" };
        let entry = Entry::new(row, submission, grader, Err(no_grade()));
        let mut entry = Entry { assignment, role: Role::TeachersTable, time, comment, ..entry };
        if !criterion.is_empty() {
            return by_criterion.add(&table.path, &entry, (criterion, grade), options.labels.as_ref(), findings);
        }
        entry.grade = cells::grade(grade, options.labels.as_ref())?.ok_or_else(no_grade);
        rows.add(entry, findings);
        Ok(())
    });
    by_criterion.sum_into(&table.path, rows, findings);
    if graders.len() > 1 && !graders.is_disjoint(&authors) {
        let message = "it names several graders who are students too, and all its grades are taken as the teacher's";
        findings.add(Diagnostic::warning(Kind::Identity, message).at(in_file(&table.path)));
    }
}
