//! A reading as a class, or as a table of reviews.

use gradus_core::diagnostic::Kind;
use gradus_core::{Class, Diagnostic, Scale, SubmissionId};

use super::problem::{Problem, Remarks};
use crate::error::InputError;
use crate::output::{Cell, Table};
use crate::reviews_table::reviews_table;
use crate::sources::{Reading, Sources};

/// A grade that a student has seen.
#[deprecated(note = "use `gradus_core::records::PublishedGrade`")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Published {
    /// On the teacher's scale.
    pub grade: f64,
    /// The interval that it had, if the table gives one.
    pub interval: Option<(f64, f64)>,
}

impl Published {
    /// A published grade with its interval.
    pub fn new(grade: f64, low: f64, high: f64) -> Self {
        Self { grade, interval: Some((low, high)) }
    }
}

/// A class, and an account of every row that is not in it.
#[deprecated(note = "use `Reading`, and `Records::class`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The class.
    pub class: Class,
    /// The rows that gave it a grade.
    pub used: usize,
    /// The other rows, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
    /// The grades that students have seen, in the order of the submissions.
    pub published: Vec<(SubmissionId, Published)>,
    /// The scale that was inferred for assignments that had none.
    pub assumed_scale: Option<Scale>,
}

impl Loaded {
    /// The class of a reading. `sources` says whether self-reviews count.
    pub fn from_reading(reading: Reading, sources: &Sources) -> Result<Self, InputError> {
        let Reading { records, diagnostics, used } = reading;
        let class = records
            .class(sources.count_self_reviews)
            .map_err(|error| Diagnostic::error(Kind::Other, error.to_string()))?;
        let mut published = Vec::new();
        for (name, assignment) in &records.assignments {
            for (id, submission) in &assignment.submissions {
                let Some(seen) = &submission.published else { continue };
                let seen = Published { grade: seen.grade, interval: seen.interval };
                published.extend(class.roster().submission(name, id).map(|id| (id, seen)));
            }
        }
        published.sort_by_key(|&(id, _)| id);
        let assumed = records.assignments.values().find(|assignment| assignment.is_scale_assumed);
        let assumed_scale = assumed.and_then(|assignment| assignment.scales).map(|scales| scales.peer);
        let Remarks { skipped, warnings, notes } = Remarks::of(&diagnostics);
        Ok(Self { class, used, skipped, warnings, notes, published, assumed_scale })
    }
}

/// The reviews that some files hold, and an account of the rest.
#[deprecated(note = "use `Reading`, and `reviews_table`")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// `assignment,submission,grader,grade,role,author,time,criteria`
    pub table: Table<'static>,
    /// The rows that are not in it, each with the reason.
    pub skipped: Vec<Problem>,
    /// What was assumed, or looks like a slip.
    pub warnings: Vec<String>,
    /// What each file and column was taken for.
    pub notes: Vec<String>,
}

impl From<Reading> for Imported {
    fn from(reading: Reading) -> Self {
        let Remarks { skipped, warnings, notes } = Remarks::of(&reading.diagnostics);
        let columns = ["assignment", "submission", "grader", "grade", "role", "author", "time", "criteria"];
        let reviews = reviews_table(&reading.records);
        let rows = reviews.rows().map(|row| std::array::from_fn(|column| owned(&row[column])));
        Self { table: Table::new(columns, rows), skipped, warnings, notes }
    }
}

fn owned(cell: &Cell<'_>) -> Cell<'static> {
    match *cell {
        Cell::Empty => Cell::Empty,
        Cell::Text(ref text) => text.to_string().into(),
        Cell::Number(number) => Cell::Number(number),
        Cell::Count(count) => Cell::Count(count),
    }
}

impl Sources {
    /// The reviews that the files hold, as the plain table. Grades are not checked against a scale.
    #[deprecated(note = "use `read_unchecked`, and `reviews_table`")]
    pub fn import(&self) -> Result<Imported, InputError> {
        Ok(self.read_unchecked()?.into())
    }

    /// Reads and checks the files. The class does not depend on the order of the files or of their rows.
    #[deprecated(note = "use `read`, and `Records::class`")]
    pub fn load(&self) -> Result<Loaded, InputError> {
        Loaded::from_reading(self.read()?, self)
    }
}

impl InputError {
    /// The first twenty problems.
    #[deprecated(note = "use `diagnostics`")]
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| self.diagnostics().iter().map(Problem::from).collect())
    }
}

impl From<Problem> for InputError {
    fn from(problem: Problem) -> Self {
        Diagnostic::from(problem).into()
    }
}
