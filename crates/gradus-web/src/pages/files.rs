//! Adding files, and the list of those that were added.

use askama::Template;
use axum::response::Response;
use gradus_core::Scale;
use gradus_course::{Draft, Import};

use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::messages;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::url::Url;

/// How many of an import's files its heading names. Chosen by hand, to fit a line.
const NAMES_IN_HEADING: usize = 4;

#[derive(Template)]
#[template(path = "files.html")]
struct FilesPage {
    layout: Layout,
    imports: Vec<Import>,
    has_example: bool,
}

impl FilesPage {
    fn heading(&self, import: &Import) -> String {
        let (named, others) = import.files.split_at(import.files.len().min(NAMES_IN_HEADING));
        let names = named.join(", ");
        if others.is_empty() { names } else { format!("{names} and {} more", others.len()) }
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Files), Wait::Short)?;
    let imports = state.course().imports()?;
    let has_example = state.example.iter().next().is_some();
    render(&FilesPage { layout, imports, has_example })
}

/// Keeps the dropped files as a draft, and leads to its preview.
pub fn upload(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut draft = Draft::default();
    for file in request.files.drain(..) {
        draft.add(&file.name, file.bytes);
    }
    if draft.files.is_empty() {
        return Err(HttpError::invalid("no file was given: choose one"));
    }
    let id = state.drafts.insert(draft);
    Ok(Url::new("draft").with("id", id).redirect())
}

/// Imports a draft, and leads to its last new assignment, or else its last one.
pub(super) fn import(state: &AppState, draft: &Draft) -> HttpResult<Response> {
    let imported = state.course().import(draft)?;
    let text = if imported.is_known {
        "The course has this already, so nothing changed.".to_owned()
    } else if draft.is_example {
        "This class is invented, so try anything. It goes when you add a file of your own.".to_owned()
    } else {
        format!("Added {}.", imported.summary)
    };
    let last_new = imported.assignments.iter().rfind(|(.., is_known)| !is_known);
    let name = last_new.or(imported.assignments.last()).map_or("", |(name, ..)| name);
    Ok(state.redirect_with_notice(Url::new("class").with("a", name), text))
}

pub fn add_example(state: &AppState, _: &mut Request) -> HttpResult<Response> {
    if !state.course().imports()?.is_empty() {
        return Err(HttpError::invalid("the example is for an empty course, and this one has files"));
    }
    let mut draft = Draft::default();
    for (name, bytes) in state.example.iter() {
        draft.add(&name.to_string_lossy(), bytes.to_vec());
    }
    draft.scale = Some(Scale::TEN);
    draft.is_example = true;
    import(state, &draft)
}

pub fn remove(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    state.course().remove(request.number("import")?)?;
    // The next page must not offer an assignment that is gone.
    state.layout(request, Some(Tab::Files), Wait::UntilFitted)?;
    Ok(state.redirect_with_notice(Url::new("files"), "Removed.".to_owned()))
}
