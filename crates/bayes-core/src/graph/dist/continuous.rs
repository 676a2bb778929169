//! The continuous families.

use std::f64::consts::PI;

use super::{Dist, Summand, argument};
use crate::distributions::{Beta, Exponential, Gamma, InverseGamma, LogNormal, Normal, StudentT};
use crate::graph::builder::Builder;
use crate::graph::checks::Domain;
use crate::graph::elementwise::Unary;
use crate::graph::kernels::Kernel;
use crate::graph::var::{Operand, Var};
use crate::special::{LN_ROOT_TAU, Tails};

impl<'g> Dist<'g> {
    /// Normal(mean, sd)
    pub fn normal(m: &'g Builder, mean: impl Operand<'g>, sd: impl Operand<'g>) -> Self {
        let mean = mean.into_var(m);
        let sd = sd.into_var(m);
        let arguments = [argument("the mean", mean, Domain::Real), argument("the sd", sd, Domain::Positive)];
        let fixed = |[mean, sd]: [f64; 2]| Normal::new(mean, sd);
        Self::new(m, "normal", Domain::Real, arguments, fixed, move |x| normal_summands(x, mean, sd))
            .with_tails(move |x| normal_tails((x - mean) / sd))
    }

    /// The distribution whose logarithm is Normal(`ln_mean`, `ln_sd`).
    pub fn log_normal(m: &'g Builder, ln_mean: impl Operand<'g>, ln_sd: impl Operand<'g>) -> Self {
        let mean = ln_mean.into_var(m);
        let sd = ln_sd.into_var(m);
        let arguments = [argument("the mean", mean, Domain::Real), argument("the sd", sd, Domain::Positive)];
        let density = move |x: Var<'g>| {
            let mut summands = normal_summands(x.ln(), mean, sd);
            summands.push(Summand::minus(x.ln()));
            summands
        };
        Self::new(m, "log_normal", Domain::Positive, arguments, |[mean, sd]| LogNormal::new(mean, sd), density)
            .with_tails(move |x| normal_tails((x.ln() - mean) / sd))
    }

    /// Student's t with `dof` degrees of freedom.
    pub fn student_t(
        m: &'g Builder,
        dof: impl Operand<'g>,
        location: impl Operand<'g>,
        scale: impl Operand<'g>,
    ) -> Self {
        let dof = dof.into_var(m);
        let location = location.into_var(m);
        let scale = scale.into_var(m);
        let arguments = [
            argument("the number of degrees of freedom", dof, Domain::Positive),
            argument("the location", location, Domain::Real),
            argument("the scale", scale, Domain::Positive),
        ];
        let width = scale * dof.sqrt();
        let half_dof = dof * 0.5;
        let density = move |x: Var<'g>| {
            let power = half_dof + 0.5;
            let inverse_width = width.recip().slot;
            vec![
                Kernel::StudentT { x: x.slot, location: location.slot, inverse_width, power: power.slot }.into(),
                Summand::plus(power.ln_gamma() - half_dof.ln_gamma() - 0.5 * PI.ln()),
                Summand::minus(width.ln()),
            ]
        };
        let fixed = |[dof, location, scale]: [f64; 3]| StudentT::new(dof, location, scale);
        // Half of the logit of a Beta(ν/2, ν/2) variate is asinh(t/√ν), for a t variate.
        Self::new(m, "student_t", Domain::Real, arguments, fixed, density)
            .with_tails(move |x| beta_tails(((x - location) / width).unary(Unary::Asinh) * 2.0, half_dof, half_dof))
    }

    /// Cauchy(location, scale)
    pub fn cauchy(m: &'g Builder, location: impl Operand<'g>, scale: impl Operand<'g>) -> Self {
        Self { name: "cauchy", ..Self::student_t(m, 1.0, location, scale) }
    }

    /// The exponential distribution, with mean 1/rate.
    pub fn exponential(m: &'g Builder, rate: impl Operand<'g>) -> Self {
        let rate = rate.into_var(m);
        let arguments = [argument("the rate", rate, Domain::Positive)];
        let density = move |x| vec![Summand::product(-1.0, rate, x), Summand::plus(rate.ln())];
        let tails = move |x: Var<'g>| {
            let upper = -x * rate;
            Tails { lower: upper.unary(Unary::Ln1mExp), upper }
        };
        Self::new(m, "exponential", Domain::NonNegative, arguments, |[rate]| Exponential::new(rate), density)
            .with_tails(tails)
    }

    /// Gamma(shape, rate), with mean shape/rate.
    pub fn gamma(m: &'g Builder, shape: impl Operand<'g>, rate: impl Operand<'g>) -> Self {
        let shape = shape.into_var(m);
        let rate = rate.into_var(m);
        let arguments = [argument("the shape", shape, Domain::Positive), argument("the rate", rate, Domain::Positive)];
        let density = move |x: Var<'g>| gamma_summands(x.ln(), shape - 1.0, x, shape, rate);
        Self::new(m, "gamma", Domain::Positive, arguments, |[shape, rate]| Gamma::new(shape, rate), density)
            .with_tails(move |x| gamma_tails(x.ln() + rate.ln(), shape))
    }

    /// The inverse gamma distribution, with density ∝ x^−(shape + 1)·exp(−scale/x).
    pub fn inverse_gamma(m: &'g Builder, shape: impl Operand<'g>, scale: impl Operand<'g>) -> Self {
        let shape = shape.into_var(m);
        let scale = scale.into_var(m);
        let arguments =
            [argument("the shape", shape, Domain::Positive), argument("the scale", scale, Domain::Positive)];
        let density = move |x: Var<'g>| gamma_summands(x.ln(), -1.0 - shape, x.recip(), shape, scale);
        let fixed = |[shape, scale]: [f64; 2]| InverseGamma::new(shape, scale);
        Self::new(m, "inverse_gamma", Domain::Positive, arguments, fixed, density)
            .with_tails(move |x| gamma_tails(scale.ln() - x.ln(), shape).mirrored())
    }

    /// Beta(a, b), with mean a/(a + b).
    pub fn beta(m: &'g Builder, a: impl Operand<'g>, b: impl Operand<'g>) -> Self {
        let a = a.into_var(m);
        let b = b.into_var(m);
        let arguments =
            [argument("the first shape", a, Domain::Positive), argument("the second shape", b, Domain::Positive)];
        let density = move |x: Var<'g>| {
            vec![
                Summand::product(1.0, x.ln(), a - 1.0),
                Summand::product(1.0, (-x).ln_1p(), b - 1.0),
                Summand::plus((a + b).ln_gamma() - a.ln_gamma() - b.ln_gamma()),
            ]
        };
        Self::new(m, "beta", Domain::Share, arguments, |[a, b]| Beta::new(a, b), density)
            .with_tails(move |x| beta_tails(logit(x), a, b))
    }
}

