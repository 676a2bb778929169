//! Canvas's routes, pages and errors.

mod read;
mod write;

use serde_json::{Value, json};

use crate::http::{Request, Response};
use crate::site::Site;
use crate::{COURSE, TEACHER, TOKEN};

const DEFAULT_PAGE_SIZE: usize = 10;

pub(crate) fn respond(site: &mut Site, request: &Request) -> Response {
    let path: Vec<&str> = request.path().trim_matches('/').split('/').collect();
    if let ["files", id] = path[..] {
        return file(site, request, id);
    }
    if let Some(refusal) = refuse_token(site, request) {
        return refusal;
    }
    let mut response =
        route(site, request, &path).unwrap_or_else(|| refusal(404, "The specified resource does not exist."));
    if request.header("accept").contains("canvas-string-ids") && !site.has_number_ids {
        let mut answer: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        ids_as_text(&mut answer);
        response.body = answer.to_string().into_bytes();
    }
    response
}

fn route(site: &mut Site, request: &Request, path: &[&str]) -> Option<Response> {
    let course = COURSE.to_string();
    let ok = |answer: Value| Response::json(200, &answer);
    Some(match path.strip_prefix(&["api", "v1"])? {
        ["users", "self"] => ok(json!({ "id": TEACHER })),
        ["courses"] if request.field("enrollment_type")? == "teacher" => {
            page(site, request, vec![json!({ "id": COURSE, "name": "Plants & light" })])
        }
        ["courses"] => page(site, request, Vec::new()),
        ["courses", id, "assignments"] if *id == course => {
            page(site, request, site.tasks.iter().map(read::assignment).collect())
        }
        _ if site.lacks_rights => not_allowed(),
        ["progress", _] => write::look_at_job(site),
        ["courses", id, "rubrics", _] if *id == course => ok(read::rubric(site)),
        ["courses", id, "assignments", task, rest @ ..] if *id == course => {
            let index = site.tasks.iter().position(|other| other.id.to_string() == *task)?;
            match (request.method.as_str(), rest) {
                ("GET", ["submissions"]) => page(site, request, read::submissions(site, &site.tasks[index])),
                ("GET", ["peer_reviews"]) => ok(read::peer_reviews(&site.tasks[index])),
                ("POST", ["submissions", "update_grades"]) => write::start_job(site, index, request),
                ("POST", ["submissions", work, "peer_reviews"]) => {
                    write::ask_for_review(site, work.parse().ok()?, request)?
                }
                ("PUT", ["submissions", student]) => {
                    write::grade(&mut site.tasks[index], student.parse().ok()?, request)?
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn refuse_token(site: &Site, request: &Request) -> Option<Response> {
    let given = request.header("authorization");
    let error = if given != format!("Bearer {TOKEN}") {
        json!({ "message": format!("Invalid access token: {given}") })
    } else if site.is_token_expired {
        json!({ "message": "Expired access token.", "expired_at": "2026-01-01T00:00:00Z" })
    } else {
        return None;
    };
    Some(Response::json(401, &json!({ "errors": [error] })).with("WWW-Authenticate", "Bearer realm=\"canvas-lms\""))
}

fn refusal(status: u16, message: &str) -> Response {
    Response::json(status, &json!({ "errors": [{ "message": message }] }))
}

/// As older versions answer it: with the status of a bad token, and without its header.
fn not_allowed() -> Response {
    Response::json(401, &json!({ "status": "unauthorized", "errors": [{ "message": "ei oikeutta" }] }))
}

fn page(site: &Site, request: &Request, items: Vec<Value>) -> Response {
    let number = |name: &str| request.field(name).and_then(|text| text.parse::<usize>().ok());
    let size = number("per_page").unwrap_or(DEFAULT_PAGE_SIZE).min(site.max_page_size);
    let current = number("page").unwrap_or(1);
    let link = |page: usize, relation: &str| {
        let target = request.target.split("&page=").next().unwrap_or_default();
        format!("<{}{target}&page={page}&mark=a,b>; rel=\"{relation}\"", site.address)
    };
    let mut links = vec![link(current, "current"), link(1, "first")];
    if current * size < items.len() {
        links.insert(1, link(current + 1, "next"));
    }
    let shown: Value = items.into_iter().skip((current - 1) * size).take(size).collect();
    Response::json(200, &shown).with("Link", links.join(","))
}

/// The site asks for the token, and sends the caller on to the second port.
fn file(site: &mut Site, request: &Request, id: &str) -> Response {
    if !request.is_elsewhere {
        let redirect = Response::new(302, "").with("Location", format!("{}/files/{id}?signature=x", site.elsewhere));
        return refuse_token(site, request).unwrap_or(redirect);
    }
    let work = id.parse().ok().and_then(|id| site.work_by_id(id));
    match work.and_then(|(task, student)| task.work_mut(student).file.clone()) {
        Some((_, text)) => Response::new(200, text),
        None => Response::new(404, "gone"),
    }
}

fn ids_as_text(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(ids_as_text),
        Value::Object(members) => {
            for (name, member) in members {
                if member.is_number() && (name == "id" || name.ends_with("_id")) {
                    *member = member.to_string().into();
                }
                ids_as_text(member);
            }
        }
        _ => {}
    }
}
