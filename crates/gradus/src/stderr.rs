//! Standard error: notes, warnings and everything else that is not the result.

use std::fmt::Display;
use std::io::{self, Write};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Severity;

use crate::remedies::worded;

/// How many lines of a long list are shown. Chosen by hand, so that the messages of a run fit on one screen.
const MAX_LISTED: usize = 5;

/// Text without the control characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

/// Writes a line.
pub fn line(text: impl Display) {
    // If standard error is closed, there is nowhere to report that.
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Writes a line as `label: text`.
pub fn labelled(label: &str, text: impl Display) {
    line(format_args!("{label}: {text}"));
}

pub fn note(text: impl Display) {
    labelled("note", text);
}

pub fn warning(text: impl Display) {
    labelled("warning", text);
}

/// Writes the notes among some diagnostics.
pub fn notes(diagnostics: &[Diagnostic]) {
    of_severity(diagnostics, Severity::Note).map(worded).for_each(note);
}

/// Writes the warnings among some diagnostics.
pub fn warnings(diagnostics: &[Diagnostic]) {
    of_severity(diagnostics, Severity::Warning).map(worded).for_each(warning);
}

/// Writes the skipped rows, notes and warnings of a small table, all in full.
pub fn remarks(diagnostics: &[Diagnostic]) {
    notes(diagnostics);
    of_severity(diagnostics, Severity::Skipped).for_each(|skipped| labelled("skipped", worded(skipped)));
    warnings(diagnostics);
}

pub fn of_severity(diagnostics: &[Diagnostic], severity: Severity) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity)
}

/// Writes the first few of a list, and then how many more there are and where to find them.
pub fn first_few(label: &str, items: impl ExactSizeIterator<Item = impl Display>, where_the_rest_is: &str) {
    let left_out = items.len().saturating_sub(MAX_LISTED);
    for item in items.take(MAX_LISTED) {
        labelled(label, item);
    }
    if left_out > 0 {
        labelled(label, format_args!("and {left_out} more; {where_the_rest_is}"));
    }
}
