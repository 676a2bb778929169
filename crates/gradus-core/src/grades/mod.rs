//! What every model's fit has in common.

mod convergence;
mod origin;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::convergence::Convergence;
use self::origin::Origin;
use crate::{Class, Estimate, FormatVersion, GraderId, Roster, Scale, SubmissionId};

/// The 95th percentile of the standard normal distribution.
const Z_95: f64 = 1.644_853_626_951_472_2;

/// How far above the others a grader marks: in points from [`Grades::find_bias`], and elsewhere as a share of the
/// peers' scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bias {
    /// The best estimate of the bias.
    pub mean: f64,
    /// The standard deviation of that estimate.
    pub sd: f64,
}

impl Bias {
    /// A bias with this estimate and standard deviation, both as shares of the peers' scale.
    pub fn new(mean: f64, sd: f64) -> Self {
        Self { mean, sd }
    }

    /// The 90% interval, if the estimate's error is normal.
    pub fn interval(&self) -> (f64, f64) {
        (self.mean - Z_95 * self.sd, self.mean + Z_95 * self.sd)
    }
}

/// An estimate for each submission, and what was learned of each grader.
///
/// It holds the class's names, so a saved one is read without the class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grades {
    format: FormatVersion<1>,
    roster: Arc<Roster>,
    estimates: Vec<Option<Estimate>>,
    biases: Vec<Option<Bias>>,
    notes: Vec<String>,
    warnings: Vec<String>,
    convergence: Option<Convergence>,
    #[serde(skip)]
    origin: Origin,
}

impl Grades {
    /// Asks `estimate` about each reviewed submission that the teacher has not graded, given the teacher's scale.
    ///
    /// So no model can change a teacher's grade, or make up a grade for work that nobody has seen.
    pub fn new(class: &Class, mut estimate: impl FnMut(SubmissionId, Scale) -> Option<Estimate>) -> Self {
        let estimate_of = |submission: SubmissionId| {
            let scale = class.roster.scales(submission).teacher;
            match class.teacher_grade(submission) {
                Some(grade) => Some(Estimate::from_teacher(scale, grade)),
                None if class.reviews_of(submission).is_empty() => None,
                None => estimate(submission, scale)
                    .filter(|estimate| estimate.grade().is_finite() && estimate.sd().is_finite()),
            }
        };
        Self {
            format: FormatVersion,
            roster: Arc::clone(&class.roster),
            estimates: class.roster.submissions().map(estimate_of).collect(),
            biases: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            convergence: None,
            origin: Origin::of(class),
        }
    }

    /// Adds each grader's bias.
    pub fn with_biases(self, bias: impl FnMut(GraderId) -> Option<Bias>) -> Self {
        Self { biases: self.roster.graders().map(bias).collect(), ..self }
    }

    /// Adds a remark on how the grades were computed.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds something that a reader of the grades must know.
    pub fn with_warning(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }

    /// Adds a sampler's diagnostics, and a warning if they are poor.
    pub fn with_convergence(mut self, convergence: Convergence) -> Self {
        self.convergence = Some(convergence);
        if !convergence.is_poor() {
            return self;
        }
        self.with_warning(format!("poor convergence ({convergence}): check these grades against another model's"))
    }

    pub(crate) fn estimates_mut(&mut self) -> impl Iterator<Item = &mut Estimate> {
        self.estimates.iter_mut().flatten()
    }

    /// Whether these were fitted to the reviews of this class, whatever its teacher's grades.
    ///
    /// Grades that were saved and loaded are known only by their names and scales.
    pub fn is_of(&self, class: &Class) -> bool {
        self.roster == class.roster && self.origin.may_be(class)
    }

    /// The names and ids of the class that was fitted.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The estimate of a submission's grade. `None` for a submission with no grade from anyone.
    pub fn get(&self, submission: SubmissionId) -> Option<&Estimate> {
        self.estimates.get(submission.index())?.as_ref()
    }

    /// The estimate of a submission's grade, found by its assignment's name and its own.
    pub fn find(&self, assignment: &str, submission: &str) -> Option<&Estimate> {
        self.get(self.roster.submission(assignment, submission)?)
    }

    /// A grader's bias, found by name, in points of the scale on which the peers mark an assignment.
    pub fn find_bias(&self, assignment: &str, grader: &str) -> Option<Bias> {
        let Bias { mean, sd } = self.bias(self.roster.grader(grader)?)?;
        let range = self.roster.find_scales(assignment)?.peer.range();
        Some(Bias { mean: mean * range, sd: sd * range })
    }

    /// A grader's bias as a share of the peers' scale, which serves all assignments, if the model has such a notion.
    pub fn bias(&self, grader: GraderId) -> Option<Bias> {
        self.biases.get(grader.index()).copied().flatten()
    }

    /// Remarks on how the grades were computed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What a reader of the grades must know.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The sampler's diagnostics, if a sampler ran.
    pub fn convergence(&self) -> Option<Convergence> {
        self.convergence
    }
}
