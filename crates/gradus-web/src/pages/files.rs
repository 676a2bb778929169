//! The way in, and what has come in.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use gradus_core::Scale;
use gradus_course::{Draft, Import, Preview};

use crate::ask::{Ask, Outcome, Trouble};
use crate::desk::{Desk, Wait};
use crate::frame::{Frame, address, render};
use crate::words;

#[derive(Template)]
#[template(path = "files.html")]
struct Page {
    frame: Frame,
    imports: Vec<Import>,
    has_example: bool,
}

pub fn show(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let (frame, imports) = (desk.frame(ask, "files", Wait::Moment)?, desk.course().imports()?);
    render(&Page { frame, imports, has_example: desk.example.iter().next().is_some() })
}

pub fn upload(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    let mut draft = Draft::default();
    ask.files.drain(..).for_each(|(name, bytes)| draft.add(&name, bytes));
    if draft.files.is_empty() {
        return Err(Trouble::refused("no file was given: choose one"));
    }
    Ok(Redirect::to(&address("draft", &[("id", &desk.drafts.put(draft).to_string())])).into_response())
}

/// Imports a draft, and goes on to its assignment.
pub(super) fn import(desk: &Desk, draft: &Draft) -> Outcome<Response> {
    let Preview { is_known, summary, assignments, .. } = desk.course().import(draft)?;
    let text = if is_known {
        "The course has this already, so nothing changed.".to_owned()
    } else if draft.is_example {
        "This class is invented, so try anything. It goes when you add a file of your own.".to_owned()
    } else {
        format!("Added {summary}.")
    };
    let shown = assignments.iter().rfind(|(.., is_known)| !is_known).or(assignments.last());
    Ok(desk.done(&address("class", &[("a", shown.map_or("", |shown| &shown.0))]), text))
}

pub fn example(desk: &Desk, _: &mut Ask) -> Outcome<Response> {
    if !desk.course().imports()?.is_empty() {
        return Err(Trouble::refused("the example is for an empty course, and this one has files"));
    }
    let mut draft = Draft::default();
    desk.example.iter().for_each(|(name, bytes)| draft.add(&name.to_string_lossy(), bytes.to_vec()));
    (draft.scale, draft.is_example) = (Some(Scale::TEN), true);
    import(desk, &draft)
}

pub fn remove(desk: &Desk, ask: &mut Ask) -> Outcome<Response> {
    desk.course().remove(ask.number("import")?)?;
    desk.frame(ask, "files", Wait::Fully)?;
    Ok(desk.done(&address("files", &[]), "Removed.".to_owned()))
}
