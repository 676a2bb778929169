//! The parameters of each form, with Eq. 16 to 18.

use bayes_core::{Builder, Error, Model, Name, Var};
use gradus_core::measures::{mean, mean_and_sd};

use crate::pairs::Layout;
use crate::{BivariateSettings, Form};

/// The pooled form's priors, on 0..10: the half-normal scales of how much the students' means, log spreads and
/// logit correlations differ, and how far the teacher's mean and log spread may lie from the students'.
const MEAN_VARIETY: f64 = 0.5;
const SPREAD_VARIETY: f64 = 0.2;
const CORRELATION_VARIETY: f64 = 0.3;
const TEACHER_MEAN_SD: f64 = 1.0;
const TEACHER_SPREAD_SD: f64 = 0.4;

pub(crate) struct Parameters<'g> {
    pub mu: Var<'g>,
    pub sigma: Var<'g>,
    pub teacher_mu: Var<'g>,
    pub teacher_sigma: Var<'g>,
    /// Of each student with the teacher, and of each pair of students.
    pub with_teacher: Var<'g>,
    pub among_students: Var<'g>,
}

fn free(stem: &str, len: usize) -> Name {
    Name::unreported((stem, len))
}

impl<'g> Parameters<'g> {
    pub fn declare(m: &'g Builder, settings: &BivariateSettings, layout: &Layout) -> Self {
        if settings.form == Form::Pooled { Self::pooled(m, settings, layout) } else { Self::apart(m, settings, layout) }
    }

    fn apart(m: &'g Builder, settings: &BivariateSettings, layout: &Layout) -> Self {
        let (students, paper) = (layout.floors.len(), settings.form == Form::Paper);
        let mu = m.real(free("mu", students));
        let sigma = m.above(free("sigma", students), &layout.floors);
        let teacher_sigma = m.above(free("teacher_sigma", 1), if paper { 0.0 } else { settings.min_spread });
        let mut teacher_mu = m.real(free("teacher_mu", 1));
        if let Some(centre) = mean(layout.known.iter().map(|&(_, mark)| mark)) {
            // A few known grades leave a funnel between the teacher's mean and spread, which this straightens.
            let width = teacher_sigma / (layout.known.len() as f64).sqrt();
            teacher_mu = teacher_mu * width + centre;
            m.add(width.ln());
        }
        for (mu, sigma) in [(mu, sigma), (teacher_mu, teacher_sigma)] {
            m.cauchy(sigma, settings.spread_location, settings.spread_scale); // Eq. 16
            m.normal(mu, settings.mean_location, settings.mean_sd); // Eq. 17
        }
        let bound = if paper { 1.0 } else { settings.max_correlation };
        let with_teacher = m.interval(free("with_teacher", students), if paper { -1.0 } else { 0.0 }, bound);
        let among_students = m.interval(free("among_students", layout.pairs.len()), -bound, bound);
        m.lkj_cholesky_2x2(with_teacher, settings.eta); // Eq. 18
        m.lkj_cholesky_2x2(among_students, settings.eta);
        Self { mu, sigma, teacher_mu, teacher_sigma, with_teacher, among_students }
    }

    fn pooled(m: &'g Builder, settings: &BivariateSettings, layout: &Layout) -> Self {
        let standard = |stem: &str, len: usize| {
            let raw = m.real(free(stem, len));
            m.normal(raw, 0.0, 1.0);
            raw
        };
        let population = |stem: &str, location: f64, sd: f64, variety_scale: f64| {
            let (centre, variety) = (m.real(free(stem, 1)), m.positive(free(&format!("{stem}_variety"), 1)));
            m.normal(centre, location, sd);
            m.normal(variety, 0.0, variety_scale);
            (centre, standard(&format!("{stem}_raw"), layout.floors.len()) * variety + centre)
        };
        let (level, mu) = population("level", settings.mean_location, settings.mean_sd, MEAN_VARIETY);
        let (ln_spread, ln_excess) = population("ln_spread", 0.5, 1.0, SPREAD_VARIETY);
        let (_, logit) = population("agreement", 1.0, 1.0, CORRELATION_VARIETY);
        let (sigma, with_teacher) = (ln_excess.exp() + &layout.floors, logit.logistic() * settings.max_correlation);
        let (teacher_mu, teacher_ln_spread) = (m.real(free("teacher_mu", 1)), m.real(free("teacher_ln_spread", 1)));
        m.normal(teacher_mu, level, TEACHER_MEAN_SD);
        m.normal(teacher_ln_spread, ln_spread, TEACHER_SPREAD_SD);
        let teacher_sigma = teacher_ln_spread.exp() + settings.min_spread;
        Self { mu, sigma, teacher_mu, teacher_sigma, with_teacher, among_students: m.constant(&[]) }
    }
}

/// Everyone starts as the class as a whole, and mildly in agreement.
pub(crate) fn start(density: &Model, settings: &BivariateSettings, layout: &Layout) -> Result<Vec<f64>, Error> {
    let (level, spread) = mean_and_sd(layout.marks.iter().copied()).unwrap_or_default();
    let (students, spread) = (layout.floors.len(), spread + 0.1);
    if settings.form == Form::Pooled {
        let (level, ln_spread) = (&[level][..], &[spread.ln()][..]);
        let variety = &[0.1][..];
        return density.position(&[
            ("level", level),
            ("teacher_mu", level),
            ("ln_spread", ln_spread),
            ("teacher_ln_spread", ln_spread),
            ("level_variety", variety),
            ("ln_spread_variety", variety),
            ("agreement_variety", variety),
        ]);
    }
    density.position(&[
        ("mu", &vec![level; students]),
        ("sigma", &layout.floors.iter().map(|floor| floor + spread).collect::<Vec<_>>()),
        ("teacher_sigma", &[settings.min_spread + spread]),
        ("teacher_mu", &[if layout.known.is_empty() { level } else { 0.0 }]),
        ("with_teacher", &vec![0.5 * settings.max_correlation; students]),
    ])
}
