//! What several formats have in common.

use std::collections::HashSet;
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};

use crate::cells;
use crate::findings::{in_file, in_row};

/// The note that says what a file was taken for.
pub(super) fn read_as(path: &Path, what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::note(Kind::Interpretation, format!("read as {what}")).at(in_file(path))
}

/// The error for a file that is of use only beside another, or that lacks a part.
pub(super) fn incomplete(path: &Path, message: &str, advice: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Kind::Missing, message).at(in_file(path)).with_advice(advice)
}

/// The error for a name that two people have, where names are the only ids. With several, any one may be that name.
pub(super) fn shared_name(names: &[&str]) -> Diagnostic {
    let names: Vec<String> = names.iter().map(|name| quoted(name)).collect();
    let message = format!("{} seems to be two people, and names are the only ids here", names.join(" or "));
    Diagnostic::error(Kind::Identity, message).with_advice("tell them apart, or export with ids")
}

/// Fails at the first name that comes twice. Each is given with its row, or 0.
pub(super) fn require_distinct<'a>(
    path: &Path,
    names: impl IntoIterator<Item = (u32, &'a str)>,
) -> Result<(), Diagnostic> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|&(_, name)| !name.is_empty() && !seen.insert(name)) {
        Some((row, name)) => Err(shared_name(&[name]).at(in_row(path, row))),
        None => Ok(()),
    }
}

/// What stands before the last bracket, and the number in it: `Content (10.0)` or `Grade (of 80.0)`.
pub(super) fn bracketed(text: &str) -> Option<(&str, f64)> {
    let (before, inside) = text.trim().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((before.trim(), inside.split_whitespace().find_map(cells::value)?))
}
