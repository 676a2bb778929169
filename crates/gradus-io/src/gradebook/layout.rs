//! Which platform's gradebook a table is, and which of its columns is an assignment's.

use crate::cells;
use crate::file::{Line, Records, Sheet, column_name};
use crate::problem::{Problem, listed, quoted};

/// What Moodle calls the part of a workshop that is for the work, and its ways of showing a grade other than points.
const SUBMISSION: [&str; 9] =
    ["submission", "einreichung", "abgabe", "envío", "travail remis", "remise", "consegna", "inzending", "envio"];
const NOT_POINTS: [&str; 9] =
    ["percentage", "letter", "feedback", "prozent", "note", "porcentaje", "letra", "pourcentage", "lettre"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Canvas,
    Worksheet,
    /// Moodle's gradebook, or any table with a column that the caller names.
    Moodle,
}

/// `Essay 1 (5120)` is `Essay 1` and `5120`.
fn split(header: &str) -> Option<(&str, &str)> {
    header.strip_suffix(')')?.rsplit_once(" (")
}

/// `Workshop: Essay 1 (submission) (Real)` is `Essay 1 (submission)`.
fn moodle_item(header: &str) -> Option<&str> {
    let (item, shown) = split(header.split_once(':')?.1.trim_start())?;
    (!NOT_POINTS.contains(&shown.to_lowercase().as_str())).then_some(item)
}

impl Layout {
    pub fn recognise(records: &Records<'_>, chosen: Option<&str>) -> Option<Self> {
        let names = records.names();
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        match () {
            () if has("id") && has("section") => Some(Self::Canvas),
            () if has("identifier") && has("grade") => Some(Self::Worksheet),
            () if names.len() < 2 => None,
            () => (records.cells().any(|cell| moodle_item(cell).is_some())
                || chosen.is_some_and(|chosen| has(&column_name(chosen))))
            .then_some(Self::Moodle),
        }
    }

    /// Whether a column is one for grades, and so names no student.
    pub fn takes_grades(self, header: &str) -> bool {
        self.names(header).is_some()
    }

    /// The names that a column's assignment goes by. Nothing for a column that takes no grades.
    fn names(self, header: &str) -> Option<Vec<&str>> {
        match self {
            Self::Canvas => split(header)
                .filter(|(_, id)| id.bytes().all(|byte| byte.is_ascii_digit()))
                .map(|(title, id)| vec![header, title, id]),
            Self::Worksheet => header.eq_ignore_ascii_case("grade").then(Vec::new),
            Self::Moodle => moodle_item(header).filter(|item| !item.ends_with("(assessment)")).map(|item| {
                let work = split(item).filter(|(_, part)| SUBMISSION.contains(&part.to_lowercase().as_str()));
                [header, item].into_iter().chain(work.map(|(name, _)| name)).collect()
            }),
        }
    }

    pub fn column(self, sheet: &Sheet, assignment: &str, chosen: Option<&str>) -> Result<usize, Problem> {
        let (wanted, headers) = (chosen.unwrap_or(assignment).to_lowercase(), &sheet.header.cells);
        let gradable = || (0..headers.len()).filter_map(|place| Some((place, self.names(&headers[place])?)));
        let is_it = |names: &[&str]| {
            wanted.is_empty() || self == Self::Worksheet || names.iter().any(|name| name.to_lowercase() == wanted)
        };
        let mut found: Vec<usize> =
            (0..headers.len()).filter(|&place| chosen.is_some() && headers[place].to_lowercase() == wanted).collect();
        if found.is_empty() {
            found = gradable().filter(|(_, names)| is_it(names)).map(|(place, _)| place).collect();
        }
        let (name, all) = (quoted(chosen.unwrap_or(assignment)), listed(gradable().map(|(place, _)| &headers[place])));
        let cause = match found[..] {
            [place] => return Ok(place),
            [] => format!("no column is that of {name}"),
            _ if wanted.is_empty() => "the grades name no assignment, so the column is ambiguous".to_owned(),
            _ => format!("the column of {name} is ambiguous"),
        };
        Err(sheet
            .problem(&sheet.header, format!("{cause}: choose with --assignment NAME and --column HEADER, among {all}")))
    }

    /// The highest grade that the platform takes in this cell.
    pub fn top(self, sheet: &Sheet, line: &Line, column: usize) -> Option<f64> {
        let possible = sheet.lines.iter().take(3).find(|line| line.cells.iter().any(|cell| cell == "Points Possible"));
        let cell = possible.map_or(line.get(sheet.place("maximum_grade")), |line| line.get(column));
        cells::value(&if cell.contains('.') { cell.replace(',', "") } else { cell.to_owned() })
    }
}
