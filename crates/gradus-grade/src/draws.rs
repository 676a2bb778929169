//! The draws of a Bayesian model of peer reviews, with names on every axis.

use bayes_core::{Nuts, Posterior, Transition};
use gradus_core::diagnostic::{Kind, listed};
use gradus_core::{Class, Diagnostic, FitError, Records, Run, Scale, SettingError};
use ndarray::{Array3, ArrayD, Axis};
use pg_bivariate::{BivariateSettings, Form};
use pg1_bias::Pg1Settings;

use crate::error::GradeError;
use crate::method::Method;
use crate::settings::Settings;
use crate::staff;

/// The most chains × draws × reviews. Chosen by hand: the log-likelihood alone then takes 3.2 GB.
const MAX_POINTWISE_VALUES: usize = 400_000_000;
/// The most chains. Chosen by hand: a larger number is a slip.
const MAX_CHAINS: usize = 1024;
/// The variable that holds the true grades, in both networks.
const TRUE_GRADES: &str = "s";

/// For how long to sample. What is not given is the model's own default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// The number of chains.
    pub chains: Option<usize>,
    /// The iterations of each chain that tune it, and are not kept.
    pub warmup: Option<usize>,
    /// The draws that are kept of each chain.
    pub draws: Option<usize>,
    /// The mean acceptance that the step size is tuned to. Raise it against divergences.
    pub target_accept: Option<f64>,
}

impl Sampling {
    /// Puts these choices over a model's own, if the draws for this class will fit in memory.
    fn apply(self, nuts: &mut Nuts, class: &Class) -> Result<(), FitError> {
        nuts.chains = self.chains.unwrap_or(nuts.chains);
        nuts.warmup = self.warmup.unwrap_or(nuts.warmup);
        nuts.draws = self.draws.unwrap_or(nuts.draws);
        nuts.target_accept = self.target_accept.unwrap_or(nuts.target_accept);
        let pointwise_values = nuts.chains.saturating_mul(nuts.draws).saturating_mul(class.reviews().len());
        if nuts.chains > MAX_CHAINS || pointwise_values > MAX_POINTWISE_VALUES {
            return Err(FitError::Unsuited(format!(
                "there can be {MAX_CHAINS} chains, and chains × draws × reviews can be {MAX_POINTWISE_VALUES}: take fewer"
            )));
        }
        Ok(())
    }
}

/// The draws of one scalar or vector.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnVariable {
    /// Its name in the model's formulas.
    pub name: String,
    /// What a vector runs over, such as `grader`, and the label of each element. Nothing for a scalar.
    pub axis: Option<(&'static str, Vec<String>)>,
    /// Chain × draw, and then that axis.
    pub draws: ArrayD<f64>,
}

/// A run of NUTS on a class, with every draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draws {
    /// The model's variables, for marks that are put on 0..10. Last comes `grade`, which is `s` on the teacher's scale.
    pub variables: Vec<DrawnVariable>,
    /// The log-density of each of the class's reviews on its own scale, as chain × draw × review.
    pub log_likelihood: Array3<f64>,
    /// What the sampler did, by chain and draw.
    pub transitions: Vec<Vec<Transition>>,
    /// The reviews and the teacher's grades that the model saw.
    pub class: Class,
    /// What keeps the draws from being trusted.
    pub diagnostics: Vec<Diagnostic>,
}

impl Draws {
    /// Samples the model of the settings on the peer-reviewed assignments.
    ///
    /// # Errors
    /// The model has no sampler, the reviews do not make a class, chains × draws × reviews is over 400 million, or
    /// the run fails or is cancelled.
    pub fn new(records: &Records, settings: &Settings, sampling: Sampling, run: &Run<'_>) -> Result<Self, GradeError> {
        let method = settings.method;
        let Some(sample) = method.sample else {
            let samplers = listed(Method::ALL.iter().filter(|method| method.samples()).map(|method| method.name()));
            let error = Diagnostic::error(Kind::Model, format!("the model `{method}` has no draws"));
            return Err(error.with_advice(format!("choose one of {samplers}")).into());
        };
        let moderated = staff::moderated(records, &staff::markers(records));
        let class = moderated.as_ref().unwrap_or(records).class(settings.count_self_reviews)?;
        let mut draws = sample(&class, sampling, run)?;
        draws.diagnostics.extend((method.caveat)(&class));
        Ok(draws)
    }

    pub(crate) fn of_pg1(class: &Class, sampling: Sampling, run: &Run<'_>) -> Result<Self, FitError> {
        let mut settings = Pg1Settings::default();
        sampling.apply(&mut settings.nuts, class)?;
        let sampled = settings.check().map_err(refused)?.draws(class, run)?;
        Ok(Self::named(class, sampled.posterior(), sampled.log_likelihood()))
    }

    pub(crate) fn of_bivariate(form: Form, class: &Class, sampling: Sampling, run: &Run<'_>) -> Result<Self, FitError> {
        let mut settings = BivariateSettings::default();
        settings.form = form;
        sampling.apply(&mut settings.nuts, class)?;
        let sampled = settings.check().map_err(refused)?.draws(class, run)?;
        let mut draws = Self::named(class, sampled.posterior(), sampled.log_likelihood());
        if form != Form::Pooled {
            let message = "this model counts a review once for each pair that it is in, so leave-one-out is not valid";
            let warning = Diagnostic::warning(Kind::Model, message).with_advice("compare with `bivariate-pooled`");
            draws.diagnostics.push(warning);
        }
        Ok(draws)
    }

    fn named(class: &Class, posterior: &Posterior, log_likelihood: Array3<f64>) -> Self {
        let mut variables = Vec::new();
        for variable in posterior.variable_names().into_iter().filter_map(|name| posterior.variable(name)) {
            let axis = variable.labels.into_iter().next().map(|labels| (axis_name(&variable.name), labels));
            variables.push(DrawnVariable { name: variable.name, axis, draws: variable.draws });
        }
        let true_grades = variables.iter().find(|variable| variable.name == TRUE_GRADES);
        variables.extend(true_grades.map(|true_grades| on_teachers_scale(class, true_grades)));
        let as_warning = |problem| Diagnostic::warning(Kind::Model, format!("{problem}"));
        Self {
            variables,
            log_likelihood,
            transitions: posterior.transitions().to_vec(),
            class: class.clone(),
            diagnostics: posterior.problems().into_iter().map(as_warning).collect(),
        }
    }
}

fn refused(error: SettingError) -> FitError {
    FitError::Unsuited(error.to_string())
}

fn axis_name(variable: &str) -> &'static str {
    match variable {
        TRUE_GRADES => "submission",
        "rho" => "pair",
        _ => "grader",
    }
}

/// Both networks draw a true grade for each reviewed submission that the teacher has not graded, in the order of ids.
fn on_teachers_scale(class: &Class, true_grades: &DrawnVariable) -> DrawnVariable {
    let roster = class.roster();
    let ungraded =
        roster.submissions().filter(|&id| class.teacher_grade(id).is_none() && !class.reviews_of(id).is_empty());
    let mut grades = DrawnVariable { name: "grade".to_owned(), ..true_grades.clone() };
    for (id, mut draws) in ungraded.zip(grades.draws.axis_iter_mut(Axis(2))) {
        let scale = roster.scales(id).teacher;
        draws.mapv_inplace(|mark| scale.grade_at(Scale::TEN.share_of(mark)));
    }
    grades
}
