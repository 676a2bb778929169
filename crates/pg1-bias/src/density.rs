//! Eq. 8 to 13 as a log-density in the biases b and the noise's variance σ², with the true grades s integrated out.

use bayes_core::{Builder, Model, Name, Var};
use gradus_core::{Class, FitError, GraderId};
use gradus_nuts::{distinct_labels, fit_error};

use crate::settings::Pg1Settings;
use crate::sums::{ReviewSums, Ungraded};

/// Where the values are in one draw. The true grades come first, in the order of [`ReviewSums::ungraded`].
#[derive(Clone, Copy)]
pub(crate) struct DrawIndices {
    first_bias: usize,
    pub noise_variance: usize,
}

impl DrawIndices {
    pub fn new(sums: &ReviewSums) -> Self {
        let first_bias = sums.ungraded.len();
        Self { first_bias, noise_variance: first_bias + sums.review_counts.len() }
    }

    pub fn bias(self, grader: GraderId) -> usize {
        self.first_bias + grader.index()
    }
}

/// The posterior of a class, as [`Pg1::density`](crate::Pg1::density) describes it.
pub(crate) fn build(settings: &Pg1Settings, class: &Class, sums: &ReviewSums) -> Result<Model, FitError> {
    Model::build(|builder| write(builder, settings, class, sums)).map_err(fit_error)
}

/// The unconstrained position that the chains start near: no bias, and a rough guess at the noise.
pub(crate) fn start(density: &Model, sums: &ReviewSums) -> Result<Vec<f64>, FitError> {
    density.position(&[("sigma2", &[sums.rough_noise_variance()])]).map_err(fit_error)
}

fn write(builder: &Builder, settings: &Pg1Settings, class: &Class, sums: &ReviewSums) {
    let roster = class.roster();
    let biases = builder.real(Name::unreported(("b", roster.graders().len())));
    let noise_variance = builder.positive(Name::unreported("sigma2"));
    builder.normal(biases, 0.0, settings.bias_sd); // Eq. 10
    builder.inverse_gamma(noise_variance, settings.noise_shape, settings.noise_scale); // Eq. 12

    let bias_sums = sum_by_submission(biases, class, &sums.ungraded);
    let groups = CountGroups::new(builder, &sums.ungraded);
    let inverse_counts = groups.per_submission(groups.review_counts.recip());
    let variables = Variables { biases, noise_variance, bias_sums, inverse_counts };

    // Eq. 13 splits into the reviews' scatter about each submission's mean, and that mean.
    add_scatter(builder, class, sums, &variables);
    let true_grades = add_means(builder, settings, &sums.ungraded, &groups, &variables);

    let submission_labels = distinct_labels(sums.ungraded.iter().map(|submission| roster.label(submission.id)));
    let grader_names: Vec<String> = roster.graders().map(|grader| roster.grader_name(grader).to_owned()).collect();
    builder.report(("s", submission_labels), true_grades);
    builder.report(("b", grader_names), biases);
    builder.report("sigma2", noise_variance);
}

/// What both parts of the likelihood read.
struct Variables<'g> {
    /// b, for each grader.
    biases: Var<'g>,
    /// σ²
    noise_variance: Var<'g>,
    /// For each ungraded submission, the sum of its graders' biases.
    bias_sums: Var<'g>,
    /// For each ungraded submission, 1/n, where n is the number of its reviews.
    inverse_counts: Var<'g>,
}

fn sum_by_submission<'g>(biases: Var<'g>, class: &Class, ungraded: &[Ungraded]) -> Var<'g> {
    let entries = ungraded.iter().enumerate().flat_map(|(row, submission)| {
        class.reviews_of(submission.id).iter().map(move |review| (row, review.grader.index(), 1.0))
    });
    biases.linear(ungraded.len(), entries)
}

