//! The graders' records, over the whole course.

use std::collections::BTreeSet;

use askama::Template;
use axum::response::Response;
use gradus_grade::Grader;

use super::empty;
use crate::display;
use crate::http_error::HttpResult;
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
    /// The ids of the graders with a review that is struck out. Some may have no record, since nothing of theirs counts.
    struck_graders: BTreeSet<&'a str>,
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    if layout.results().peers().is_none() {
        return empty::show(layout);
    }
    let list = grader_list(layout, request);
    let submissions =
        layout.results().records().assignments.values().flat_map(|assignment| assignment.submissions.values());
    let struck_graders =
        submissions.flat_map(|submission| &submission.struck_reviews).map(|review| &*review.grader).collect();
    render(&GradersPage { layout, list, struck_graders })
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
