//! One grader: the evidence about them, and striking out their reviews.
//!
//! The field `g` is the grader's id.

use askama::Template;
use axum::response::Response;
use gradus_course::Strike;
use gradus_grade::{GivenReview, Grader, Move, Results};
use gradus_report::grader_plot;

use super::empty;
use crate::display::{self, counted};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::paged_list::{MAIN_LIST, PagedList};
use crate::proposal::Proposal;
use crate::request::Request;
use crate::sorting::Column;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;

/// The preview of a strike names this many of the grades that move, and sums up the rest.
const MAX_NAMED_MOVES: usize = 8;

#[derive(Template)]
#[template(path = "grader.html")]
struct GraderPage<'a> {
    layout: &'a Layout,
    id: &'a str,
    /// Nothing if all their reviews are struck out.
    grader: Option<Grader<'a>>,
    strikes: Vec<Strike>,
    /// As SVG.
    plot: Option<String>,
    list: PagedList<GivenReview<'a>>,
}

impl GraderPage<'_> {
    fn review_url(&self, page: &'static str, review: &GivenReview<'_>) -> Url {
        Url::new(page).with("g", self.id).with("a", &review.work.assignment.name).with("s", &review.work.submission.id)
    }

    /// The preview of restoring one review, if it is struck out.
    fn restore_url(&self, review: &GivenReview<'_>) -> Option<Url> {
        let key = (review.work.assignment.name.clone(), review.work.submission.id.clone());
        let strike = self.strikes.iter().find(|strike| strike.reviews.contains(&key))?;
        Some(
            self.review_url("take-back", review)
                .with("change", strike.revision)
                .with("only", "yes")
                .with("back", "grader"),
        )
    }

    fn restore_all_url(&self, strike: &Strike) -> Url {
        self.layout.url("take-back").with("g", self.id).with("change", strike.revision).with("back", "grader")
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let layout = &state.layout(request, Some(Tab::Graders), Wait::Short)?;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let id = request.text("g");
    let reviews = layout.results().reviews_by(id);
    if reviews.is_empty() {
        return Err(HttpError::not_found(format!("there is no review by {}", layout.results().person(id))));
    }
    let strikes = state.course().strikes(id)?;
    render(&GraderPage {
        layout,
        id,
        grader: layout.results().grader(id),
        strikes,
        plot: grader_plot(&reviews).map_err(HttpError::internal)?,
        list: review_list(layout, request, reviews),
    })
}

fn review_list<'a>(layout: &'a Layout, request: &Request, reviews: Vec<GivenReview<'a>>) -> PagedList<GivenReview<'a>> {
    let searched_text =
        |review: &GivenReview| format!("{} {}", layout.names_of(review.work), review.work.assignment.name);
    let title = |review: &GivenReview| review.work.submission.title.as_str().into();
    let assignment = |review: &GivenReview| review.work.assignment.name.as_str().into();
    let grade = |review: &GivenReview| display::given(review.work.submission).into();
    let is_struck_out = |review: &GivenReview| f64::from(review.is_struck_out).into();
    PagedList::builder(MAIN_LIST, layout.list_url("grader", request), searched_text)
        .column(Column::new("submission", "Student", title))
        .column(Column::new("assignment", "Assignment", assignment).class("wide-only"))
        .column(Column::new("mark", "Their mark", |review: &GivenReview| review.grade.into()).class("number"))
        .column(
            Column::new("median", "The others", |review: &GivenReview| review.others_median().into()).class("number"),
        )
        .column(Column::new("yours", "Yours", |review: &GivenReview| review.teachers_grade().into()).class("number"))
        .column(Column::new("grade", "Grade", grade).class("number wide-only"))
        .column(Column::new("struck", "Review", is_struck_out))
        .build(request, reviews)
}

/// Strikes out the review of the request's submission or, if it names none, all of the grader's.
pub fn propose_strike(state: &AppState, request: &Request) -> HttpResult<Proposal> {
    let layout = state.layout(request, Some(Tab::Graders), Wait::UntilFitted)?;
    let snapshot = layout.current_snapshot()?;
    let id = request.text("g");
    let name = layout.results().person(id);
    let (plan, subject) = match request.submission() {
        "" => (state.course().plan_strike_grader(id)?, format!("all reviews by {name}")),
        submission => {
            let title = &layout.submission(submission)?.submission.title;
            let plan = state.course().plan_strike_review(id, &layout.assignment_name, submission)?;
            (plan, format!("the review of {title} by {name}"))
        }
    };

    let mut explanation = vec![
        "What is struck out no longer counts, and can be restored. A review that comes in later counts as usual."
            .to_owned(),
    ];
    if !request.is_change() {
        explanation.extend(describe_moves(layout.results(), &snapshot.results_after(&plan)?));
    }
    Ok(Proposal {
        plan,
        tab: Tab::Graders,
        question: format!("Strike out {subject}?"),
        explanation,
        button: "Strike out".to_owned(),
        cancel_url: layout.grader_url(id),
        next_url: layout.grader_url(id),
        outcome: format!("Struck out {subject}."),
        step_kind: StepKind::New,
    })
}

/// A sentence for each of the largest moves, and one for the rest.
pub(super) fn describe_moves(before: &Results, after: &Results) -> Vec<String> {
    let moves = after.moves_from(before);
    let (named, rest) = moves.split_at(moves.len().min(MAX_NAMED_MOVES));
    let grade = |grade: Option<f64>| grade.map_or("no grade".to_owned(), |grade| display::points(&grade));
    let describe = |moved: &Move<'_>| {
        format!("{} goes from {} to {}.", after.label(moved.work), grade(moved.before), grade(moved.after))
    };
    let mut sentences: Vec<String> = named.iter().map(describe).collect();
    if !rest.is_empty() {
        sentences.push(format!("The change is smaller for {}.", counted(&rest.len(), "other grade")));
    }
    sentences
}
