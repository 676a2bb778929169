//! The assessments in one answer of Canvas's `rubrics` call.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::Points;
use serde_json::Value;

use crate::file::{items, scalar};
use crate::findings::{Findings, in_file};
use crate::rows::{Entry, Grade, Role, Rows, criterion_out_of, points_on};

/// An assessment's place in time is its attempt, above this many bits of its id.
const ID_BITS: u32 = 52;
/// Later attempts count as this one, so that the two fit in 63 bits.
const MAX_ATTEMPT: i64 = 1000;

/// What the rubrics have of one submission.
pub(super) struct Assessed {
    pub assignment: String,
    pub graders: HashSet<String>,
}

struct Criterion {
    id: String,
    name: String,
    top: Option<f64>,
    /// Whether its points are part of the score. One that nobody gave points on is not.
    is_summed: bool,
}

fn criteria_of(rubric: &Value, ever_scored: &HashSet<String>) -> Vec<Criterion> {
    let criterion = |json: &Value| {
        let id = scalar(&json["id"]);
        let is_summed = json["ignore_for_scoring"] != true && ever_scored.contains(&id);
        Criterion { id, name: scalar(&json["description"]), top: json["points"].as_f64(), is_summed }
    };
    items(&rubric["data"]).iter().map(criterion).collect()
}

/// The points on the criteria that make up the score, and the comments on the others.
fn points_of(assessment: &Value, criteria: &[Criterion]) -> (Vec<Points>, Vec<Points>) {
    let ratings: HashMap<String, &Value> =
        items(&assessment["data"]).iter().map(|rating| (scalar(&rating["criterion_id"]), rating)).collect();
    let mut summed = Vec::new();
    let mut commented = Vec::new();
    for criterion in criteria {
        let rating = ratings.get(&criterion.id).copied().unwrap_or(&Value::Null);
        let comment = rating["comments"].as_str().unwrap_or_default().trim();
        if criterion.is_summed {
            summed.push(points_on(&criterion.name, rating["points"].as_f64(), comment));
        } else if !comment.is_empty() {
            commented.push(points_on(&criterion.name, None, comment));
        }
    }
    (summed, commented)
}

/// Canvas stores any number that is typed, and nobody can correct a cell of JSON, so one that is off the scale is skipped.
fn role_and_grade(assessment: &Value, top: Option<f64>) -> (Role, Grade) {
    let score = match (assessment["score"].as_f64(), top.filter(|&top| top > 0.0)) {
        (None, _) => Err("it has comments and no points".to_owned()),
        (Some(score), Some(top)) if !(0.0..=top).contains(&score) => {
            Err(format!("its {score} points are outside 0..{top}"))
        }
        (Some(score), _) => Ok(score.into()),
    };
    match assessment["assessment_type"].as_str().unwrap_or_default() {
        "peer_review" => (Role::Peer, score),
        "self_assessment" => (Role::Author, score),
        "grading" => (Role::Teacher, score),
        other => {
            let reason =
                format!("its type is {}, which is neither a peer's nor the teacher's final grade", quoted(other));
            (Role::Peer, Err(reason))
        }
    }
}

/// A later attempt's assessment replaces an earlier one's.
fn sequence_of(assessment: &Value) -> i64 {
    let attempt = assessment["artifact_attempt"].as_i64().unwrap_or(0).clamp(0, MAX_ATTEMPT);
    let id = assessment["id"].as_i64().unwrap_or(0);
    (attempt << ID_BITS) + id.rem_euclid(1 << ID_BITS)
}

/// `authors` has the author of each submission, and `assessed` gets what is found of it, both by the submission's id.
pub(super) fn read(
    path: &Path,
    rubric: &Value,
    authors: &HashMap<String, String>,
    assessed: &mut HashMap<String, Assessed>,
    rows: &mut Rows,
    findings: &mut Findings,
) {
    let assessments = items(&rubric["assessments"]);
    let author_of = |assessment: &Value| {
        let is_of_submission = assessment["artifact_type"].as_str().is_none_or(|kind| kind == "Submission");
        authors.get(&scalar(&assessment["artifact_id"])).filter(|_| is_of_submission)
    };
    let assignments = assignments_of(rubric, assessments.iter().filter(|assessment| author_of(assessment).is_some()));

    let ratings = assessments.iter().flat_map(|assessment| items(&assessment["data"]));
    let ever_scored: HashSet<String> =
        ratings.filter(|rating| rating["points"].is_number()).map(|rating| scalar(&rating["criterion_id"])).collect();
    if ever_scored.is_empty() {
        let message = "it has no points by criterion, so a half-filled rubric cannot be told";
        findings
            .add(Diagnostic::warning(Kind::Missing, message).at(in_file(path)).with_advice("fetch it with style=full"));
    }
    let criteria = criteria_of(rubric, &ever_scored);
    for assignment in assignments.values() {
        rows.out_of(assignment, rubric["points_possible"].as_f64());
        rows.set_rubric(
            assignment,
            criteria.iter().map(|criterion| criterion_out_of(&criterion.name, criterion.top)).collect(),
        );
    }

    for assessment in assessments {
        let Some(author) = author_of(assessment) else {
            let id = quoted(&scalar(&assessment["id"]));
            let reason =
                format!("assessment {id} is of work that is in no file of peer reviews, such as the test student's");
            findings.add(Diagnostic::skipped(Kind::Identity, reason).at(in_file(path)));
            continue;
        };
        let assignment = &assignments[&scalar(&assessment["rubric_association_id"])];
        let grader = scalar(&assessment["assessor_id"]);
        let (role, grade) = role_and_grade(assessment, rubric["points_possible"].as_f64());
        let (summed, commented) = points_of(assessment, &criteria);
        let tops = criteria.iter().filter(|criterion| criterion.is_summed).map(|criterion| criterion.top);
        let above_top = summed.iter().zip(tops).find(|(points, top)| top.is_some() && points.points > *top);
        let grade = match above_top.filter(|_| grade.is_ok() && !role.is_teachers()) {
            Some((points, _)) => Err(format!("its points on {} are above the maximum", quoted(&points.criterion))),
            None => grade,
        };
        let entry =
            Entry { assignment, role, sequence: sequence_of(assessment), ..Entry::new(0, author, &grader, grade) };
        let mut entry = entry.with_summed_points(summed);
        entry.points.extend(commented);
        rows.add(entry, findings);

        let unseen = || Assessed { assignment: assignment.clone(), graders: HashSet::new() };
        assessed.entry(scalar(&assessment["artifact_id"])).or_insert_with(unseen).graders.insert(grader);
    }
}

/// The assignment of each association that these assessments have, by the association's id.
fn assignments_of<'a>(rubric: &Value, assessments: impl Iterator<Item = &'a Value>) -> HashMap<String, String> {
    let used: BTreeSet<String> = assessments.map(|assessment| scalar(&assessment["rubric_association_id"])).collect();
    let stated: HashMap<String, String> = items(&rubric["associations"])
        .iter()
        .map(|association| (scalar(&association["id"]), scalar(&association["association_id"])))
        .collect();
    let name_of = |association: &String| match stated.get(association) {
        Some(assignment) => assignment.clone(),
        None if used.len() > 1 => format!("association {association}"),
        None => String::new(),
    };
    used.iter().map(|association| (association.clone(), name_of(association))).collect()
}
