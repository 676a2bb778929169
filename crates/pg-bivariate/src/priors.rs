//! The parameters of each form, their priors (Eq. 16 to 18), and where the chains start.
//!
//! The pooled form is not in the paper. Its priors were chosen by hand, and `cargo xtask study` measures the result.

use bayes_core::{Builder, Error, Model, Name, PairFactors, Var};
use gradus_core::measures::{mean, mean_and_sd};

use crate::pairs::PairedClass;
use crate::settings::{BivariateSettings, Form};

/// The pooled prior of a parameter that each student has: they are normal about a centre, with a deviation of their
/// own.
#[derive(Clone, Copy)]
struct PopulationPrior {
    /// The mean of the centre's normal prior.
    centre_mean: f64,
    /// The standard deviation of the centre's normal prior.
    centre_sd: f64,
    /// The scale of the half-normal prior on how much the students differ.
    deviation_scale: f64,
}

/// The scale of the half-normal prior on how much the students' mean marks differ, in points on 0..10.
const MEAN_DEVIATION_SCALE: f64 = 0.5;
/// The prior of ln(σ − its floor), with σ in points on 0..10. The centre is a σ of about 1.6 above the floor.
const LN_SPREAD_PRIOR: PopulationPrior = PopulationPrior { centre_mean: 0.5, centre_sd: 1.0, deviation_scale: 0.2 };
/// The prior of the logit of (ρ with the teacher / its bound). The centre is a ρ of about 0.7.
const LOGIT_CORRELATION_PRIOR: PopulationPrior =
    PopulationPrior { centre_mean: 1.0, centre_sd: 1.0, deviation_scale: 0.3 };
/// The prior standard deviation of the teacher's mean mark about the students' centre, in points on 0..10.
const TEACHER_MEAN_SD: f64 = 1.0;
/// The prior standard deviation of the teacher's ln(σ − its floor) about the students' centre.
const TEACHER_LN_SPREAD_SD: f64 = 0.4;

/// Added to the class's spread for the start, in points on 0..10. Any small value keeps the start off the floor.
const START_SPREAD_MARGIN: f64 = 0.1;
/// The start of how much the students differ in each pooled parameter, in that parameter's unit. Chosen by hand.
const START_DEVIATION: f64 = 0.1;
/// The start of a correlation with the teacher, as a share of its bound. Chosen by hand, as mild agreement.
const START_CORRELATION_SHARE: f64 = 0.5;

/// The parameters of Eq. 15, on 0..10.
pub(crate) struct Parameters<'g> {
    /// μ, for each student.
    pub student_means: Var<'g>,
    /// σ, for each student.
    pub student_spreads: Var<'g>,
    pub teacher_mean: Var<'g>,
    pub teacher_spread: Var<'g>,
    /// For each student, the Cholesky factor of their 2×2 correlation matrix with the teacher.
    pub teacher_factors: PairFactors<'g>,
    /// For each pair of students who have met, the Cholesky factor of their 2×2 correlation matrix.
    pub pair_factors: PairFactors<'g>,
}

/// The sampler's own parameters are left out of the draws. The density reports μ, σ and ρ under the graders' names.
fn unreported(stem: &str, len: usize) -> Name {
    Name::unreported((stem, len))
}

impl<'g> Parameters<'g> {
    /// Declares the parameters of the settings' form, and adds their priors to the density.
    pub fn declare(builder: &'g Builder, settings: &BivariateSettings, paired: &PairedClass) -> Self {
        match settings.form {
            Form::Paper | Form::Repaired => Self::unpooled(builder, settings, paired),
            Form::Pooled => Self::pooled(builder, settings, paired),
        }
    }

    fn unpooled(builder: &'g Builder, settings: &BivariateSettings, paired: &PairedClass) -> Self {
        let students = paired.student_count();
        let is_paper = settings.form == Form::Paper;
        let teacher_min_spread = if is_paper { 0.0 } else { settings.min_spread };
        let max_correlation = if is_paper { 1.0 } else { settings.max_correlation };
        let min_teacher_correlation = if is_paper { -1.0 } else { 0.0 };

        let student_means = builder.real(unreported("mu", students));
        let student_spreads = builder.above(unreported("sigma", students), &paired.min_spreads);
        let teacher_spread = builder.above(unreported("teacher_sigma", 1), teacher_min_spread);
        let teacher_mean = declare_teacher_mean(builder, teacher_spread, &paired.teacher_marks);
        for (means, spreads) in [(student_means, student_spreads), (teacher_mean, teacher_spread)] {
            builder.cauchy(spreads, settings.spread_location, settings.spread_scale); // Eq. 16
            builder.normal(means, settings.mean_location, settings.mean_sd); // Eq. 17
        }

        let pairs = paired.meetings.pairs.len();
        let teacher_factors =
            builder.pair_factors(unreported("with_teacher", students), min_teacher_correlation, max_correlation);
        let pair_factors = builder.pair_factors(unreported("among_students", pairs), -max_correlation, max_correlation);
        builder.lkj_pair_factors(teacher_factors, settings.eta); // Eq. 18
        builder.lkj_pair_factors(pair_factors, settings.eta);
        Self { student_means, student_spreads, teacher_mean, teacher_spread, teacher_factors, pair_factors }
    }

