//! The log's decisions in words.

use gradus_course::{Action, Course, LogEntry, Revision};

use crate::display::points;
use crate::http_error::{HttpError, HttpResult};

/// What a decision is about in the end. A take-back is about the decision that it takes back.
pub(crate) struct Subject {
    /// The first decision of the chain, as in `the grade 7 for Ana Lima`.
    pub name: String,
    pub is_typed_grade: bool,
    /// Whether the decision puts that first one out of force. Taking it back then restores that one.
    pub is_reversed: bool,
}

impl Subject {
    pub fn of(course: &Course, entry: &LogEntry) -> HttpResult<Self> {
        let mut original = entry.clone();
        let mut is_reversed = false;
        while let Some(earlier) = original.takes_back.filter(|&earlier| earlier < original.revision) {
            original = find_entry(course, earlier)?;
            is_reversed = !is_reversed;
        }
        let mut name = name_of(&original);
        if original.submission.is_empty() && !entry.submission.is_empty() {
            name += &format!(", for {} alone", entry.title);
        }
        Ok(Self { name, is_typed_grade: matches!(original.action, Action::Graded | Action::Marked), is_reversed })
    }
}

pub(crate) fn find_entry(course: &Course, revision: Revision) -> HttpResult<LogEntry> {
    course.log_entry(revision)?.ok_or_else(|| HttpError::not_found("the log has no such change"))
}

fn name_of(entry: &LogEntry) -> String {
    let LogEntry { assignment, title, summary, .. } = entry;
    match entry.action {
        Action::Graded => format!("the grade {} for {title}", points(&entry.now.unwrap_or_default())),
        Action::Struck if title.is_empty() => format!("the striking out of {summary}"),
        Action::Struck => format!("the striking out of {summary} for {title}"),
        Action::Marked => format!("the second mark for {title}"),
        Action::Adjusted => format!("the adjustment of {title}"),
        Action::Hid => format!("the hiding of {summary} from {title}"),
        Action::Showed => format!("the showing of {summary} to {title}"),
        Action::Moderated => "the change of the staff's standard".to_owned(),
        Action::Weighted => "the change of weights".to_owned(),
        Action::Invited => format!("the link of {summary}"),
        Action::Connected => format!("the connection {summary}"),
        Action::Disconnected => format!("the disconnection {summary}"),
        Action::Pushed => format!("the push of {assignment}"),
        Action::Imported => format!("the import of {summary}"),
        Action::Published => format!("the publication of {assignment}"),
        Action::Rounded if assignment.is_empty() => "the change of rounding".to_owned(),
        Action::Rounded => format!("the change of rounding in {assignment}"),
        Action::Rescaled => format!("the change of scale in {assignment}"),
        Action::Instructed => format!("the change of model answer or encoder in {assignment}"),
        Action::Renamed => format!("the renaming of {summary}"),
        Action::Joined => format!("the joining of {summary}"),
        Action::Removed => format!("the removal of {summary}"),
        _ => format!("the change of {} UTC", entry.time),
    }
}

/// What was done, to follow the name of who did it: `gave 7, in place of 5`.
pub(crate) fn describe(course: &Course, entry: &LogEntry) -> HttpResult<String> {
    let was = entry.was.as_ref().map(points);
    let now = entry.now.as_ref().map(points);
    let is_of_typed_grade = entry.summary.is_empty();
    Ok(match (entry.action, was, now) {
        (Action::Graded, was, Some(now)) => {
            let manner = if entry.summary.is_empty() { String::new() } else { format!(" {}", entry.summary) };
            let replaced = was.map(|was| format!(", in place of {was}")).unwrap_or_default();
            format!("gave {now}{manner}{replaced}")
        }
        (Action::Struck, ..) => format!("struck out {}", entry.summary),
        (Action::Undid, Some(was), None) if is_of_typed_grade => format!("took back {was}"),
        (Action::Undid, Some(was), Some(now)) if is_of_typed_grade => format!("took back {was}, so {now} stands"),
        (Action::Redid, _, Some(now)) if is_of_typed_grade => format!("restored {now}"),
        (Action::Undid | Action::Redid, ..) if entry.takes_back.is_some() => {
            let subject = Subject::of(course, entry)?;
            let verb = if subject.is_reversed { "took back" } else { "restored" };
            format!("{verb} {}", subject.name)
        }
        (Action::Rounded, ..) => match entry.now {
            Some(step) => format!("set the rounding to {step}"),
            None => "turned rounding off".to_owned(),
        },
        (Action::Instructed, ..) => format!("gave the scorer {}", entry.summary),
        (Action::Rescaled, ..) => format!("changed {}", entry.summary),
        (action, ..) => format!("{} {}", action.name(), entry.summary),
    })
}

/// The words on the link that takes a decision back.
pub(crate) fn take_back_label(entry: &LogEntry) -> &'static str {
    if matches!(entry.action, Action::Undid | Action::Removed) { "Restore" } else { "Take back" }
}
