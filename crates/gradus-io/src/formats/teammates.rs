//! TEAMMATES' session results: for each question, perhaps its statistics, and then a table of responses.

use std::collections::HashMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed, quoted};

use super::shared::{incomplete, read_as};
use crate::cells;
use crate::file::Cursor;
use crate::findings::{Findings, in_file, in_row};
use crate::rows::{Entry, FileKind, Rows};

const NO_RESPONSE: &str = "No Response";

/// Whether this is the row that names the session.
pub(super) fn is_first_row(names: &[String]) -> bool {
    names.first().is_some_and(|name| name == "session_name")
        && names.iter().filter(|name| !name.is_empty()).count() == 2
}

struct Party {
    /// Their address or, for a team or a hidden student, their name.
    id: String,
    name: String,
}

struct Response {
    row: u32,
    giver: Party,
    recipient: Party,
    feedback: String,
}

struct Question {
    /// As in `Question 2`.
    label: String,
    responses: Vec<Response>,
}

impl Question {
    fn answers(&self) -> impl Iterator<Item = &Response> {
        self.responses
            .iter()
            .filter(|response| response.feedback != NO_RESPONSE && !cells::is_blank(&response.feedback))
    }

    fn is_numeric(&self) -> bool {
        2 * self.answers().filter(|response| cells::value(&response.feedback).is_some()).count()
            > self.answers().count()
    }
}

fn response_in(row: &Cursor<'_>, names: &[String]) -> Response {
    let cell = |wanted: &str| row.cell(names.iter().position(|name| name == wanted));
    let party = |whose: &str| {
        let name = cell(&format!("{whose}'s_full_name"));
        let address = Some(cell(&format!("{whose}'s_email"))).filter(|address| cells::is_address(address));
        let team = if whose == "giver" { cell("team") } else { cell("recipient's_team") };
        let id = address.or(Some(name).filter(|name| !cells::is_blank(name))).unwrap_or(team);
        Party { id: id.to_owned(), name: if address.is_some() { name.to_owned() } else { String::new() } }
    };
    Response {
        row: row.row,
        giver: party("giver"),
        recipient: party("recipient"),
        feedback: cell("feedback").to_owned(),
    }
}

fn questions(mut row: Cursor<'_>) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    let mut header: Option<Vec<String>> = None;
    while row.advance() {
        let first = row.cell(Some(0));
        let filled = row.cells().filter(|cell| !cell.is_empty()).count();
        if filled <= 2 && first.strip_prefix("Question ").is_some_and(|number| number.parse::<u32>().is_ok()) {
            questions.push(Question { label: first.to_owned(), responses: Vec::new() });
            header = None;
        } else if first.eq_ignore_ascii_case("team") && row.names().iter().any(|name| name == "giver's_full_name") {
            header = Some(row.names());
        } else if let Some((names, question)) = header.as_ref().zip(questions.last_mut()).filter(|_| filled > 0) {
            question.responses.push(response_in(&row, names));
        }
    }
    questions
}

/// `session` stands at the row that names the session. Each numeric question is an assignment of its own.
pub(super) fn read(session: Cursor<'_>, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
    let path = &session.table.path;
    let session_name = session.cell(Some(1)).to_owned();
    let (numeric, others): (Vec<Question>, Vec<Question>) =
        questions(session).into_iter().partition(Question::is_numeric);
    if numeric.is_empty() {
        let advice = "download the results of a session with a question on a numerical scale";
        return Err(incomplete(path, "no question of this TEAMMATES session is answered with numbers", advice));
    }
    findings.add(read_as(path, "a TEAMMATES session's results"));
    if numeric.len() > 1 {
        let labels = listed(numeric.iter().map(|question| &question.label));
        let message = format!("{labels} each have numbers, so each is an assignment of its own");
        findings.add(Diagnostic::warning(Kind::Assignment, message).at(in_file(path)));
    }

    let pair = |response: &Response| (response.giver.id.clone(), response.recipient.id.clone());
    let mut comments: HashMap<(String, String), Vec<&str>> =
        numeric.iter().flat_map(Question::answers).map(|response| (pair(response), Vec::new())).collect();
    for question in &others {
        let mut unused = question.responses.len();
        for response in question.answers() {
            if let Some(comments) = comments.get_mut(&pair(response)) {
                comments.push(&response.feedback);
                unused -= 1;
            }
        }
        if let Some(first) = question.responses.first().filter(|_| unused > 0) {
            let reason =
                format!("{unused} responses to {} have no number, and go with no review", quoted(&question.label));
            findings.add(Diagnostic::skipped(Kind::NoGrade, reason).at(in_row(path, first.row)));
        }
    }

    rows.read_file(path, FileKind::Reviews, findings, |rows, findings| {
        for question in &numeric {
            let assignment =
                if numeric.len() > 1 { format!("{session_name}: {}", question.label) } else { session_name.clone() };
            for response @ Response { row, giver, recipient, feedback } in &question.responses {
                let number = if feedback == NO_RESPONSE { Ok(None) } else { cells::number(feedback) };
                let Some(number) = findings.check(number.map_err(|error| error.at(in_row(path, *row)))) else {
                    continue;
                };
                let entry =
                    Entry::new(*row, &recipient.id, &giver.id, number.ok_or_else(|| "there is no response".to_owned()));
                let comment = &comments.get(&pair(response)).map(|comments| comments.join("\n\n")).unwrap_or_default();
                rows.set_name(&giver.id, &giver.name);
                rows.set_name(&recipient.id, &recipient.name);
                rows.add(Entry { assignment: &assignment, comment, ..entry }, findings);
            }
        }
    });
    Ok(())
}
