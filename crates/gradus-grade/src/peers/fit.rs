//! A model fitted to all peer reviews, and checked against the teacher's grades.

use std::fmt;
use std::sync::OnceLock;

use gradus_core::diagnostic::Kind;
use gradus_core::evaluate::{Check, ENOUGH_GRADES, HeldOut, Verdict};
use gradus_core::graders::{Record, records};
use gradus_core::queue::{Choice, Policy, forecast};
use gradus_core::rounding::{Step, tidy};
use gradus_core::{Account, Class, Diagnostic, Estimate, Fit, FitError, Grades, Mean, Model, Run, SubmissionId};

use crate::method::Method;
use crate::outcome::Grade;
use crate::progress::stage;
use crate::settings::Settings;

/// A verdict, or the width of the intervals, gains little from more held-out grades than this. Chosen by hand.
const ENOUGH_HELD_OUT: usize = 500;
/// The share of the progress that the fit itself gets, when cross-validation follows it. Chosen by hand.
const FIT_SHARE_OF_PROGRESS: f64 = 0.55;

/// The one fit behind all peer-reviewed assignments.
pub struct PeerFit {
    class: Class,
    method: Method,
    author_history: bool,
    seed: u64,
    /// For a class with no review, the teacher's grades alone.
    fit: Box<dyn Fit>,
    /// The fit's grades with wider intervals, where the method needs them.
    widened_grades: Option<Grades>,
    held_out: HeldOut,
    /// One for each assignment of the class.
    checks: Vec<Check>,
    comparison: OnceLock<Verdict>,
    graders: OnceLock<Vec<Record>>,
    whole_queue: OnceLock<Vec<Choice>>,
}

impl PeerFit {
    /// Fits the model, and checks it against the teacher's grades by holding them out in turn.
    ///
    /// The fit may begin where `start` ended. The held-out ones never do, since that has seen their grades.
    pub(crate) fn new(
        class: Class,
        settings: &Settings,
        start: Option<&Self>,
        run: &Run<'_>,
    ) -> Result<Self, FitError> {
        let method = settings.method;
        let model = settings.model()?;
        let anchors = class.anchors().count();
        let needs_held_out = method.needs_widening || anchors >= ENOUGH_GRADES || !method.samples();

        let has_reviews = !class.reviews().is_empty();
        let split = if needs_held_out && anchors > 0 { FIT_SHARE_OF_PROGRESS } else { 1.0 };
        let fit: Box<dyn Fit> = if has_reviews {
            stage(run, 0.0..split, |run| match start {
                Some(start) => model.refit(&class, &start.fit, run),
                None => model.fit(&class, run),
            })?
        } else {
            Box::new(Grades::new(&class, |_, _| None))
        };
        let mut held_out = HeldOut::default();
        if has_reviews && needs_held_out {
            held_out = stage(run, split..1.0, |run| HeldOut::of(&model, &class, run, wanted_cases(&class, method)))?;
        }

        let mut widened_grades = None;
        if method.needs_widening {
            widened_grades = Some(held_out.widen(fit.grades().clone()));
            held_out = held_out.widened();
        }
        let checks =
            Check::of_each_assignment(&class, &held_out, Some(widened_grades.as_ref().unwrap_or(fit.grades())));
        Ok(Self {
            method,
            author_history: settings.author_history,
            seed: run.seed(),
            fit,
            widened_grades,
            checks,
            comparison: OnceLock::new(),
            held_out,
            graders: OnceLock::new(),
            whole_queue: OnceLock::new(),
            class,
        })
    }

    /// Whether fitting a class with the same reviews would give this fit again.
    pub(crate) fn serves(&self, class: &Class, settings: &Settings, seed: u64) -> bool {
        let has_same_grade = |id| class.teacher_grade(id) == self.class.teacher_grade(id);
        self.method == settings.method
            && self.author_history == settings.author_history
            && self.seed == seed
            && class.roster().submissions().all(has_same_grade)
    }

    /// The reviews and the teacher's grades that the model saw.
    pub fn class(&self) -> &Class {
        &self.class
    }

    /// The model's estimates: not rounded, and regardless of what was published.
    pub fn grades(&self) -> &Grades {
        self.widened_grades.as_ref().unwrap_or_else(|| self.fit.grades())
    }

