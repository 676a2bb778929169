//! The answer of the web service `mod_workshop_get_grades_report`.

use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use serde_json::Value;

use super::report::{Participant, ReceivedGrade, Report, hidden_reviewer, review_grade};
use crate::cells;
use crate::file::{items, scalar};
use crate::findings::{Findings, in_file};

/// The id that Moodle gives in place of one that the caller may not see.
const HIDDEN_USER: &str = "0";

pub(crate) fn parse_service_answer(path: &Path, answer: &Value, findings: &mut Findings) -> Result<Report, Diagnostic> {
    let entries = answer["report"]["grades"].as_array().ok_or_else(|| {
        let message =
            format!("this is no answer of mod_workshop_get_grades_report ({})", quoted(&scalar(&answer["message"])));
        Diagnostic::error(Kind::UnreadableFile, message).at(in_file(path)).with_advice("fetch it again")
    })?;
    if let Some(total) = answer["report"]["totalcount"].as_u64().filter(|&total| total > entries.len() as u64) {
        let warning = Diagnostic::warning(Kind::Missing, format!("it holds {} of {total} students", entries.len()));
        findings.add(warning.at(in_file(path)).with_advice("fetch the other pages too"));
    }
    let participants = entries.iter().map(participant).collect::<Option<_>>().ok_or_else(|| hidden_reviewer(path))?;
    Ok(Report { path: path.to_owned(), participants, ..Report::default() })
}

fn number(value: &Value) -> Option<f64> {
    cells::value(&scalar(value))
}

fn user_id(entry: &Value) -> Option<String> {
    Some(scalar(&entry["userid"])).filter(|id| id != HIDDEN_USER && !id.is_empty())
}

/// Nothing if a user is hidden.
fn participant(entry: &Value) -> Option<Participant> {
    let review = |review: &Value| {
        let grade = review_grade(number(&review["grade"]), number(&review["weight"]));
        Some(ReceivedGrade { row: 0, grader: user_id(review)?, grade })
    };
    let overridden = number(&entry["submissiongradeover"]).map(|grade| ReceivedGrade {
        row: 0,
        grader: scalar(&entry["submissiongradeoverby"]),
        grade: Ok(grade.into()),
    });
    let has_submitted = number(&entry["submissionid"]) > Some(0.0);
    Some(Participant {
        row: 0,
        id: user_id(entry)?,
        title: has_submitted.then(|| scalar(&entry["submissiontitle"])),
        reviews: items(&entry["reviewedby"]).iter().map(review).collect::<Option<_>>()?,
        overridden,
    })
}
