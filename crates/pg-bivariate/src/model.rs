//! The model: from a class, through NUTS, to grades.

use bayes_core::{ChainState, Model as Density};
use gradus_core::{Class, FitError, FormatVersion, GraderId, Grades, Model, Run, SettingError, measures};
use gradus_nuts::{Job, Sampled, fit_error};

use crate::density::{self, DrawIndices};
use crate::draws::BivariateDraws;
use crate::fit::{BivariateFit, Habits, Levels};
use crate::graders::{Grader, Interval, PairCorrelation};
use crate::pairs::PairedClass;
use crate::settings::{BivariateSettings, Form};
use crate::{limits, priors};

/// A refit resumes the earlier chains unless the number of the teacher's grades has changed by more than this factor.
/// Chosen by hand.
const MAX_RESUMED_GROWTH: f64 = 1.5;

/// PG-bivariate: predicts the teacher's marks from their correlations with each student's.
///
/// Every class is moved onto 0..10. Each grader, the teacher included, has a mean μ and a spread σ. With the default
/// priors, the marks z that two graders v and w give one submission are:
///
/// ```text
/// (z_v, z_w) ~ Normal with means μ_v, μ_w, deviations σ_v, σ_w and correlation ρ_vw    Eq. 15
/// σ_v        ~ HalfCauchy(0, 0.25)                                                     Eq. 16
/// μ_v        ~ Normal(5, 10²)                                                          Eq. 17
/// ρ_vw       ~ LKJ(1), through the Cholesky factor of that pair's 2×2 matrix           Eq. 18
/// ```
///
/// The density is the product over all such pairs of marks. The marks that the teacher has not given are unknowns in
/// it, and each estimate is the posterior of one, which NUTS samples.
///
/// # Source
/// The model is that of section 3.1.3 of *Probabilistic Models for Competence Assessment in Education*. As published it
/// neither converges nor predicts, so the default is [`Form::Repaired`]. `docs/models.md` gives the reasons.
///
/// # Example
/// Two students follow the teacher closely, but mark higher. The pooled form moves their 9 and 8.5 for a sixth essay
/// down toward the teacher's level.
///
/// ```
/// use pg_bivariate::gradus_core::{Class, Fit, Model, Run, Scale};
/// use pg_bivariate::{Bivariate, Form};
///
/// let mut class = Class::builder(Scale::TEN);
/// for (essay, by_ann) in [("a", 4.0), ("b", 5.0), ("c", 6.0), ("d", 8.0), ("e", 10.0), ("f", 9.0)] {
///     class.review("week 1", essay, "ann", by_ann)?;
///     class.review("week 1", essay, "bob", by_ann - 0.5)?;
///     if essay != "f" {
///         class.teacher_grade("week 1", essay, by_ann - 2.0)?;
///     }
/// }
///
/// let fit = Bivariate::from(Form::Pooled).fit(&class.build()?, &Run::new(1))?;
/// let estimate = fit.grades().find("week 1", "f").ok_or("no grade")?;
/// assert!((estimate.grade() - 7.0).abs() < 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bivariate {
    settings: BivariateSettings,
}

impl From<Form> for Bivariate {
    /// The model in this form, with the default priors.
    fn from(form: Form) -> Self {
        Self { settings: BivariateSettings { form, ..BivariateSettings::default() } }
    }
}

impl BivariateSettings {
    /// Makes the model that has these settings.
    ///
    /// # Errors
    /// A setting is outside its range. The error names it.
    pub fn check(self) -> Result<Bivariate, SettingError> {
        SettingError::require((self.mean_location + self.spread_location).is_finite(), "the locations", "finite")?;
        SettingError::require_positive([
            ("mean_sd", self.mean_sd),
            ("spread_scale", self.spread_scale),
            ("min_spread", self.min_spread),
            ("eta", self.eta),
            ("max_correlation", self.max_correlation),
        ])?;
        SettingError::require(self.max_correlation <= 1.0, "max_correlation", "at most 1")?;
        self.nuts.check().map_err(SettingError::new)?;
        Ok(Bivariate { settings: self })
    }
}

/// A class that is ready for the sampler.
struct Prepared {
    paired: PairedClass,
    density: Density,
    /// The unconstrained position that the chains start near.
    start: Vec<f64>,
}

impl Bivariate {
    /// Whether this form can tell the teacher's level and spread in a class.
    ///
    /// The pooled form borrows them from the students; the others need two different teacher's grades.
    pub fn can_place_teacher(&self, class: &Class) -> bool {
        self.settings.form == Form::Pooled || limits::has_two_different_teachers_grades(class)
    }