    /// The teacher's grades, each with its prediction from a fit that did not have it.
    pub fn held_out(&self) -> &HeldOut {
        &self.held_out
    }

    /// How the model compares with the peers' mean, over all peer-reviewed assignments. It is worked out on first use.
    pub fn comparison_with_mean(&self) -> Verdict {
        *self.comparison.get_or_init(|| {
            let peer_mean =
                HeldOut::of(&Mean, &self.class, &Run::new(self.seed), wanted_cases(&self.class, self.method));
            Verdict::new(&self.class, &self.held_out, &peer_mean.unwrap_or_default())
        })
    }

    /// The check of the assignment that these submissions are of.
    pub(crate) fn check(&self, ids: &[SubmissionId]) -> Check {
        ids.first().map_or_else(Check::without_grades, |&id| self.checks[self.class.roster().assignment_of(id).index()])
    }

    /// What the model would give a submission if it had no grade of the teacher's for it.
    pub(crate) fn unaided_estimate(&self, id: SubmissionId) -> Option<&Estimate> {
        self.grades().get(id).filter(|estimate| !estimate.is_teachers()).or_else(|| self.held_out.estimate(id))
    }

    /// Each grader's record, in the order of their ids. They are worked out on first use.
    pub fn graders(&self) -> &[Record] {
        self.graders.get_or_init(|| records(&self.class, self.grades()))
    }

    /// Up to `count` submissions for the teacher to grade, the most useful first.
    pub fn choose(&self, policy: Policy, count: usize) -> Vec<Choice> {
        policy.choose(&self.class, self.grades(), count, self.seed)
    }

    /// The expected error over all peer-reviewed work, as a share of the scale: now, and after each of up to `count`
    /// more grades of the teacher's.
    pub fn forecast(&self, policy: Policy, count: usize) -> Vec<f64> {
        forecast(&self.class, self.grades(), &self.choose(policy, count))
    }

    pub(crate) fn whole_queue(&self) -> &[Choice] {
        self.whole_queue.get_or_init(|| self.choose(Policy::default(), self.class.roster().submissions().len()))
    }

    pub(crate) fn method(&self) -> Method {
        self.method
    }

    /// As if nothing were published. A step rounds the grade to the nearest multiple, and the interval outward.
    pub(crate) fn fresh_grade(&self, id: SubmissionId, step: Option<Step>) -> Option<Grade> {
        let estimate = self.grades().get(id)?;
        if estimate.is_teachers() {
            return Some(Grade::of_teacher(estimate.grade()));
        }
        let (low, high) = estimate.interval();
        let unrounded = |value: f64| estimate.scale().clamp(tidy(value));
        Some(match step {
            Some(step) => Grade::of_model(step.nearest(estimate.grade()), step.outward((low, high))),
            None => Grade::of_model(unrounded(estimate.grade()), (unrounded(low), unrounded(high))),
        })
    }

    /// How the model came to a grade. Nothing where it gave none.
    pub(crate) fn account(&self, id: SubmissionId) -> Option<Account> {
        self.grades().get(id).filter(|estimate| !estimate.is_teachers())?;
        Some(self.fit.account(&self.class, id))
    }

    /// The model's own notes and warnings.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let grades = self.grades();
        let mut diagnostics = Vec::new();
        diagnostics.extend(grades.notes().iter().map(|note| Diagnostic::note(Kind::Model, note)));
        diagnostics.extend(grades.warnings().iter().map(|warning| Diagnostic::warning(Kind::Model, warning)));
        diagnostics.extend((self.method.caveat)(&self.class));
        diagnostics
    }
}

/// Every grade is held out, so that each assignment has its check and each slip is found. A sampler stops early in a
/// large class of one assignment, since each fold takes it as long as the fit.
fn wanted_cases(class: &Class, method: Method) -> usize {
    if method.samples() && class.roster().assignments().len() == 1 { ENOUGH_HELD_OUT } else { usize::MAX }
}

impl fmt::Debug for PeerFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PeerFit").field("method", &self.method.name()).field("seed", &self.seed).finish_non_exhaustive()
    }
}
