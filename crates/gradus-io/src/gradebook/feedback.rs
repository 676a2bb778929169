//! The column of a gradebook that takes feedback. Only Moodle's files have one.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use super::layout::Layout;
use crate::cells;
use crate::file::Sheet;
use crate::html::text_as_html;

/// How the words for feedback begin, in the languages that Moodle is most used in.
const FEEDBACK: [&str; 7] = ["feedback", "comment", "komment", "coment", "retroaliment", "rétroaction", "palaute"];

fn is_feedback(words: &str) -> bool {
    FEEDBACK.iter().any(|word| words.to_lowercase().contains(word))
}

/// The column for feedback on the grades in `grade_column`.
pub(super) fn column(sheet: &Sheet, layout: Layout, grade_column: usize) -> Result<usize, Diagnostic> {
    let parts = |column: usize| sheet.header.get(column).rsplit_once(" (");
    let is_its_feedback = |&column: &usize| match layout {
        Layout::Worksheet(_) => column > grade_column && is_feedback(sheet.header.get(column)),
        _ => parts(column)
            .zip(parts(grade_column))
            .is_some_and(|((item, shown_as), (own, _))| item == own && is_feedback(shown_as)),
    };
    (0..sheet.names.len()).rfind(is_its_feedback).ok_or_else(|| {
        let message = format!("no column takes feedback on {}", quoted(sheet.header.get(grade_column)));
        let advice = "export Moodle's gradebook with its feedback, or hand out the students' own files";
        Diagnostic::error(Kind::Column, message).with_advice(advice).at(sheet.place(&sheet.header))
    })
}

/// Moodle takes feedback for HTML, and this holds students' words.
pub(super) fn cell(text: &str) -> String {
    cells::guarded(&text_as_html(text))
}
