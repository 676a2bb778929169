//! One assignment, with its scale, rubric, groups and submissions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::person::Id;
use super::rubric::Criterion;
use super::submission::Submission;
use crate::scale::Scales;

/// One review that is to be given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AllocatedReview {
    /// The id of the student or group whose work it is.
    pub submission: Id,
    /// The id of the student who reviews it.
    pub grader: Id,
    /// What the grader is shown in place of the submission's id, such as `W07`.
    pub code: Id,
}

impl AllocatedReview {
    /// A review of `submission` by `grader`, who knows the work as `code`.
    pub fn new(submission: impl Into<Id>, grader: impl Into<Id>, code: impl Into<Id>) -> Self {
        Self { submission: submission.into(), grader: grader.into(), code: code.into() }
    }
}

/// An essay that the teacher has scored and that is no submission, such as one of last year's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredExample {
    /// Its id, which a submission with another text may have too.
    pub id: Id,
    /// The essay.
    pub text: Arc<str>,
    /// On the teacher's scale.
    pub grade: f64,
}

impl ScoredExample {
    /// An essay with the teacher's grade.
    pub fn new(id: impl Into<Id>, text: impl Into<Arc<str>>, grade: f64) -> Self {
        Self { id: id.into(), text: text.into(), grade }
    }
}

/// Two members of a group were graded differently by one grader, so their work cannot be one submission.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the members of `{group}` have different grades from `{}`", .grader.as_deref().unwrap_or("the teacher"))]
#[non_exhaustive]
pub struct GroupConflict {
    /// The group's id.
    pub group: Id,
    /// The reviewer, or nothing for the staff.
    pub grader: Option<Id>,
}

/// One task that a class was set, with all that was handed in for it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// What the peers and the teacher grade on. Only essays can be graded without.
    pub scales: Option<Scales>,
    /// Whether the scales were inferred from the grades, since nothing stated them.
    pub is_scale_assumed: bool,
    /// What the model's grades are rounded to, in points of the teacher's scale.
    pub step: Option<f64>,
    /// Whether its work came as essays to be scored. See [`is_graded_from_text`](Self::is_graded_from_text).
    pub has_essays: bool,
    /// The criteria, in the file's order.
    pub rubric: Vec<Criterion>,
    /// Whether the teacher gave the rubric, so that a grade is the weighted sum of its points.
    pub is_summed_by_rubric: bool,
    /// Who is to review what. Empty unless the teacher gave an allocation.
    pub allocation: Vec<AllocatedReview>,
    /// The group of each student who is in one, by the student's id.
    pub groups: BTreeMap<Id, Id>,
    /// The texts that essays are written about.
    pub material: Vec<Arc<str>>,
    /// A model answer, or the points that earn marks, which the essays are held against.
    pub model_answer: Option<Arc<str>>,
    /// The name or the folder of the encoder that the essays are read with.
    pub encoder: Option<String>,
    /// Someone else's marks of the essays, on any scale, by the id of the submission or else of the example.
    pub opinions: BTreeMap<Id, f64>,
    /// Scored essays that teach the scorer, in the order of their ids.
    pub examples: Vec<ScoredExample>,
    /// By id.
    pub submissions: BTreeMap<Id, Submission>,
}

impl Assignment {
    /// An assignment on these scales, with no submission yet.
    pub fn new(scales: impl Into<Scales>) -> Self {
        Self { scales: Some(scales.into()), ..Self::default() }
    }

    /// Whether the essay scorer gives its grades. Where there are both essays and peer reviews, the reviews do.
    pub fn is_graded_from_text(&self) -> bool {
        let is_unreviewed = |submission: &Submission| {
            submission.counted_reviews().next().is_none() && submission.struck_reviews.is_empty()
        };
        self.has_essays && self.submissions.values().all(is_unreviewed)
    }

    /// The allocated reviews that have not been given.
    pub fn outstanding_reviews(&self) -> impl Iterator<Item = &AllocatedReview> {
        self.allocation.iter().filter(|due| {
            let Some(work) = self.submissions.get(&due.submission) else { return true };
            let is_struck_out = work.struck_reviews.iter().any(|review| review.grader == due.grader);
            !is_struck_out && work.review_by(&due.grader).is_none_or(|review| review.grade.is_none())
        })
    }

    /// The submission with this id, which is added if there is none.
    pub fn submission_mut(&mut self, id: impl Into<Id>) -> &mut Submission {
        self.submissions.entry(id.into()).or_default()
    }

    /// Takes on what a later file says of the same assignment, and keeps what that file leaves out.
    ///
    /// The scales and the step stay as they are, and no grade is converted.
    pub fn update(&mut self, later: &Self) {
        self.has_essays |= later.has_essays;
        if !later.rubric.is_empty() && (later.is_summed_by_rubric || !self.is_summed_by_rubric) {
            self.rubric.clone_from(&later.rubric);
            self.is_summed_by_rubric = later.is_summed_by_rubric;
        }
        if !later.allocation.is_empty() {
            self.allocation.clone_from(&later.allocation);
        }
        self.groups.extend(later.groups.clone());
        for text in &later.material {
            if !self.material.contains(text) {
                self.material.push(Arc::clone(text));
            }
        }
        self.model_answer = later.model_answer.clone().or(self.model_answer.take());
        self.encoder = later.encoder.clone().or(self.encoder.take());
        self.opinions.extend(later.opinions.clone());
        for example in &later.examples {
            match self.examples.binary_search_by(|other| other.id.cmp(&example.id)) {
                Ok(index) => self.examples[index] = example.clone(),
                Err(index) => self.examples.insert(index, example.clone()),
            }
        }
        for (id, submission) in &later.submissions {
            self.submission_mut(Arc::clone(id)).update(submission);
        }
    }

    /// Makes one submission of the work of each group's members, under the group's id.
    ///
    /// # Errors
    /// A grader gave two members different grades. The groups are formed all the same, with the grade of the member
    /// whose id comes last.
    pub fn form_groups(&mut self) -> Result<(), GroupConflict> {
        let mut outcome = Ok(());
        for (member, group) in self.groups.iter().filter(|(member, group)| member != group) {
            let Some(mut members_work) = self.submissions.remove(member) else { continue };
            let groups_work = self.submissions.entry(Arc::clone(group)).or_default();
            outcome = outcome.and(check_same_grades(group, groups_work, &members_work));
            // A blank review of one member does not withdraw the same grader's review of another.
            members_work
                .reviews
                .retain(|review| review.grade.is_some() || groups_work.review_by(&review.grader).is_none());
            for author in std::mem::take(&mut members_work.authors) {
                groups_work.add_author(author);
            }
            groups_work.add_author(Arc::clone(member));
            groups_work.update(&members_work);
        }
        outcome
    }
}

fn check_same_grades(group: &Id, first: &Submission, second: &Submission) -> Result<(), GroupConflict> {
    let conflict = |grader: Option<&Id>| GroupConflict { group: Arc::clone(group), grader: grader.cloned() };
    for review in second.counted_reviews() {
        let other_grade = first.review_by(&review.grader).and_then(|other| other.grade);
        if other_grade.is_some() && other_grade != review.grade {
            return Err(conflict(Some(&review.grader)));
        }
    }
    match (&first.staff_grade, &second.staff_grade) {
        (Some(first), Some(second)) if first.grade != second.grade => Err(conflict(None)),
        _ => Ok(()),
    }
}
