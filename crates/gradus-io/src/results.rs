//! Our own table of grades, read back: as the grades that were published, or as those for a gradebook.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{Id, PublishedGrade};
use gradus_core::{Diagnostic, Records};

use crate::cells;
use crate::error::InputError;
use crate::file::Held;
use crate::findings::{Findings, in_file, in_row};
use crate::gradebook::GradebookGrade;
use crate::options::ReadOptions;
use crate::schema::{ASSIGNMENT, GRADE, RESULT_COLUMNS, SUBMISSION, Schema};
use crate::sources::Sources;

const GRADES: Schema<14> = Schema {
    columns: [
        ASSIGNMENT,
        SUBMISSION,
        GRADE,
        &["low"],
        &["high"],
        &["authors"],
        &["out_of"],
        &["letter"],
        &["flags"],
        &["source"],
        &["participants"],
        &["before"],
        &["adjustment"],
        &["feedback"],
    ],
    required: &["submission", "grade"],
    tolerated: RESULT_COLUMNS,
};

/// One row that has a grade.
struct ResultRow {
    submission: Id,
    published: PublishedGrade,
    is_adjusted: bool,
    grade: GradebookGrade,
}

/// Reads a table of `assignment,submission,grade` as gradus writes it. Rows with no grade are left out.
pub fn read_grades(path: &Path, held: &Held) -> Result<(Vec<GradebookGrade>, Vec<Diagnostic>), InputError> {
    let mut findings = Findings::default();
    let (rows, excused) = read_rows(path, held, &mut findings);
    if !excused.is_empty() {
        let warning = Diagnostic::warning(
            Kind::Gradebook,
            format!(
                "these are excused or have no grade to adjust, so their cells stay as they are: {}",
                listed(excused)
            ),
        );
        findings.add(warning.with_advice("see to them on your platform").at(in_file(path)));
    }
    let grades = rows.into_iter().map(|row| row.grade).collect();
    Ok((grades, findings.finish()?))
}

/// Also gives the ids of the submissions that have an adjustment and no grade, as excused ones have.
fn read_rows(path: &Path, held: &Held, findings: &mut Findings) -> (Vec<ResultRow>, Vec<String>) {
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    let mut adjusted_without_grade = Vec::new();
    GRADES.read_file(path, held, &ReadOptions::default(), findings, |row, cells, _| {
        let [
            assignment,
            submission,
            grade,
            low,
            high,
            authors,
            out_of,
            letter,
            flags,
            source,
            participants,
            before,
            adjustment,
            feedback,
        ] = cells;
        let Some(number) = cells::number(grade)? else {
            adjusted_without_grade.extend((!adjustment.is_empty()).then(|| submission.to_owned()));
            return Ok(());
        };
        let assignment = cells::id(assignment)?.into_owned();
        let submission = Id::from(cells::id(submission)?);
        if submission.is_empty() || !seen.insert((assignment.clone(), Arc::clone(&submission))) {
            let message = format!("the submission {} is empty or has two grades", quoted(&submission));
            return Err(Diagnostic::error(Kind::Contradiction, message).with_advice("keep one row for each"));
        }
        let mut authors: Vec<Id> = cells::ids(cells::unguarded(authors)).map(Id::from).collect();
        if authors.is_empty() {
            authors.push(Arc::clone(&submission));
        }
        let grade = GradebookGrade {
            out_of: cells::value(out_of),
            letter: Some(cells::unguarded(letter).to_owned()).filter(|letter| !letter.is_empty()),
            is_flagged: !flags.is_empty() && source != "teacher",
            participants: cells::ids(participants).collect(),
            feedback: Some(cells::unguarded(feedback).to_owned()).filter(|feedback| !feedback.is_empty()),
            place: Some(in_row(path, row)),
            ..GradebookGrade::new(assignment, authors, number.value)
        };
        let is_adjusted = !adjustment.is_empty();
        let interval = cells::value(low).zip(cells::value(high)).filter(|_| !is_adjusted);
        let mut published = PublishedGrade::new(number.value, interval);
        published.before = cells::value(before).filter(|_| is_adjusted);
        published.is_bare_zero = is_adjusted && published.before.is_none();
        rows.push(ResultRow { submission, published, is_adjusted, grade });
        Ok(())
    });
    (rows, adjusted_without_grade)
}

/// Puts the grades that students have seen into the records, in place of any that they have.
pub(crate) fn add_published(path: &Path, sources: &Sources, records: &mut Records, findings: &mut Findings) {
    let has_adjustments = sources.adjustments.is_some();
    for assignment in records.assignments.values_mut() {
        Arc::make_mut(assignment).submissions.values_mut().for_each(|submission| submission.published = None);
    }
    let only_name = records.assignments.keys().next().filter(|_| records.assignments.len() == 1).cloned();
    let mut strays = Vec::new();
    let mut unadjusted = Vec::new();
    let mut has_match = false;
    let mut has_double = false;
    for ResultRow { submission: id, published, is_adjusted, grade } in read_rows(path, &sources.held, findings).0 {
        let name = only_name
            .as_ref()
            .filter(|only| grade.assignment.is_empty() || only.is_empty())
            .unwrap_or(&grade.assignment);
        let assignment = records.assignments.get_mut(name).map(Arc::make_mut);
        let found = assignment.and_then(|assignment| assignment.scales.zip(assignment.submissions.get_mut(&id)));
        match found {
            Some((scales, submission))
                if published.is_bare_zero || scales.teacher.contains(published.before.unwrap_or(grade.grade)) =>
            {
                has_match = true;
                has_double |= submission.published.replace(Box::new(published)).is_some();
                if is_adjusted && submission.adjustments.is_empty() {
                    unadjusted.push(id);
                }
            }
            Some((scales, _)) => {
                let error =
                    Diagnostic::error(Kind::OffScale, format!("grade {} is outside {}", grade.grade, scales.teacher));
                findings.add(error.at(grade.place).with_advice("give the scale that it was published on"));
            }
            None => strays.push(id),
        }
    }

    if !unadjusted.is_empty() && !has_adjustments {
        let message =
            format!("these grades were published with an adjustment, and none is given now: {}", listed(unadjusted));
        findings.add(
            Diagnostic::error(Kind::Missing, message)
                .with_advice("give the table of adjustments again")
                .at(in_file(path)),
        );
    } else if !unadjusted.is_empty() {
        let message =
            format!("these grades were published with an adjustment, which no longer holds: {}", listed(unadjusted));
        findings.add(Diagnostic::warning(Kind::Superseded, message).at(in_file(path)));
    }
    if has_double || (!has_match && !strays.is_empty()) {
        let error = Diagnostic::error(Kind::Identity, "its assignments and submissions do not match this class's");
        findings.add(error.at(in_file(path)).with_advice("give the grades that were published for it"));
    } else if !strays.is_empty() {
        let message =
            format!("these are not in the class, so their published grades are not in the result: {}", listed(strays));
        findings.add(Diagnostic::warning(Kind::Identity, message).at(in_file(path)));
    }
}
