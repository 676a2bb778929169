//! Pushes an allocation of reviews to the platform. The course keeps it first, so that a second push has the same one.

use std::collections::HashSet;
use std::sync::Arc;

use gradus_connect::{Activity, AllocationRow};
use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{AllocatedReview, Assignment, Id};
use gradus_core::{Diagnostic, Records};
use gradus_grade::{Allocation, Student, sort_key};
use gradus_store::ImportedAssignment;

use super::outcome::{Push, PushLine};
use super::push::line;
use super::sources::find_pulled;
use crate::course::Course;
use crate::error::{CourseError, Result};
use crate::plan::Plan;

/// Who is to review whom.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllocationChoice {
    /// The allocation that the assignment has or else a random one, among those who have handed in work.
    Random {
        /// How many reviews each student gives.
        reviews_each: usize,
        /// The same seed and students give the same allocation.
        seed: u64,
    },
    /// These reviews, in place of the assignment's.
    Given(Vec<AllocatedReview>),
}

impl AllocationChoice {
    fn reviews(&self, name: &str, records: &Assignment) -> Result<Vec<AllocatedReview>> {
        let (reviews_each, seed) = match *self {
            Self::Given(ref reviews) => return Ok(reviews.clone()),
            Self::Random { reviews_each, seed } => (reviews_each, seed),
        };
        if let Some(first) = records.allocation.first() {
            let kept_each = records.allocation.iter().filter(|review| review.grader == first.grader).count();
            let message = format!(
                "{} has an allocation of {kept_each} reviews each: push that one, or remove it under Files",
                quoted(name)
            );
            return if kept_each == reviews_each {
                Ok(records.allocation.clone())
            } else {
                Err(CourseError::Refused(message))
            };
        }
        let mut students = Vec::new();
        for (id, submission) in records.submissions.iter().filter(|(_, submission)| submission.work.is_some()) {
            let group = (!submission.authors.is_empty()).then(|| Arc::clone(id));
            students
                .extend(submission.authors_or(id).iter().map(|author| Student::new(Arc::clone(author), group.clone())));
        }
        let allocation = Allocation::new(&students, reviews_each, false, seed);
        Ok(allocation.map_err(|error| CourseError::Refused(error.to_string()))?.reviews)
    }
}

impl Course {
    /// Reads which reviews the platform has asked for, and shows `approve` those that it lacks. Only if it agrees is
    /// the allocation kept, and are those students asked. It works as [`push`](Self::push) does.
    ///
    /// # Errors
    /// The platform takes no allocation, the class is too small for it, or a request fails before the first write.
    pub fn push_allocation(
        &self,
        activities: &[Activity],
        assignment: &str,
        choice: &AllocationChoice,
        approve: impl FnOnce(&Push) -> bool,
    ) -> Result<Push> {
        let _lock = self.lock_platform()?;
        let state = self.state()?;
        let (assignment, activity) = find_pulled(&state, activities, assignment)?;
        let name = &assignment.heading.name;
        let mut allocated = Assignment::default();
        allocated.allocation = choice.reviews(name, &assignment.imported)?;
        let keeping = if allocated.allocation == assignment.imported.allocation {
            Plan::new(&state)
        } else {
            self.plan_allocation(&state, ImportedAssignment::new(assignment.heading.key, name, allocated))?
        };

        let known = self.known_of(keeping.after(), &activity)?;
        let records = &keeping.after().require(name)?.imported;
        let plan = activity.plan_allocation(records, &known)?;
        let mut push = Push {
            assignment: name.clone(),
            platform: activity.platform,
            is_allocation: true,
            lines: lines(plan.rows(), &known.records, name),
            visibility: format!("{} tells each reviewer at once", activity.platform),
            to_publish: 0,
            diagnostics: warnings(records, &activity, plan.other_reviews()),
            is_approved: false,
            failure: None,
        };
        push.is_approved = approve(&push);
        if !push.is_approved {
            return Ok(push);
        }

        if !keeping.is_empty() {
            self.apply(&keeping, "")?;
        }
        let report = plan.send();
        push.lines = lines(&report.rows, &known.records, name);
        push.failure = report.failure;
        push.diagnostics.clear();
        self.log_push(assignment, &push, "reviews to be given")?;
        Ok(push)
    }
}

fn lines(rows: &[AllocationRow], records: &Records, assignment: &str) -> Vec<PushLine> {
    let mut lines: Vec<PushLine> =
        rows.iter().map(|row| line(records, assignment, &row.submission, &row.grader, &row.status)).collect();
    lines.sort_by_cached_key(|line| sort_key(&line.name));
    lines
}

fn warnings(records: &Assignment, activity: &Activity, other_reviews: usize) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let reviewed: HashSet<&Id> = records.allocation.iter().map(|review| &review.submission).collect();
    let unreviewed = listed(records.submissions.keys().filter(|id| !reviewed.contains(id)));
    if !unreviewed.is_empty() {
        warnings.push(Diagnostic::warning(Kind::NoGrade, format!("nobody is to review these: {unreviewed}")));
    }
    if other_reviews > 0 {
        let message = format!("{} has asked for {other_reviews} other reviews, and those stay", activity.platform);
        warnings.push(Diagnostic::warning(Kind::Superseded, message));
    }
    warnings
}
