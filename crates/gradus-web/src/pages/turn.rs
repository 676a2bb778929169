//! Which submission a marker grades next.

use gradus_core::records::StaffGrade;
use gradus_course::{Assistant, Course};
use gradus_grade::{AssignmentResult, SubmissionRef};

use crate::http_error::HttpResult;
use crate::layout::Layout;
use crate::refit::graded_count;
use crate::request::Request;
use crate::state::AppState;
use crate::url::Url;

/// One in this many of a second marker's turns is work that another has graded.
const SECOND_MARK_EVERY: usize = 5;

/// How a marker departs from the queue's order. It lives in the URL, so each tab has its own.
pub(super) struct Order<'a> {
    pub skipped: Vec<&'a str>,
    /// The essay that the next one is to be most like.
    pub like: Option<&'a str>,
}

impl<'a> Order<'a> {
    pub fn of(request: &'a Request) -> Self {
        Self { skipped: request.values("skip"), like: request.optional("like") }
    }

    /// The URL of whichever submission comes next.
    pub fn url(&self, layout: &Layout) -> Url {
        let url = self.skipped.iter().fold(layout.url("queue"), |url, submission| url.with("skip", submission));
        url.with("like", self.like.unwrap_or_default())
    }
}

/// Where a marker is in the queue.
pub(super) struct Turn<'a> {
    pub next: Option<SubmissionRef<'a>>,
    pub graded_count: usize,
    /// Whether work was passed over because another has it on screen.
    pub is_any_taken: bool,
}

fn marker(request: &Request) -> &str {
    request.assistant_name().unwrap_or(StaffGrade::TEACHER)
}

/// While a large class is refitted, the earlier fit's queue serves, less what has been graded since. A request that
/// names no submission claims the one that is found.
pub(super) fn find<'a>(
    state: &AppState,
    request: &Request,
    assignment: &'a AssignmentResult,
    order: &Order<'_>,
) -> HttpResult<Turn<'a>> {
    let skipped = &order.skipped;
    // A page that names its work needs no likeness, which takes time.
    let like = order.like.filter(|_| request.submission().is_empty()).and_then(|id| assignment.get(id));
    let in_turn = like
        .map_or_else(|| assignment.queue().map(|queued| queued.work).collect(), SubmissionRef::ungraded_by_likeness);
    let course = state.course();
    let mut claims = state.claims.lock();
    let mut turn = Turn { next: None, graded_count: graded_count(assignment), is_any_taken: false };
    let is_taken = |id: &str| claims.other_holder(marker(request), &assignment.name, id).is_some();
    for work in in_turn {
        let id = &*work.submission.id;
        if course.own_grade(&assignment.name, id)?.is_some() {
            turn.graded_count += 1;
        } else if is_taken(id) {
            turn.is_any_taken = true;
        } else if !skipped.contains(&id) {
            turn.next = Some(work);
            break;
        }
    }
    if let Some(assistant) = request.assistant.as_ref().filter(|assistant| assistant.gives_second_marks) {
        let is_free = |id: &str| !skipped.contains(&id) && !is_taken(id);
        turn.next = for_second_mark(&course, assistant, assignment, is_free)?.or(turn.next);
    }
    if let Some(next) = turn.next.filter(|_| request.submission().is_empty()) {
        claims.claim(marker(request), &assignment.name, &next.submission.id);
    }
    Ok(turn)
}

/// Work that another has graded and nobody has marked again, if it is this assistant's turn for such.
fn for_second_mark<'a>(
    course: &Course,
    assistant: &Assistant,
    assignment: &'a AssignmentResult,
    is_free: impl Fn(&str) -> bool,
) -> HttpResult<Option<SubmissionRef<'a>>> {
    if !(course.marks_by(&assistant.name, &assignment.name)? + 1).is_multiple_of(SECOND_MARK_EVERY) {
        return Ok(None);
    }
    for work in assignment.iter().filter(|work| work.submission.is_teachers() && is_free(&work.submission.id)) {
        let first =
            course.submission(&assignment.name, &work.submission.id)?.and_then(|submission| submission.staff_grade);
        if first.is_some_and(|first| {
            first.marker() != &*assistant.name && first.exception.is_none() && first.second_marks.is_empty()
        }) {
            return Ok(Some(work));
        }
    }
    Ok(None)
}

/// Claims the work that is shown. If another has it on screen, it stays theirs, and this gives their name.
pub(super) fn take(state: &AppState, request: &Request, work: SubmissionRef<'_>) -> Option<String> {
    let mut claims = state.claims.lock();
    let holder = claims.other_holder(marker(request), &work.assignment.name, &work.submission.id).map(str::to_owned);
    if holder.is_none() {
        claims.claim(marker(request), &work.assignment.name, &work.submission.id);
    }
    holder
}
