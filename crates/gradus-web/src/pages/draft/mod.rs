//! What was read from dropped files, and adding them to the course.

mod choices;
mod preview;

use std::sync::Arc;

use askama::Template;
use axum::response::Response;
use gradus_course::{Course, Draft, ImportPlan, Target};
use gradus_io::{ColumnRole, Content};

use self::choices::{
    FILE_KINDS, FileChoices, LEFT_OUT, MATRIX_ROWS, ROLES, assignment_names, chosen_draft, role_label,
};
use self::preview::{Preview, relation, tally};
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::notice::Tone;
use crate::proposal::check_previewed;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::upload::Upload;
use crate::url::Url;
use crate::wording::Controls;

/// Up to this many files, their choices are in view at once. Chosen by hand, to fit a screen.
const MAX_FILES_IN_VIEW: usize = 4;

#[derive(Template)]
#[template(path = "draft/page.html")]
struct DraftPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    files: Vec<FileChoices<'a>>,
    /// What adding the files would do, or why they cannot be read.
    preview: Result<Preview, String>,
    /// Whether files that cannot be read as they are have been imported before, with choices that were made then.
    is_imported_before: bool,
    /// One for each assignment in the files, as far as they can be read.
    names: Vec<NameBox>,
    /// Whether the files have peer reviews, and so may have two scales.
    has_reviews: bool,
    /// The grades in words, as typed or as the course recalls them.
    labels: String,
}

/// The box in which an assignment of the files is given its name in the course.
struct NameBox {
    name_in_files: String,
    typed: String,
    /// The name that it gets if nothing is typed.
    default: String,
}

impl DraftPage<'_> {
    /// The preview, if the files can be read and would change anything.
    fn addable_preview(&self) -> Option<&Preview> {
        self.preview.as_ref().ok().filter(|preview| !preview.import.plan.is_empty())
    }

    /// Whether the teacher has a choice about reviews that the files lack, or has made one.
    fn offers_missing_reviews(&self) -> bool {
        let are_missing = self.has_reviews && self.preview.as_ref().is_ok_and(Preview::has_missing_reviews);
        are_missing || self.request.optional("missing").is_some()
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut layout = state.layout(request, Some(Tab::Files), Wait::Unnoticed)?;
    let upload = cached_upload(state, request)?;
    let mut files = FileChoices::all(&upload, request);

    let mut targets = Vec::new();
    let import = chosen_draft(&upload, &files, request).and_then(|draft| {
        let course = state.course();
        for file in files.iter_mut().filter(|file| !file.is_left_out && file.kind() == Content::Reviews) {
            file.mapping = course.mapping(&draft, file.name)?;
        }
        let import = plan(&course, &draft);
        targets = match &import {
            Ok(import) => import.assignments.iter().map(|planned| planned.target.clone()).collect(),
            Err(_) => course.targets(&draft).unwrap_or_default(),
        };
        import
    });
    if import.is_err() {
        // The page shows the preview's error, and a failed action has the same one.
        layout.notice.take_if(|notice| notice.tone == Tone::Error);
    }
    let is_imported_before = import.is_err() && has_same_files(&state.course(), &upload.draft)?;
    render(&DraftPage {
        layout: &layout,
        request,
        preview: import.map(|import| Preview::new(&layout, request, import)).map_err(|error| error.message),
        is_imported_before,
        names: name_boxes(request, &targets),
        has_reviews: files.iter().any(|file| !file.is_left_out && file.kind() == Content::Reviews),
        labels: match request.values("labels").pop() {
            Some(typed) => typed.to_owned(),
            None => upload.draft.labels.as_ref().map(ToString::to_string).unwrap_or_default(),
        },
        files,
    })
}

/// Whether each of the draft's files is in the course, under its name and byte for byte.
fn has_same_files(course: &Course, draft: &Draft) -> HttpResult<bool> {
    let imports = course.imports()?;
    for (path, bytes) in draft.held().iter() {
        let mut is_known = false;
        for import in &imports {
            is_known |= course.imported_file(import.id, &path.to_string_lossy())?.as_deref() == Some(bytes);
        }
        if !is_known {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Without targets the files could not be read, and the boxes that the form had stay.
fn name_boxes(request: &Request, targets: &[Target]) -> Vec<NameBox> {
    let name_box = |name_in_files: &str, default: &str| {
        let typed = assignment_names(request).find(|(other, _)| *other == name_in_files).map_or("", |(_, typed)| typed);
        NameBox { name_in_files: name_in_files.to_owned(), typed: typed.to_owned(), default: default.to_owned() }
    };
    if targets.is_empty() {
        return assignment_names(request).map(|(name, _)| name_box(name, name)).collect();
    }
    targets.iter().map(|target| name_box(&target.name_in_files, &target.name)).collect()
}

/// Adds the files, and leads to their last new assignment, or else their last one.
pub fn add_to_course(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let upload = cached_upload(state, request)?;
    let draft = chosen_draft(&upload, &FileChoices::all(&upload, request), request)?;
    let course = state.course();
    let import = plan(&course, &draft)?;
    check_previewed(request, &import.plan)?;

    let targets = import.assignments.iter().map(|planned| &planned.target);
    let shown = targets.clone().rfind(|target| !target.is_known()).or(targets.clone().next_back());
    let url = Url::new("class").with("a", shown.map_or("", |target| &target.name));
    if import.plan.is_empty() {
        return Ok(state.redirect_with_notice(url, "The course has this already, so nothing changed.".to_owned()));
    }
    let revision = course.apply(&import.plan, request.text("note"))?;
    drop(course);
    state.redirect_after_step(url, format!("Added {}.", import.summary), revision, StepKind::New)
}

fn plan(course: &Course, draft: &Draft) -> HttpResult<ImportPlan> {
    course.plan_import(draft).map_err(|error| HttpError::of_course(&error, Controls::Draft))
}

fn cached_upload(state: &AppState, request: &Request) -> HttpResult<Arc<Upload>> {
    let upload = state.drafts.get(request.text("id"));
    upload.ok_or_else(|| HttpError::not_found("those files are no longer held: drop them again"))
}