/// Adds the density of the reviews about their submission's mean, or about the teacher's grade where there is one.
///
/// Its sum of squares is Σ (gap − b + the mean b of an ungraded submission)². That is written as squares by grader less
/// squares by submission, so that no term has an element for each review.
fn add_scatter<'g>(builder: &'g Builder, class: &Class, sums: &ReviewSums, variables: &Variables<'g>) {
    let mean_gaps: Vec<f64> = sums.gap_sums.iter().zip(&sums.review_counts).map(|(sum, count)| sum / count).collect();
    let squares_between_graders: f64 = sums.gap_sums.iter().zip(&mean_gaps).map(|(sum, mean)| sum * mean).sum();
    let squares_within_graders = sums.squared_gaps - squares_between_graders;
    let degrees_of_freedom = (class.reviews().len() - sums.ungraded.len()) as f64;

    let factor = -0.5 / variables.noise_variance;
    builder.add_dot(factor, squares_within_graders);
    builder.add_squares(variables.biases, &mean_gaps, &sums.review_counts, factor);
    builder.add_squares(variables.bias_sums, 0.0, -variables.inverse_counts, factor);
    builder.add_dot(variables.noise_variance.ln(), -0.5 * degrees_of_freedom);
}

/// Adds the density of the ungraded submissions' peer means, and returns an exact draw of their true grades.
///
/// With s of Eq. 11 integrated out, a peer mean less its graders' mean bias is Normal(μ₀, γ₀² + σ²/n).
fn add_means<'g>(
    builder: &'g Builder,
    settings: &Pg1Settings,
    ungraded: &[Ungraded],
    groups: &CountGroups<'g>,
    variables: &Variables<'g>,
) -> Var<'g> {
    let prior_variance = settings.grade_sd.powi(2);
    let noise_of_mean = variables.noise_variance / groups.review_counts;
    let marginal_variance = noise_of_mean + prior_variance;

    // For each submission, Σ (review − μ₀).
    let centred_sum =
        |submission: &Ungraded| (submission.peer_mean - settings.grade_mean) * submission.review_count as f64;
    let centred_sums = builder.constant(&ungraded.iter().map(centred_sum).collect::<Vec<f64>>());
    let weights = variables.inverse_counts.square();
    let factors = groups.per_submission(-0.5 / marginal_variance);
    builder.add_squares(variables.bias_sums, centred_sums, weights, factors);
    builder.add_dot(marginal_variance.ln() * -0.5, &groups.sizes);

    // Given b and σ², s − μ₀ is normal with mean r·(corrected mean − μ₀) and variance r·σ²/n, where r is the
    // reliability.
    let corrected_deviations = (centred_sums - variables.bias_sums) * variables.inverse_counts;
    let reliability = prior_variance / marginal_variance;
    let posterior_deviations = corrected_deviations * groups.per_submission(reliability);
    let standard_normals = builder.noise(ungraded.len());
    let posterior_sds = groups.per_submission((reliability * noise_of_mean).sqrt());
    posterior_deviations + standard_normals * posterior_sds + settings.grade_mean
}

/// The ungraded submissions, grouped by their number of reviews. A group shares its variance, so the logarithm and the
/// root of that are taken once for it.
struct CountGroups<'g> {
    /// For each group, the number of reviews of each of its submissions.
    review_counts: Var<'g>,
    /// For each group, the number of its submissions.
    sizes: Vec<f64>,
    /// For each submission, the index of its group.
    group_of_submission: Vec<usize>,
}

impl<'g> CountGroups<'g> {
    fn new(builder: &'g Builder, ungraded: &[Ungraded]) -> Self {
        let mut counts: Vec<usize> = ungraded.iter().map(|submission| submission.review_count).collect();
        counts.sort_unstable();
        let sizes = counts.chunk_by(|first, second| first == second).map(|group| group.len() as f64).collect();
        counts.dedup();
        let group_of = |submission: &Ungraded| counts.partition_point(|&count| count < submission.review_count);
        let review_counts: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        Self {
            review_counts: builder.constant(&review_counts),
            sizes,
            group_of_submission: ungraded.iter().map(group_of).collect(),
        }
    }

    /// From one value a group to one a submission. A single value stays single, and is broadcast where it is used.
    fn per_submission(&self, per_group: Var<'g>) -> Var<'g> {
        if per_group.len() == 1 { per_group } else { per_group.gather(&self.group_of_submission) }
    }
}
