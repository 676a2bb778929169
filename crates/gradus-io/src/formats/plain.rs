//! The plain tables of reviews and of the teacher's grades.

use std::collections::BTreeSet;
use std::path::Path;

use crate::file::{Text, open_table};
use crate::problem::{Findings, Problem, quoted};
use crate::rows::{Entry, Kind, Role, Rows, no_grade};
use crate::schema::{ASSIGNMENT, GRADE, GRADER, SUBMISSION, Schema};
use crate::{Sources, cells, results};

const TIME: &[&str] = &["time", "timestamp", "date", "submitted_at", "graded_at"];
pub(super) const REVIEWS: Schema<8> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, GRADER, GRADE, &["author", "authors", "members"], &["role"], TIME, &["criteria"]],
    required: &["submission", "grader", "grade"],
    tolerated: &["code"],
};
const TEACHER: Schema<6> = Schema {
    columns: [ASSIGNMENT, SUBMISSION, GRADE, &["source"], GRADER, TIME],
    required: &["submission", "grade"],
    tolerated: results::OUR_COLUMNS,
};

pub(super) fn read_reviews(text: &Text, sources: &Sources, rows: &mut Rows, findings: &mut Findings) {
    rows.read_file(&text.path, Kind::Reviews, findings, |rows, findings| {
        REVIEWS.read(text, &sources.columns, findings, |row, cells, findings| {
            let [assignment, submission, grader, grade, author, role, time, criteria] = cells;
            let is = |word: &str| role.eq_ignore_ascii_case(word);
            let role = match role {
                _ if role.is_empty() || is("peer") => Role::Peer,
                _ if is("self") => Role::Own,
                _ if cells::names_teacher(role) => Role::Teacher,
                _ => return Err(format!("{} is no role: write peer, self or teacher", quoted(role))),
            };
            let grade = cells::grade(grade, sources.labels.as_ref())?.ok_or_else(no_grade);
            let (entry, criteria) = (Entry::new(row, submission, grader, grade), cells::unguarded(criteria).to_owned());
            rows.add(Entry { assignment, author, role, time, criteria, ..entry }, findings);
            Ok(())
        });
    });
}

pub(crate) fn read_teacher(path: &Path, sources: &Sources, rows: &mut Rows, findings: &mut Findings) {
    let chosen = &sources.columns;
    let text = open_table(path, |text| TEACHER.fits(text, chosen) && !REVIEWS.fits(text, chosen), findings);
    let (Some(text), mut graders) = (findings.check(text), BTreeSet::new()) else { return };
    rows.read_file(path, Kind::Grades, findings, |rows, findings| {
        TEACHER.read(
            &text,
            chosen,
            findings,
            |row, [assignment, submission, grade, source, grader, time], findings| {
                // Our own grades.csv may come back here, and its predictions are not the teacher's.
                if !source.is_empty() && !source.eq_ignore_ascii_case("teacher") {
                    findings.skipped.push(Problem::new(
                        path,
                        row,
                        format!("its source is {}, not `teacher`", quoted(source)),
                    ));
                    return Ok(());
                }
                if !grader.is_empty() && graders.len() < 2 {
                    graders.insert(grader.to_owned());
                }
                let grade = cells::grade(grade, sources.labels.as_ref())?.ok_or_else(no_grade);
                rows.add(
                    Entry { assignment, role: Role::TeachersTable, time, ..Entry::new(row, submission, "", grade) },
                    findings,
                );
                Ok(())
            },
        );
    });
    if graders.len() > 1 {
        findings.warn(path, "it names several graders, and all its grades are taken as the teacher's");
    }
}
