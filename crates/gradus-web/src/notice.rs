//! The message at the top of a page.

use crate::step::Step;
use crate::url::Url;

/// How a notice looks, and how urgently a screen reader tells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    Success,
    /// Nothing has failed, but the teacher should look again.
    Warning,
    Error,
}

impl Tone {
    pub fn css_class(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub fn aria_role(self) -> &'static str {
        if self == Self::Success { "status" } else { "alert" }
    }
}

/// Says what an action did, or why it failed.
#[derive(Clone, Debug)]
pub(crate) struct Notice {
    pub text: String,
    pub tone: Tone,
    /// The change that the action made, which the browser's tab can undo.
    pub step: Option<Step>,
    /// The page on which a grade that may be a slip can be corrected.
    pub correction_url: Option<Url>,
}

impl Notice {
    pub fn new(tone: Tone, text: String) -> Self {
        Self { text, tone, step: None, correction_url: None }
    }
}
