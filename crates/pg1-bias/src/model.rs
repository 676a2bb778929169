//! The model, and its choice between NUTS and the Gaussian path.

use bayes_core::{ChainState, Model as Density};
use gradus_core::{Bias, Class, Estimate, FitError, FormatVersion, Grades, Model, Run, Scale, SettingError};
use gradus_nuts::Job;

use crate::density::{self, DrawIndices};
use crate::draws::Pg1Draws;
use crate::fit::Pg1Fit;
use crate::gaussian::{self, GaussianPosterior};
use crate::settings::{Method, Pg1Settings};
use crate::sums::ReviewSums;

/// From this many reviews on, [`Method::Auto`] tries the Gaussian path. Chosen by hand: NUTS is quick enough below it.
const GAUSSIAN_FROM_REVIEWS: usize = 5000;

/// PG1-bias: a peer's grade is the true grade, plus the grader's bias, plus noise.
///
/// Every class is moved onto 0..10. With the default priors, the grade z that grader v gives submission u is:
///
/// ```text
/// z_uv ~ Normal(s_u + b_v, σ²)       Eq. 13
/// s_u  ~ Normal(5, 10²)              Eq. 11, the true grade
/// b_v  ~ Normal(0, 1)                Eq. 10, the grader's bias
/// σ²   ~ InverseGamma(0.01, 0.01)    Eq. 12, the noise's variance
/// ```
///
/// Where the teacher has given a grade, s is that grade. Elsewhere the estimate is the posterior of s, which NUTS
/// samples or, for a large class, linear algebra solves: see [`Method`].
///
/// # Source
/// The model is that of Piech et al., *Tuned Models of Peer Assessment in MOOCs*, as section 3.1.2 of *Probabilistic
/// Models for Competence Assessment in Education* states it. `docs/models.md` lists where this one departs from that.
///
/// # Example
/// Ann marks about 2 points above the teacher on four essays, so her 9 for a fifth is read as about 7.
///
/// ```
/// use pg1_bias::Pg1;
/// use pg1_bias::gradus_core::{Class, Fit, Model, Run, Scale};
///
/// let mut class = Class::builder(Scale::TEN);
/// for (essay, by_teacher, by_ann) in [("a", 3.0, 5.0), ("b", 4.0, 6.5), ("c", 6.0, 7.5), ("d", 7.0, 9.0)] {
///     class.teacher_grade("week 1", essay, by_teacher)?;
///     class.review("week 1", essay, "ann", by_ann)?;
/// }
/// class.review("week 1", "e", "ann", 9.0)?;
///
/// let fit = Pg1::default().fit(&class.build()?, &Run::new(1))?;
/// let estimate = fit.grades().find("week 1", "e").ok_or("no grade")?;
/// assert!((estimate.grade() - 7.0).abs() < 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pg1 {
    settings: Pg1Settings,
}

impl Pg1Settings {
    /// Makes the model that has these settings.
    ///
    /// # Errors
    /// A setting is outside its range. The error names it.
    pub fn check(self) -> Result<Pg1, SettingError> {
        SettingError::require(self.grade_mean.is_finite(), "grade_mean", "finite")?;
        SettingError::require_positive([
            ("grade_sd", self.grade_sd),
            ("bias_sd", self.bias_sd),
            ("noise_shape", self.noise_shape),
            ("noise_scale", self.noise_scale),
        ])?;
        self.nuts.check().map_err(SettingError::new)?;
        Ok(Pg1 { settings: self })
    }
}

impl Pg1 {
    /// The posterior of a class, on 0..10. It reports `s[submission]` for each reviewed submission without a teacher's
    /// grade, then `b[grader]`, then `sigma2`.
    ///
    /// Given b and σ², each s is normal. So the sampler moves in b and σ² alone, and s is drawn exactly beside them.
    pub fn density(&self, class: &Class) -> Result<Density, FitError> {
        density::build(&self.settings, class, &ReviewSums::new(class))
    }

