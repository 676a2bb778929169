//! What gradus has sent to a course platform. It is how gradus knows its own grades when they come back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::person::Id;

/// How far a [`Delivery`] has come. A course stores stages by their serialised names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DeliveryStage {
    /// It is about to be sent. If no later stage follows, it may or may not have arrived.
    Sending,
    /// It has been read back from the platform.
    Stored,
    /// This grade was read back in place of the one that was sent, so it is not known whose it is.
    Altered,
    /// Someone has since given another grade on the platform.
    Replaced,
}

/// One step of sending one student's grade or feedback to a platform.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Delivery {
    /// How far it has come.
    pub stage: DeliveryStage,
    /// The platform's id for the student.
    pub user: Id,
    /// The course's id for their submission.
    pub submission: Id,
    /// In the platform's points. Nothing where only feedback is sent.
    pub grade: Option<f64>,
    /// The grade that was meant, where the platform could only take a rounded one.
    pub unrounded: Option<f64>,
    /// The platform's highest grade at the time.
    pub out_of: f64,
    /// As plain text.
    pub feedback: Option<Arc<str>>,
}

impl Delivery {
    /// A step with neither a grade nor feedback yet.
    pub fn new(stage: DeliveryStage, user: impl Into<Id>, submission: impl Into<Id>, out_of: f64) -> Self {
        Self {
            stage,
            user: user.into(),
            submission: submission.into(),
            grade: None,
            unrounded: None,
            out_of,
            feedback: None,
        }
    }
}
