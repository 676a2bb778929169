//! What the teacher takes away from one assignment, or from the whole course.

use gradus_core::Scale;
use gradus_core::rounding::tidy;
use gradus_io::{FilledGradebook, Gradebook, GradebookGrade, Table, zipped};
use gradus_report::{
    Selection, allocation_table, criteria_table, gradebook_grades, gradebook_totals, grades_table, handouts,
    html_report, review_lists, reviewing_table, totals_table,
};

use crate::error::{CourseError, Result};
use crate::snapshot::Snapshot;

/// A file's name takes at most this many characters of its assignment's.
const MAX_STEM_CHARS: usize = 60;

/// A file about one assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Download {
    /// The table of grades, as CSV.
    Grades,
    /// The teacher's report, as one HTML page.
    Report,
    /// A zip with a text for each student. A published grade has the text that was published with it.
    Explanations,
    /// Each submission's grade on each criterion, as CSV.
    Criteria,
    /// A row for each student with the codes that they are to review, as CSV.
    ReviewLists,
    /// Whose work each code is, as CSV.
    Allocation,
    /// The whole course's marks for reviewing, as CSV.
    Reviewing,
    /// The whole course's totals, as CSV.
    Totals,
}

/// The name for a file about an assignment, such as `week-1-grades.csv`. It is safe in any folder.
pub fn download_name(assignment: &str, ending: &str) -> String {
    let words = assignment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_STEM_CHARS).collect();
    if stem.is_empty() { ending.to_owned() } else { format!("{stem}-{ending}") }
}

impl Download {
    /// What to call the file: after its assignment.
    pub fn file_name(self, assignment: &str) -> String {
        let ending = match self {
            Self::Grades => "grades.csv",
            Self::Criteria => "criteria.csv",
            Self::ReviewLists => "review-lists.csv",
            Self::Allocation => "allocation.csv",
            Self::Reviewing => return "reviewing.csv".to_owned(),
            Self::Totals => return "totals.csv".to_owned(),
            Self::Report => "report.html",
            Self::Explanations => "explanations.zip",
        };
        download_name(assignment, ending)
    }
}

fn as_csv(table: &Table<'_>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    table.write_csv(&mut bytes)?;
    Ok(bytes)
}

impl Snapshot {
    /// The bytes of a file about one assignment.
    pub fn download(&self, assignment: &str, download: Download) -> Result<Vec<u8>> {
        let record = self.result(assignment)?.record();
        let results = self.results();
        let selection = Selection::Assignment(assignment);
        match download {
            Download::Grades => as_csv(&grades_table(results, selection)),
            Download::Criteria => as_csv(&criteria_table(results, selection)),
            Download::ReviewLists => as_csv(&review_lists(&record.allocation, results.records(), |id| {
                record.groups.get(id).map_or(id, |group| group)
            })),
            Download::Allocation => as_csv(&allocation_table(&record.allocation)),
            Download::Reviewing => as_csv(&reviewing_table(results)),
            Download::Totals => as_csv(&totals_table(results, &results.totals()?)),
            Download::Report => {
                let diagnostics = self.import_diagnostics(Some(assignment));
                Ok(html_report(self.results(), selection, &diagnostics)?.into_bytes())
            }
            Download::Explanations => Ok(zipped(handouts(self.results(), selection))?),
        }
    }

    /// Fills one assignment's grades into a platform's gradebook. They are converted to the column's maximum.
    pub fn fill_gradebook(&self, assignment: &str, gradebook: &Gradebook) -> Result<FilledGradebook> {
        self.fill(assignment, gradebook, &gradebook_grades(self.results(), self.result(assignment)?))
    }

    /// Fills in a column whose maximum the file does not state, as Moodle's gradebook does not. Each grade keeps its
    /// share of the maximum. A maximum that the file does state outranks this one.
    pub fn fill_gradebook_out_of(
        &self,
        assignment: &str,
        gradebook: &Gradebook,
        maximum: f64,
    ) -> Result<FilledGradebook> {
        let result = self.result(assignment)?;
        let highest_grade = result.scale.max();
        if Scale::new(0.0, maximum).is_err() || highest_grade <= 0.0 {
            let message = format!("grades up to {highest_grade} cannot be converted to a maximum of {maximum}");
            return Err(CourseError::Refused(message));
        }
        let mut grades = gradebook_grades(self.results(), result);
        for grade in &mut grades {
            grade.grade = tidy(grade.grade * maximum / highest_grade);
            grade.out_of = Some(maximum);
        }
        self.fill(assignment, gradebook, &grades)
    }

    /// Fills the totals into a gradebook's chosen column: in percent, unless the file or the caller states a maximum.
    pub fn fill_gradebook_with_totals(&self, gradebook: &Gradebook, maximum: Option<f64>) -> Result<FilledGradebook> {
        let maximum = maximum.unwrap_or(100.0);
        if gradebook.column.is_none() || Scale::new(0.0, maximum).is_err() {
            return Err(CourseError::Refused("choose the column for the totals, with a maximum above 0".to_owned()));
        }
        self.fill("", gradebook, &gradebook_totals(&self.results().totals()?, maximum))
    }

    fn fill(&self, assignment: &str, gradebook: &Gradebook, grades: &[GradebookGrade]) -> Result<FilledGradebook> {
        let mut gradebook = gradebook.clone();
        gradebook.assignment = Some(assignment.to_owned());
        gradebook.convert = true;
        Ok(gradebook.fill(grades, &self.results().records().people)?)
    }
}
