//! What every page has: the grades, the chosen assignment, the tabs, and a notice.

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use gradus_connect::Platform;
use gradus_core::records::{StaffGrade, Weighting};
use gradus_course::{AssignmentSummary, Snapshot};
use gradus_grade::{AssignmentResult, Results, SubmissionRef};

use crate::http_error::{HttpError, HttpResult};
use crate::notice::Notice;
use crate::refit::LatestFit;
use crate::request::Request;
use crate::step::Step;
use crate::url::Url;

/// An entry of the navigation bar.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Class,
    Queue,
    Graders,
    Publish,
    Totals,
    Files,
    Settings,
    Log,
}

impl Tab {
    const ALL: [Self; 8] =
        [Self::Class, Self::Queue, Self::Graders, Self::Publish, Self::Totals, Self::Files, Self::Settings, Self::Log];

    /// The route of the tab's first page.
    pub fn page(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Queue => "queue",
            Self::Graders => "graders",
            Self::Publish => "publish",
            Self::Totals => "totals",
            Self::Files => "files",
            Self::Settings => "settings",
            Self::Log => "log",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Class => "Class",
            Self::Queue => "Grade",
            Self::Graders => "Graders",
            Self::Publish => "Publish",
            Self::Totals => "Totals",
            Self::Files => "Files",
            Self::Settings => "Settings",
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
    /// The platform that the course is connected to.
    pub platform: Option<Platform>,
    pub notice: Option<Notice>,
    /// The URL of a page on which grades are typed, so that Undo and Redo stay on that kind of page.
    pub undo_origin: Option<Url>,
    /// The name of the assistant who is looking, unless it is the teacher.
    pub assistant: Option<String>,
    /// Whether a proxy offers the page to others.
    pub is_public: bool,
    /// The address of the start page that opened the course. It opens every course, so an assistant's page has none.
    pub start_address: Option<String>,
}

pub(crate) fn render(page: &impl Template) -> HttpResult<Response> {
    let html = page.render().map_err(HttpError::internal)?;
    Ok(Html(html).into_response())
}

impl Layout {
    /// The latest grades, which may be of an earlier revision.
    pub fn snapshot(&self) -> &Snapshot {
        &self.fit.snapshot
    }

    /// The results of [`Self::snapshot`].
    pub fn results(&self) -> &Results {
        self.snapshot().results()
    }

    /// The grades of the course's present revision. It fails rather than give out earlier ones.
    pub fn current_snapshot(&self) -> HttpResult<&Snapshot> {
        if self.is_stale() {
            let reason = self.fit.failure.as_deref().unwrap_or("the grades are still being fitted: try again");
            return Err(HttpError::internal(reason));
        }
        Ok(self.snapshot())
    }

    /// The grades of the chosen assignment.
    pub fn assignment(&self) -> HttpResult<&AssignmentResult> {
        self.results().assignment(&self.assignment_name).ok_or_else(|| self.no_assignment())
    }

    /// The scales and the step of the chosen assignment.
    pub fn summary(&self) -> HttpResult<&AssignmentSummary> {
        let mut summaries = self.snapshot().assignments().iter();
        summaries.find(|summary| summary.name == self.assignment_name).ok_or_else(|| self.no_assignment())
    }

    fn no_assignment(&self) -> HttpError {
        let name = &self.assignment_name;
        HttpError::not_found(format!("the course has no assignment {name}. The log says if it was renamed or removed"))
    }

    /// A submission of the chosen assignment.
    pub fn submission(&self, id: &str) -> HttpResult<SubmissionRef<'_>> {
        let missing = || HttpError::not_found(format!("there is no submission {id} in {}", self.assignment_name));
        self.assignment()?.get(id).ok_or_else(missing)
    }

    /// All that a person can be searched by: their id, name and address.
    pub fn names_of_person(&self, id: &str) -> String {
        let person = self.results().records().people.get(id);
        let known = person.into_iter().flat_map(|person| [&person.name, &person.address]).flatten();
        known.fold(id.to_owned(), |text, name| format!("{text} {name}"))
    }

    /// All that a submission can be searched by: its id and title, and its authors' ids, names and addresses.
    pub fn names_of(&self, work: SubmissionRef<'_>) -> String {
        let authors: Vec<String> = work.authors().iter().map(|author| self.names_of_person(author)).collect();
        format!("{} {} {}", work.submission.id, work.submission.title, authors.join(" "))
    }

    /// Where a submission's grade comes from: its marker, unless that is the teacher or the course's only one.
    pub fn giver(&self, work: &SubmissionRef<'_>) -> String {
        let is_of_another = |grade: &&StaffGrade| {
            grade.marker() != StaffGrade::TEACHER && (grade.place.is_none() || !self.results().markers().is_empty())
        };
        match work.record().staff_grade.as_deref().filter(is_of_another) {
            Some(grade) => self.results().person(grade.marker()).into_owned(),
            None => crate::display::source(work.submission.source_name()).to_owned(),
        }
    }

    pub fn has_assignments(&self) -> bool {
        !self.snapshot().assignments().is_empty()
    }

    /// Whether the grades are of an earlier revision.
    pub fn is_stale(&self) -> bool {
        self.snapshot().revision() < self.revision
    }

    /// The change that led to this page.
    pub fn step(&self) -> Option<&Step> {
        self.notice.as_ref()?.step.as_ref()
    }

    /// That change, if this route takes it back.
    pub fn step_for(&self, route: &str) -> Option<&Step> {
        self.step().filter(|step| step.reversing_route() == route)
    }

    /// Whether the page shows the model's grades while newer ones are being fitted.
    pub fn shows_stale_grades(&self) -> bool {
        self.is_stale() && matches!(self.tab, Some(Tab::Class | Tab::Graders))
    }

    /// A course of essays alone has no graders. An empty one shows every tab, each of which says what it is for.
    /// Totals has a tab once it is used.
    pub fn tabs(&self) -> Vec<Tab> {
        if self.assistant.is_some() {
            return vec![Tab::Queue];
        }
        let has_totals = self.tab == Some(Tab::Totals) || self.results().records().weighting != Weighting::default();
        let is_of_essays_alone = self.has_assignments() && self.results().peers().is_none();
        let is_shown = |tab: &Tab| match tab {
            Tab::Graders => !is_of_essays_alone,
            Tab::Totals => has_totals,
            _ => true,
        };
        Tab::ALL.into_iter().filter(is_shown).collect()
    }

    pub fn is_current(&self, tab: &Tab) -> bool {
        self.tab == Some(*tab)
    }

    /// The page that is shown when the teacher chooses another assignment.
    pub fn page_after_switch(&self) -> &'static str {
        match self.tab {
            _ if self.assistant.is_some() => Tab::Queue.page(),
            Some(tab @ (Tab::Queue | Tab::Publish | Tab::Settings)) => tab.page(),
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

    /// A student's page, unless the submission has left the course or is yet to come.
    pub fn url_of_known_student(&self, assignment: &str, submission: &str) -> Option<Url> {
        self.results().get(assignment, submission).map(|_| self.student_url(assignment, submission))
    }

    pub fn grader_url(&self, grader: &str) -> Url {
        self.url("grader").with("g", grader)
    }

    pub fn download_url(&self, what: &str) -> Url {
        self.url("download").with("what", what)
    }
}
