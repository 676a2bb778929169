//! Adding files, and the list of those that were added.

use std::sync::Arc;

use askama::Template;
use axum::response::Response;
use gradus_core::Scale;
use gradus_core::diagnostic::Severity;
use gradus_course::{Draft, Import};

use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::proposal::Proposal;
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::upload::Upload;
use crate::url::Url;
use crate::wording::{self, Controls};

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
    /// An import's warnings, and then its skipped rows.
    fn remarks(&self, import: &Import) -> Vec<String> {
        let people = self.layout.results().records();
        let worded = |severity: Severity| {
            let matching = import.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
            matching.map(|diagnostic| wording::diagnostic_with_names(diagnostic, Controls::Tabs, people))
        };
        let skipped = worded(Severity::Skipped).map(|reason| format!("Skipped: {reason}"));
        worded(Severity::Warning).chain(skipped).collect()
    }

    fn file_url(&self, import: &Import, name: &str) -> Url {
        Url::new("file").with("import", import.id).with("name", name)
    }
}

fn heading(import: &Import) -> String {
    if import.is_pull {
        return format!("The pull of {}", import.assignments.first().map_or("a removed assignment", String::as_str));
    }
    let (named, others) = import.files.split_at(import.files.len().min(NAMES_IN_HEADING));
    let names = named.join(", ");
    if others.is_empty() { names } else { format!("{names} and {} more", others.len()) }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = state.layout(request, Some(Tab::Files), Wait::Short)?;
    let imports = state.course().imports()?;
    let has_example = state.example.iter().next().is_some();
    render(&FilesPage { layout, imports, has_example })
}

/// Keeps the dropped files, and leads to their preview.
pub fn upload(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    if request.files.is_empty() {
        return Err(HttpError::invalid("no file was given: choose one"));
    }
    let mut upload = Upload::new(std::mem::take(&mut request.files));
    state.course().recall_columns(&mut upload.draft)?;
    let id = state.drafts.insert(Arc::new(upload));
    Ok(Url::new("draft").with("id", id).redirect())
}

pub fn add_example(state: &AppState, _: &mut Request) -> HttpResult<Response> {
    let course = state.course();
    if !course.imports()?.is_empty() {
        return Err(HttpError::invalid("the example is for an empty course, and this one has files"));
    }
    let mut draft = Draft::default();
    for (name, bytes) in state.example.iter() {
        draft.add(&name.to_string_lossy(), bytes.to_vec());
    }
    draft.scale = Some(Scale::TEN);
    draft.is_example = true;
    course.apply(&course.plan_import(&draft)?.plan, "")?;
    let text = "This class is invented, so try anything. It goes when you add a file of your own.";
    Ok(state.redirect_with_notice(Url::new("class"), text.to_owned()))
}

pub fn propose_removal(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let id = request.number("import")?;
    let course = state.course();
    let plan = course.plan_import_removal(id)?;
    let import = course.imports()?.into_iter().find(|import| import.id == id);
    let is_pull = import.as_ref().is_some_and(|import| import.is_pull);
    let mut names = import.as_ref().map(heading).unwrap_or_default();
    let mut explanation = "What these files brought no longer counts, and an assignment that has no other work goes too. \
                           The course keeps the files and every grade's history, and the log can restore them.";
    if is_pull {
        names = names.replacen("The", "the", 1);
        explanation = "The pull before it counts again or, if it was the first, the assignment goes. Nothing changes \
                       on the platform, and the log can restore it.";
    }
    Ok(Proposal {
        plan,
        tab: Tab::Files,
        question: format!("Remove {names}?"),
        explanation: vec![explanation.to_owned()],
        button: if is_pull { "Remove this pull" } else { "Remove these files" }.to_owned(),
        cancel_url: Url::new("files"),
        next_url: Url::new("files"),
        outcome: format!("Removed {names}."),
        step_kind: StepKind::New,
    })
}
