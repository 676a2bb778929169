//! Moodle has one field of feedback for each student, which the staff and gradus must share.

use gradus_io::{editor_text, html_text, text_as_html};

use crate::api::{Cell, Comment, Write};
use crate::feedback::HEADING;

/// Moodle's number for text that is HTML.
pub(super) const HTML_FORMAT: u8 = 1;

/// Gives a cell what its field holds.
pub(super) fn set_comment(cell: &mut Cell, field: &str) {
    let text = editor_text(field);
    if !text.is_empty() {
        cell.comments.push(Comment { author: cell.grader.clone(), text });
    }
}

/// The field with a write's feedback at its end, in place of gradus's earlier one unless someone has edited that.
pub(super) fn with_feedback(field: &str, feedback: &str, write: &Write<'_>) -> String {
    let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
    let is_as_sent = |&start: &usize| {
        let shown = without_spaces(&html_text(&field[start..]));
        write.earlier_feedback.iter().any(|earlier| without_spaces(earlier) == shown)
    };
    let own_start = field.rfind(HEADING).filter(is_as_sent);
    let kept = own_start.map_or(field, |start| field[..start].trim_end().trim_end_matches("<p>"));
    format!("{kept}<p>{}</p>", text_as_html(feedback))
}
