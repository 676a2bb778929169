//! The graders' records, over the whole course.

use askama::Template;
use axum::response::Response;
use gradus_course::GraderRecord;

use super::empty;
use crate::display;
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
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
    list: PagedList<ReviewRow<'a>>,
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
    if layout.standing().peers().is_none() {
        return empty::show(layout);
    }
    let list = grader_list(layout, request);
    render(&GradersPage { layout, list })
}

pub fn show_one(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let name = request.text("g");
    let grader = layout.standing().graders().into_iter().find(|grader| grader.name == name);
    let grader = grader.ok_or_else(|| HttpError::not_found(format!("{name} has given no review")))?;
    let list = review_list(layout, request, &grader);
    render(&GraderPage { layout, grader, list })
}

fn grader_list<'a>(layout: &'a Layout, request: &Request) -> PagedList<GraderRecord<'a>> {
    let searched_text = |grader: &GraderRecord| {
        let flags: Vec<&str> = grader.record.flags.iter().map(|flag| flag.concern.name()).collect();
        format!("{} {}", grader.name, flags.join(" "))
    };
    let review_count = |grader: &GraderRecord| (grader.record.reviews as f64).into();
    let bias = |grader: &GraderRecord| grader.record.bias.value.into();
    let agreement = |grader: &GraderRecord| grader.record.agreement.as_ref().map(|share| share.value).into();
    let flag_count = |grader: &GraderRecord| (grader.record.flags.len() as f64).into();
    PagedList::builder(MAIN_LIST, layout.list_url("graders", request), searched_text)
        .column(Column::new("grader", "Grader", |grader: &GraderRecord| grader.name.into()))
        .column(Column::new("reviews", "Reviews", review_count).class("number wide-only"))
        .column(Column::new("bias", "Bias", bias).class("number"))
        .column(Column::new("agreement", "Agreement", agreement).class("number"))
        .column(Column::new("flags", "Flags", flag_count))
        .default_sort("-flags")
        .build(request, layout.standing().graders())
}

fn review_list<'a>(layout: &Layout, request: &Request, grader: &GraderRecord<'a>) -> PagedList<ReviewRow<'a>> {
    let mut rows = Vec::new();
    for (assignment, submission, [mark, other_reviews_median, grade]) in grader.reviews() {
        rows.push(ReviewRow { assignment, submission, mark, other_reviews_median, grade });
    }
    let searched_text = |row: &ReviewRow| format!("{} {}", row.submission, row.assignment);
    let median = |row: &ReviewRow| row.other_reviews_median.into();
    PagedList::builder(MAIN_LIST, layout.list_url("grader", request), searched_text)
        .column(Column::new("submission", "Submission", |row: &ReviewRow| row.submission.into()))
        .column(Column::new("assignment", "Assignment", |row: &ReviewRow| row.assignment.into()).class("wide-only"))
        .column(Column::new("mark", "Their mark", |row: &ReviewRow| row.mark.into()).class("number"))
        .column(Column::new("median", "The others' median", median).class("number"))
        .column(Column::new("grade", "Grade", |row: &ReviewRow| row.grade.into()).class("number"))
        .build(request, rows)
}
