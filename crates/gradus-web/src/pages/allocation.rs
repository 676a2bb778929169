//! Who reviews whose work: planning an assignment, its lists, and who has not yet reviewed.

use std::collections::BTreeMap;

use askama::Template;
use axum::response::Response;
use gradus_course::ReviewPlan;

use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;

#[derive(Template)]
#[template(path = "allocation.html")]
struct AllocationPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    /// How many reviews the chosen assignment's allocation has. Without one, 0.
    allocated: usize,
    outstanding: usize,
    list: PagedList<LateReviewer<'a>>,
}

/// A student, and the codes of the work that they have yet to review.
type LateReviewer<'a> = (&'a str, Vec<&'a str>);

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Settings), Wait::Unnoticed)?;
    let record = layout.assignment().ok().map(|assignment| assignment.record());
    let mut late: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for review in record.iter().flat_map(|record| record.outstanding_reviews()) {
        late.entry(&review.grader).or_default().push(&review.code);
    }
    let outstanding = late.values().map(Vec::len).sum();
    let list = PagedList::builder(MAIN_LIST, layout.list_url("allocation", request), |(id, _): &LateReviewer| {
        layout.names_of_person(id)
    })
    .column(Column::new("student", "Student", |(id, _): &LateReviewer| (*layout.results().person(id)).into()))
    .column(Column::new("codes", "Yet to review", |(_, codes): &LateReviewer| (codes.len() as f64).into()))
    .default_sort("student")
    .build(request, late.into_iter().collect());
    let allocated = record.map_or(0, |record| record.allocation.len());
    render(&AllocationPage { layout, request, allocated, outstanding, list })
}

/// Starts the assignment `name`, with the students and groups of `like` or else of the roster.
pub fn allocate(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let scale = request.scale("min", "max")?.ok_or_else(|| HttpError::invalid("give the highest grade"))?;
    let reviews_each =
        request.text("reviews").parse().map_err(|_| HttpError::invalid("give the reviews as a whole number"))?;
    let seed = getrandom::u64().map_err(HttpError::internal)?;
    let mut planned = ReviewPlan::new(request.text("name"), scale, reviews_each, seed);
    planned.students_of = request.optional("like").map(str::to_owned);

    let course = state.course();
    let revision = course.apply(&course.plan_reviews(&planned)?, "")?;
    drop(course);
    let name = gradus_io::typed_id(request.text("name")).unwrap_or_default();
    let text = format!("Planned the reviews of {name}. Send each student their row of the lists.");
    state.redirect_after_step(Url::new("allocation").with("a", name), text, revision, StepKind::New)
}
