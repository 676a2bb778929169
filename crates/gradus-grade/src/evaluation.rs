//! Every model of peer reviews against the teacher's grades that it was not shown.

use gradus_core::diagnostic::Kind;
use gradus_core::evaluate::{Change, Check, HeldOut, Score, Verdict};
use gradus_core::{Class, Diagnostic, Estimate, FitError, Records, Run, SubmissionId, Unit};

use crate::comparison::{Comparison, OwnFolds};
use crate::error::GradeError;
use crate::method::Method;
use crate::progress::stage;
use crate::settings::Settings;

/// How many times longer a sampler takes than another model, for showing progress only. Chosen by hand.
const SAMPLER_COST: f64 = 20.0;

/// How one model did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelScore {
    /// The model.
    pub method: Method,
    /// Its errors, as shares of the scale. Nothing without a held-out grade.
    pub score: Option<Score>,
    /// How much larger its RMSE is than the peer mean's.
    pub change_from_mean: Option<Change>,
}

/// One of the teacher's grades, and a model's estimate of it from a fit that did not have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The model.
    pub method: Method,
    /// The assignment's name.
    pub assignment: String,
    /// The submission's id.
    pub submission: String,
    /// The name of the fold that the grade was hidden in. Folds that are dealt by the seed are numbered from 1.
    pub fold: String,
    /// The teacher's grade.
    pub teacher: f64,
    /// The model's grade and interval, on the same scale.
    pub estimate: Estimate,
}

/// All models, cross-validated on the same folds of one class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// In the order of [`Method::ALL`].
    pub models: Vec<ModelScore>,
    /// Every held-out prediction, by model, assignment and submission.
    pub predictions: Vec<Prediction>,
    /// What the errors are told in.
    pub unit: Unit,
    /// How the model of the settings compares with the peers' mean.
    pub verdict: Verdict,
    /// Each assignment's name, and whether the model of the settings beats one grade for everyone there.
    pub checks: Vec<(String, Check)>,
    /// Which models and grades were left out, and why.
    pub diagnostics: Vec<Diagnostic>,
}

impl Evaluation {
    /// Compares the models on the peer-reviewed assignments.
    ///
    /// # Errors
    /// The reviews do not make a class, or a fit fails or is cancelled.
    pub fn new(records: &Records, settings: &Settings, run: &Run<'_>) -> Result<Self, GradeError> {
        Self::of_comparison(records, settings, &Comparison::default(), run)
    }

    /// Compares chosen models, or on the caller's own folds.
    ///
    /// # Errors
    /// The reviews do not make a class, the folds hide no grade, or a fit fails or is cancelled.
    pub fn of_comparison(
        records: &Records,
        settings: &Settings,
        comparison: &Comparison,
        run: &Run<'_>,
    ) -> Result<Self, GradeError> {
        Ok(Self::compare(&records.class(settings.count_self_reviews)?, settings, comparison, run)?)
    }

    /// Compares the models on a bare class. One that is slow on it or unsuited to it is left out, unless the settings
    /// choose it.
    ///
    /// # Errors
    /// A fit fails or is cancelled.
    pub fn of_class(class: &Class, settings: &Settings, run: &Run<'_>) -> Result<Self, FitError> {
        Self::compare(class, settings, &Comparison::default(), run)
    }

    fn compare(class: &Class, settings: &Settings, comparison: &Comparison, run: &Run<'_>) -> Result<Self, FitError> {
        let mut diagnostics = Vec::new();
        let methods = comparison.methods_for(class, settings.method, &mut diagnostics);
        let own_folds = comparison.folds.as_ref().map(|folds| OwnFolds::new(class, folds)).transpose()?;
        diagnostics.extend(own_folds.iter().flat_map(OwnFolds::notes));

        let cost = |method: Method| if method.samples() { SAMPLER_COST } else { 1.0 };
        let total_cost: f64 = methods.iter().copied().map(cost).sum();
        let mut spent = 0.0;
        let mut predictions: Vec<(Method, HeldOut)> = Vec::new();
        for method in methods {
            let model = method.model(settings.author_history)?;
            let stretch = spent / total_cost..(spent + cost(method)) / total_cost;
            spent += cost(method);
            let outcome = stage(run, stretch, |run| match &own_folds {
                Some(folds) => HeldOut::of_folds(&model, class, run, |submission| folds.number_of(submission)),
                None => HeldOut::of(&model, class, run, usize::MAX),
            });
            match outcome {
                Ok(held_out) if method.needs_widening => predictions.push((method, held_out.widened())),
                Ok(held_out) => predictions.push((method, held_out)),
                Err(FitError::Unsuited(reason)) if method != settings.method => {
                    diagnostics.push(Diagnostic::note(Kind::Model, format!("{method} is left out: {reason}")));
                }
                Err(error) => return Err(error),
            }
        }

        let no_predictions = HeldOut::default();
        let predictions_of = |wanted: Method| {
            let found = predictions.iter().find(|(method, _)| *method == wanted);
            found.map_or(&no_predictions, |(_, held_out)| held_out)
        };
        let peer_mean = predictions_of(Method::MEAN);
        let model_score = |(method, held_out): &(Method, HeldOut)| ModelScore {
            method: *method,
            score: held_out.score(),
            change_from_mean: held_out.change_from(peer_mean),
        };
        let roster = class.roster();
        let names = roster.assignments().map(|id| roster.assignment_name(id).to_owned());
        let checks = Check::of_each_assignment(class, predictions_of(settings.method), None);
        Ok(Self {
            checks: names.zip(checks).collect(),
            models: predictions.iter().map(model_score).collect(),
            predictions: predictions
                .iter()
                .flat_map(|(method, held_out)| list_predictions(class, *method, held_out, own_folds.as_ref()))
                .collect(),
            unit: Unit::of(class.roster()),
            verdict: Verdict::new(class, predictions_of(settings.method), peer_mean),
            diagnostics,
        })
    }
}

fn list_predictions(
    class: &Class,
    method: Method,
    held_out: &HeldOut,
    own_folds: Option<&OwnFolds<'_>>,
) -> Vec<Prediction> {
    let prediction = |(id, teacher, _): (SubmissionId, f64, f64)| {
        let (assignment, submission) = class.roster().submission_name(id);
        let fold = match own_folds {
            Some(folds) => folds.name_of(id)?.to_owned(),
            None => (held_out.fold(id)? + 1).to_string(),
        };
        Some(Prediction {
            method,
            assignment: assignment.to_owned(),
            submission: submission.to_owned(),
            fold,
            teacher,
            estimate: held_out.estimate(id)?.clone(),
        })
    };
    held_out.cases().filter_map(prediction).collect()
}
