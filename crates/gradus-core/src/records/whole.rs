//! All the people and assignments of a class, and the step from them to what a model sees.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::assignment::Assignment;
use super::person::{Id, Person};
use super::review::Points;
use super::submission::Submission;
use super::weighting::Weighting;
use crate::diagnostic::{Kind, listed, quoted};
use crate::{Class, ClassBuilder, ClassError, Diagnostic, Scale};

/// A class's people and assignments, as files or a platform give them.
///
/// ```
/// use gradus_core::Scale;
/// use gradus_core::records::{Assignment, Person, Records, Review};
///
/// let mut essay = Assignment::new(Scale::TEN);
/// essay.submission_mut("s1").set_review(Review::new("s2", Some(7.0)));
/// essay.submission_mut("s1").set_review(Review::new("s3", None)); // blank is not zero
///
/// let mut records = Records::default();
/// records.assignments.insert("essay".to_owned(), essay.into());
/// records.people.insert("s1".into(), Person::named("Student One"));
///
/// assert_eq!(records.display_name("s1"), "Student One");
/// assert_eq!(records.class(false)?.reviews().len(), 1);
/// # Ok::<(), gradus_core::ClassError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Records {
    /// Those of whom more than the id is known, by id.
    pub people: BTreeMap<Id, Person>,
    /// By name. The name is empty where the files give none. A clone shares them until one is changed.
    pub assignments: BTreeMap<String, Arc<Assignment>>,
    /// The marker to whose standard the other staff's grades are moved, if they are.
    pub standard: Option<Id>,
    /// How the assignments add up.
    pub weighting: Weighting,
}

impl Records {
    /// The assignment of this name, which is added if there is none.
    pub fn assignment_mut(&mut self, name: &str) -> &mut Assignment {
        Arc::make_mut(self.assignments.entry(name.to_owned()).or_default())
    }

    /// The assignment that a user has named.
    ///
    /// # Errors
    /// There is none of this name. The message lists those that there are.
    pub fn require_assignment(&self, name: &str) -> Result<&Assignment, Diagnostic> {
        self.assignments.get(name).map(Arc::as_ref).ok_or_else(|| {
            let error = Diagnostic::error(Kind::Assignment, format!("there is no assignment {}", quoted(name)));
            error.with_advice(format!("give one of {}", listed(self.assignments.keys())))
        })
    }

    /// Every id that a submission, an author or a reviewer goes by.
    pub fn ids(&self) -> BTreeSet<&str> {
        let mut ids = BTreeSet::new();
        for (id, submission) in self.assignments.values().flat_map(|assignment| &assignment.submissions) {
            ids.insert(&**id);
            ids.extend(submission.authors.iter().map(|author| &**author));
            ids.extend(submission.reviews.iter().map(|review| &*review.grader));
        }
        ids
    }

    /// What to call a person: their name, or their id if that is all there is.
    pub fn display_name<'a>(&'a self, id: &'a str) -> &'a str {
        let name = self.people.get(id).and_then(|person| person.name.as_deref());
        name.unwrap_or(id)
    }

    /// What to call a submission: by its author, or as `group (first author, second author)`.
    pub fn submission_title(&self, id: &str, submission: &Submission) -> String {
        let names: Vec<&str> = submission.authors.iter().map(|author| self.display_name(author)).collect();
        match &submission.authors[..] {
            [] => self.display_name(id).to_owned(),
            [author] if **author == *id || names[0] != &**author => names[0].to_owned(),
            _ => format!("{} ({})", self.display_name(id), names.join(", ")),
        }
    }

    /// The grades that peer-grading models see: those of every assignment that is not graded from its text.
    ///
    /// Authors' reviews of their own work count only with `count_self_reviews`.
    ///
    /// # Errors
    /// An assignment has no scales, a grade is off its scale, or a grader has two reviews of one submission.
    pub fn class(&self, count_self_reviews: bool) -> Result<Class, ClassError> {
        let mut builder = Class::builder(Scale::TEN);
        builder.count_self_reviews(count_self_reviews);
        for (name, assignment) in &self.assignments {
            if assignment.submissions.is_empty() || assignment.is_graded_from_text() {
                continue;
            }
            let scales = assignment.scales.ok_or_else(|| ClassError::NoScales(name.clone()))?;
            builder.scales(name, scales)?;
            for (id, submission) in &assignment.submissions {
                add_submission(&mut builder, name, id, submission)?;
            }
        }
        builder.build()
    }
}

fn add_submission(
    builder: &mut ClassBuilder,
    assignment: &str,
    id: &str,
    submission: &Submission,
) -> Result<(), ClassError> {
    builder.submission(assignment, id)?;
    for author in &submission.authors {
        builder.author(assignment, id, author)?;
    }
    for review in &submission.reviews {
        let Some(grade) = review.grade else { continue };
        if review.is_self_review {
            builder.self_review(assignment, id, &review.grader, grade)?;
        } else {
            builder.timed_review(assignment, id, &review.grader, grade, review.time)?;
        }
        let criteria = Points::summary(&review.points);
        if !criteria.is_empty() {
            builder.criteria(assignment, id, &review.grader, &criteria);
        }
    }
    match submission.staff_grade.as_ref().and_then(|staff_grade| staff_grade.teaching_grade()) {
        Some(grade) => builder.teacher_grade(assignment, id, grade),
        None => Ok(()),
    }
}
