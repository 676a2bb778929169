//! What every model's fit has in common.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Class, Estimate, FormatVersion, GraderId, Roster, Scale, SubmissionId};

/// How far above the others a grader marks, as a share of the peers' scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bias {
    /// The best guess.
    pub mean: f64,
    /// Its uncertainty.
    pub sd: f64,
}

impl Bias {
    /// Both in shares of the scale.
    pub fn new(mean: f64, sd: f64) -> Self {
        Self { mean, sd }
    }
}

/// The worst diagnostics of a sampler's run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Convergence {
    /// Draws of all chains together.
    pub draws: usize,
    /// Those whose trajectory diverged.
    pub divergences: usize,
    /// The largest R-hat.
    pub max_rhat: f64,
    /// The least bulk effective sample size.
    pub min_ess: f64,
}

impl Convergence {
    /// From a sampler's own diagnostics.
    pub fn new(draws: usize, divergences: usize, max_rhat: f64, min_ess: f64) -> Self {
        Self { draws, divergences, max_rhat, min_ess }
    }

    /// Any divergence, R-hat above 1.05, or under 100 effective draws.
    ///
    /// These are the worst of hundreds of parameters, so the bounds are wider than the usual ones for a single one.
    pub fn is_poor(&self) -> bool {
        !(self.divergences == 0 && self.max_rhat <= 1.05 && self.min_ess >= 100.0)
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { draws, divergences, max_rhat, min_ess } = self;
        let rhat = max_rhat.min(999.0);
        write!(f, "{divergences} of {draws} draws diverged, R-hat up to {rhat:.3}, least effective size {min_ess:.0}")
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
}

impl Grades {
    /// Asks `estimate` about each reviewed submission that the teacher has not graded, given the teacher's scale.
    ///
    /// So no model can change a teacher's grade, or make up a grade for work that nobody has seen.
    pub fn new(class: &Class, mut estimate: impl FnMut(SubmissionId, Scale) -> Option<Estimate>) -> Self {
        let one = |submission: SubmissionId| {
            let scale = class.roster.scales(submission).teacher;
            match class.teacher_grade(submission) {
                Some(grade) => Some(Estimate::from_teacher(scale, grade)),
                None if class.reviews_of(submission).is_empty() => None,
                None => estimate(submission, scale).filter(|e| e.grade().is_finite() && e.sd().is_finite()),
            }
        };
        let (roster, estimates) = (Arc::clone(&class.roster), class.roster.submissions().map(one).collect());
        let (biases, notes, warnings) = Default::default();
        Self { format: FormatVersion, roster, estimates, biases, notes, warnings, convergence: None }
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

    /// The names and ids of the class that was fitted.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The estimate, or nothing for a submission with no grade from anyone.
    pub fn get(&self, submission: SubmissionId) -> Option<&Estimate> {
        self.estimates.get(submission.index())?.as_ref()
    }

    /// The same by name.
    pub fn find(&self, assignment: &str, submission: &str) -> Option<&Estimate> {
        self.get(self.roster.submission(assignment, submission)?)
    }

    /// A grader's bias, if the model has such a notion.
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

    /// The diagnostics, if a sampler ran.
    pub fn convergence(&self) -> Option<Convergence> {
        self.convergence
    }
}