    fn pooled(builder: &'g Builder, settings: &BivariateSettings, paired: &PairedClass) -> Self {
        let students = paired.student_count();
        let mean_prior = PopulationPrior {
            centre_mean: settings.mean_location,
            centre_sd: settings.mean_sd,
            deviation_scale: MEAN_DEVIATION_SCALE,
        };
        let means = Population::declare(builder, "level", mean_prior, students);
        let ln_spreads = Population::declare(builder, "ln_spread", LN_SPREAD_PRIOR, students);
        let logit_correlations = Population::declare(builder, "agreement", LOGIT_CORRELATION_PRIOR, students);
        let student_spreads = ln_spreads.values.exp() + &paired.min_spreads;
        let teacher_correlations = logit_correlations.values.logistic() * settings.max_correlation;

        let teacher_mean = builder.real(unreported("teacher_mu", 1));
        let teacher_ln_spread = builder.real(unreported("teacher_ln_spread", 1));
        builder.normal(teacher_mean, means.centre, TEACHER_MEAN_SD);
        builder.normal(teacher_ln_spread, ln_spreads.centre, TEACHER_LN_SPREAD_SD);
        Self {
            student_means: means.values,
            student_spreads,
            teacher_mean,
            teacher_spread: teacher_ln_spread.exp() + settings.min_spread,
            teacher_factors: PairFactors::of(teacher_correlations),
            pair_factors: PairFactors::of(builder.constant(&[])),
        }
    }
}

/// A few known marks leave a funnel between the teacher's mean and spread. So the sampler moves in the mean's distance
/// from that of those marks, in standard errors.
fn declare_teacher_mean<'g>(builder: &'g Builder, teacher_spread: Var<'g>, teacher_marks: &[f64]) -> Var<'g> {
    let raw = builder.real(unreported("teacher_mu", 1));
    let Some(observed_mean) = mean(teacher_marks.iter().copied()) else { return raw };
    let standard_error = teacher_spread / (teacher_marks.len() as f64).sqrt();
    let teacher_mean = raw * standard_error + observed_mean;
    builder.add(standard_error.ln()); // the Jacobian
    teacher_mean
}

/// One parameter of every student, in the non-centred form: value = centre + deviation·(a standard normal).
struct Population<'g> {
    centre: Var<'g>,
    values: Var<'g>,
}

impl<'g> Population<'g> {
    /// The centre is named `stem`, the deviation `stem_variety`, and the standard normals `stem_raw`.
    fn declare(builder: &'g Builder, stem: &str, prior: PopulationPrior, students: usize) -> Self {
        let centre = builder.real(unreported(stem, 1));
        let deviation = builder.positive(unreported(&format!("{stem}_variety"), 1));
        builder.normal(centre, prior.centre_mean, prior.centre_sd);
        builder.normal(deviation, 0.0, prior.deviation_scale);
        let standardised = builder.real(unreported(&format!("{stem}_raw"), students));
        builder.normal(standardised, 0.0, 1.0);
        Self { centre, values: standardised * deviation + centre }
    }
}

/// The unconstrained position that the chains start near: everyone marks as the class does, and mildly agrees.
pub(crate) fn start(density: &Model, settings: &BivariateSettings, paired: &PairedClass) -> Result<Vec<f64>, Error> {
    let (class_mean, class_sd) = mean_and_sd(paired.marks.iter().copied()).unwrap_or_default();
    let spread_above_floor = class_sd + START_SPREAD_MARGIN;
    if settings.form == Form::Pooled {
        return density.position(&[
            ("level", &[class_mean]),
            ("teacher_mu", &[class_mean]),
            ("ln_spread", &[spread_above_floor.ln()]),
            ("teacher_ln_spread", &[spread_above_floor.ln()]),
            ("level_variety", &[START_DEVIATION]),
            ("ln_spread_variety", &[START_DEVIATION]),
            ("agreement_variety", &[START_DEVIATION]),
        ]);
    }
    let students = paired.student_count();
    let student_spreads: Vec<f64> = paired.min_spreads.iter().map(|floor| floor + spread_above_floor).collect();
    // With known marks, the raw value 0 is their mean: see `declare_teacher_mean`.
    let raw_teacher_mean = if paired.teacher_marks.is_empty() { class_mean } else { 0.0 };
    density.position(&[
        ("mu", &vec![class_mean; students]),
        ("sigma", &student_spreads),
        ("teacher_sigma", &[settings.min_spread + spread_above_floor]),
        ("teacher_mu", &[raw_teacher_mean]),
        ("with_teacher", &vec![START_CORRELATION_SHARE * settings.max_correlation; students]),
    ])
}
