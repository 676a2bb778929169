//! Canvas's answers. Every task with criteria has the same rubric.

use serde_json::{Value, json};

use crate::TEACHER;
use crate::site::{Assessment, Site, Task, Work};

const RUBRIC: u64 = 55;

fn criteria(task: &Task) -> Value {
    let line = |(index, (name, top)): (usize, &(String, f64))| json!({ "id": format!("_{index}"), "description": name, "points": top });
    task.criteria.iter().enumerate().map(line).collect()
}

pub(super) fn assignment(task: &Task) -> Value {
    let mut answer = json!({
        "id": task.id,
        "name": task.name,
        "points_possible": task.top,
        "grading_type": "points",
        "submission_types": ["online_text_entry", "online_upload"],
        "peer_reviews": !task.criteria.is_empty(),
        "group_category_id": task.works.values().any(|work| work.group.is_some()).then_some(9),
        "grade_group_students_individually": false,
        "post_manually": task.holds_grades_back,
        "anonymize_students": task.is_anonymous,
        "moderated_grading": false,
    });
    if !task.criteria.is_empty() {
        answer["rubric_settings"] = json!({ "id": RUBRIC, "points_possible": task.rubric_top() });
        answer["rubric"] = criteria(task);
    }
    answer
}

pub(super) fn submissions(site: &Site, task: &Task) -> Vec<Value> {
    task.works.iter().map(|(&student, work)| submission(site, task, student, work)).collect()
}

fn submission(site: &Site, task: &Task, student: u64, work: &Work) -> Value {
    let id = task.work_id(student);
    let of_peers = work
        .assessments
        .iter()
        .map(|assessment| (assessment.assessor, assessment.comment.replace('&', "&amp;").replace('<', "&lt;")));
    let of_peers =
        of_peers.filter(|(_, text)| !text.is_empty()).map(|(author, text)| (author, format!("<p>{text}</p>")));
    let comments = of_peers.chain(work.comments.iter().map(|comment| (comment.author, comment.text.clone())));
    let mut answer = json!({
        "id": id,
        "user_id": student,
        "submission_type": work.text.as_ref().map(|_| "online_text_entry"),
        "body": work.text,
        "url": null,
        "score": work.grade.map(|grade| grade - work.late_penalty),
        "entered_score": work.grade,
        "excused": work.is_excused,
        "grader_id": work.grader,
        "posted_at": work.grade.filter(|_| !task.holds_grades_back).map(|_| "2026-03-14T09:30:00Z"),
        "group": { "id": work.group, "name": work.group.map(|group| format!("Team {group}")) },
        "submission_comments": comments.map(|(author, text)| json!({ "author_id": author, "comment": text })).collect::<Value>(),
    });
    if let Some((name, text)) = &work.file {
        let url = format!("{}/files/{id}", site.address);
        answer["attachments"] =
            json!([{ "id": id * 10 + work.file_version, "display_name": name, "size": text.len(), "url": url }]);
    }
    if !task.is_anonymous {
        answer["user"] = json!({ "id": student, "name": site.students[&student] });
    }
    answer
}

pub(super) fn peer_reviews(task: &Task) -> Value {
    let mut reviews = Vec::new();
    for (&student, work) in &task.works {
        for assessment in work.assessments.iter().filter(|assessment| assessment.assessor != TEACHER) {
            let state = if assessment.points.is_empty() { "assigned" } else { "completed" };
            let asset = task.work_id(student);
            reviews.push(json!({ "user_id": student, "assessor_id": assessment.assessor, "asset_id": asset, "workflow_state": state }));
        }
    }
    reviews.into()
}

pub(super) fn rubric(site: &Site) -> Value {
    let tasks: Vec<&Task> = site.tasks.iter().filter(|task| !task.criteria.is_empty()).collect();
    let mut assessments = Vec::new();
    for task in &tasks {
        for (&student, work) in &task.works {
            for done in work.assessments.iter().filter(|assessment| !assessment.points.is_empty()) {
                assessments.push(assessment(task, student, done, assessments.len() + 1));
            }
        }
    }
    let associations: Value =
        tasks.iter().map(|task| json!({ "id": task.id + 500, "association_id": task.id })).collect();
    let mut answer = json!({ "id": RUBRIC, "points_possible": tasks[0].rubric_top(), "data": criteria(tasks[0]), "associations": associations });
    if !assessments.is_empty() {
        answer["assessments"] = assessments.into();
    }
    answer
}

fn assessment(task: &Task, student: u64, assessment: &Assessment, id: usize) -> Value {
    let rating = |(index, points): (usize, &Option<f64>)| match points {
        Some(points) => json!({ "criterion_id": format!("_{index}"), "points": points, "comments": "" }),
        None => json!({ "criterion_id": format!("_{index}"), "comments": "no idea" }),
    };
    let kind = match assessment.assessor {
        TEACHER => "grading",
        assessor if assessor == student => "self_assessment",
        _ => "peer_review",
    };
    json!({
        "id": id,
        "artifact_type": "Submission",
        "artifact_id": task.work_id(student),
        "artifact_attempt": 1,
        "assessor_id": assessment.assessor,
        "rubric_association_id": task.id + 500,
        "assessment_type": kind,
        "score": assessment.sum(),
        "data": assessment.points.iter().enumerate().map(rating).collect::<Value>(),
    })
}