    /// The posterior of a class, on 0..10. It reports `s[submission]` for each reviewed submission without a teacher's
    /// grade; `mu[grader]` and `sigma[grader]`, each with `teacher` last; then `rho[grader:teacher]` and `rho[a:b]`.
    /// A student who is called `teacher` is `teacher (2)` there.
    ///
    /// Given the rest, each s is normal. So it is integrated out for the sampler, and drawn exactly beside it.
    pub fn density(&self, class: &Class) -> Result<Density, FitError> {
        let paired = PairedClass::new(class, &self.settings)?;
        density::build(&self.settings, class, &paired)
    }

    /// Runs NUTS and keeps the draws, for posterior predictive checks and the like.
    pub fn draws(&self, class: &Class, run: &Run<'_>) -> Result<BivariateDraws, FitError> {
        let Prepared { paired, density, start } = self.prepare(class)?;
        let posterior = Job::new(&density, &start, self.settings.nuts).draws(run)?;
        Ok(BivariateDraws {
            class: class.clone(),
            indices: DrawIndices::new(&paired),
            ungraded: paired.ungraded,
            posterior,
        })
    }

    fn prepare(&self, class: &Class) -> Result<Prepared, FitError> {
        let paired = PairedClass::new(class, &self.settings)?;
        let pairs = paired.meetings.pairs.len();
        let meetings = paired.meetings.pair_indices.len();
        tracing::debug!(pairs, meetings, "fitting PG-bivariate");
        let density = density::build(&self.settings, class, &paired)?;
        let start = priors::start(&density, &self.settings, &paired).map_err(fit_error)?;
        Ok(Prepared { paired, density, start })
    }

    /// Samples and sums up. The chains resume from `states`, if there are any.
    fn fit_from(&self, class: &Class, states: &[ChainState], run: &Run<'_>) -> Result<BivariateFit, FitError> {
        let Prepared { paired, density, start } = self.prepare(class)?;
        let sampled = Job::new(&density, &start, self.settings.nuts).resume(states).summarise(run)?;

        let indices = DrawIndices::new(&paired);
        let habits_of = |student: GraderId| Habits {
            mean: sampled.mean[indices.mean(student)],
            spread: sampled.mean[indices.spread(student)],
            correlation: sampled.mean[indices.teacher_correlation(student)],
        };
        let habits: Vec<Habits> = class.roster().graders().map(habits_of).collect();
        let student_level = measures::mean(habits.iter().map(|habits| habits.mean));
        let teacher_level = sampled.mean[indices.teacher_mean()];
        let grader_of = |student: GraderId| {
            let interval = |index: usize| Interval::of(&sampled, index);
            let mean = interval(indices.mean(student));
            let correlation = interval(indices.teacher_correlation(student));
            Grader::new(mean, interval(indices.spread(student)), correlation, student_level.unwrap_or_default())
        };
        let pair_of = |(pair, (first, second)): (usize, &(GraderId, GraderId))| PairCorrelation {
            first: first.index(),
            second: second.index(),
            mean: sampled.mean[indices.pair_correlation(pair)],
        };
        Ok(BivariateFit {
            format: FormatVersion,
            settings: self.settings,
            seed: run.seed(),
            grades: self.grades_of(class, &paired, &sampled),
            habits,
            levels: student_level.map(|students| Levels { students, teacher: teacher_level }),
            graders: class.roster().graders().map(grader_of).collect(),
            pairs: paired.meetings.pairs.iter().enumerate().map(pair_of).collect(),
            states: sampled.states,
        })
    }

    fn grades_of(&self, class: &Class, paired: &PairedClass, sampled: &Sampled) -> Grades {
        let grades = Grades::new(class, |id, scale| {
            let index = paired.ungraded.binary_search(&id).ok()?;
            sampled.estimate(index, scale)
        })
        .with_convergence(sampled.convergence);
        if self.can_place_teacher(class) {
            grades
        } else {
            grades.with_warning("without two different teacher's grades, PG-bivariate's grades say little")
        }
    }
}

impl Model for Bivariate {
    type Fit = BivariateFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        self.fit_from(class, &[], run)
    }

    fn refit(&self, class: &Class, earlier: &BivariateFit, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        let is_near = earlier.settings.form == self.settings.form && has_about_as_many_grades(class, &earlier.grades);
        self.fit_from(class, if is_near { &earlier.states } else { &[] }, run)
    }
}

/// Whether an earlier fit's tuning still suits. The first few of the teacher's grades each narrow the posterior of the
/// teacher's mean and spread many times over.
fn has_about_as_many_grades(class: &Class, earlier: &Grades) -> bool {
    let now = class.roster().submissions().filter(|&id| class.teacher_grade(id).is_some()).count();
    let estimates = earlier.roster().submissions().filter_map(|id| earlier.get(id));
    let then = estimates.filter(|estimate| estimate.is_teachers()).count();
    now.max(then) as f64 <= MAX_RESUMED_GROWTH * now.min(then) as f64
}
