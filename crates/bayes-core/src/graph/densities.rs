//! A statement `x ~ distribution` for each family of one number.

use super::builder::Builder;
use super::dist::{Count, Dist};
use super::rows::Rows;
use super::var::{Operand, Var};

/// Densities. Each adds its logarithm, normalising constant included, summed over the elements: it is short for
/// [`add_density`](Self::add_density) with the [`Dist`] of the same name.
///
/// On a constrained parameter the density is cut to that range. That changes it only by a constant, unless the
/// distribution has parameters of its own: then use [`Dist::truncated`].
impl Builder {
    /// x ~ Normal(mean, sd)
    pub fn normal<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, sd: impl Operand<'g>) {
        self.add_density(x, &Dist::normal(self, mean, sd));
    }

    /// ln x ~ Normal(`ln_mean`, `ln_sd`)
    pub fn log_normal<'g>(&'g self, x: impl Operand<'g>, ln_mean: impl Operand<'g>, ln_sd: impl Operand<'g>) {
        self.add_density(x, &Dist::log_normal(self, ln_mean, ln_sd));
    }

    /// x ~ Student-t with `dof` degrees of freedom
    pub fn student_t<'g>(
        &'g self,
        x: impl Operand<'g>,
        dof: impl Operand<'g>,
        location: impl Operand<'g>,
        scale: impl Operand<'g>,
    ) {
        self.add_density(x, &Dist::student_t(self, dof, location, scale));
    }

    /// x ~ Cauchy(location, scale)
    pub fn cauchy<'g>(&'g self, x: impl Operand<'g>, location: impl Operand<'g>, scale: impl Operand<'g>) {
        self.add_density(x, &Dist::cauchy(self, location, scale));
    }

    /// x ~ Exponential(rate), with mean 1/rate
    pub fn exponential<'g>(&'g self, x: impl Operand<'g>, rate: impl Operand<'g>) {
        self.add_density(x, &Dist::exponential(self, rate));
    }

    /// x ~ Gamma(shape, rate), with mean shape/rate
    pub fn gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, rate: impl Operand<'g>) {
        self.add_density(x, &Dist::gamma(self, shape, rate));
    }

    /// x ~ inverse gamma, with density ∝ x^−(shape + 1)·exp(−scale/x)
    pub fn inverse_gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, scale: impl Operand<'g>) {
        self.add_density(x, &Dist::inverse_gamma(self, shape, scale));
    }

    /// x ~ Beta(a, b)
    pub fn beta<'g>(&'g self, x: impl Operand<'g>, a: impl Operand<'g>, b: impl Operand<'g>) {
        self.add_density(x, &Dist::beta(self, a, b));
    }

    /// Each outcome is 1 with this probability, and else 0.
    pub fn bernoulli<'g>(&'g self, outcomes: &[impl Count], probability: impl Operand<'g>) {
        self.add_density(self.counts(outcomes), &Dist::bernoulli(self, probability));
    }

    /// Each outcome is 1 with the probability logistic(logit), and else 0.
    pub fn bernoulli_logit<'g>(&'g self, outcomes: &[impl Count], logit: impl Operand<'g>) {
        self.add_density(self.counts(outcomes), &Dist::bernoulli_logit(self, logit));
    }

    /// Each outcome is 1 with the probability Φ(z), and else 0.
    pub fn bernoulli_probit<'g>(&'g self, outcomes: &[impl Count], z: impl Operand<'g>) {
        self.add_density(self.counts(outcomes), &Dist::bernoulli_probit(self, z));
    }

    /// successes ~ Binomial(trials, probability)
    pub fn binomial<'g>(&'g self, successes: &[impl Count], trials: &[impl Count], probability: impl Operand<'g>) {
        self.add_density(self.counts(successes), &Dist::binomial(self, trials, probability));
    }

    /// successes ~ Binomial(trials, logistic(logit))
    pub fn binomial_logit<'g>(&'g self, successes: &[impl Count], trials: &[impl Count], logit: impl Operand<'g>) {
        self.add_density(self.counts(successes), &Dist::binomial_logit(self, trials, logit));
    }

    /// counts ~ Poisson(rate)
    pub fn poisson<'g>(&'g self, counts: &[impl Count], rate: impl Operand<'g>) {
        self.add_density(self.counts(counts), &Dist::poisson(self, rate));
    }

    /// counts ~ Poisson(exp(`ln_rate`))
    pub fn poisson_log<'g>(&'g self, counts: &[impl Count], ln_rate: impl Operand<'g>) {
        self.add_density(self.counts(counts), &Dist::poisson_log(self, ln_rate));
    }

    /// The counts are negative binomial with this mean, and the variance mean + mean²/shape.
    pub fn negative_binomial<'g>(&'g self, counts: &[impl Count], mean: impl Operand<'g>, shape: impl Operand<'g>) {
        self.add_density(self.counts(counts), &Dist::negative_binomial(self, mean, shape));
    }

    /// The counts are [negative binomial](Self::negative_binomial) with the mean exp(`ln_mean`).
    pub fn negative_binomial_log<'g>(
        &'g self,
        counts: &[impl Count],
        ln_mean: impl Operand<'g>,
        shape: impl Operand<'g>,
    ) {
        self.add_density(self.counts(counts), &Dist::negative_binomial_log(self, ln_mean, shape));
    }

    /// Category k, from 0, has the probability in column k. There is one row for all cases, or one for each.
    pub fn categorical<'g>(&'g self, categories: &[impl Count], probabilities: impl Into<Rows<'g>>) {
        self.add_density(self.counts(categories), &Dist::categorical(self, probabilities));
    }

    /// The categories are [categorical](Self::categorical), with probabilities in proportion to exp(logit).
    pub fn categorical_logit<'g>(&'g self, categories: &[impl Count], logits: impl Into<Rows<'g>>) {
        self.add_density(self.counts(categories), &Dist::categorical_logit(self, logits));
    }

    /// The categories count from 0, with P(category ≤ k) = logistic(cutₖ − location).
    pub fn ordered_logit<'g>(&'g self, categories: &[impl Count], location: impl Operand<'g>, cuts: impl Operand<'g>) {
        self.add_density(self.counts(categories), &Dist::ordered_logit(self, location, cuts));
    }

    /// ln Normal(x | mean, sd) of each element, added to nothing. It is short for [`Dist::ln_pdf`].
    pub fn normal_ln_pdf<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, sd: impl Operand<'g>) -> Var<'g> {
        Dist::normal(self, mean, sd).ln_pdf(x)
    }
}
