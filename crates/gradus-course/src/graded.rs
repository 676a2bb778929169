//! Grading a class, and all that the teacher should be told about the result.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use gradus_core::evaluate::{ENOUGH_GRADES, HeldOut, Verdict};
use gradus_core::graders::{Record, records};
use gradus_core::queue::{Choice, Policy, forecast};
use gradus_core::{Class, Fit, FitError, Grades, Model, Run, SubmissionId, Unit};
use gradus_io::{Labels, Published};

use crate::Method;

/// A verdict, or the width of the intervals, gains nothing from more held-out grades than this.
const ENOUGH_HELD_OUT: usize = 500;
const FORECAST_AFTER: [usize; 3] = [5, 10, 20];

/// What the teacher chooses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The model.
    pub method: Method,
    /// Whether an author's other submissions count, in the models that can use them.
    pub author_history: bool,
    /// Rounds the model's grades to its multiples, and never the teacher's.
    pub step: Option<f64>,
    /// Gives each grade its letter too.
    pub letters: Option<Labels>,
}

impl Options {
    /// The defaults with another model.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// A class with its grades, whose intervals are for the grade that the teacher would give.
#[derive(Clone)]
pub struct Graded {
    pub(crate) class: Class,
    /// Nothing for a class with no review.
    pub(crate) fit: Option<Arc<dyn Fit>>,
    pub(crate) grades: Grades,
    pub(crate) options: Options,
    pub(crate) held_out: HeldOut,
    pub(crate) verdict: Verdict,
    pub(crate) published: BTreeMap<SubmissionId, Published>,
    pub(crate) seed: u64,
    records: OnceLock<Vec<Record>>,
}

/// Runs `work` as the stretch from `start` to `end` of a run's progress.
pub(crate) fn stage<T>(run: &Run<'_>, start: f64, end: f64, work: impl FnOnce(&Run<'_>) -> T) -> T {
    work(&run.watch(&|done| run.progress(start + (end - start) * done).is_ok()))
}

impl Graded {
    /// Fits the model, and checks it against the teacher's grades by holding them out in turn.
    pub fn new(class: &Class, options: &Options, run: &Run<'_>) -> Result<Self, FitError> {
        let (method, model) = (options.method, options.method.model(options)?);
        let checked = method.widened || class.anchors().count() >= ENOUGH_GRADES;
        let (mut fit, mut held_out) = (None::<Arc<dyn Fit>>, HeldOut::default());
        if !class.reviews().is_empty() {
            let split = if checked && class.anchors().next().is_some() { 0.55 } else { 1.0 };
            fit = Some(stage(run, 0.0, split, |run| model.fit(class, run))?.into());
            if checked {
                held_out = stage(run, split, 1.0, |run| HeldOut::of(&model, class, run, ENOUGH_HELD_OUT))?;
            }
        }
        let mut grades = fit.as_ref().map_or_else(|| Grades::new(class, |_, _| None), |fit| fit.grades().clone());
        if method.widened {
            (grades, held_out) = (held_out.widen(grades), held_out.widened());
        }
        let peer_mean = HeldOut::of(&Method::MEAN.model(options)?, class, &Run::new(run.seed()), ENOUGH_HELD_OUT)?;
        let warnings = (method.caveat)(class).map(str::to_owned).into_iter().chain(class_warnings(class));
        let (grades, verdict) =
            (warnings.fold(grades, Grades::with_warning), Verdict::new(class, &held_out, &peer_mean));
        let (class, options, published) = (class.clone(), options.clone(), BTreeMap::new());
        Ok(Self {
            class,
            fit,
            grades,
            options,
            held_out,
            verdict,
            published,
            seed: run.seed(),
            records: OnceLock::new(),
        })
    }

    /// Keeps the grades that students have seen, unless the teacher has given their own. The model never sees them.
    pub fn keeping(self, published: impl IntoIterator<Item = (SubmissionId, Published)>) -> Self {
        Self { published: published.into_iter().collect(), ..self }
    }

    /// The model's grades, with their notes and warnings: not rounded, and regardless of what was published.
    pub fn grades(&self) -> &Grades {
        &self.grades
    }

    /// Whether they can be trusted.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Worked out on first use: the graders' table and the report both need them, and most runs neither.
    pub(crate) fn records(&self) -> &[Record] {
        self.records.get_or_init(|| records(&self.class, &self.grades))
    }

    /// What to grade next.
    pub fn queue(&self, policy: Policy, count: usize) -> Vec<Choice> {
        policy.choose(&self.class, &self.grades, count, self.seed)
    }

    /// What 5, 10 and 20 more grades would buy, as a sentence. Nothing if no estimate is left to improve.
    pub fn forecast(&self, policy: Policy) -> Option<String> {
        let queue = self.queue(policy, FORECAST_AFTER[2]);
        let (errors, unit) = (forecast(&self.class, &self.grades, &queue), Unit::of(self.class.roster()));
        let mut counts = FORECAST_AFTER.map(|count| count.min(queue.len())).to_vec();
        counts.dedup();
        let after: Vec<String> =
            counts.iter().map(|&count| format!("{} after {count}", unit.show(errors[count]))).collect();
        (errors[0] > 0.0).then(|| {
            format!(
                "The class's expected error is {} now; with more grades of yours, {}.",
                unit.show(errors[0]),
                after.join(", ")
            )
        })
    }
}

fn class_warnings(class: &Class) -> Vec<String> {
    let (roster, mut warnings) = (class.roster(), Vec::new());
    let mut unseen =
        roster.submissions().filter(|&id| class.reviews_of(id).is_empty() && class.teacher_grade(id).is_none());
    if let Some(first) = unseen.next() {
        let others = match unseen.count() {
            0 => String::new(),
            more => format!(" or {more} more"),
        };
        warnings.push(format!(
            "there is no peer review of {}{others}, and so no grade: `gradus next` lists such work first",
            roster.label(first)
        ));
    }
    let mut reviewed: Vec<_> = class.reviews().iter().map(|review| roster.assignment_of(review.submission)).collect();
    reviewed.dedup();
    let parts = class.parts();
    if parts > reviewed.len() {
        warnings.push(format!(
            "the class falls into {parts} parts with no grader in common, so a kind part cannot be told from a strong one: \
             grade some work in each"
        ));
    }
    if class.reviews().len() > 1 && class.reviews().iter().all(|review| review.share == class.reviews()[0].share) {
        warnings.push("every review gives the same mark, so the peers tell no submission from another".to_owned());
    }
    warnings
}
