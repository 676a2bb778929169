//! A workshop's grades report, whichever way it came.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::Work;

use crate::findings::{Findings, in_file};
use crate::formats::shared::{read_as, require_distinct};
use crate::rows::{Entry, FileKind, Grade, Role, Rows};

/// One page of a report.
#[derive(Default)]
pub(crate) struct Report {
    pub(super) path: PathBuf,
    /// The workshop's name, if the report shows it.
    pub(super) assignment: String,
    /// How many pages the report has. It is 0 if that is not known.
    pub(super) page_count: usize,
    pub(super) participants: Vec<Participant>,
    /// The highest grade, if the report shows it.
    pub(super) top: Option<f64>,
}

/// One student's part of a report.
#[derive(Default)]
pub(super) struct Participant {
    pub row: u32,
    pub id: String,
    /// The title of their submission, which may be empty. Nothing if they have not submitted.
    pub title: Option<String>,
    pub reviews: Vec<ReceivedGrade>,
    /// The teacher's grade in place of the workshop's.
    pub overridden: Option<ReceivedGrade>,
}

pub(super) struct ReceivedGrade {
    pub row: u32,
    /// Empty for a teacher whom the report does not name.
    pub grader: String,
    pub grade: Grade,
}

pub(super) fn review_grade(grade: Option<f64>, weight: Option<f64>) -> Grade {
    match grade {
        None => Err("allocated, not assessed".to_owned()),
        Some(_) if weight == Some(0.0) => Err("its weight is 0".to_owned()),
        Some(grade) => Ok(grade.into()),
    }
}

pub(super) fn not_allocated() -> Grade {
    Err("nobody was allocated to it".to_owned())
}

pub(super) fn hidden_reviewer(path: &Path) -> Diagnostic {
    let error = Diagnostic::error(Kind::Identity, "a reviewer's name is hidden").at(in_file(path));
    error.with_advice("fetch the report as a teacher who may see all names")
}

/// A reviewer with no submission may be a teacher, which is never guessed. `ranges` are of the rows to look at.
pub(super) fn outsiders_warning(path: &Path, ranges: &[Range<usize>], rows: &Rows) -> Option<Diagnostic> {
    let all = || ranges.iter().flat_map(|range| &rows.rows[range.clone()]);
    let authors: HashSet<_> = all().map(|row| row.submission).collect();
    let by_outsiders =
        all().filter(|row| row.grade.is_some() && !row.role.is_teachers() && !authors.contains(&row.grader));
    let outsiders: BTreeSet<_> = by_outsiders.map(|row| rows.name(row.grader)).collect();
    if outsiders.is_empty() {
        return None;
    }
    let message = format!("{} have no submission here, and count as students", listed(outsiders));
    Some(Diagnostic::warning(Kind::Identity, message).at(in_file(path)).with_remedy(Remedy::GiveTeachersGrades))
}

/// The pages that have been read of one workshop's report.
#[derive(Default)]
struct Pages {
    first_path: PathBuf,
    row_ranges: Vec<Range<usize>>,
    students: BTreeSet<String>,
    /// The first student of each different page.
    page_starts: BTreeSet<String>,
    page_count: usize,
    shows_decimals: bool,
}

/// The reports that have been read, by workshop. Who has no submission shows only in all of its pages together.
#[derive(Default)]
pub(crate) struct Reports(BTreeMap<String, Pages>);

impl Reports {
    pub fn add(&mut self, report: Report, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
        let Report { path, assignment, page_count, participants, top } = report;
        require_distinct(&path, participants.iter().map(|participant| (participant.row, participant.id.as_str())))?;
        let pages =
            self.0.entry(assignment.clone()).or_insert_with(|| Pages { first_path: path.clone(), ..Pages::default() });
        pages.page_count = pages.page_count.max(page_count);
        pages.page_starts.extend(participants.first().map(|participant| participant.id.clone()));
        pages.students.extend(participants.iter().map(|participant| participant.id.clone()));
        let mut grades =
            participants.iter().flat_map(|participant| &participant.reviews).flat_map(|review| &review.grade);
        pages.shows_decimals |= grades.any(|grade| grade.value.fract() != 0.0);

        let first_row = rows.rows.len();
        rows.read_file(&path, FileKind::Export, findings, |rows, findings| {
            rows.out_of(&assignment, top);
            for participant in participants {
                add_participant(&assignment, participant, rows, findings);
            }
        });
        pages.row_ranges.push(first_row..rows.rows.len());
        Ok(())
    }

    pub fn finish(self, rows: &Rows, findings: &mut Findings) {
        for (assignment, pages) in self.0 {
            let path = &pages.first_path;
            let of_workshop =
                if assignment.is_empty() { String::new() } else { format!(" of {}", quoted(&assignment)) };
            let more = if pages.page_count == 0 { "; if it has more pages, give them too" } else { "" };
            let count = pages.students.len();
            findings.add(read_as(
                path,
                format_args!("a Moodle grades report{of_workshop} that lists {count} students{more}"),
            ));
            let rounding = if pages.shows_decimals { "to the workshop's decimal places" } else { "to whole points" };
            let note = Diagnostic::note(Kind::Interpretation, format!("the report rounds each grade {rounding}"));
            findings.add(
                note.at(in_file(path))
                    .with_advice("for finer ones, raise the decimal places in the workshop's settings"),
            );

            if pages.page_starts.len() < pages.page_count {
                let message = format!("this is {} of the report's {} pages", pages.page_starts.len(), pages.page_count);
                let advice = "save the others too, or list all students on one page";
                findings.add(Diagnostic::warning(Kind::Missing, message).at(in_file(path)).with_advice(advice));
            }
            if let Some(warning) = outsiders_warning(path, &pages.row_ranges, rows) {
                findings.add(warning.with_advice("check that their work is on another page"));
            }
        }
    }
}

fn add_participant(assignment: &str, participant: Participant, rows: &mut Rows, findings: &mut Findings) {
    let Participant { row, id, title, reviews, overridden } = participant;
    if reviews.is_empty() && overridden.is_none() {
        let entry = Entry { assignment, ..Entry::new(row, &id, "", not_allocated()) };
        match title {
            Some(_) => rows.add(entry, findings),
            None => rows.leave_out(entry, "no submission", findings),
        }
    }
    for ReceivedGrade { row, grader, grade } in reviews {
        rows.add(Entry { assignment, ..Entry::new(row, &id, &grader, grade) }, findings);
    }
    if let Some(ReceivedGrade { row, grader, grade }) = overridden {
        rows.add(Entry { assignment, role: Role::Override, ..Entry::new(row, &id, &grader, grade) }, findings);
    }
    if title.as_ref().is_some_and(|title| !title.is_empty()) {
        let mut work = Work::default();
        work.title = title;
        rows.set_work(assignment, &id, work);
    }
}
