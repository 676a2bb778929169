//! Canvas's API: the answers of `peer_reviews`, which know the authors, and of `rubrics`, which know the scores.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::quoted;
use serde_json::Value;

use super::rubric::{self, Assessed};
use crate::file::{items, scalar};
use crate::findings::Findings;
use crate::formats::shared::{incomplete, read_as};
use crate::rows::{Entry, FileKind, Rows};

const RUBRIC_CALL: &str = "/api/v1/courses/C/rubrics/R?include[]=assessments&include[]=associations&style=full";
const PEER_REVIEWS_CALL: &str = "/api/v1/courses/C/assignments/A/peer_reviews";

struct Answer {
    path: PathBuf,
    json: Value,
}

#[derive(Default)]
pub(crate) struct ApiFiles {
    /// Each is a list of who is to review whom.
    allocations: Vec<Answer>,
    rubrics: Vec<Answer>,
}

impl ApiFiles {
    /// Keeps an answer of Canvas's, and gives back any other JSON.
    pub fn take(&mut self, path: &Path, json: Value) -> Result<Option<Value>, Diagnostic> {
        if let Some(message) = refusal_in(&json) {
            let advice = "log in as the course's teacher, check the numbers in the address, and save it again";
            return Err(incomplete(path, &format!("this is Canvas's refusal, {}", quoted(&message)), advice));
        }
        let path = path.to_owned();
        if json[0].get("asset_id").is_some() && json[0].get("assessor_id").is_some() {
            self.allocations.push(Answer { path, json });
        } else if json.get("assessments").or(json.get("points_possible")).is_some() {
            self.rubrics.push(Answer { path, json });
        } else {
            return Ok(Some(json));
        }
        Ok(None)
    }

    fn check_complete(&self) -> Result<(), Diagnostic> {
        let unscored = self.rubrics.iter().find(|rubric| items(&rubric.json["assessments"]).is_empty());
        let without_rubric = self.allocations.first().filter(|_| self.rubrics.is_empty());
        if let Some(answer) = unscored.or(without_rubric) {
            let advice = format!("also give the rubric's assessments, from {RUBRIC_CALL}");
            return Err(incomplete(&answer.path, "this holds no scores", advice));
        }
        if let Some(rubric) = self.rubrics.first().filter(|_| self.allocations.is_empty()) {
            let advice = format!("also give {PEER_REVIEWS_CALL}");
            return Err(incomplete(&rubric.path, "a rubric does not name the authors", advice));
        }
        Ok(())
    }

    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
        self.check_complete()?;
        let mut authors = HashMap::new();
        for allocation in self.allocations.iter().flat_map(|answer| items(&answer.json)) {
            authors.insert(scalar(&allocation["asset_id"]), scalar(&allocation["user_id"]));
            // These come with `include[]=user`.
            rows.set_name(&scalar(&allocation["user_id"]), name_of(&allocation["user"]));
            rows.set_name(&scalar(&allocation["assessor_id"]), name_of(&allocation["assessor"]));
        }
        let mut assessed = HashMap::new();
        for Answer { path, json } in &self.rubrics {
            findings.add(read_as(path, "a Canvas rubric's assessments"));
            rows.read_file(path, FileKind::Export, findings, |rows, findings| {
                rubric::read(path, json, &authors, &mut assessed, rows, findings);
            });
        }
        for Answer { path, json } in &self.allocations {
            rows.read_file(path, FileKind::Export, findings, |rows, findings| {
                list_unscored(items(json), &assessed, rows, findings);
            });
        }
        Ok(())
    }
}

/// Canvas's own words, in an answer that holds nothing else of use.
fn refusal_in(answer: &Value) -> Option<String> {
    let errors = &answer["errors"];
    let message = [&errors[0]["message"], &errors["message"], &errors[0], errors, &answer["message"]]
        .into_iter()
        .find_map(Value::as_str);
    let has_rows = answer.as_object()?.iter().any(|(key, value)| key != "errors" && value.is_array());
    message.filter(|_| !has_rows).map(str::to_owned)
}

fn name_of(user: &Value) -> &str {
    user["display_name"].as_str().or(user["name"].as_str()).unwrap_or_default()
}

/// Lists the allocations of one assignment that no rubric has an assessment for.
fn list_unscored(
    allocations: &[Value],
    assessed: &HashMap<String, Assessed>,
    rows: &mut Rows,
    findings: &mut Findings,
) {
    let assessed_work = |allocation: &Value| assessed.get(&scalar(&allocation["asset_id"]));
    let assignment = allocations.iter().find_map(assessed_work).map(|work| work.assignment.as_str());
    for allocation in allocations {
        let author = scalar(&allocation["user_id"]);
        let grader = scalar(&allocation["assessor_id"]);
        if assessed_work(allocation).is_some_and(|work| work.graders.contains(&grader)) {
            continue;
        }
        let reason =
            if allocation["workflow_state"] == "assigned" { "assigned, not done" } else { "done without the rubric" };
        let entry = Entry::new(0, &author, &grader, Err(reason.to_owned()));
        match assignment {
            Some(assignment) => rows.add(Entry { assignment, ..entry }, findings),
            None => rows.leave_out(entry, "no rubric that was given has scores for this assignment", findings),
        }
    }
}
