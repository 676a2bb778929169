//! Eq. 8 to 13 as a log-density.

use bayes_core::{Builder, Model, Name, Var};
use gradus_core::{Class, FitError};
use gradus_nuts::fit_error;

use crate::marks::{Marks, Unknown};
use crate::{Pg1, Pg1Settings};

impl Pg1 {
    /// The posterior of a class, on 0..10. It reports `s[submission]` for each reviewed submission without a teacher's
    /// grade, then `b[grader]`, then `sigma2`.
    ///
    /// Given b and σ², each s is normal. So the sampler moves in b and σ² alone, and s is drawn exactly beside them.
    pub fn density(&self, class: &Class) -> Result<Model, FitError> {
        self.density_of(class, &Marks::new(class))
    }

    pub(crate) fn density_of(&self, class: &Class, marks: &Marks) -> Result<Model, FitError> {
        Model::build(|m| write(m, &self.settings, class, marks)).map_err(fit_error)
    }
}

fn write(m: &Builder, priors: &Pg1Settings, class: &Class, marks: &Marks) {
    let roster = class.roster();
    let graders: Vec<String> = roster.graders().map(|grader| roster.grader_name(grader).to_owned()).collect();
    let b = m.real(Name::unreported(("b", graders.len())));
    let sigma2 = m.positive(Name::unreported("sigma2"));
    m.normal(b, 0.0, priors.bias_sd); // Eq. 10
    m.inverse_gamma(sigma2, priors.noise_shape, priors.noise_scale); // Eq. 12

    // Eq. 13 splits into the reviews' scatter about each submission's own level, and that level.
    let column = |f: &dyn Fn(&Unknown) -> f64| marks.unknown.iter().map(f).collect::<Vec<f64>>();
    let reviews = marks.unknown.iter().enumerate().flat_map(|(row, unknown)| {
        class.reviews_of(unknown.id).iter().map(move |review| (row, review.grader.index(), 1.0))
    });
    let bias_sums = b.linear(marks.unknown.len(), reviews);
    let by_count = ByCount::new(m, marks);
    let (per_review, factor) = (by_count.spread(by_count.counts.recip()), -0.5 / sigma2);
    // Σ (gap − b + mean bias)² over the reviews, as squares by grader less squares by submission.
    let mean_gaps: Vec<f64> = marks.gaps.iter().zip(&marks.counts).map(|(gap, count)| gap / count).collect();
    let explained: f64 = marks.gaps.iter().zip(&mean_gaps).map(|(gap, mean)| gap * mean).sum();
    m.add_dot(factor, marks.squared_gaps - explained);
    m.add_squares(b, &mean_gaps, &marks.counts, factor);
    m.add_squares(bias_sums, 0.0, -per_review, factor);
    m.add_dot(sigma2.ln(), -0.5 * (class.reviews().len() - marks.unknown.len()) as f64);

    // Eq. 11 integrated over s: a submission's mean grade, less its graders' mean bias, is Normal(μ₀, γ² + σ²/n).
    let (prior_variance, noise) = (priors.grade_sd.powi(2), sigma2 / by_count.counts);
    let variance = noise + prior_variance;
    let excess = m.constant(&column(&|unknown| (unknown.mean - priors.grade_mean) * unknown.count as f64));
    m.add_squares(bias_sums, excess, per_review.square(), by_count.spread(-0.5 / variance));
    m.add_dot(variance.ln() * -0.5, &by_count.sizes);

    let (gap, kept) = ((excess - bias_sums) * per_review, prior_variance / variance);
    let s =
        gap * by_count.spread(kept) + m.noise(gap.len()) * by_count.spread((kept * noise).sqrt()) + priors.grade_mean;
    m.report(("s", marks.unknown.iter().map(|unknown| roster.label(unknown.id)).collect::<Vec<_>>()), s);
    m.report(("b", graders), b);
    m.report("sigma2", sigma2);
}

/// Submissions with equally many reviews share their variance, so its logarithm and root are taken once for them all.
struct ByCount<'g> {
    counts: Var<'g>,
    sizes: Vec<f64>,
    groups: Vec<usize>,
}

impl<'g> ByCount<'g> {
    fn new(m: &'g Builder, marks: &Marks) -> Self {
        let mut sorted: Vec<usize> = marks.unknown.iter().map(|unknown| unknown.count).collect();
        sorted.sort_unstable();
        let sizes = sorted.chunk_by(|a, b| a == b).map(|group| group.len() as f64).collect();
        sorted.dedup();
        let groups =
            marks.unknown.iter().map(|unknown| sorted.partition_point(|&count| count < unknown.count)).collect();
        Self { counts: m.constant(&sorted.iter().map(|&count| count as f64).collect::<Vec<_>>()), sizes, groups }
    }

    /// From one value a group to one a submission.
    fn spread(&self, values: Var<'g>) -> Var<'g> {
        if values.len() == 1 { values } else { values.gather(&self.groups) }
    }
}
