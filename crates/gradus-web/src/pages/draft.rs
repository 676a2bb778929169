//! What was read from dropped files, and the teacher's choices on how to read them.

use askama::Template;
use axum::response::Response;
use gradus_course::{Draft, Preview};
use gradus_io::{Content, MatrixRows, Sources};

use super::files;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::messages;
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};

/// What a file can hold, each with its label, which is also its value in the field `part`.
const FILE_KINDS: [(Content, &str); 7] = [
    (Content::Reviews, "Peer reviews"),
    (Content::Grades, "My own grades"),
    (Content::Roster, "Roster"),
    (Content::Scales, "Scales"),
    (Content::Essays, "Essays"),
    (Content::ScoredEssays, "Essays with my grades"),
    (Content::Material, "Course material"),
];
const ESSAY_COLUMNS: [&str; 3] = ["id", "text", "grade"];
/// Who can be in a matrix's rows, each with its value in the field `side`.
const MATRIX_ROWS: [(MatrixRows, &str); 2] = [(MatrixRows::Graders, "graders"), (MatrixRows::Authors, "authors")];

#[derive(Template)]
#[template(path = "draft.html")]
struct DraftPage<'a> {
    layout: Layout,
    request: &'a Request,
    draft: &'a Draft,
    /// What adding the files would do, or why they cannot be read.
    preview: Result<Preview, String>,
    /// The headers that the files have.
    headers: Vec<String>,
    /// The columns that a header can be chosen for.
    columns: &'a [&'a str],
}

/// A row of a preview's sample.
struct SampleRow<'a> {
    assignment: &'a str,
    submission: &'a str,
    grader: &'a str,
    /// The grade, or the beginning of an essay.
    content: &'a str,
}

impl DraftPage<'_> {
    /// A list of the rows that were skipped, or of the notes on how the files were read.
    fn message_list(&self, id: &'static str, messages: &[impl ToString]) -> PagedList<String> {
        let messages = messages.iter().map(ToString::to_string).collect();
        PagedList::builder(id, self.request.url("draft"), String::clone).build(self.request, messages)
    }

    fn sample_list<'a>(&self, preview: &'a Preview) -> PagedList<SampleRow<'a>> {
        let mut rows = Vec::new();
        for [assignment, submission, grader, content] in &preview.sample {
            rows.push(SampleRow { assignment, submission, grader, content });
        }
        let content_title = if self.draft.is_of_essays() { "Beginning" } else { "Grade" };
        let searched_text = |row: &SampleRow| format!("{} {}", row.submission, row.grader);
        PagedList::builder("sample", self.request.url("draft"), searched_text)
            .column(Column::new("assignment", "Assignment", |row: &SampleRow| row.assignment.into()).class("wide-only"))
            .column(Column::new("submission", "Submission", |row: &SampleRow| row.submission.into()))
            .column(Column::new("grader", "Grader", |row: &SampleRow| row.grader.into()))
            .column(Column::new("content", content_title, |row: &SampleRow| row.content.into()))
            .build(self.request, rows)
    }

    fn assignment_name(&self) -> &str {
        match &self.preview {
            Ok(Preview { given_name: Some(name), .. }) => name,
            _ => self.request.text("name"),
        }
    }

    fn is_already_imported(&self) -> bool {
        self.preview.as_ref().is_ok_and(|preview| preview.is_known)
    }

    /// Whether the files may lack the assignment's name.
    fn needs_name(&self) -> bool {
        self.preview.as_ref().ok().is_none_or(|preview| preview.given_name.is_some())
    }

    fn is_chosen(&self, column: &str, header: &str) -> bool {
        self.draft.columns.contains(&(column.to_owned(), header.to_owned()))
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut layout = state.layout(request, Some(Tab::Files), Wait::Unnoticed)?;
    let mut draft = cached_draft(state, request)?;
    let preview = apply_choices(&mut draft, request).and_then(|()| Ok(state.course().preview(&draft)?));
    if preview.is_err() {
        // The page shows the preview's error, and a failed action has the same one.
        layout.notice = None;
    }
    render(&DraftPage {
        layout,
        request,
        draft: &draft,
        preview: preview.map_err(|error| error.message),
        headers: draft.headers(),
        columns: columns(&draft),
    })
}

pub fn add_to_course(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut draft = cached_draft(state, request)?;
    apply_choices(&mut draft, request)?;
    files::import(state, &draft)
}

fn cached_draft(state: &AppState, request: &Request) -> HttpResult<Draft> {
    let draft = state.drafts.get(request.text("id"));
    draft.ok_or_else(|| HttpError::not_found("those files are no longer held: drop them again"))
}

/// Copies the form's choices into a draft. Those that can be mistyped come last, so that an error loses no other.
fn apply_choices(draft: &mut Draft, request: &Request) -> HttpResult<()> {
    for ((_, content), label) in draft.files.iter_mut().zip(request.values("part")) {
        if let Some(chosen) = option_of(&FILE_KINDS, label) {
            *content = chosen;
        }
    }
    draft.columns.clear();
    for &column in columns(draft) {
        if let Some(header) = request.optional(&format!("column-{column}")) {
            draft.columns.push((column.to_owned(), header.to_owned()));
        }
    }
    draft.assignment = request.optional("name").map(str::to_owned);
    draft.sheet = request.optional("sheet").map(str::to_owned);
    draft.matrix_rows = option_of(&MATRIX_ROWS, request.text("side"));

    let min = request.optional("min").unwrap_or("0");
    let scale = request.optional("max").map(|max| format!("{min}..{max}").parse()).transpose();
    draft.scale = scale.map_err(|_| HttpError::invalid("give the scale as two numbers, the lower first"))?;
    let labels = request.optional("labels").map(str::parse).transpose();
    draft.labels = labels.map_err(HttpError::invalid)?;
    Ok(())
}

/// The option of a drop-down list that has this label.
fn option_of<T: Copy>(options: &[(T, &str)], chosen: &str) -> Option<T> {
    options.iter().find(|(_, label)| *label == chosen).map(|(option, _)| *option)
}

fn columns(draft: &Draft) -> &'static [&'static str] {
    if draft.is_of_essays() { &ESSAY_COLUMNS } else { &Sources::COLUMNS }
}
