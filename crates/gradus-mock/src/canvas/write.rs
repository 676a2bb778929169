//! What Canvas does with a write.

use serde_json::json;

use super::not_allowed;
use crate::TEACHER;
use crate::http::{Request, Response};
use crate::site::{Assessment, Comment, Site, Task, WaitingGrade};

/// It goes to the whole group, and ends an excusal.
fn store_grade(task: &mut Task, student: u64, grade: f64) {
    for member in task.with_group(student) {
        let work = task.work_mut(member);
        work.grade_by_hand(grade);
        work.is_excused = false;
    }
}

pub(super) fn grade(task: &mut Task, student: u64, request: &Request) -> Option<Response> {
    if task.works.get(&student)?.is_locked {
        return Some(not_allowed());
    }
    if let Some(grade) = request.field("submission[posted_grade]") {
        store_grade(task, student, grade.parse().ok()?);
    }
    if let Some(text) = request.field("comment[text_comment]") {
        let readers =
            if request.field("comment[group_comment]").is_some() { task.with_group(student) } else { vec![student] };
        for reader in readers {
            task.work_mut(reader).comments.push(Comment { author: TEACHER, text: text.clone() });
        }
    }
    Some(Response::json(200, &json!({ "user_id": student, "score": task.works[&student].grade })))
}

fn job(site: &Site, state: &str) -> Response {
    Response::json(
        200,
        &json!({ "id": 1, "url": format!("{}/api/v1/progress/1", site.address), "workflow_state": state }),
    )
}

pub(super) fn start_job(site: &mut Site, task: usize, request: &Request) -> Response {
    let task = site.tasks[task].id;
    let waiting = |(name, value): (String, String)| {
        let student = name.strip_prefix("grade_data[")?.strip_suffix("][posted_grade]")?.parse().ok()?;
        Some(WaitingGrade { task, student, grade: value.parse().ok()? })
    };
    site.waiting_grades.extend(request.fields().into_iter().filter_map(waiting));
    job(site, "queued")
}

/// The job runs only now. At a student whom it cannot grade it stops, half done.
pub(super) fn look_at_job(site: &mut Site) -> Response {
    for WaitingGrade { task, student, grade } in std::mem::take(&mut site.waiting_grades) {
        let can_grade =
            |other: &&mut Task| other.id == task && other.works.get(&student).is_some_and(|work| !work.is_locked);
        let Some(task) = site.tasks.iter_mut().find(can_grade) else { return job(site, "failed") };
        store_grade(task, student, grade);
    }
    job(site, "completed")
}

pub(super) fn ask_for_review(site: &mut Site, work: u64, request: &Request) -> Option<Response> {
    let assessor: u64 = request.field("user_id")?.parse().ok()?;
    let (task, author) = site.work_by_id(work)?;
    if assessor == author {
        return Some(Response::json(400, &json!({ "errors": { "base": "Create failed" } })));
    }
    let assessments = &mut task.work_mut(author).assessments;
    if !assessments.iter().any(|assessment| assessment.assessor == assessor) {
        assessments.push(Assessment { assessor, ..Assessment::default() });
    }
    *site.notifications.entry((assessor, author)).or_default() += 1;
    Some(Response::json(200, &json!({ "user_id": author, "assessor_id": assessor, "workflow_state": "assigned" })))
}
