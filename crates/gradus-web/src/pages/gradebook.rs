//! Filling an assignment's grades into a platform's gradebook.

use std::sync::Arc;

use askama::Template;
use axum::response::Response;
use gradus_course::PublishScope;
use gradus_io::{Cell, FilledGradebook, Gradebook};

use super::empty;
use super::publish::count_to_publish;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::{Request, UploadedFile};
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::url::Url;
use crate::wording::{self, Controls};

#[derive(Template)]
#[template(path = "gradebook.html")]
struct GradebookPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    file_name: &'a str,
    /// The gradebook with the grades in it, or why it cannot be filled in.
    filled: Result<FilledGradebook, String>,
    /// The cells that are filled in.
    list: PagedList<FilledCell>,
    /// The headers of the columns that can take grades.
    headers: Vec<String>,
    download_url: Url,
    is_for_totals: bool,
    /// Whether there are comments or criteria to put beside the grades.
    has_feedback: bool,
    /// The top of the assignment's scale.
    highest_grade: f64,
    unpublished_count: usize,
}

/// A cell of the gradebook that gets a grade.
struct FilledCell {
    column: String,
    id: String,
    /// The student's name, or their id if no name is known.
    student: String,
    was: String,
    now: String,
}

/// Keeps the dropped gradebook, and leads to its preview.
pub fn upload(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let file = request.files.pop().ok_or_else(|| HttpError::invalid("no file was given: choose your gradebook"))?;
    let id = state.gradebooks.insert(Arc::new(file));
    Ok(Url::new("gradebook")
        .with("a", request.assignment().unwrap_or_default())
        .with("id", id)
        .with("totals", request.text("totals"))
        .redirect())
}

/// Whether the term's totals go into the gradebook, and not one assignment's grades.
pub(super) fn is_for_totals(request: &Request) -> bool {
    request.optional("totals").is_some()
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(
        request,
        Some(if is_for_totals(request) { Tab::Totals } else { Tab::Publish }),
        Wait::UntilFitted,
    )?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let file = cached_file(state, request)?;
    let with_choice = |url: Url, field| url.with(field, request.text(field));
    let download_url = ["id", "column", "out-of", "totals", "feedback"]
        .into_iter()
        .fold(layout.download_url("gradebook"), with_choice);
    let filled = fill(layout, request, &file);
    let is_for_totals = is_for_totals(request);
    let assignment = layout.assignment()?;
    let counted = if is_for_totals { layout.results().assignments() } else { std::slice::from_ref(assignment) };
    render(&GradebookPage {
        layout,
        request,
        file_name: &file.name,
        list: cell_list(layout, request, filled.as_ref().ok()),
        filled: filled.map_err(|error| error.message),
        headers: gradebook(&file).grade_columns(),
        download_url,
        is_for_totals,
        has_feedback: !is_for_totals && super::comments::has_feedback(assignment),
        highest_grade: if is_for_totals { 100.0 } else { assignment.scale.max() },
        unpublished_count: counted.iter().map(|assignment| count_to_publish(assignment, PublishScope::Pending)).sum(),
    })
}

pub(super) fn cached_file(state: &AppState, request: &Request) -> HttpResult<Arc<UploadedFile>> {
    let file = state.gradebooks.get(request.text("id"));
    file.ok_or_else(|| HttpError::not_found("that gradebook is no longer held: drop it again"))
}

pub(super) fn fill(layout: &Layout, request: &Request, file: &UploadedFile) -> HttpResult<FilledGradebook> {
    let mut gradebook = gradebook(file);
    gradebook.column = request.optional("column").map(str::to_owned);
    gradebook.feedback = request.optional("feedback").is_some();
    let snapshot = layout.current_snapshot()?;
    let assignment = &layout.assignment_name;
    Ok(match request.decimal("out-of", "give the column's maximum as a number, or leave it empty")? {
        maximum if is_for_totals(request) => snapshot.fill_gradebook_with_totals(&gradebook, maximum)?,
        Some(maximum) => snapshot.fill_gradebook_out_of(assignment, &gradebook, maximum)?,
        None => snapshot.fill_gradebook(assignment, &gradebook)?,
    })
}

fn gradebook(file: &UploadedFile) -> Gradebook {
    let mut gradebook = Gradebook::new(&file.name);
    gradebook.held.insert(&file.name, &file.bytes[..]);
    gradebook
}

fn cell_list(layout: &Layout, request: &Request, filled: Option<&FilledGradebook>) -> PagedList<FilledCell> {
    let mut cells = Vec::new();
    for row in filled.iter().flat_map(|filled| filled.changes.rows()) {
        if let [column, id, was, now, name] = row {
            let text = |cell: &Cell| cell.text().unwrap_or_default().to_owned();
            let student = Some(text(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| text(id));
            cells.push(FilledCell { column: text(column), id: text(id), student, was: text(was), now: text(now) });
        }
    }
    let searched_text = |cell: &FilledCell| format!("{} {}", cell.student, layout.names_of_person(&cell.id));
    // A gradebook may have decimal commas.
    let grade = |text: &str| text.replace(',', ".").as_str().into();
    PagedList::builder(MAIN_LIST, layout.list_url("gradebook", request), searched_text)
        .column(Column::new("student", "Student", |cell: &FilledCell| cell.student.as_str().into()))
        .column(Column::new("column", "Column", |cell: &FilledCell| cell.column.as_str().into()).class("wide-only"))
        .column(Column::new("was", "Was", |cell: &FilledCell| grade(&cell.was)).class("number"))
        .column(Column::new("now", "Now", |cell: &FilledCell| grade(&cell.now)).class("number"))
        .build(request, cells)
}
