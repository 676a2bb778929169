//! The grades report, pasted into a spreadsheet.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use super::report::{Participant, ReceivedGrade, Report, review_grade};
use crate::cells;
use crate::file::{Line, Sheet};
use crate::formats::shared::bracketed;

const NAME_COLUMN: usize = 0;
const TITLE_COLUMN: usize = 1;

pub(crate) fn parse_pasted(sheet: &Sheet) -> Result<Report, Diagnostic> {
    let received_column = sheet.column("grades_received");
    let total_column = sheet.names.iter().position(|name| name.starts_with("grade_for_submission"));
    let mut participants: Vec<Participant> = Vec::new();
    for line in &sheet.lines {
        let is_first_line = !line.get(NAME_COLUMN).is_empty();
        if is_first_line {
            participants.push(participant_in(line));
        }
        let participant = participants.last_mut().ok_or_else(|| {
            let error = Diagnostic::error(Kind::Missing, "no student is named above this row");
            error.at(sheet.place(line)).with_advice("paste the whole table")
        })?;
        // An override stands under the grade that it strikes out.
        let mut totals = line.get(total_column).split_whitespace().filter_map(cells::value);
        if let Some(grade) = totals.nth(usize::from(is_first_line)) {
            participant.overridden =
                Some(ReceivedGrade { row: participant.row, grader: String::new(), grade: Ok(grade.into()) });
        }
        let review = review_in(line.row, line.get(received_column)).map_err(|error| error.at(sheet.place(line)))?;
        participant.reviews.extend(review);
    }
    let top = bracketed(sheet.header.get(total_column)).map(|(_, top)| top);
    Ok(Report { path: sheet.path.clone(), participants, top, ..Report::default() })
}

fn participant_in(line: &Line) -> Participant {
    let submission = line.get(TITLE_COLUMN);
    let has_submitted = !submission.is_empty() && !submission.starts_with("No submission");
    // The cell runs the title and the date together, so no title is kept.
    let title = has_submitted.then(String::new);
    Participant { row: line.row, id: without_initials(line.get(NAME_COLUMN)), title, ..Participant::default() }
}

/// A review's cell reads `64.0 (18.5) @ 2<Reviewer Name`: the grade, the reviewer's own grade, and the weight.
fn review_in(row: u32, cell: &str) -> Result<Option<ReceivedGrade>, Diagnostic> {
    let Some((numbers, grader)) = cell.split_once('<') else {
        if cells::is_blank(cell) {
            return Ok(None);
        }
        let error = Diagnostic::error(Kind::Missing, format!("{} names no reviewer", quoted(cell)));
        return Err(error.with_advice("save the page as HTML instead"));
    };
    let grade = cells::number(numbers.split(['(', '@']).next().unwrap_or_default().trim())?;
    let weight = numbers.split_once('@').and_then(|(_, weight)| cells::value(weight.trim()));
    let grade = review_grade(grade.map(|grade| grade.value), weight);
    Ok(Some(ReceivedGrade { row, grader: without_initials(grader.trim()), grade }))
}

/// A pasted name may begin with its own initials, as in `ABAda Byron`.
fn without_initials(name: &str) -> String {
    let mut letters = name.chars();
    let given_initial = letters.next();
    let family_initial = letters.next();
    let rest = letters.as_str().trim_start();
    let begins = |word: &str, initial: Option<char>| initial.is_some_and(|c| c.is_uppercase() && word.starts_with(c));
    let has_initials =
        begins(rest, given_initial) && rest.split_whitespace().skip(1).any(|word| begins(word, family_initial));
    (if has_initials { rest } else { name }).to_owned()
}
