//! What the teacher gives an assignment's essay scorer, beside grades and material.

use std::sync::Arc;

use gradus_store::{Action, Decision, NewEntry, Revision};

use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;

/// The longest model answer, in characters. That is fewer words than the scorer takes.
const MAX_MODEL_ANSWER_CHARS: usize = 20_000;

/// What an assignment's essays are held against, and what they are read with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scoring {
    /// A model answer, or the points that earn marks, one to a line.
    pub model_answer: Option<Arc<str>>,
    /// An encoder's name on the model hub, or its folder.
    pub encoder: Option<String>,
}

impl Scoring {
    /// From what the teacher has typed. A blank is none.
    ///
    /// # Errors
    /// The model answer is too long.
    pub fn new(model_answer: &str, encoder: &str) -> Result<Self> {
        let model_answer = model_answer.trim().replace("\r\n", "\n");
        if model_answer.chars().count() > MAX_MODEL_ANSWER_CHARS {
            return Err(CourseError::Refused(format!(
                "a model answer may have {MAX_MODEL_ANSWER_CHARS} characters: shorten it"
            )));
        }
        Ok(Self {
            model_answer: Some(model_answer).filter(|text| !text.is_empty()).map(Arc::from),
            encoder: Some(encoder.trim().to_owned()).filter(|name| !name.is_empty()),
        })
    }

    fn in_words(&self) -> String {
        let model_answer = if self.model_answer.is_some() { "a model answer" } else { "no model answer" };
        let encoder = self.encoder.as_ref().map_or("no encoder".to_owned(), |name| format!("the encoder {name}"));
        format!("{model_answer} and {encoder}")
    }
}

impl Course {
    /// Gives an assignment's scorer a model answer and an encoder. Published grades and the teacher's stay as they are.
    ///
    /// # Errors
    /// The encoder is not on this computer, or is damaged: nothing is downloaded here. Or the assignment's scoring has
    /// been set since the revision `seen`.
    pub fn set_scoring(&self, assignment: &str, scoring: &Scoring, seen: Revision) -> Result<Revision> {
        let encoder = scoring.encoder.as_deref().map(aea_encoder::load_once).transpose();
        let encoder = encoder.map_err(|error| CourseError::Refused(error.to_string()))?;
        self.decide("", |state| {
            let key = state.require(assignment)?.heading.key;
            let mut since = state.entries_since(seen).map(|entry| &state.original(entry).decision);
            if since.any(|decision| matches!(decision, Decision::SetScoring { assignment, .. } if *assignment == key)) {
                let message = "the model answer or the encoder has been changed, perhaps in another tab, so your change was not saved";
                return Err(CourseError::Conflict(message.to_owned()));
            }
            let mut line = self.log_line(Action::Instructed, assignment);
            line.summary = scoring.in_words();
            // The loaded encoder's name holds in any working directory.
            let encoder = encoder.as_ref().map(|encoder| encoder.name().to_owned());
            let decision = Decision::SetScoring { assignment: key, model_answer: scoring.model_answer.clone(), encoder };
            Plan::of(state, NewEntry::new(line, decision))
        })
    }
}
