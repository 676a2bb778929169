//! What every page has: the grades, the chosen assignment, the tabs, and a notice.

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use gradus_course::{Assignment, Line, Standing};

use crate::http_error::{HttpError, HttpResult};
use crate::notice::Notice;
use crate::refit::LatestFit;
use crate::request::Request;
use crate::url::Url;

/// An entry of the navigation bar.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Class,
    Queue,
    Graders,
    Publish,
    Files,
    Log,
}

impl Tab {
    const ALL: [Self; 6] = [Self::Class, Self::Queue, Self::Graders, Self::Publish, Self::Files, Self::Log];

    /// The route of the tab's first page.
    pub fn page(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Queue => "queue",
            Self::Graders => "graders",
            Self::Publish => "publish",
            Self::Files => "files",
            Self::Log => "log",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Class => "Class",
            Self::Queue => "Grade",
            Self::Graders => "Graders",
            Self::Publish => "Publish",
            Self::Files => "Files",
            Self::Log => "Log",
        }
    }
}

/// The data of `layout.html`, which every page's template extends.
#[derive(Default)]
pub(crate) struct Layout {
    pub fit: LatestFit,
    /// The course's revision, which the fit may not have reached.
    pub revision: i64,
    /// The assignment that was asked for, or else the latest.
    pub assignment_name: String,
    pub tab: Option<Tab>,
    /// The name of the course's folder.
    pub folder: String,
    pub notice: Option<Notice>,
}

pub(crate) fn render(page: &impl Template) -> HttpResult<Response> {
    let html = page.render().map_err(HttpError::internal)?;
    Ok(Html(html).into_response())
}

impl Layout {
    /// The latest grades, which may be of an earlier revision.
    pub fn standing(&self) -> &Standing {
        &self.fit.standing
    }

    /// The grades of the course's present revision. It fails rather than give out earlier ones.
    pub fn current_standing(&self) -> HttpResult<&Standing> {
        if self.is_stale() {
            let reason = self.fit.failure.as_deref().unwrap_or("the grades are still being fitted: try again");
            return Err(HttpError::internal(reason));
        }
        Ok(self.standing())
    }

    pub fn assignment(&self) -> HttpResult<&Assignment> {
        self.standing().assignment(&self.assignment_name).map_err(HttpError::not_found)
    }

    /// A submission of the chosen assignment.
    pub fn line(&self, submission: &str) -> HttpResult<&Line> {
        let missing = || HttpError::not_found(format!("{} has no submission {submission}", self.assignment_name));
        self.assignment()?.line(submission).ok_or_else(missing)
    }

    pub fn has_assignments(&self) -> bool {
        !self.standing().assignments().is_empty()
    }

    fn is_stale(&self) -> bool {
        self.standing().revision() < self.revision
    }

    /// Whether the page shows the model's grades while newer ones are being fitted.
    pub fn shows_stale_grades(&self) -> bool {
        self.is_stale() && matches!(self.tab, Some(Tab::Class | Tab::Graders))
    }

    /// A course of essays alone has no graders. An empty one shows every tab, each of which says what it is for.
    pub fn tabs(&self) -> Vec<Tab> {
        let is_of_essays_alone = self.has_assignments() && self.standing().peers().is_none();
        Tab::ALL.into_iter().filter(|&tab| tab != Tab::Graders || !is_of_essays_alone).collect()
    }

    pub fn is_current(&self, tab: &Tab) -> bool {
        self.tab == Some(*tab)
    }

    /// The page that is shown when the teacher chooses another assignment.
    pub fn page_after_switch(&self) -> &'static str {
        match self.tab {
            Some(tab @ (Tab::Queue | Tab::Publish)) => tab.page(),
            _ => Tab::Class.page(),
        }
    }

    /// A page's URL for the chosen assignment.
    pub fn url(&self, page: &'static str) -> Url {
        Url::new(page).with("a", &self.assignment_name)
    }

    /// The URL that a list's links start from: the request's own, for the chosen assignment.
    pub fn list_url(&self, page: &'static str, request: &Request) -> Url {
        request.url(page).without("a").with("a", &self.assignment_name)
    }

    pub fn student_url(&self, assignment: &str, submission: &str) -> Url {
        Url::new("student").with("a", assignment).with("s", submission)
    }

    pub fn grader_url(&self, grader: &str) -> Url {
        self.url("grader").with("g", grader)
    }

    pub fn download_url(&self, what: &str) -> Url {
        self.url("download").with("what", what)
    }
}
