//! The workshop's functions: percent out, and points in.

use serde_json::{Value, json};

use super::{Outcome, escaped, feedback, files, id, set_feedback, text};
use crate::site::{Assessment, Site, Task};

/// An assessment's id is its work's times this, plus its place among that work's.
const ASSESSMENTS_PER_WORK: u64 = 100;
const EVALUATION_PHASE: u8 = 40;
/// A level's id is its points plus this.
const FIRST_LEVEL: u64 = 70;

pub(super) fn call(site: &mut Site, function: &str, arguments: &Value) -> Outcome {
    match function.trim_start_matches("mod_workshop_") {
        "get_workshops_by_courses" => {
            let workshops = site.tasks.iter().filter(|task| !task.criteria.is_empty());
            Ok(json!({ "workshops": workshops.map(settings).collect::<Value>() }))
        }
        "get_workshop_access_information" => {
            let may = !site.lacks_rights;
            Ok(json!({ "canviewallassessments": may, "canviewreviewernames": may, "canoverridegrades": may }))
        }
        "get_submissions" => {
            let wanted = id(&arguments["workshopid"])?;
            Ok(submissions(site, site.tasks.iter().find(|task| task.id == wanted).ok_or("invalidrecord")?))
        }
        "get_submission_assessments" => {
            let (task, student) = site.work_by_id(id(&arguments["submissionid"])?).ok_or("invalidrecord")?;
            Ok(assessments(task, student))
        }
        "get_assessment_form_definition" => {
            let wanted = id(&arguments["assessmentid"])?;
            let (task, student) = site.work_by_id(wanted / ASSESSMENTS_PER_WORK).ok_or("invalidrecord")?;
            let assessment = task.works[&student].assessments.get((wanted % ASSESSMENTS_PER_WORK) as usize);
            Ok(form(task, assessment.ok_or("invalidrecord")?))
        }
        "evaluate_submission" => evaluate(site, arguments),
        _ => Err("accessexception"),
    }
}

fn percent(points: f64, top: f64) -> f64 {
    (points / top * 1e7).round() / 1e5
}

fn settings(task: &Task) -> Value {
    let strategy = if task.has_levels { "rubric" } else { "accumulative" };
    json!({ "id": task.id, "name": escaped(&task.name), "phase": task.phase, "grade": task.top, "strategy": strategy, "coursemodule": task.id + 300 })
}

fn submissions(site: &Site, task: &Task) -> Value {
    let handed_in = task.works.iter().filter(|(_, work)| work.text.is_some());
    let submissions: Vec<Value> = handed_in
        .map(|(&student, work)| {
            json!({
                "id": task.work_id(student),
                "authorid": student,
                "example": false,
                "title": "Leaves &amp; light",
                "content": work.text,
                "attachmentfiles": files(&site.address, task, student),
                "gradeover": work.grade.map(|grade| percent(grade, task.top)),
                "gradeoverby": work.grader,
                "feedbackauthor": feedback(work),
                "feedbackauthorformat": 1,
                "published": work.is_published,
            })
        })
        .collect();
    json!({ "totalcount": submissions.len(), "submissions": submissions })
}

fn assessments(task: &Task, student: u64) -> Value {
    let describe = |(assessment, index): (&Assessment, u64)| {
        json!({
            "id": task.work_id(student) * ASSESSMENTS_PER_WORK + index,
            "reviewerid": assessment.assessor,
            "weight": u8::from(!assessment.is_struck),
            "grade": assessment.sum().map(|sum| percent(sum, task.rubric_top())),
            "timemodified": 1_780_000_000 + index,
            "feedbackauthor": format!("<p>{}</p>", escaped(&assessment.comment)),
        })
    };
    json!({ "assessments": task.works[&student].assessments.iter().zip(0..).map(describe).collect::<Value>(), "warnings": [] })
}

fn form(task: &Task, assessment: &Assessment) -> Value {
    let field = |name: String, value: String| json!({ "name": name, "value": value });
    let mut fields = Vec::new();
    let mut current = Vec::new();
    let mut dimensions = Vec::new();
    for (index, ((name, top), points)) in task.criteria.iter().zip(&assessment.points).enumerate() {
        let points = points.unwrap_or_default();
        fields.push(field(format!("dimensionid__idx_{index}"), (index + 1).to_string()));
        fields.push(field(format!("description__idx_{index}"), format!("<p>{name}</p>")));
        dimensions.insert(0, json!({ "id": index + 1, "min": 0, "max": top, "weight": "1" }));
        if task.has_levels {
            for level in 0..=*top as u64 {
                fields.push(field(format!("levelid__idx_{index}__idy_{level}"), (FIRST_LEVEL + level).to_string()));
                fields.push(field(format!("grade__idx_{index}__idy_{level}"), format!("{level}.00000")));
            }
            current.push(field(format!("chosenlevelid__idx_{index}"), (FIRST_LEVEL + points as u64).to_string()));
        } else {
            fields.push(field(format!("grade__idx_{index}"), top.to_string()));
            current.push(field(format!("grade__idx_{index}"), format!("{points:.5}")));
        }
    }
    json!({ "fields": fields, "current": current, "dimensionsinfo": dimensions })
}

/// Whatever is left out is erased.
fn evaluate(site: &mut Site, arguments: &Value) -> Outcome {
    let spelled = text(&arguments["gradeover"]);
    let is_plain = spelled.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_plain || (site.refuses_exponents && spelled.contains('e')) {
        return Err("invalidparameter");
    }
    let (task, student) = site.work_by_id(id(&arguments["submissionid"])?).ok_or("invalidrecord")?;
    let grade: Option<f64> = spelled.parse().ok();
    if grade.is_some_and(|grade| grade > task.top) || task.works[&student].is_locked {
        return Ok(json!({ "status": false, "warnings": [{ "message": "This grade cannot be given." }] }));
    }
    if task.phase == EVALUATION_PHASE {
        let work = task.work_mut(student);
        work.grade_by_hand(0.0);
        work.grade = grade.map(|grade| grade.max(0.0));
        work.is_published = id(&arguments["published"]) == Ok(1);
        set_feedback(work, text(&arguments["feedbacktext"]));
    }
    Ok(json!({ "status": true, "warnings": [] }))
}