fn normal_summands<'g>(x: Var<'g>, mean: Var<'g>, sd: Var<'g>) -> Vec<Summand<'g>> {
    vec![
        Kernel::Normal { x: x.slot, location: mean.slot, inverse_scale: sd.recip().slot }.into(),
        Summand::minus(sd.ln()),
        Summand::minus(LN_ROOT_TAU.into_var(x.builder)),
    ]
}

/// ln(rateˢʰᵃᵖᵉ/Γ(shape) · xᵖᵒʷᵉʳ · exp(−rate·statistic)), where the statistic is x or 1/x.
fn gamma_summands<'g>(
    ln_x: Var<'g>,
    power: Var<'g>,
    statistic: Var<'g>,
    shape: Var<'g>,
    rate: Var<'g>,
) -> Vec<Summand<'g>> {
    vec![
        Summand::product(1.0, ln_x, power),
        Summand::product(-1.0, statistic, rate),
        Summand::plus(shape * rate.ln() - shape.ln_gamma()),
    ]
}

/// ln(p/(1 − p))
pub(super) fn logit(p: Var<'_>) -> Var<'_> {
    p.ln() - (-p).ln_1p()
}

pub(super) fn normal_tails(z: Var<'_>) -> Tails<Var<'_>> {
    let ln_cdf = |point: Var<'_>| Var::new(z.builder, z.builder.record_kernel(Kernel::LnNormalCdf { z: point.slot }));
    Tails { lower: ln_cdf(z), upper: ln_cdf(-z) }
}

/// The tails of a gamma distribution with a rate of 1.
pub(super) fn gamma_tails<'g>(ln_x: Var<'g>, shape: Var<'g>) -> Tails<Var<'g>> {
    let tail = |is_lower: bool| {
        let kernel = Kernel::LnGammaTail { ln_x: ln_x.slot, shape: shape.slot, is_lower };
        Var::new(ln_x.builder, ln_x.builder.record_kernel(kernel))
    };
    Tails { lower: tail(true), upper: tail(false) }
}

/// The tails of a beta distribution, at the x with this logit.
pub(super) fn beta_tails<'g>(logit: Var<'g>, a: Var<'g>, b: Var<'g>) -> Tails<Var<'g>> {
    let ln_cdf = |logit: Var<'g>, a: Var<'g>, b: Var<'g>| {
        let kernel = Kernel::LnBetaCdf { logit: logit.slot, a: a.slot, b: b.slot };
        Var::new(logit.builder, logit.builder.record_kernel(kernel))
    };
    Tails { lower: ln_cdf(logit, a, b), upper: ln_cdf(-logit, b, a) }
}
