//! What is wrong with the input, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Held;

/// Problems past this many are counted and not kept.
const MAX_KEPT: usize = 20;

/// One thing about one place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file as it was given.
    pub file: PathBuf,
    /// The row as a spreadsheet shows it, if the problem is in one.
    pub row: Option<u32>,
    /// What is the matter, and the remedy.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(file: &Path, row: impl Into<Option<u32>>, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), row: row.into(), message: message.into() }
    }

    /// At an entry's row, which is 0 in a format that has no rows.
    pub(crate) fn at_entry(file: &Path, row: u32, message: impl Into<String>) -> Self {
        Self::new(file, (row > 0).then_some(row), message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.row.map_or(Ok(()), |row| write!(f, ", row {row}"))?;
        write!(f, ": {}", self.message)
    }
}

/// The input makes no class. It holds all that was found wrong, so that it can be mended in one go.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    problems: Vec<Problem>,
    more: usize,
}

impl InputError {
    /// The first twenty problems.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub(crate) fn push(&mut self, problem: Problem) {
        if self.problems.len() < MAX_KEPT { self.problems.push(problem) } else { self.more += 1 }
    }

    pub(crate) fn unless_empty(&mut self) -> Result<(), Self> {
        if self.problems.is_empty() { Ok(()) } else { Err(std::mem::take(self)) }
    }
}

impl From<Problem> for InputError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], more: 0 }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = (self.more > 0).then(|| format!("and {} more", self.more));
        f.write_str(&self.problems.iter().map(Problem::to_string).chain(more).collect::<Vec<_>>().join("\n"))
    }
}

/// All that reading finds beside the rows themselves, and the files that it finds in memory.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub errors: InputError,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub skipped: Vec<Problem>,
    pub held: Held,
}

impl Findings {
    pub fn reading(held: &Held) -> Self {
        Self { held: held.clone(), ..Self::default() }
    }

    /// Files an error, so that reading goes on and finds the others too.
    pub fn check<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.errors.push(problem)).ok()
    }

    pub fn warn(&mut self, path: &Path, message: impl fmt::Display) {
        self.warnings.push(format!("{}: {message}", path.display()));
    }

    pub fn note(&mut self, path: &Path, message: impl fmt::Display) {
        self.notes.push(format!("{}: {message}", path.display()));
    }
}

/// The first ten names, and how many more there are.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(10).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// A cell as a message shows it: short, on one line, and with nothing that a terminal would act on.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}
