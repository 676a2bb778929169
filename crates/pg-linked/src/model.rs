//! The model: from a class, through the consensus and the link, to grades.

use std::sync::LazyLock;

use gradus_core::{Bias, Class, Estimate, FitError, FoldResult, Grades, Model, Run, Scale, SettingError, SubmissionId};
use rayon::prelude::*;

use crate::consensus::{self, Consensus};
use crate::constants::Constants;
use crate::fit::{Format, LinkedFit};
use crate::link::{Anchor, Link, Prediction};
use crate::predictors::ClassPredictors;
use crate::settings::LinkedSettings;
use crate::shifts::Shifts;

/// The degrees of freedom of the Student's t that gives a grade its interval. Chosen by hand: teachers agree closely
/// with most predictions, and far less with a few.
const PREDICTIVE_DEGREES_OF_FREEDOM: f64 = 6.0;
static STANDARD_QUANTILES: LazyLock<[f64; Estimate::LEVELS.len()]> =
    LazyLock::new(|| Estimate::student_quantiles(PREDICTIVE_DEGREES_OF_FREEDOM));
/// A note counts the reviews that are moved by more than this share of the scale.
const NOTED_TEMPERING: f64 = 0.1;
/// The largest size of a setting that is a coefficient. Chosen by hand, far beyond any useful value.
const MAX_COEFFICIENT: f64 = 10.0;
/// The share of the work that is reported as done once the link is learned. A rough guess.
const PROGRESS_AFTER_LINK: f64 = 0.95;

/// Predicts the teacher's grades from the peers' consensus, through a link that a few of the teacher's grades train.
///
/// All values are shares of their scale, from 0 to 1. There are two stages.
///
/// ```text
/// consensus:  review = assignment's level + submission's deviation + grader's bias + noise
/// link:       teacher's grade = tempered mean of the reviews + x·θ + assignment's offset + residual
/// ```
///
/// The consensus is a Gaussian random-effects model, whose three variances are set by empirical Bayes. A review that
/// lies far from the consensus is *tempered*: only a part of its distance counts. What counts never falls as the mark
/// rises, so a higher review does not lower a grade.
///
/// In the link, x holds a constant, the consensus within and between assignments, and the corrections for bias and
/// for shrinkage. The prediction is the Bayesian model average of Gaussian linear models
/// that differ in their priors on θ, on the offsets and on the residual, and in which of the teacher's grades they take
/// for slips.
///
/// # Source
/// The model is this project's own. Its consensus is PG1-bias (Eq. 10 to 13 of *Probabilistic Models for Competence
/// Assessment in Education*) with a level for each assignment and learned variances. Its priors were chosen on real
/// classes: `docs/models.md` lists them, and `docs/accuracy.md` has the classes and the errors.
///
/// # Example
/// The teacher grades six of seven essays, each 2 points below the peers. The seventh is lowered to match.
///
/// ```
/// use pg_linked::Linked;
/// use pg_linked::gradus_core::{Class, Fit, Model, Run, Scale};
///
/// let mut class = Class::builder(Scale::TEN);
/// for (essay, peer_mean) in [("a", 4.0), ("b", 5.0), ("c", 6.0), ("d", 7.0), ("e", 8.0), ("f", 8.5), ("g", 7.0)] {
///     class.review("week 1", essay, "ann", peer_mean - 0.5)?;
///     class.review("week 1", essay, "bob", peer_mean + 0.5)?;
///     if essay != "g" {
///         class.teacher_grade("week 1", essay, peer_mean - 2.0)?;
///     }
/// }
///
/// let fit = Linked::default().fit(&class.build()?, &Run::default())?;
/// let estimate = fit.grades().find("week 1", "g").ok_or("no grade")?;
/// assert!((estimate.grade() - 5.0).abs() < 0.3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Linked {
    settings: LinkedSettings,
    constants: Constants,
}

impl LinkedSettings {
    /// Makes the model that has these settings.
    ///
    /// # Errors
    /// A setting is outside its range. The error names it.
    pub fn check(self) -> Result<Linked, SettingError> {
        SettingError::require((0.0..=1.0).contains(&self.plain_share), "plain_share", "from 0 to 1")?;
        let coefficients =
            [("slope", self.slope), ("median_pull", self.median_pull), ("spread_weight", self.spread_weight)];
        for (name, value) in coefficients {
            SettingError::require(value.abs() <= MAX_COEFFICIENT, name, &format!("within ±{MAX_COEFFICIENT}"))?;
        }
        Ok(Linked { settings: self, constants: Constants::default() })
    }
}

