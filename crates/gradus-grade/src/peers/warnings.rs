//! What the teacher must know about the reviews, whatever the model.

use gradus_core::diagnostic::Kind;
use gradus_core::{Class, Diagnostic};

pub(super) fn about_reviews(class: &Class) -> Vec<Diagnostic> {
    [disconnected(class), all_the_same(class)].into_iter().flatten().collect()
}

fn disconnected(class: &Class) -> Option<Diagnostic> {
    let assignment_of = |review: &gradus_core::Review| class.roster().assignment_of(review.submission);
    let reviewed_assignments = class.reviews().chunk_by(|a, b| assignment_of(a) == assignment_of(b)).count();
    let parts = class.parts();
    if parts <= reviewed_assignments {
        return None;
    }
    let message = format!(
        "the class falls into {parts} parts with no grader in common, so a kind part cannot be told from a strong one"
    );
    Some(Diagnostic::warning(Kind::Model, message).with_advice("grade some work in each"))
}

fn all_the_same(class: &Class) -> Option<Diagnostic> {
    let (first, others) = class.reviews().split_first()?;
    let are_same = !others.is_empty() && others.iter().all(|review| review.share == first.share);
    let message = "every review gives the same mark, so the peers tell no submission from another";
    are_same.then(|| Diagnostic::warning(Kind::Model, message))
}
