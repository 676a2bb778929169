//! The classes that a form cannot serve.

use gradus_core::{Class, FitError};

use crate::settings::Form;

/// The most meetings, of two students on one submission. Chosen by hand: a million already take hours to sample.
const MAX_MEETINGS: usize = 1_000_000;
/// The most reviews. Chosen by hand: the pooled form has no meetings, and takes about as long at this size.
const MAX_REVIEWS: usize = 2_000_000;

/// Refuses a class with no review, one that is too large, and one whose posterior would be improper.
pub(crate) fn check(class: &Class, form: Form) -> Result<(), FitError> {
    let reviews = class.reviews().len();
    if reviews == 0 {
        return Err(FitError::Unsuited("there is no peer review to learn from".to_owned()));
    }
    let meetings = if form == Form::Pooled { 0 } else { count_meetings(class) };
    if meetings > MAX_MEETINGS || reviews > MAX_REVIEWS {
        return Err(FitError::Unsuited(format!(
            "PG-bivariate serves at most {MAX_REVIEWS} reviews and {MAX_MEETINGS} pairs of reviews of one submission, \
             and this class has {reviews} and {meetings}: use another model"
        )));
    }
    if form == Form::Paper && !has_two_different_teachers_grades(class) {
        return Err(FitError::Unsuited(
            "the paper's PG-bivariate is improper without two different teacher's grades on reviewed work".to_owned(),
        ));
    }
    Ok(())
}

/// How often two students meet on a submission.
pub(crate) fn count_meetings(class: &Class) -> usize {
    let review_counts = class.roster().submissions().map(|id| class.reviews_of(id).len());
    review_counts.map(|count| count * count.saturating_sub(1) / 2).sum()
}

/// Whether the teacher's grades of reviewed work show any spread.
pub(crate) fn has_two_different_teachers_grades(class: &Class) -> bool {
    let mut shares = class.anchors().map(|id| class.teacher_share(id));
    shares.next().is_some_and(|first| shares.any(|later| later != first))
}