impl Linked {
    /// The same model with other constants, for the study that chooses them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_constants(self, constants: Constants) -> Self {
        Self { constants, ..self }
    }

    /// The first stage, which reads no grade of the teacher's.
    fn agree(&self, class: &Class, run: &Run<'_>) -> Result<(Consensus, ClassPredictors), FitError> {
        let consensus = consensus::fit(class, &self.constants, run)?;
        let mut predictors = ClassPredictors::new(class, &consensus, &self.constants);
        if self.settings.author_history {
            predictors.add_history(class);
        }
        Ok((consensus, predictors))
    }

    /// The second stage, from the teacher's grades in `class` but for the `hidden` ones, which are in the order of ids.
    fn link(&self, class: &Class, predictors: &ClassPredictors, hidden: &[SubmissionId]) -> Link {
        let mut anchors = Vec::new();
        for submission in &predictors.submissions {
            let shown = class.teacher_share(submission.id).filter(|_| hidden.binary_search(&submission.id).is_err());
            anchors.extend(shown.map(|teacher_share| Anchor { predictors: submission, teacher_share }));
        }
        Link::learn(predictors, &anchors, &self.settings, &self.constants)
    }

    /// A Student's t with the link's mean, moved onto the scale, and the link's variance.
    fn estimate(&self, prediction: &Prediction, scale: Scale) -> Estimate {
        let mean = scale.share_of(scale.clamp(scale.grade_at(prediction.mean)));
        let sd = self.constants.interval_factor * prediction.variance.sqrt();
        let quantiles = STANDARD_QUANTILES.map(|quantile| mean + sd * quantile);
        Estimate::from_quantiles(scale, mean, sd, quantiles)
    }
}

impl Model for Linked {
    type Fit = LinkedFit;

    /// Fits a class. It uses no randomness, so the seed does not matter.
    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<LinkedFit, FitError> {
        let (consensus, predictors) = self.agree(class, run)?;
        let link = self.link(class, &predictors, &[]);
        run.progress(PROGRESS_AFTER_LINK)?;

        let grades = Grades::new(class, |id, scale| Some(self.estimate(&link.predict(predictors.get(id)?), scale)));
        let mut shifts = vec![Shifts::default(); class.roster().submissions().len()];
        for submission in &predictors.submissions {
            shifts[submission.id.index()] = link.shifts(submission);
        }
        // An account takes the link's share off every bias, and so leaves the rest of an unread one to the tempering.
        let tempering =
            |(index, mark)| consensus.tempering(mark) - (1.0 - link.bias_share()) * consensus.unread_bias(index);
        Ok(LinkedFit {
            format: Format::default(),
            settings: self.settings,
            grades: with_biases_and_note(grades, &consensus),
            review_weights: consensus.marks.iter().map(|mark| mark.weight).collect(),
            temperings: consensus.marks.iter().enumerate().map(tempering).collect(),
            plain_weight: link.plain_probability(),
            bias_share: link.bias_share(),
            shifts,
        })
    }

    /// The consensus is the same in every fold, so only the link is learned again.
    fn predict_folds(&self, class: &Class, folds: &[Vec<SubmissionId>], run: &Run<'_>) -> Option<FoldResult> {
        let predict_all = |(_, predictors): (Consensus, ClassPredictors)| {
            let predict_fold = |hidden: &Vec<SubmissionId>| {
                let link = self.link(class, &predictors, hidden);
                let estimate = |&id: &SubmissionId| {
                    Some(self.estimate(&link.predict(predictors.get(id)?), class.roster().scales(id).teacher))
                };
                hidden.iter().map(estimate).collect()
            };
            folds.par_iter().map(predict_fold).collect()
        };
        Some(self.agree(class, run).map(predict_all))
    }
}

/// Adds what the consensus found: each grader's bias, and a note on the reviews that were tempered most.
fn with_biases_and_note(grades: Grades, consensus: &Consensus) -> Grades {
    let grades = grades.with_biases(|grader| {
        let sd = consensus.posterior_variance_of_bias(grader.index()).sqrt();
        Some(Bias::new(consensus.biases[grader.index()], sd))
    });
    let moves = consensus
        .marks
        .iter()
        .enumerate()
        .map(|(index, mark)| consensus.tempering(mark) - consensus.unread_bias(index));
    let tempered = moves.filter(|moved| moved.abs() > NOTED_TEMPERING).count();
    if tempered == 0 {
        return grades;
    }
    grades.with_note(format!(
        "{tempered} of the reviews lie so far from the others that they are moved toward them by over a tenth of the scale"
    ))
}