    /// Runs NUTS and keeps the draws, for posterior predictive checks and the like.
    pub fn draws(&self, class: &Class, run: &Run<'_>) -> Result<Pg1Draws, FitError> {
        let sums = ReviewSums::new(class);
        let density = self.density_to_sample(class, &sums)?;
        let start = density::start(&density, &sums)?;
        let posterior = Job::new(&density, &start, self.settings.nuts).draws(run)?;
        Ok(Pg1Draws { class: class.clone(), sums, posterior })
    }

    fn density_to_sample(&self, class: &Class, sums: &ReviewSums) -> Result<Density, FitError> {
        if class.reviews().is_empty() {
            return Err(FitError::Unsuited("there is no peer review to learn from".to_owned()));
        }
        density::build(&self.settings, class, sums)
    }

    /// Fits by the method of the settings. NUTS resumes from `states`, if there are any.
    fn fit_from(&self, class: &Class, states: &[ChainState], run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        let sums = ReviewSums::new(class);
        let must_be_gaussian = self.settings.method == Method::Gaussian;
        let may_be_gaussian = self.settings.method == Method::Auto && class.reviews().len() >= GAUSSIAN_FROM_REVIEWS;
        if must_be_gaussian || may_be_gaussian {
            let posterior = gaussian::posterior(&self.settings, class, &sums, run)?;
            if must_be_gaussian || posterior.is_reliable() {
                return Ok(Pg1Fit {
                    format: FormatVersion,
                    settings: self.settings,
                    seed: run.seed(),
                    method: Method::Gaussian,
                    grades: gaussian_grades(class, &sums, &posterior),
                    noise_variance: posterior.noise.variance,
                    states: Vec::new(),
                });
            }
        }
        self.fit_by_nuts(class, &sums, states, run)
    }

    fn fit_by_nuts(
        &self,
        class: &Class,
        sums: &ReviewSums,
        states: &[ChainState],
        run: &Run<'_>,
    ) -> Result<Pg1Fit, FitError> {
        let density = self.density_to_sample(class, sums)?;
        let start = density::start(&density, sums)?;
        let sampled = Job::new(&density, &start, self.settings.nuts).resume(states).summarise(run)?;

        let indices = DrawIndices::new(sums);
        let grades = Grades::new(class, |submission, scale| sampled.estimate(sums.ungraded_index(submission)?, scale))
            .with_biases(|grader| {
                let index = indices.bias(grader);
                Some(bias_in_shares(sampled.mean[index], sampled.sd[index]))
            })
            .with_convergence(sampled.convergence);
        Ok(Pg1Fit {
            format: FormatVersion,
            settings: self.settings,
            seed: run.seed(),
            method: Method::Nuts,
            grades,
            noise_variance: sampled.mean[indices.noise_variance],
            states: sampled.states,
        })
    }
}

impl Model for Pg1 {
    type Fit = Pg1Fit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        self.fit_from(class, &[], run)
    }

    fn refit(&self, class: &Class, earlier: &Pg1Fit, run: &Run<'_>) -> Result<Pg1Fit, FitError> {
        self.fit_from(class, &earlier.states, run)
    }
}

/// A bias in points on 0..10, as shares of the scale.
fn bias_in_shares(mean: f64, sd: f64) -> Bias {
    Bias::new(mean / Scale::TEN.range(), sd / Scale::TEN.range())
}

/// The grades and biases of the Gaussian path, with a warning if it is not to be relied on.
fn gaussian_grades(class: &Class, sums: &ReviewSums, posterior: &GaussianPosterior) -> Grades {
    let GaussianPosterior { means, variances, .. } = posterior;
    let grades = Grades::new(class, |submission, scale| {
        let index = sums.ungraded_index(submission)?;
        let mean = Scale::TEN.share_of(means.grades[index]);
        let sd = variances.grades[index].sqrt() / Scale::TEN.range();
        Some(Estimate::normal(scale, mean, sd))
    })
    .with_biases(|grader| Some(bias_in_shares(means.biases[grader.index()], variances.biases[grader.index()].sqrt())))
    .with_note("PG1-bias was solved by its Gaussian path for large classes, and not sampled");
    if posterior.is_reliable() {
        grades
    } else {
        grades.with_warning("the reviews do not pin down the noise, so the intervals are too narrow: use NUTS")
    }
}
