//! What the peers wrote in one assignment, to read and to hide before students see it.

use askama::Template;
use axum::response::Response;
use gradus_core::records::Review;
use gradus_grade::{AssignmentResult, SubmissionRef};
use gradus_report::{commented_reviews, review_text};

use crate::http_error::HttpResult;
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;

#[derive(Template)]
#[template(path = "comments.html")]
struct CommentsPage<'a> {
    layout: &'a Layout,
    /// The list's own search, order and page, which the teacher comes back to.
    list_url: Url,
    list: PagedList<Comment<'a>>,
}

struct Comment<'a> {
    work: SubmissionRef<'a>,
    grader: &'a str,
    text: String,
    is_hidden: bool,
}

impl<'a> Comment<'a> {
    fn new(work: SubmissionRef<'a>, review: &'a Review) -> Self {
        let is_hidden = work.record().hidden_comments.contains(&review.grader);
        Self { work, grader: &review.grader, text: review_text(review), is_hidden }
    }
}

pub(super) fn has_comments(assignment: &AssignmentResult) -> bool {
    assignment.iter().any(|work| commented_reviews(work).next().is_some())
}

/// Whether any student has more to be told than a grade.
pub(super) fn has_feedback(assignment: &AssignmentResult) -> bool {
    let is_commented =
        |work: SubmissionRef<'_>| work.record().staff_grade.as_ref().is_some_and(|grade| grade.comment.is_some());
    has_comments(assignment) || assignment.criterion_sum().is_some() || assignment.iter().any(is_commented)
}

fn list_url(request: &Request) -> Url {
    request.url("comments").without("s").without("g").without("hidden")
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Publish), Wait::UntilFitted)?;
    let works = layout.assignment()?.iter();
    let comments = works.flat_map(|work| commented_reviews(work).map(move |review| Comment::new(work, review)));
    let searched_text = |comment: &Comment| {
        format!("{} {} {}", layout.names_of(comment.work), layout.names_of_person(comment.grader), comment.text)
    };
    let grader = |comment: &Comment| (*layout.results().person(comment.grader)).into();
    let list = PagedList::builder(MAIN_LIST, layout.list_url("comments", request), searched_text)
        .column(Column::new("student", "On the work of", |comment: &Comment| {
            comment.work.submission.title.as_str().into()
        }))
        .column(Column::new("grader", "By", grader).class("wide-only"))
        .column(Column::new("comment", "Comment", |comment: &Comment| comment.text.as_str().into()))
        .column(Column::new("hidden", "Shown", |comment: &Comment| f64::from(comment.is_hidden).into()))
        .build(request, comments.collect());
    render(&CommentsPage { layout, list_url: list_url(request).without("a"), list })
}

/// With the field `hidden` it hides the comment by `g`, and without it shows that again.
pub fn hide(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let is_hidden = request.optional("hidden").is_some();
    let revision =
        state.course().hide_comment(request.text("a"), request.submission(), request.text("g"), is_hidden)?;
    let text = if is_hidden {
        "The student will not see that comment. Its mark still counts."
    } else {
        "The student will see that comment."
    };
    state.redirect_after_step(list_url(request), text.to_owned(), revision, StepKind::New)
}
