//! Students by assignments, with the weights and the share for reviewing.

use askama::Template;
use axum::response::Response;
use gradus_core::records::Weighting;
use gradus_course::CourseError;
use gradus_grade::{AssignmentResult, Standing, StudentTotal};

use super::empty;
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;
use crate::wording::{self, Controls};

#[derive(Template)]
#[template(path = "totals.html")]
struct TotalsPage<'a> {
    layout: &'a Layout,
    /// Each assignment's name, and what its box starts with.
    weights: Vec<(&'a str, String)>,
    reviewing_percent: String,
    reviews_each: String,
    warnings: Vec<String>,
    /// Those that count.
    assignments: Vec<&'a AssignmentResult>,
    list: PagedList<StudentTotal>,
}

impl TotalsPage<'_> {
    fn cell(&self, standing: &Standing) -> String {
        match standing {
            Standing::Graded(share) => display::fine_percent(&Some(*share)),
            Standing::Excused => "excused".to_owned(),
            _ => "missing".to_owned(),
        }
    }

    /// The page of a student's work, or of their group's.
    fn work_url(&self, student: &str, index: &usize) -> Option<Url> {
        let assignment = self.assignments[*index];
        let id = assignment.record().groups.get(student).map_or(student, |group| group);
        self.layout.url_of_known_student(&assignment.name, id)
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Totals), Wait::UntilFitted)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let results = layout.results();
    let weighting = &results.records().weighting;
    let (assignments, students, diagnostics) = match results.totals() {
        Ok(totals) => (totals.assignments, totals.students, totals.diagnostics),
        Err(fault) => (Vec::new(), Vec::new(), vec![fault]),
    };
    let list = PagedList::builder(MAIN_LIST, layout.list_url("totals", request), |row: &StudentTotal| {
        layout.names_of_person(&row.student)
    })
    .column(Column::new("student", "Student", |row: &StudentTotal| (*results.person(&row.student)).into()))
    .column(Column::new("total", "Total", |row: &StudentTotal| row.total.into()).class("number"))
    .column(Column::new("reviewing", "Reviewing", |row: &StudentTotal| row.reviewing.into()).class("number"))
    .default_sort("student")
    .build(request, students);

    // A form that was refused keeps what was typed.
    let typed = |field: &str, saved: String| request.values(field).pop().map_or(saved, str::to_owned);
    let weight = |name: &str| {
        let refused = typed_weights(request).find(|(other, _)| *other == name);
        refused.map_or_else(|| weighting.weight_of(name).to_string(), |(_, typed)| typed.to_owned())
    };
    render(&TotalsPage {
        layout,
        weights: layout
            .snapshot()
            .assignments()
            .iter()
            .map(|other| (other.name.as_str(), weight(&other.name)))
            .collect(),
        reviewing_percent: typed("reviewing", display::points(&(100.0 * weighting.reviewing_share))),
        reviews_each: typed("reviews-each", weighting.reviews_each.map(|count| count.to_string()).unwrap_or_default()),
        warnings: diagnostics.iter().map(|diagnostic| wording::diagnostic(diagnostic, Controls::Tabs)).collect(),
        assignments,
        list,
    })
}

fn typed_weights(request: &Request) -> impl Iterator<Item = (&str, &str)> {
    request.values("assignment").into_iter().zip(request.values("weight"))
}

pub fn weigh(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut weighting = Weighting::default();
    for (name, typed) in typed_weights(request) {
        let weight = typed.trim().trim_end_matches('%').replace(',', ".").parse();
        let weight = weight
            .map_err(|_| HttpError::invalid(format!("give {name} a weight, such as 1 or 25, or 0 to leave it out")))?;
        weighting.weights.insert(name.to_owned(), weight);
    }
    weighting.reviewing_share =
        request.decimal("reviewing", "give the share for reviewing as 0 to 100")?.unwrap_or_default() / 100.0;
    let reviews_each = request.optional("reviews-each").map(str::parse).transpose();
    weighting.reviews_each =
        reviews_each.map_err(|_| HttpError::invalid("give the reviews as a whole number, or leave it empty"))?;

    let course = state.course();
    let mut since = request.seen_revision()? + 1..=course.revision()?;
    if since.any(|revision| {
        course
            .log_entry(revision)
            .is_ok_and(|entry| entry.is_some_and(|entry| entry.action == gradus_course::Action::Weighted))
    }) {
        let message = "the weights have been changed, perhaps in another tab: save again to replace those";
        return Err(CourseError::Conflict(message.to_owned()).into());
    }
    let plan = course.plan_weighting(&weighting)?;
    if plan.is_empty() {
        return Ok(state.redirect_with_notice(Url::new("totals"), "There was nothing to change.".to_owned()));
    }
    let revision = course.apply(&plan, "")?;
    drop(course);
    state.redirect_after_step(Url::new("totals"), "Saved the weights.".to_owned(), revision, StepKind::New)
}
