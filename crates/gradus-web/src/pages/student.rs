//! One submission: how its grade came about, its history, and the way to change it.

use askama::Template;
use axum::response::Response;
use gradus_core::records::{Adjustment, Review};
use gradus_course::{Course, CourseError, HistoryEntry, PublishScope};
use gradus_grade::{Basis, Move, SubmissionRef};
use gradus_report::{Audience, EssayView, Explanation};

use super::attachment::ShownWork;
use super::empty;
use super::grade_form::{self, GradeForm};
use crate::http_error::{HttpError, HttpResult};
use crate::layout::{Layout, Tab, render};
use crate::request::Request;
use crate::state::{AppState, Wait};
use crate::step::StepKind;
use crate::url::Url;
use crate::{change_list, decisions, display};

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    layout: &'a Layout,
    request: &'a Request,
    work: SubmissionRef<'a>,
    form: GradeForm,
    content: Option<ShownWork<'a>>,
    /// What its author is told of their own reviewing, if that counts.
    reviewing: Option<String>,
    /// How a grade from peer reviews came about.
    explanation_html: String,
    /// An essay that was graded by its text, with its flags and reasons.
    essay_html: Option<String>,
    /// The reviews in which the grader wrote something.
    commented_reviews: Vec<&'a Review>,
    /// The latest first.
    history: Vec<HistoryLine>,
}

/// One change to the student's grade.
struct HistoryLine {
    entry: HistoryEntry,
    /// What was done, after the name of who did it.
    description: String,
    /// The preview of taking it back for this student alone.
    take_back_url: Option<Url>,
}

impl StudentPage<'_> {
    /// Those whose reviews count, and then those whose reviews are struck out.
    fn graders(&self) -> Vec<&str> {
        let struck = self.work.record().struck_reviews.iter().map(|review| &*review.grader);
        self.work.reviews().map(|review| review.grader).chain(struck).collect()
    }

    /// The grade that the student has seen, if the teacher has since given another.
    fn superseded_publication(&self) -> Option<f64> {
        let submission = self.work.submission;
        submission.published.filter(|_| PublishScope::Pending.grade_for(submission).is_some())
    }
}

pub fn show(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let mut layout = state.layout(request, Some(Tab::Class), Wait::Short)?;
    layout.undo_origin = Some(layout.student_url(&layout.assignment_name, request.submission()));
    let layout = &layout;
    if !layout.has_assignments() {
        return empty::show(layout);
    }
    let work = layout.submission(request.submission())?;
    let essay = (work.assignment.basis == Basis::Text).then(|| EssayView::of(work));
    let history = history(&state.course(), work)?;
    render(&StudentPage {
        layout,
        request,
        work,
        form: GradeForm::new(state, request, layout, "override", work)?,
        content: ShownWork::new(state, work),
        reviewing: reviewing(layout, work),
        explanation_html: Explanation::of(layout.results(), work, Audience::Teacher)
            .html()
            .map_err(HttpError::internal)?,
        essay_html: essay.map(|essay| essay.html()).transpose().map_err(HttpError::internal)?,
        commented_reviews: work.record().reviews.iter().filter(|review| has_comment(review)).collect(),
        history,
    })
}

fn reviewing(layout: &Layout, work: SubmissionRef<'_>) -> Option<String> {
    let results = layout.results();
    let marks = (results.records().weighting.reviewing_share > 0.0).then(|| results.reviewing(work.assignment))?;
    let mark = marks.iter().find(|mark| work.authors() == std::slice::from_ref(&mark.grader))?;
    gradus_report::reviewing_explanation("", mark)
}

fn has_comment(review: &Review) -> bool {
    review.comment.is_some() || review.points.iter().any(|points| points.comment.is_some())
}

fn history(course: &Course, work: SubmissionRef<'_>) -> HttpResult<Vec<HistoryLine>> {
    let assignment = &work.assignment.name;
    let id = &work.submission.id;
    let take_back_url = Url::new("take-back").with("a", assignment).with("s", id).with("back", "student");
    let mut lines = Vec::new();
    for entry in course.history(assignment, id)? {
        let url = take_back_url.clone().with("change", entry.decision.revision).with("only", "yes");
        lines.push(HistoryLine {
            description: decisions::describe(course, &entry.decision)?,
            take_back_url: entry.can_take_back.then_some(url),
            entry,
        });
    }
    Ok(lines)
}

/// Saves the teacher's own grade, and leads back to the student.
pub fn grade(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let before = state.layout(request, Some(Tab::Class), Wait::Short)?;
    let url = before.student_url(&before.assignment_name, request.submission());
    let mut notice = grade_form::save(state, request, &before, url.clone())?;
    // The form is on the page that shows the notice.
    notice.correction_url = None;
    notice.text += &effect_on_others(request, &before, &state.layout(request, None, Wait::Short)?);
    Ok(state.redirect(url, notice))
}

/// Adds a penalty, a bonus, a zero or an excusal, and leads back to the student.
pub fn adjust(state: &AppState, request: &mut Request) -> HttpResult<Response> {
    let typed = request.text("change");
    if typed.starts_with(char::is_numeric) {
        return Err(HttpError::invalid("nothing was saved: give the adjustment a sign, as in -2 or +1"));
    }
    let adjustment = Adjustment::new(typed.parse().map_err(CourseError::from)?, request.text("why"));
    let assignment = request.text("a");
    let submission = request.submission();
    let revision = state.course().adjust(assignment, submission, &adjustment, request.seen_revision()?)?;
    let text = format!("Saved the adjustment {adjustment}. No other grade moves.");
    state.redirect_after_step(
        Url::new("student").with("a", assignment).with("s", submission),
        text,
        revision,
        StepKind::New,
    )
}

/// A sentence on what a grade did to the other students'. A large class is not waited for, and so not counted.
fn effect_on_others(request: &Request, before: &Layout, after: &Layout) -> String {
    if before.is_stale() || after.is_stale() {
        let is_learnt = !super::typed::is_exception(request);
        return if is_learnt { " The model learns from it, so other unpublished grades may move." } else { "" }
            .to_owned();
    }
    let is_own = |moved: &Move<'_>| {
        moved.work.assignment.name == after.assignment_name && *moved.work.submission.id == *request.submission()
    };
    let mut moves = after.results().moves_from(before.results());
    moves.retain(|moved| !is_own(moved));
    match moves.iter().filter_map(Move::points).reduce(f64::max) {
        Some(largest) => format!(" That moved {}, by up to {largest}.", display::counted(&moves.len(), "other grade")),
        None if moves.is_empty() => " No other grade moved.".to_owned(),
        None => String::new(),
    }
}
