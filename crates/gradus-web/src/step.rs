//! The changes that one browser tab has made, for Undo and Redo.
//!
//! The server cannot tell tabs apart. It reports each change once, to the tab that made it, and `steps.js` keeps that
//! tab's lists. Without the script, the page after a change offers to undo that change alone.

use gradus_course::Revision;

/// How a step came about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepKind {
    New,
    /// It undid the step of this revision.
    Undo(Revision),
    /// It took back the undoing that has this revision.
    Redo(Revision),
}

impl StepKind {
    /// Its value in the field `step`, and in the attribute `data-kind`.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Undo(_) => "undo",
            Self::Redo(_) => "redo",
        }
    }

    /// The inverse of [`Self::name`], for a step that takes back this revision.
    pub fn from_name(name: &str, taken_back: Revision) -> Self {
        [Self::Undo(taken_back), Self::Redo(taken_back)]
            .into_iter()
            .find(|kind| kind.name() == name)
            .unwrap_or(Self::New)
    }

    /// The earlier step that leaves the tab's lists.
    pub fn replaces(self) -> Option<Revision> {
        match self {
            Self::New => None,
            Self::Undo(revision) | Self::Redo(revision) => Some(revision),
        }
    }
}

/// One change to the course.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub revision: Revision,
    /// What follows "Undo" on the button, such as `the grade 7 for Ana Lima`.
    pub label: String,
    pub kind: StepKind,
}

impl Step {
    /// The route that takes this step back.
    pub fn reversing_route(&self) -> &'static str {
        if matches!(self.kind, StepKind::Undo(_)) { "redo" } else { "undo" }
    }
}
