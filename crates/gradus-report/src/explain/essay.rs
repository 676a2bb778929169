//! What a student is told of an essay's grade.

use gradus_grade::{Source, SubmissionRef};

use super::{Audience, heading};
use crate::essay_view::EssayView;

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
            lines.push("Some text that was quoted, repeated or off the topic did not count.".to_owned());
        }
    }
    if audience == Audience::Teacher {
        lines.insert(0, heading(work));
        lines.extend(view.flags.iter().map(|(name, evidence)| format!("Flag {name}: {evidence}.")));
        if !view.reasons.is_empty() {
            lines.push(format!("What the scorer saw: {}.", view.reasons.join("; ")));
        }
    }
    for passage in &view.passages {
        let status = if passage.is_covered() { "is covered, with" } else { "seems to be missing, which has" };
        let words = passage.words.join(", ");
        lines.push(format!("Passage {} of the material {status} the words {words}.", passage.number));
    }
    lines
}
