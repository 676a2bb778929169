//! The model: from a class, through the consensus and the link, to grades.

use gradus_core::{Bias, Class, Estimate, FitError, FormatVersion, Grades, Model, Run, SettingError};

use crate::consensus::{self, Consensus};
use crate::fit::LinkedFit;
use crate::link::Link;
use crate::predictors::{self, Predictors};
use crate::settings::LinkedSettings;
use crate::shifts::Shifts;

/// The degrees of freedom of the Student's t that gives a grade its interval. Chosen by hand: teachers agree closely
/// with most predictions, and far less with a few.
const PREDICTIVE_DEGREES_OF_FREEDOM: f64 = 6.0;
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
/// link:       teacher's grade = weighted mean of the reviews + x·θ + assignment's offset + residual
/// ```
///
/// The consensus is a Gaussian random-effects model, whose three variances are set by empirical Bayes. Each review is
/// weighted by the probability that it is neither one mark given to everything nor a top mark given as a favour.
///
/// In the link, x holds a constant, the consensus within and between assignments, the corrections for bias and for
/// shrinkage, and the spread of the reviews. The prediction is the Bayesian model average of Gaussian linear models
/// that differ in their priors on θ, on the offsets and on the residual.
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
        Ok(Linked { settings: self })
    }
}

impl Model for Linked {
    type Fit = LinkedFit;

    /// Fits a class. It uses no randomness, so the seed does not matter.
    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<LinkedFit, FitError> {
        let consensus = consensus::fit(class, run)?;
        let mut predictors = predictors::of_class(class, &consensus);
        if self.settings.author_history {
            predictors::add_history(class, &mut predictors);
        }
        let median_gap = predictors::median_gap(&consensus, &predictors);
        let link = Link::learn(&self.settings, class, &predictors, median_gap);
        run.progress(PROGRESS_AFTER_LINK)?;

        let grades = predict_grades(class, &link, &predictors);
        let grades = with_biases_and_note(grades, &consensus);
        let mut shifts = vec![Shifts::default(); class.roster().submissions().len()];
        for submission in &predictors {
            shifts[submission.id.index()] = link.shifts(submission);
        }
        Ok(LinkedFit {
            format: FormatVersion,
            settings: self.settings,
            grades,
            review_weights: consensus.marks.iter().map(|mark| mark.weight).collect(),
            plain_weight: link.plain_probability(),
            bias_share: link.coefficients().bias,
            shifts,
        })
    }
}

/// Gives each reviewed submission a Student's t with the link's mean, moved onto the scale, and the link's variance.
fn predict_grades(class: &Class, link: &Link, predictors: &[Predictors]) -> Grades {
    let standard_quantiles = Estimate::student_quantiles(PREDICTIVE_DEGREES_OF_FREEDOM);
    Grades::new(class, |id, scale| {
        let index = predictors.binary_search_by_key(&id, |submission| submission.id).ok()?;
        let prediction = link.predict(&predictors[index]);
        let grade = scale.clamp(scale.grade_at(prediction.mean));
        let mean = scale.share_of(grade);
        let sd = prediction.variance.sqrt();
        let quantiles = standard_quantiles.map(|quantile| mean + sd * quantile);
        Some(Estimate::from_quantiles(scale, mean, sd, quantiles))
    })
}

/// Adds what the consensus found: each grader's bias, and a note on the reviews that were discounted.
fn with_biases_and_note(grades: Grades, consensus: &Consensus) -> Grades {
    let grades = grades.with_biases(|grader| {
        let sd = consensus.posterior_variance_of_bias(grader.index()).sqrt();
        Some(Bias::new(consensus.biases[grader.index()], sd))
    });
    let discounted = consensus.marks.iter().filter(|mark| mark.counts_under_half()).count();
    if discounted == 0 {
        return grades;
    }
    grades.with_note(format!(
        "{discounted} of the reviews count for less than half: the same mark given to everything, or a top mark far \
         above the others"
    ))
}
