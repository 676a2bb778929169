//! Which platform's gradebook a table is, and which of its columns is an assignment's.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};

use crate::cells;
use crate::file::{Cursor, Line, Sheet, column_name};
use crate::people::is_about_person;

/// What Moodle calls the part of a workshop that is for the work, in several languages.
const SUBMISSION: [&str; 9] =
    ["submission", "einreichung", "abgabe", "envío", "travail remis", "remise", "consegna", "inzending", "envio"];
/// Moodle's ways of showing a grade other than as points.
const NOT_POINTS: [&str; 9] =
    ["percentage", "letter", "feedback", "prozent", "note", "porcentaje", "letra", "pourcentage", "lettre"];
/// Canvas's row of maxima is among this many under the header.
const MAX_CANVAS_HEAD_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Canvas,
    /// Moodle's offline grading worksheet, which is of one assignment.
    Worksheet,
    /// Moodle's gradebook, or any table with a column that the caller names.
    Moodle,
}

/// `Essay 1 (5120)` is `Essay 1` and `5120`.
fn split_last_bracket(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(')')?.rsplit_once(" (")
}

/// `Workshop: Essay 1 (submission) (Real)` is `Essay 1 (submission)`.
fn moodle_item(header: &str) -> Option<&str> {
    let (_, after_module) = header.split_once(':')?;
    let (item, shown_as) = split_last_bracket(after_module.trim_start())?;
    (!NOT_POINTS.contains(&shown_as.to_lowercase().as_str())).then_some(item)
}

impl Layout {
    /// The layout whose header this row is. `chosen` is the header of a column that the caller wants filled.
    pub fn recognise(row: &Cursor<'_>, chosen: Option<&str>) -> Option<Self> {
        let names = row.names();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        if has("id") && has("section") {
            return Some(Self::Canvas);
        }
        if has("identifier") && has("grade") {
            return Some(Self::Worksheet);
        }
        let has_grade_column = row.cells().any(|cell| moodle_item(cell).is_some())
            || chosen.is_some_and(|chosen| has(&column_name(chosen)));
        (names.len() >= 2 && has_grade_column).then_some(Self::Moodle)
    }

    /// Whether the platform keeps an assignment's grades under this header.
    pub fn takes_grades(self, header: &str) -> bool {
        self.assignment_names(header).is_some()
    }

    /// The names that a column's assignment goes by. Nothing for a column that takes no grades.
    fn assignment_names(self, header: &str) -> Option<Vec<&str>> {
        match self {
            Self::Canvas => {
                let (title, id) = split_last_bracket(header)?;
                id.bytes().all(|byte| byte.is_ascii_digit()).then(|| vec![header, title, id])
            }
            Self::Worksheet => header.eq_ignore_ascii_case("grade").then(Vec::new),
            Self::Moodle => {
                let item = moodle_item(header).filter(|item| !item.ends_with("(assessment)"))?;
                let workshop =
                    split_last_bracket(item).filter(|(_, part)| SUBMISSION.contains(&part.to_lowercase().as_str()));
                Some([header, item].into_iter().chain(workshop.map(|(name, _)| name)).collect())
            }
        }
    }

    /// The column with the `chosen` header, or else the one of the assignment that is chosen or given.
    pub fn column(self, sheet: &Sheet, assignment: &str, chosen: Option<&str>) -> Result<usize, Diagnostic> {
        let headers = &sheet.header.cells;
        let wanted = chosen.unwrap_or(assignment).to_lowercase();
        let is_chosen = |&column: &usize| chosen.is_some() && headers[column].to_lowercase() == wanted;
        let is_of_assignment = |&column: &usize| {
            let Some(names) = self.assignment_names(&headers[column]) else { return false };
            wanted.is_empty() || self == Self::Worksheet || names.iter().any(|name| name.to_lowercase() == wanted)
        };
        let mut found: Vec<usize> = (0..headers.len()).filter(is_chosen).collect();
        if found.is_empty() {
            found = (0..headers.len()).filter(is_of_assignment).collect();
        }

        let name = quoted(chosen.unwrap_or(assignment));
        let cause = match found[..] {
            [column] if is_about_person(&sheet.names[column]) => {
                format!("{name} says who a student is, and takes no grades")
            }
            [column] => return Ok(column),
            [] => format!("no column is that of {name}"),
            _ if wanted.is_empty() => "the grades name no assignment, so the column is ambiguous".to_owned(),
            _ => format!("the column of {name} is ambiguous"),
        };
        let candidates = listed(headers.iter().filter(|header| self.takes_grades(header)));
        let message =
            if candidates.is_empty() { cause } else { format!("{cause} (those for grades are {candidates})") };
        Err(Diagnostic::error(Kind::Column, message)
            .at(sheet.place(&sheet.header))
            .with_remedy(Remedy::ChooseGradebookColumn))
    }
}

/// The highest grade that the platform takes in a cell, if the file says.
pub(super) fn maximum(sheet: &Sheet, line: &Line, column: usize) -> Option<f64> {
    let is_row_of_maxima = |line: &&Line| line.cells.iter().any(|cell| cell == "Points Possible");
    let cell = match sheet.lines.iter().take(MAX_CANVAS_HEAD_ROWS).find(is_row_of_maxima) {
        Some(maxima) => maxima.get(column),
        None => line.get(sheet.column("maximum_grade")),
    };
    // Beside a decimal point, a comma marks thousands.
    cells::value(&if cell.contains('.') { cell.replace(',', "") } else { cell.to_owned() })
}
