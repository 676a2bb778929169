//! Which platform's gradebook a table is, and which of its columns is an assignment's.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};

use super::worksheet::{self, Worksheet};
use crate::cells;
use crate::file::{Cursor, Line, RawTable, Sheet, column_name};
use crate::findings::Findings;
use crate::people::is_about_person;

/// What Moodle calls the part of a workshop that is for the work, in several languages.
const SUBMISSION: [&str; 9] =
    ["submission", "einreichung", "abgabe", "envío", "travail remis", "remise", "consegna", "inzending", "envio"];
/// Moodle's ways of showing a grade other than as points.
const NOT_POINTS: [&str; 13] = [
    "percentage",
    "letter",
    "feedback",
    "prozent",
    "note",
    "porcentaje",
    "letra",
    "pourcentage",
    "lettre",
    "percentuale",
    "lettera",
    "porcentagem",
    "retroalimentación",
];
/// Canvas's row of maxima is among this many under the header.
const MAX_CANVAS_HEAD_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Canvas,
    Moodle,
    /// Moodle's offline grading worksheet, which is of one assignment.
    Worksheet(Worksheet),
    Brightspace,
    Blackboard,
    /// Any table with a column that the caller names.
    Other,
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

/// `Essay 1 Points Grade <Numeric MaxPoints:20 Weight:50>` is `Essay 1` and `20`.
fn brightspace_item(header: &str) -> Option<(&str, &str)> {
    let (name, details) = header.rsplit_once(" Points Grade")?;
    let maximum = details.split_once("MaxPoints:").and_then(|(_, rest)| rest.split([' ', '>']).next());
    (details.is_empty() || details.starts_with(" <")).then_some((name, maximum.unwrap_or_default()))
}

/// `Essay 1 [Total Pts: 10 Score] |700101` is `Essay 1`, `10` and `700101`. A total, which is `up to` so much, is none.
fn blackboard_item(header: &str) -> Option<(&str, &str, &str)> {
    let (name, details) = header.rsplit_once(" [Total Pts:")?;
    let (points, id) = details.split_once(']')?;
    let maximum = points.split_whitespace().next().filter(|&word| word != "up")?;
    Some((name, maximum, id.trim_start_matches([' ', '|'])))
}

/// A cursor at a gradebook's header. `chosen` is the header of a column that the caller wants filled.
pub(super) fn find_header<'a>(table: &'a RawTable, chosen: Option<&str>) -> Option<Cursor<'a>> {
    let is_header = |row: &Cursor<'_>| {
        let names = row.names();
        let headers: Vec<String> = row.cells().map(str::to_owned).collect();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let is_known = Layout::by_header(&headers, &names).is_some()
            || (has("identifier") && has("grade"))
            || worksheet::last_modified_column(&headers).is_some();
        (names.len() >= 2 && (is_known || chosen.is_some_and(|chosen| has(&column_name(chosen))))).then_some(())
    };
    table.find(is_header).map(|(header, ())| header)
}

/// Whether a table is the gradebook of a known platform.
pub(crate) fn is_gradebook(table: &RawTable) -> bool {
    find_header(table, None)
        .is_some_and(|header| Layout::of(&Sheet::read(header, &mut Findings::default())) != Layout::Other)
}

pub(crate) fn is_worksheet(sheet: &Sheet) -> bool {
    matches!(Layout::of(sheet), Layout::Worksheet(_))
}

impl Layout {
    fn by_header(headers: &[String], names: &[String]) -> Option<Self> {
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        if has("id") && has("section") {
            Some(Self::Canvas)
        } else if has("end_of_line_indicator") {
            Some(Self::Brightspace)
        } else if headers.iter().any(|header| header.contains(" [Total Pts:")) {
            Some(Self::Blackboard)
        } else {
            headers.iter().any(|header| moodle_item(header).is_some()).then_some(Self::Moodle)
        }
    }

    pub fn of(sheet: &Sheet) -> Self {
        let by_header = Self::by_header(&sheet.header.cells, &sheet.names);
        by_header.or_else(|| Worksheet::of(sheet).map(Self::Worksheet)).unwrap_or(Self::Other)
    }

    /// Whether the platform keeps an assignment's grades in this column.
    pub fn takes_grades(self, sheet: &Sheet, column: usize) -> bool {
        self.assignment_names(sheet, column).is_some()
    }

