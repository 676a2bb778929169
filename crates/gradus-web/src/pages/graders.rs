//! The graders' records, over the whole course.

use askama::Template;
use axum::response::Response;
use gradus_course::GraderRecord;

use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::PagedList;
use crate::request::Request;
use crate::state::{AppState, Wait};

#[derive(Template)]
#[template(path = "graders.html")]
struct GradersPage<'a> {
    layout: &'a Layout,
    list: PagedList<GraderRecord<'a>>,
}

#[derive(Template)]
#[template(path = "grader.html")]
struct GraderPage<'a> {
    layout: &'a Layout,
    grader: GraderRecord<'a>,
    reviews: Vec<ReviewRow<'a>>,
}

/// One review by a grader, beside what others made of the same work.
struct ReviewRow<'a> {
    assignment: &'a str,
    submission: &'a str,
    mark: Option<f64>,
    other_reviews_median: Option<f64>,
    /// The grade that the student is given.
    grade: Option<f64>,
}

pub fn show_all(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    let mut graders = layout.standing().graders();
    graders.sort_by_key(|grader| grader.record.flags.is_empty());
    let list = PagedList::new(layout.url("graders"), request, graders, |grader| grader.name.to_owned());
    render(&GradersPage { layout, list })
}

pub fn show_one(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    let name = request.text("g");
    let grader = layout.standing().graders().into_iter().find(|grader| grader.name == name);
    let grader = grader.ok_or_else(|| HttpError::not_found(format!("{name} has given no review")))?;
    let reviews = review_rows(&grader);
    render(&GraderPage { layout, grader, reviews })
}

fn review_rows<'a>(grader: &GraderRecord<'a>) -> Vec<ReviewRow<'a>> {
    let mut rows = Vec::new();
    for (assignment, submission, [mark, other_reviews_median, grade]) in grader.reviews() {
        rows.push(ReviewRow { assignment, submission, mark, other_reviews_median, grade });
    }
    rows
}
