//! What a student is told of an essay's grade.

use gradus_grade::{Source, SubmissionRef};

use super::{Audience, heading};
use crate::essay_view::{EssayView, MAX_LISTED_PASSAGES, Passage};

/// A student's text names no other student, and accuses nobody.
pub(super) fn lines(work: SubmissionRef<'_>, audience: Audience) -> Vec<String> {
    let view = EssayView::of(work);
    let mut lines = vec![format!("Grade: {}.", view.summary)];
    if work.submission.given.is_some_and(|given| given.source != Source::Teacher) {
        lines.push(
            "A program suggested it from the essay's length, wording and content, by the teacher's grades of other \
             essays. It cannot judge whether the essay is right. Ask the teacher to read it if you disagree."
                .to_owned(),
        );
        if !view.discounted.is_empty() {
            lines.push(
                "Some text that was quoted, repeated, off the topic or not in sentences did not count.".to_owned(),
            );
        }
    }
    if audience == Audience::Teacher {
        lines.insert(0, heading(work));
        lines.extend(view.flags.iter().map(|(name, evidence)| format!("Flag {name}: {evidence}.")));
        if !view.reasons.is_empty() {
            lines.push(format!("What the scorer saw: {}.", view.reasons.join("; ")));
        }
    }
    lines.extend(feedback(&view));
    lines
}

/// What was found, in the student's own sentences, and then what was not.
fn feedback(view: &EssayView<'_>) -> Vec<String> {
    if view.passages.is_empty() {
        return Vec::new();
    }
    let (made, missing): (Vec<&Passage<'_>>, Vec<&Passage<'_>>) =
        view.passages.iter().partition(|passage| passage.is_covered());
    let whole = if view.has_model_answer { "points of the model answer" } else { "passages of the material" };
    let mut lines = vec![format!(
        "The essay seems to take up {} of the {} {whole}. This goes by the words, so it can miss what is said in other \
         words, and cannot tell whether it is said rightly.",
        made.len(),
        view.passages.len()
    )];
    for passage in made.into_iter().take(MAX_LISTED_PASSAGES) {
        let sentence = passage.sentence.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        lines.push(format!("Taken up: “{}” The essay says: “{sentence}”", view.name_of(passage)));
    }
    lines.extend(
        missing.into_iter().take(MAX_LISTED_PASSAGES).map(|passage| format!("Not found: “{}”", view.name_of(passage))),
    );
    lines
}
