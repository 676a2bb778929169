//! What every page has: the assignment, the tabs, and a notice.

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use gradus_course::{Assignment, Standing};

use crate::ask::{Ask, Outcome, Trouble};
use crate::fits::Fit;

const ROWS: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Default)]
pub(crate) struct Frame {
    pub fit: Fit,
    /// The course's, which the fit may not have reached.
    pub revision: i64,
    /// The assignment's name: the one that was asked for, or the latest.
    pub name: String,
    pub tab: &'static str,
    pub folder: String,
    pub notice: Option<Notice>,
}

/// An address beside this page. Values are encoded, so they stay text.
pub(crate) fn address(page: &str, fields: &[(&str, &str)]) -> String {
    format!("./{page}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish())
}

pub(crate) fn render(page: &impl Template) -> Outcome<Response> {
    Ok(Html(page.render().map_err(Trouble::internal)?).into_response())
}

impl Frame {
    pub fn new(
        fit: Fit,
        revision: i64,
        asked: Option<&str>,
        tab: &'static str,
        folder: String,
        notice: Option<Notice>,
    ) -> Self {
        let latest = fit.standing.assignments().last().map(|assignment| assignment.name.as_str());
        Self { name: asked.or(latest).unwrap_or_default().to_owned(), fit, revision, tab, folder, notice }
    }

    pub fn standing(&self) -> &Standing {
        &self.fit.standing
    }

    pub fn assignment(&self) -> Outcome<&Assignment> {
        self.standing().assignment(&self.name).map_err(Trouble::missing)
    }

    pub fn is_stale(&self) -> bool {
        self.standing().revision() < self.revision
    }

    /// Fails rather than give out grades that are not the course's.
    pub fn current(&self) -> Outcome<&Standing> {
        let why = self.fit.failure.as_deref().unwrap_or("the grades are still being fitted: try again");
        if self.is_stale() { Err(Trouble::internal(why)) } else { Ok(self.standing()) }
    }

    /// Each tab's page and title.
    pub fn tabs(&self) -> Vec<(&'static str, &'static str)> {
        let all = [
            ("class", "Class"),
            ("queue", "Grade"),
            ("graders", "Graders"),
            ("publish", "Publish"),
            ("files", "Files"),
            ("log", "Log"),
        ];
        let is_useful = |tab: &(&str, &str)| match tab.0 {
            "graders" => self.standing().peers().is_some(),
            "files" | "log" => self.revision > 0,
            _ => !self.standing().assignments().is_empty(),
        };
        all.into_iter().filter(is_useful).collect()
    }

    /// A page, for this assignment.
    pub fn to(&self, page: &str) -> String {
        self.with(page, "", "")
    }

    /// The same with one more field.
    pub fn with(&self, page: &str, field: &str, value: &str) -> String {
        address(
            page,
            &[("a", self.name.as_str()), (field, value)]
                .into_iter()
                .filter(|pair| !pair.1.is_empty())
                .collect::<Vec<_>>(),
        )
    }

    pub fn student(&self, assignment: &str, submission: &str) -> String {
        address("student", &[("a", assignment), ("s", submission)])
    }
}

/// A hundred rows of a long table, and the way to the others.
pub(crate) struct Slice<T> {
    pub rows: Vec<T>,
    pub search: String,
    pub status: String,
    pub earlier: Option<String>,
    pub later: Option<String>,
}

impl<T> Slice<T> {
    /// Those whose `text` has what the teacher searched for.
    pub fn new(frame: &Frame, ask: &Ask, mut rows: Vec<T>, text: impl Fn(&T) -> String) -> Self {
        let search = ask.text("q").to_lowercase();
        rows.retain(|row| search.is_empty() || text(row).to_lowercase().contains(&search));
        let (count, from) = (rows.len(), ask.number("from").unwrap_or(0).min(rows.len().saturating_sub(1)));
        let at = |from: usize| {
            address(
                frame.tab,
                &[("a", &frame.name), ("q", ask.text("q")), ("sort", ask.text("sort")), ("from", &from.to_string())],
            )
        };
        Self {
            rows: rows.into_iter().skip(from).take(ROWS).collect(),
            search: ask.text("q").to_owned(),
            status: if count == 0 {
                "Nothing matches".to_owned()
            } else {
                format!("{} to {} of {count}", from + 1, count.min(from + ROWS))
            },
            earlier: (from > 0).then(|| at(from.saturating_sub(ROWS))),
            later: (from + ROWS < count).then(|| at(from + ROWS)),
        }
    }
}
