//! The assignment's functions.

use serde_json::{Value, json};

use super::{Outcome, escaped, feedback, files, id, items, number, set_feedback, text};
use crate::site::{Site, Task};

pub(super) fn call(site: &mut Site, function: &str, arguments: &Value) -> Outcome {
    let function = function.trim_start_matches("mod_assign_");
    if function == "get_assignments" {
        let assignments: Value = site.tasks.iter().filter(|task| task.criteria.is_empty()).map(settings).collect();
        return Ok(json!({ "courses": [{ "assignments": assignments }], "warnings": [] }));
    }
    if site.lacks_rights {
        return Ok(json!({ "assignments": [], "warnings": [{ "warningcode": "1", "message": "No access rights" }] }));
    }
    let ids = [&arguments["assignmentids"]["0"], &arguments["assignid"], &arguments["assignmentid"]];
    let wanted = ids.into_iter().find_map(|value| id(value).ok());
    let task = site.tasks.iter_mut().find(|task| Some(task.id) == wanted).ok_or("invalidrecord")?;
    match function {
        "get_submissions" => Ok(json!({ "assignments": [{ "submissions": submissions(&site.address, task) }] })),
        "get_grades" => Ok(grades(task)),
        "get_submission_status" => status(task, id(&arguments["userid"])?),
        "save_grades" => items(&arguments["grades"]).try_for_each(|grade| save(task, grade)).map(|()| Value::Null),
        _ => Err("accessexception"),
    }
}

fn settings(task: &Task) -> Value {
    json!({
        "id": task.id,
        "cmid": task.id + 300,
        "name": escaped(&task.name),
        "grade": task.top,
        "teamsubmission": u8::from(task.works.values().any(|work| work.group.is_some())),
        "blindmarking": u8::from(task.is_anonymous),
        "markingworkflow": u8::from(task.holds_grades_back),
    })
}

fn submissions(address: &str, task: &Task) -> Value {
    let own =
        task.works.iter().filter(|&(&student, work)| work.group.is_none() || task.with_group(student)[0] == student);
    own.map(|(&student, work)| {
        json!({
            "id": task.work_id(student),
            "userid": if work.group.is_some() { 0 } else { student },
            "groupid": work.group.unwrap_or(0),
            "status": if work.text.is_some() { "submitted" } else { "new" },
            "attemptnumber": 0,
            "gradingstatus": if task.holds_grades_back { "inmarking" } else { "notgraded" },
            "plugins": [
                { "type": "onlinetext", "editorfields": [{ "text": work.text, "format": 1 }] },
                { "type": "file", "fileareas": [{ "files": files(address, task, student) }] },
            ],
        })
    })
    .collect()
}

fn grades(task: &Task) -> Value {
    let assessed = task.works.iter().filter(|(_, work)| work.grade.is_some() || !work.comments.is_empty());
    let grades: Vec<Value> = assessed
        .map(|(student, work)| {
            let grade = format!("{:.5}", work.grade.unwrap_or(-1.0));
            json!({ "userid": student, "attemptnumber": 0, "grader": work.grader.unwrap_or(-1), "grade": grade })
        })
        .collect();
    if grades.is_empty() {
        return json!({ "assignments": [], "warnings": [{ "warningcode": "3", "message": "No grades found" }] });
    }
    json!({ "assignments": [{ "grades": grades }], "warnings": [] })
}

/// A marking workflow hides the comment.
fn status(task: &Task, student: u64) -> Outcome {
    let work = task.works.get(&student).ok_or("invalidrecord")?;
    let comments = json!({ "type": "comments", "editorfields": [{ "text": feedback(work), "format": 1 }] });
    Ok(if task.holds_grades_back {
        json!({ "warnings": [] })
    } else {
        json!({ "feedback": { "plugins": [comments] } })
    })
}

/// A grade above the maximum is dropped without a word.
fn save(task: &mut Task, arguments: &Value) -> Result<(), &'static str> {
    let grade = number(&arguments["grade"])?;
    let top = task.top;
    let work = task.works.get_mut(&id(&arguments["userid"])?).ok_or("invalidrecord")?;
    let editor = &arguments["plugindata"]["assignfeedbackcomments_editor"];
    if editor.is_null() && !work.comments.is_empty() {
        return Err("dmlwriteexception");
    }
    if grade <= top && !work.is_locked {
        work.grade_by_hand(grade);
        set_feedback(work, text(&editor["text"]));
    }
    Ok(())
}
