//! Why files could not be read.

use std::fmt;
use std::sync::OnceLock;

use gradus_core::Diagnostic;

#[allow(deprecated)]
use crate::compat::problem::Problem;

/// Errors past this many are counted and not kept.
const MAX_KEPT: usize = 20;

/// All that was found wrong with the input, so that it can be mended in one go.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub struct InputError {
    diagnostics: Vec<Diagnostic>,
    omitted: usize,
    /// The diagnostics in their earlier form, made on first use.
    #[allow(deprecated)]
    pub(crate) problems: OnceLock<Box<[Problem]>>,
}

impl InputError {
    /// The first twenty errors, each with its place and what to do.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many more errors there are than [`diagnostics`](Self::diagnostics) has.
    pub fn omitted(&self) -> usize {
        self.omitted
    }

    pub(crate) fn push(&mut self, error: Diagnostic) {
        if self.diagnostics.len() < MAX_KEPT {
            self.diagnostics.push(error);
        } else {
            self.omitted += 1;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }
}

impl PartialEq for InputError {
    fn eq(&self, other: &Self) -> bool {
        self.diagnostics == other.diagnostics && self.omitted == other.omitted
    }
}

impl Eq for InputError {}

impl From<Diagnostic> for InputError {
    fn from(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        if self.omitted > 0 {
            lines.push(format!("and {} more", self.omitted));
        }
        f.write_str(&lines.join("\n"))
    }
}
