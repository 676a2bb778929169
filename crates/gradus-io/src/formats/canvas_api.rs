//! Canvas's API: the answers of `peer_reviews`, which know the authors, and of `rubrics`, which know the scores.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::file::scalar;
use crate::problem::{Findings, Problem, quoted};
use crate::rows::{Entry, Kind, Role, Rows};

#[derive(Default)]
pub(super) struct Files {
    links: Vec<(PathBuf, Value)>,
    rubrics: Vec<(PathBuf, Value)>,
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// For each submission's id: its assignment, and who assessed it.
type Assessed = HashMap<String, (String, HashSet<String>)>;

impl Files {
    /// Gives back what is not Canvas's.
    pub fn take(&mut self, path: &Path, value: Value) -> Option<Value> {
        if value[0].get("asset_id").is_some() && value[0].get("assessor_id").is_some() {
            self.links.push((path.to_owned(), value));
        } else if value.get("assessments").or(value.get("points_possible")).is_some() {
            self.rubrics.push((path.to_owned(), value));
        } else {
            return Some(value);
        }
        None
    }

    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
        let rubric_call = "/api/v1/courses/C/rubrics/R?include[]=assessments&include[]=associations&style=full";
        let unscored = self.rubrics.iter().find(|(_, rubric)| items(&rubric["assessments"]).is_empty());
        if let Some((path, _)) = unscored.or(self.links.first().filter(|_| self.rubrics.is_empty())) {
            return Err(Problem::new(
                path,
                None,
                format!("this holds no scores: also give the rubric's assessments, from {rubric_call}"),
            ));
        }
        if let (Some((path, _)), true) = (self.rubrics.first(), self.links.is_empty()) {
            let message = "a rubric does not name the authors: also give /api/v1/courses/C/assignments/A/peer_reviews";
            return Err(Problem::new(path, None, message));
        }
        let links = self.links.iter().flat_map(|(_, links)| items(links));
        let authors: HashMap<String, String> =
            links.map(|link| (scalar(&link["asset_id"]), scalar(&link["user_id"]))).collect();
        let mut assessed = Assessed::new();
        for (path, rubric) in &self.rubrics {
            findings.note(path, "read as a Canvas rubric's assessments");
            rows.read_file(path, Kind::Export, findings, |rows, findings| {
                read_rubric(path, rubric, &authors, &mut assessed, rows, findings)
            });
        }
        for (path, links) in &self.links {
            let known = |link: &Value| assessed.get(&scalar(&link["asset_id"]));
            let assignment = items(links).iter().find_map(known).map(|(assignment, _)| assignment.as_str());
            let is_open = |link: &&Value| known(link).is_none_or(|(_, by)| !by.contains(&scalar(&link["assessor_id"])));
            rows.read_file(path, Kind::Export, findings, |rows, findings| {
                for link in items(links).iter().filter(is_open) {
                    let (author, grader) = (scalar(&link["user_id"]), scalar(&link["assessor_id"]));
                    let reason = if link["workflow_state"] == "assigned" {
                        "assigned, not done"
                    } else {
                        "done without the rubric"
                    };
                    let entry = Entry::new(0, &author, &grader, Err(reason.to_owned()));
                    match assignment {
                        Some(assignment) => rows.add(Entry { assignment, ..entry }, findings),
                        None => {
                            rows.leave_out(entry, "no rubric that was given has scores for this assignment", findings)
                        }
                    }
                }
            });
        }
        Ok(())
    }
}

fn read_rubric(
    path: &Path,
    rubric: &Value,
    authors: &HashMap<String, String>,
    assessed: &mut Assessed,
    rows: &mut Rows,
    findings: &mut Findings,
) {
    let (assessments, associations) = (items(&rubric["assessments"]), items(&rubric["associations"]));
    let author_of = |assessment: &Value| {
        authors
            .get(&scalar(&assessment["artifact_id"]))
            .filter(|_| assessment["artifact_type"].as_str().is_none_or(|kind| kind == "Submission"))
    };
    let uses: BTreeSet<String> =
        assessments.iter().filter(|a| author_of(a).is_some()).map(|a| scalar(&a["rubric_association_id"])).collect();
    let assignments: HashMap<String, String> =
        associations.iter().map(|a| (scalar(&a["id"]), scalar(&a["association_id"]))).collect();
    let points_in = |assessment: &Value| -> HashMap<String, f64> {
        items(&assessment["data"])
            .iter()
            .filter_map(|part| Some((scalar(&part["criterion_id"]), part["points"].as_f64()?)))
            .collect()
    };
    let ever_scored: HashSet<String> =
        assessments.iter().flat_map(|assessment| points_in(assessment).into_keys()).collect();
    let criteria = items(&rubric["data"])
        .iter()
        .filter(|c| c["ignore_for_scoring"] != true && ever_scored.contains(&scalar(&c["id"])));
    let criteria: Vec<(String, String)> = criteria.map(|c| (scalar(&c["id"]), scalar(&c["description"]))).collect();
    if ever_scored.is_empty() {
        findings.warn(
            path,
            "it has no points by criterion, so a half-filled rubric cannot be told: fetch it with style=full",
        );
    }
    for assessment in assessments {
        let (grader, used) = (scalar(&assessment["assessor_id"]), scalar(&assessment["rubric_association_id"]));
        let Some(author) = author_of(assessment) else {
            let id = quoted(&scalar(&assessment["id"]));
            let reason =
                format!("assessment {id} is of work that is in no file of peer reviews, such as the test student's");
            findings.skipped.push(Problem::new(path, None, reason));
            continue;
        };
        let unnamed = || if uses.len() > 1 { format!("association {used}") } else { String::new() };
        let assignment = assignments.get(&used).cloned().unwrap_or_else(unnamed);
        let score =
            assessment["score"].as_f64().map(Into::into).ok_or_else(|| "it has comments and no points".to_owned());
        let (role, grade) = match assessment["assessment_type"].as_str().unwrap_or_default() {
            "peer_review" => (Role::Peer, score),
            "grading" => (Role::Teacher, score),
            other => (
                Role::Peer,
                Err(format!("its type is {}, which is neither a peer's nor the teacher's final grade", quoted(other))),
            ),
        };
        // A later attempt's assessment replaces an earlier one's.
        let [attempt, id] = ["artifact_attempt", "id"].map(|key| assessment[key].as_i64().unwrap_or(0));
        let sequence = (attempt.clamp(0, 1000) << 52) + id.rem_euclid(1 << 52);
        let (entry, points) = (
            Entry { assignment: &assignment, role, sequence, ..Entry::new(0, author, &grader, grade) },
            points_in(assessment),
        );
        rows.out_of(&assignment, rubric["points_possible"].as_f64());
        rows.add(entry.rubric(criteria.iter().map(|(id, name)| (name.as_str(), points.get(id).copied()))), findings);
        assessed.entry(scalar(&assessment["artifact_id"])).or_insert((assignment, HashSet::new())).1.insert(grader);
    }
}
