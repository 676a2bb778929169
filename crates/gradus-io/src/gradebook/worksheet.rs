//! Moodle's offline grading worksheet. Its headers are translated, and the order of its columns stays.

use crate::cells::{self, folded};
use crate::file::{Line, Sheet};

/// "No" in the languages that Moodle is most used in.
const NO: [&str; 9] = ["no", "nein", "non", "não", "nee", "ei", "nej", "nei", "nie"];
/// What parts the words of a scale.
const WORD_BREAKS: [&str; 2] = ["\n", "   "];

/// Where its columns stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Worksheet {
    pub grade: usize,
    /// That of the highest grade, or of the words of a scale.
    limit: Option<usize>,
    can_be_changed: Option<usize>,
}

/// The first of `Last modified (submission)` and `Last modified (grade)`, which begin alike in any language.
pub(super) fn last_modified_column(headers: &[String]) -> Option<usize> {
    let start = |column: usize| headers[column].strip_suffix(')')?.rsplit_once('(').map(|(start, _)| start);
    // Only the online text can stand between them.
    let is_first = |&column: &usize| {
        start(column).is_some()
            && (column + 1..headers.len().min(column + 3)).any(|later| start(later) == start(column))
    };
    (0..headers.len()).find(is_first)
}

/// The number in `Participant 8813` or `Teilnehmer/in8813`.
pub(super) fn participant(line: &Line) -> Option<&str> {
    let identifier = line.get(0);
    let words = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&identifier[words.len()..]).filter(|number| !number.is_empty() && !words.is_empty())
}

impl Worksheet {
    pub fn of(sheet: &Sheet) -> Option<Self> {
        if let Some(grade) = sheet.column("identifier").and(sheet.column("grade")) {
            let limit = sheet.first_column(&["maximum_grade", "scale"]);
            return Some(Self { grade, limit, can_be_changed: sheet.column("grade_can_be_changed") });
        }
        let first = sheet.lines.first().filter(|_| sheet.lines.iter().all(|line| participant(line).is_some()))?;
        let can_be_changed = last_modified_column(&sheet.header.cells)?.checked_sub(1)?;
        // The state of a marking workflow may stand between the limit and that.
        let is_limit = |&column: &usize| {
            let cell = first.get(column);
            let is_number_or_words = cells::value(cell).is_some() || WORD_BREAKS.iter().any(|mark| cell.contains(mark));
            is_number_or_words && sheet.lines.iter().all(|line| line.get(column) == cell)
        };
        let limit = (2..can_be_changed).rev().take(2).find(is_limit)?;
        Some(Self { grade: limit - 1, limit: Some(limit), can_be_changed: Some(can_be_changed) })
    }

    /// The cell with the highest grade, or with the words of the scale.
    pub fn limit(self, line: &Line) -> &str {
        line.get(self.limit)
    }

    pub fn is_locked(self, line: &Line) -> bool {
        NO.contains(&folded(line.get(self.can_be_changed)).as_str())
    }

    /// The words that the assignment is graded in, from the lowest up. Nothing if it is graded in points.
    pub fn words(self, sheet: &Sheet) -> Option<Vec<&str>> {
        let scale = self.limit(sheet.lines.first()?);
        let mark = WORD_BREAKS.into_iter().find(|mark| scale.contains(mark))?;
        Some(scale.split(mark).map(str::trim).filter(|word| !word.is_empty()).collect())
    }
}
