//! Eq. 15 as a log-density: a bivariate normal for each two marks of one submission, the teacher's included.

use bayes_core::{Builder, Model, Var};
use gradus_core::{Class, FitError, SubmissionId};
use gradus_nuts::fit_error;

use crate::pairs::Layout;
use crate::priors::Parameters;
use crate::{Bivariate, BivariateSettings, Form};

impl Bivariate {
    /// The posterior of a class, on 0..10. It reports `s[submission]` for each reviewed submission without a teacher's
    /// grade; `mu[grader]` and `sigma[grader]`, each with `teacher` last; then `rho[grader:teacher]` and `rho[a:b]`.
    ///
    /// Given the rest, each s is normal. So it is integrated out for the sampler, and drawn exactly beside it.
    pub fn density(&self, class: &Class) -> Result<Model, FitError> {
        self.density_of(class, &Layout::new(class, &self.settings)?)
    }

    pub(crate) fn density_of(&self, class: &Class, layout: &Layout) -> Result<Model, FitError> {
        Model::build(|m| write(m, &self.settings, class, layout)).map_err(fit_error)
    }
}

fn write(m: &Builder, settings: &BivariateSettings, class: &Class, layout: &Layout) {
    let p = Parameters::declare(m, settings, layout);
    let students = layout.floors.len();
    let x = (m.constant(&layout.marks) - p.mu.gather(&layout.graders)) * p.sigma.recip().gather(&layout.graders);

    // Two students. Each mark is standardised once for each pair that it is in, the one with the teacher included.
    m.standard_bivariate_normal(x.gather(&layout.left), x.gather(&layout.right), p.among_students.gather(&layout.pair));
    let (mut given, mut uses) = (vec![0.0; students], vec![0.0; students]);
    layout.graders.iter().for_each(|&grader| given[grader] += 1.0);
    layout.left.iter().chain(&layout.right).for_each(|&review| uses[layout.graders[review]] += 1.0);
    m.add_dot(p.sigma.ln(), -(m.constant(&uses) + &given));

    // A student and the teacher, whose standardised mark is t. With a = 1/(1 − ρ²), the reviews of one submission add
    // Σ (½ ln a − ½ a x²) − ½ P t² + L t, where P = Σ a and L = Σ a ρ x.
    let a = (1.0 - p.with_teacher.square()).recip();
    m.add_dot(a.ln(), m.constant(&given) * 0.5);
    m.add_dot(x.square(), (a * -0.5).gather(&layout.graders));
    let pulls = x * (a * p.with_teacher).gather(&layout.graders);
    let sums = |ids: &[SubmissionId]| teacher_sums(m, settings.form, class, ids, a, pulls);

    let (known, marks): (Vec<SubmissionId>, Vec<f64>) = layout.known.iter().copied().unzip();
    let (precision, pull, known_uses) = sums(&known);
    let t = (m.constant(&marks) - p.teacher_mu) / p.teacher_sigma;
    m.add_dot(t, pull - precision * t * 0.5);

    // Integrating an unknown mark out leaves L²/2P − ½ ln P, and one factor of the teacher's σ.
    let (precision, pull, unknown_uses) = sums(&layout.unknown);
    let t = pull / precision;
    m.add((t * pull - precision.ln()) * 0.5);
    m.add_dot(p.teacher_sigma.ln(), layout.unknown.len() as f64 - known_uses - unknown_uses);

    let s = (t + m.noise(t.len()) / precision.sqrt()) * p.teacher_sigma + p.teacher_mu;
    report(m, class, layout, &p, s);
}

/// P and L of some submissions, and how many times the teacher's own density counts among them.
fn teacher_sums<'g>(
    m: &'g Builder,
    form: Form,
    class: &Class,
    ids: &[SubmissionId],
    a: Var<'g>,
    pulls: Var<'g>,
) -> (Var<'g>, Var<'g>, f64) {
    let reviews = class.reviews();
    let entries = || {
        ids.iter().enumerate().flat_map(|(row, &id)| {
            let first = reviews.partition_point(|review| review.submission < id);
            (first..first + class.reviews_of(id).len()).map(move |review| (row, review))
        })
    };
    let precision = a.linear(ids.len(), entries().map(|(row, review)| (row, reviews[review].grader.index(), 1.0)));
    let pull = pulls.linear(ids.len(), entries().map(|(row, review)| (row, review, 1.0)));
    if form == Form::Paper {
        return (precision, pull, entries().count() as f64);
    }
    // The repair: the paper counts the teacher's density once a review, and all but one are taken back.
    let surplus: Vec<f64> = ids.iter().map(|&id| class.reviews_of(id).len() as f64 - 1.0).collect();
    (precision - m.constant(&surplus), pull, ids.len() as f64)
}

fn report<'g>(m: &'g Builder, class: &Class, layout: &Layout, p: &Parameters<'g>, s: Var<'g>) {
    let roster = class.roster();
    let students = || roster.graders().map(|grader| roster.grader_name(grader));
    let everyone: Vec<String> = students().chain(["teacher"]).map(str::to_owned).collect();
    let pairs = layout.pairs.iter().map(|&(a, b)| (roster.grader_name(a), roster.grader_name(b)));
    let pairs = students().map(|student| (student, "teacher")).chain(pairs).map(|(a, b)| format!("{a}:{b}"));
    m.report(("s", layout.unknown.iter().map(|&id| roster.label(id)).collect::<Vec<_>>()), s);
    m.report(("mu", everyone.clone()), m.concat(&[p.mu, p.teacher_mu]));
    m.report(("sigma", everyone), m.concat(&[p.sigma, p.teacher_sigma]));
    m.report(("rho", pairs.collect::<Vec<_>>()), m.concat(&[p.with_teacher, p.among_students]));
}
