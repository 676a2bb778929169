//! Moodle's web service. Every error comes with the status 200.

mod assignment;
mod workshop;

use serde_json::{Value, json};

use crate::http::{Request, Response};
use crate::site::{Comment, Site, Task, Work};
use crate::{COURSE, LOGIN, TEACHER, TOKEN};

const BATCH: &str = "tool_mobile_call_external_functions";
const FUNCTIONS: [&str; 3] = ["mod_workshop_get_workshops_by_courses", "mod_assign_get_assignments", BATCH];
/// PHP drops the fields of a form past this many.
const MAX_FIELDS: usize = 1000;

/// A function's answer, or its error's code.
type Outcome = Result<Value, &'static str>;

pub(crate) fn respond(site: &mut Site, request: &Request) -> Response {
    let answer = match request.path().trim_matches('/').split('/').collect::<Vec<_>>()[..] {
        ["login", "token.php"] => log_in(site, request),
        ["webservice", "rest", "server.php"] => serve(site, request).unwrap_or_else(exception),
        ["webservice", "pluginfile.php", id, _] => return file(site, request, id),
        _ => return Response::new(404, "<html>Not found</html>"),
    };
    Response::json(200, &answer)
}

fn exception(code: &str) -> Value {
    json!({ "exception": "moodle_exception", "errorcode": code, "message": "Something is not right" })
}

fn log_in(site: &mut Site, request: &Request) -> Value {
    if request.field("username").zip(request.field("password")) != Some((LOGIN.0.to_owned(), LOGIN.1.to_owned())) {
        return json!({ "error": "Invalid login", "errorcode": "invalidlogin" });
    }
    site.is_token_expired = false;
    site.is_token_deleted = false;
    json!({ "token": TOKEN })
}

fn check_token(site: &mut Site, given: Option<String>) -> Result<(), &'static str> {
    if given.as_deref() != Some(TOKEN) || site.is_token_deleted {
        return Err("invalidtoken");
    }
    site.is_token_deleted = site.is_token_expired;
    if site.is_token_expired { Err("accessexception") } else { Ok(()) }
}

fn file(site: &mut Site, request: &Request, id: &str) -> Response {
    let found = check_token(site, request.field("token")).and_then(|()| {
        let (task, student) = id.parse().ok().and_then(|id| site.work_by_id(id)).ok_or("filenotfound")?;
        task.work_mut(student).file.clone().ok_or("filenotfound")
    });
    found.map_or_else(
        |code| Response::json(200, &json!({ "error": "No file", "errorcode": code })),
        |(_, text)| Response::new(200, text),
    )
}

fn serve(site: &mut Site, request: &Request) -> Outcome {
    check_token(site, request.field("wstoken"))?;
    let fields = request.fields();
    if fields.len() > MAX_FIELDS {
        return Err("invalidparameter");
    }
    let mut arguments = json!({});
    for (name, value) in fields {
        let keys = name.split('[').map(|key| key.trim_end_matches(']'));
        *keys.fold(&mut arguments, |place, key| &mut place[key]) = value.into();
    }
    call(site, text(&arguments["wsfunction"]), &arguments)
}

fn call(site: &mut Site, function: &str, arguments: &Value) -> Outcome {
    match function {
        "core_webservice_get_site_info" => {
            let offered = FUNCTIONS.iter().filter(|&&name| name != BATCH || !site.lacks_batches);
            Ok(
                json!({ "userid": TEACHER, "functions": offered.map(|name| json!({ "name": name })).collect::<Value>() }),
            )
        }
        "core_enrol_get_users_courses" => Ok(json!([{ "id": COURSE, "fullname": "Plants &amp; light" }])),
        "core_enrol_get_enrolled_users" => Ok(users(site, arguments)),
        BATCH if !site.lacks_batches => Ok(batch(site, arguments)),
        _ if function.starts_with("mod_workshop_") => workshop::call(site, function, arguments),
        _ if function.starts_with("mod_assign_") => assignment::call(site, function, arguments),
        _ => Err("accessexception"),
    }
}

/// It stops at the first call that fails.
fn batch(site: &mut Site, arguments: &Value) -> Value {
    let mut responses = Vec::new();
    for request in items(&arguments["requests"]) {
        let arguments = serde_json::from_str(text(&request["arguments"])).unwrap_or_default();
        match call(site, text(&request["function"]), &arguments) {
            Ok(answer) => responses.push(json!({ "error": false, "data": answer.to_string() })),
            Err(code) => {
                responses.push(json!({ "error": true, "exception": exception(code).to_string() }));
                break;
            }
        }
    }
    json!({ "responses": responses })
}

fn users(site: &Site, arguments: &Value) -> Value {
    let option = |name: &str| {
        items(&arguments["options"]).find(|option| option["name"] == name).and_then(|option| id(&option["value"]).ok())
    };
    let user = |id: u64, name: &str, role: &str| {
        let groups = site.tasks.iter().filter_map(|task| task.works.get(&id)?.group);
        let groups: Value =
            groups.take(1).map(|group| json!({ "id": group, "name": format!("Team {group}") })).collect();
        json!({ "id": id, "fullname": escaped(name), "email": format!("u{id}@example.org"), "roles": [{ "shortname": role }], "groups": groups })
    };
    let students = site.students.iter().map(|(&id, name)| user(id, name, "student"));
    let all = [user(TEACHER, "The Teacher", "editingteacher")].into_iter().chain(students);
    all.skip(option("limitfrom").unwrap_or(0) as usize)
        .take(option("limitnumber").unwrap_or(u64::MAX) as usize)
        .collect()
}

/// The members of a list that came as a form, where it is keyed by its indices.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_object().into_iter().flat_map(|members| members.values())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> Result<f64, &'static str> {
    value.as_f64().or_else(|| text(value).parse().ok()).ok_or("invalidparameter")
}

fn id(value: &Value) -> Result<u64, &'static str> {
    Ok(number(value)? as u64)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#039;")
}

fn files(address: &str, task: &Task, student: u64) -> Value {
    let work = &task.works[&student];
    let describe = |(name, text): &(String, String)| {
        let url = format!("{address}/webservice/pluginfile.php/{}/{}", task.work_id(student), name.replace(' ', "%20"));
        json!({ "filename": name, "filepath": "/", "filesize": text.len(), "fileurl": url, "timemodified": work.file_version })
    };
    work.file.iter().map(describe).collect()
}

/// As Moodle's cleaner gives it back.
fn feedback(work: &Work) -> String {
    work.comments.first().map(|comment| comment.text.replace("<br>", "<br />")).unwrap_or_default()
}

fn set_feedback(work: &mut Work, text: &str) {
    work.comments = Vec::from_iter((!text.is_empty()).then(|| Comment { author: TEACHER, text: text.to_owned() }));
}