    /// The names that a column's assignment goes by. Nothing for a column that takes no grades.
    fn assignment_names(self, sheet: &Sheet, column: usize) -> Option<Vec<&str>> {
        let header = sheet.header.get(column);
        match self {
            Self::Canvas => match split_last_bracket(header) {
                Some((title, id)) if id.bytes().all(|byte| byte.is_ascii_digit()) => Some(vec![header, title, id]),
                // The import takes a column by its title too. A column of notes or of totals has no maximum.
                _ => canvas_maximum(sheet, column).and_then(cells::value).map(|_| vec![header]),
            },
            Self::Moodle => moodle_names(sheet, column),
            Self::Worksheet(worksheet) => (column == worksheet.grade).then(Vec::new),
            Self::Brightspace => brightspace_item(header).map(|(name, _)| vec![header, name]),
            Self::Blackboard => blackboard_item(header).map(|(name, _, id)| vec![header, name, id]),
            Self::Other => None,
        }
    }

    /// The column with the `chosen` header, or else the one of the assignment that is chosen or given.
    pub fn column(self, sheet: &Sheet, assignment: &str, chosen: Option<&str>) -> Result<usize, Diagnostic> {
        let headers = &sheet.header.cells;
        let wanted = cells::one_line(chosen.unwrap_or(assignment)).to_lowercase();
        let is_wanted = |name: &str| cells::one_line(name).to_lowercase() == wanted;
        let is_chosen = |&column: &usize| chosen.is_some() && is_wanted(&headers[column]);
        let is_of_assignment = |&column: &usize| {
            let Some(names) = self.assignment_names(sheet, column) else { return false };
            wanted.is_empty() || matches!(self, Self::Worksheet(_)) || names.into_iter().any(is_wanted)
        };
        let is_new_in_canvas = |&column: &usize| {
            self == Self::Canvas
                && Some(column) > sheet.column("section")
                && !wanted.is_empty()
                && is_wanted(&headers[column])
        };
        let searches: [&dyn Fn(&usize) -> bool; 3] = [&is_chosen, &is_of_assignment, &is_new_in_canvas];
        let mut results = searches.into_iter().map(|is_it| (0..headers.len()).filter(is_it).collect::<Vec<_>>());
        let found = results.find(|found| !found.is_empty()).unwrap_or_default();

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
        let candidates = listed(self.grade_headers(sheet));
        let message =
            if candidates.is_empty() { cause } else { format!("{cause} (those for grades are {candidates})") };
        Err(Diagnostic::error(Kind::Column, message)
            .at(sheet.place(&sheet.header))
            .with_remedy(Remedy::ChooseGradebookColumn))
    }

    pub fn grade_headers(self, sheet: &Sheet) -> impl Iterator<Item = &str> {
        (0..sheet.names.len())
            .filter(move |&column| self.takes_grades(sheet, column))
            .map(|column| sheet.header.get(column))
    }

    /// The highest grade that the platform takes in a cell, if the file says.
    pub fn maximum(self, sheet: &Sheet, line: &Line, column: usize) -> Option<f64> {
        let header = sheet.header.get(column);
        let cell = match self {
            Self::Canvas => canvas_maximum(sheet, column)?,
            Self::Worksheet(worksheet) => worksheet.limit(line),
            Self::Brightspace => brightspace_item(header)?.1,
            Self::Blackboard => blackboard_item(header)?.1,
            // Gradescope has a column beside each.
            Self::Moodle | Self::Other => line.get(sheet.column(&column_name(&format!("{header} - Max Points")))),
        };
        // Beside a decimal point, a comma marks thousands.
        cells::value(&if cell.contains('.') { cell.replace(',', "") } else { cell.to_owned() })
    }
}

fn canvas_maximum(sheet: &Sheet, column: usize) -> Option<&str> {
    let is_row_of_maxima = |line: &&Line| line.cells.iter().take(2).any(|cell| cell == "Points Possible");
    Some(sheet.lines.iter().take(MAX_CANVAS_HEAD_ROWS).find(is_row_of_maxima)?.get(column))
}

/// A workshop has two columns, of which the first is for the work and the second for the reviewing.
fn moodle_names(sheet: &Sheet, column: usize) -> Option<Vec<&str>> {
    let header = sheet.header.get(column);
    let item = moodle_item(header).filter(|item| !item.ends_with("(assessment)"))?;
    let Some((workshop, part)) = split_last_bracket(item) else { return Some(vec![header, item]) };
    let is_other_part = |other: usize| {
        let parts = moodle_item(sheet.header.get(other)).and_then(split_last_bracket);
        parts.is_some_and(|(name, other_part)| name == workshop && other_part != part)
    };
    let is_first_of_two = is_other_part(column + 1) && !column.checked_sub(1).is_some_and(is_other_part);
    // In English two such columns are two assignments, as `Lab (a)` and `Lab (b)` are.
    let is_translated = !header.ends_with("(Real)") || sheet.column("first_name").is_none();
    let is_for_work = SUBMISSION.contains(&part.to_lowercase().as_str()) || (is_first_of_two && is_translated);
    Some([header, item].into_iter().chain(is_for_work.then_some(workshop)).collect())
}
