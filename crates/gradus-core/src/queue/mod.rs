//! Which submissions the teacher should grade next, and what that would buy.

mod error_model;
mod line;
mod policy;

use self::error_model::ErrorModel;
pub use self::policy::{Choice, Policy};
use crate::{AssignmentId, Class, Grades};

/// The RMSE that the model expects over the whole class, as a share of the scale: now, and after each of these choices.
///
/// The teacher's own grades count as exact. Work with no estimate is left out.
pub fn forecast(class: &Class, grades: &Grades, choices: &[Choice]) -> Vec<f64> {
    rmse_after_each(ErrorModel::new(class, grades), choices)
}

/// The RMSE that the model expects over one assignment, as a share of the scale: now, and after each of these choices.
///
/// It is [`forecast`] for that assignment's work alone. A choice from another assignment changes nothing.
pub fn forecast_within(class: &Class, grades: &Grades, choices: &[Choice], assignment: AssignmentId) -> Vec<f64> {
    let mut model = ErrorModel::new(class, grades);
    model.restrict_to(assignment, grades);
    rmse_after_each(model, choices)
}

fn rmse_after_each(mut model: ErrorModel, choices: &[Choice]) -> Vec<f64> {
    let mut errors = vec![model.rmse()];
    for choice in choices {
        model.reveal(choice.submission);
        errors.push(model.rmse());
    }
    errors
}
