//! The graders' records, over the whole course.

use askama::Template;
use axum::response::Response;
use gradus_grade::{GivenReview, Grader};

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
    list: PagedList<Grader<'a>>,
}

#[derive(Template)]
#[template(path = "grader.html")]
struct GraderPage<'a> {
    layout: &'a Layout,
    grader: Grader<'a>,
    list: PagedList<GivenReview<'a>>,
}

pub fn show_all(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    if layout.results().peers().is_none() {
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
    let id = request.text("g");
    let missing = || HttpError::not_found(format!("there is no review by {}", layout.results().person(id)));
    let grader = layout.results().grader(id).ok_or_else(missing)?;
    let list = review_list(layout, request, id);
    render(&GraderPage { layout, grader, list })
}

fn grader_list<'a>(layout: &'a Layout, request: &Request) -> PagedList<Grader<'a>> {
    let searched_text = |grader: &Grader| {
        let flags: Vec<&str> = grader.record.flags.iter().map(|flag| flag.concern.name()).collect();
        format!("{} {}", layout.names_of_person(grader.id), flags.join(" "))
    };
    let review_count = |grader: &Grader| (grader.record.reviews as f64).into();
    let bias = |grader: &Grader| grader.record.bias.value.into();
    let agreement = |grader: &Grader| grader.record.agreement.as_ref().map(|share| share.value).into();
    let flag_count = |grader: &Grader| (grader.record.flags.len() as f64).into();
    PagedList::builder(MAIN_LIST, layout.list_url("graders", request), searched_text)
        .column(Column::new("grader", "Grader", |grader: &Grader| (*grader.name).into()))
        .column(Column::new("reviews", "Reviews", review_count).class("number wide-only"))
        .column(Column::new("bias", "Bias", bias).class("number"))
        .column(Column::new("agreement", "Agreement", agreement).class("number"))
        .column(Column::new("flags", "Flags", flag_count))
        .default_sort("-flags")
        .build(request, layout.results().graders())
}

fn review_list<'a>(layout: &'a Layout, request: &Request, grader: &str) -> PagedList<GivenReview<'a>> {
    let searched_text =
        |review: &GivenReview| format!("{} {}", layout.names_of(review.work), review.work.assignment.name);
    let title = |review: &GivenReview| review.work.submission.title.as_str().into();
    let assignment = |review: &GivenReview| review.work.assignment.name.as_str().into();
    let median = |review: &GivenReview| review.others_median.into();
    let grade = |review: &GivenReview| display::given(review.work.submission).into();
    PagedList::builder(MAIN_LIST, layout.list_url("grader", request), searched_text)
        .column(Column::new("submission", "Student", title))
        .column(Column::new("assignment", "Assignment", assignment).class("wide-only"))
        .column(Column::new("mark", "Their mark", |review: &GivenReview| review.grade.into()).class("number"))
        .column(Column::new("median", "The others' median", median).class("number"))
        .column(Column::new("grade", "Grade", grade).class("number"))
        .build(request, layout.results().reviews_by(grader))
}
