//! The families of counts.

use super::continuous::{beta_tails, gamma_tails, logit, normal_tails};
use super::{Dist, Summand, argument};
use crate::distributions::{Binomial, NegativeBinomial, Poisson};
use crate::graph::builder::Builder;
use crate::graph::checks::Domain;
use crate::graph::kernels::Kernel;
use crate::graph::var::{Operand, Var};
use crate::special::Tails;

/// A type in which counts or categories are given: an integer, a `bool`, or an `f64` that holds a whole number.
pub trait Count: Copy {
    /// The count as a number.
    fn to_f64(self) -> f64;
}

macro_rules! counts {
    ($($number:ty),*) => {$(
        impl Count for $number {
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}
counts!(u8, u16, u32, u64, usize, i32, i64, f64);

impl Count for bool {
    fn to_f64(self) -> f64 {
        f64::from(self)
    }
}

impl Builder {
    /// Counts or categories as a variable, like [`constant`](Self::constant).
    pub fn counts(&self, counts: &[impl Count]) -> Var<'_> {
        self.constant(&counts.iter().map(|count| count.to_f64()).collect::<Vec<f64>>())
    }
}

impl<'g> Dist<'g> {
    /// 1 with this probability, and else 0.
    pub fn bernoulli(m: &'g Builder, probability: impl Operand<'g>) -> Self {
        Self::binomial(m, &[1], probability).of_one_trial("bernoulli")
    }

    /// 1 with the probability logistic(logit), and else 0: logistic regression.
    pub fn bernoulli_logit(m: &'g Builder, logit: impl Operand<'g>) -> Self {
        Self::binomial_logit(m, &[1], logit).of_one_trial("bernoulli_logit")
    }

    /// 1 with the probability Φ(z), and else 0: probit regression.
    pub fn bernoulli_probit(m: &'g Builder, z: impl Operand<'g>) -> Self {
        let z = z.into_var(m);
        let fixed = |[z]: [f64; 1]| {
            let tails = Tails::normal(z);
            Binomial::from_logit(1, tails.lower - tails.upper)
        };
        let density = move |x: Var<'g>| vec![Kernel::LnNormalCdf { z: ((x * 2.0 - 1.0) * z).slot }.into()];
        let tails = move |x: Var<'g>| {
            let Tails { lower, upper } = normal_tails(z);
            binomial_tails(x, m.constant(&[1.0]), lower - upper)
        };
        Self::new(m, "bernoulli_probit", Domain::Category(2), [argument("z", z, Domain::Real)], fixed, density)
            .with_tails(tails)
    }

    fn of_one_trial(self, name: &'static str) -> Self {
        Self { name, support: Domain::Category(2), ..self }
    }

    /// The number of successes in so many trials, each with this probability.
    pub fn binomial(m: &'g Builder, trials: &[impl Count], probability: impl Operand<'g>) -> Self {
        let trials = m.counts(trials);
        let probability = probability.into_var(m);
        let arguments = [
            argument("the number of trials", trials, Domain::Count),
            argument("the probability", probability, Domain::Probability),
        ];
        let density = move |successes: Var<'g>| {
            vec![
                ln_binomial_coefficient(trials, successes),
                Kernel::CountTimesLn { count: successes.slot, y: probability.slot }.into(),
                Kernel::CountTimesLn { count: (trials - successes).slot, y: (1.0 - probability).slot }.into(),
            ]
        };
        let fixed = |[trials, probability]: [f64; 2]| Binomial::new(trials as u64, probability);
        Self::new(m, "binomial", Domain::Count, arguments, fixed, density)
            .with_tails(move |x| binomial_tails(x, trials, logit(probability)))
    }

    /// The number of successes in so many trials, each with the probability logistic(logit).
    pub fn binomial_logit(m: &'g Builder, trials: &[impl Count], logit: impl Operand<'g>) -> Self {
        let trials = m.counts(trials);
        let logit = logit.into_var(m);
        let arguments =
            [argument("the number of trials", trials, Domain::Count), argument("the logit", logit, Domain::Real)];
        let density = move |successes: Var<'g>| {
            let failures = (trials - successes).slot;
            let kernel = Kernel::Logit { logit: logit.slot, successes: successes.slot, failures };
            vec![ln_binomial_coefficient(trials, successes), kernel.into()]
        };
        let fixed = |[trials, logit]: [f64; 2]| Binomial::from_logit(trials as u64, logit);
        Self::new(m, "binomial_logit", Domain::Count, arguments, fixed, density)
            .with_tails(move |x| binomial_tails(x, trials, logit))
    }

    /// Poisson(rate). With a rate of 0 it always gives 0, as the extra component of a zero-inflated mixture does.
    pub fn poisson(m: &'g Builder, rate: impl Operand<'g>) -> Self {
        let rate = rate.into_var(m);
        let arguments = [argument("the rate", rate, Domain::NonNegative)];
        let density = move |count: Var<'g>| {
            let kernel = Kernel::CountTimesLn { count: count.slot, y: rate.slot };
            vec![kernel.into(), Summand::minus(rate), Summand::minus(ln_factorial(count))]
        };
        Self::new(m, "poisson", Domain::Count, arguments, |[rate]| Poisson::new(rate), density)
            .with_tails(move |x| gamma_tails(rate.ln(), x + 1.0).mirrored())
    }

    /// Poisson(exp(`ln_rate`)): Poisson regression.
    pub fn poisson_log(m: &'g Builder, ln_rate: impl Operand<'g>) -> Self {
        let ln_rate = ln_rate.into_var(m);
        let arguments = [argument("the logarithm of the rate", ln_rate, Domain::Real)];
        let density = move |count: Var<'g>| {
            let kernel = Kernel::PoissonLog { count: count.slot, ln_rate: ln_rate.slot };
            vec![kernel.into(), Summand::minus(ln_factorial(count))]
        };
        Self::new(m, "poisson_log", Domain::Count, arguments, |[ln_rate]| Poisson::new(ln_rate.exp()), density)
            .with_tails(move |x| gamma_tails(ln_rate, x + 1.0).mirrored())
    }

    /// The negative binomial distribution with this mean, and the variance mean + mean²/shape.
    pub fn negative_binomial(m: &'g Builder, mean: impl Operand<'g>, shape: impl Operand<'g>) -> Self {
        let mean = mean.into_var(m);
        let mut distribution = Self::negative_binomial_log(m, mean.ln(), shape);
        distribution.name = "negative_binomial";
        distribution.arguments.insert(0, argument("the mean", mean, Domain::Positive));
        distribution
    }

    /// The [negative binomial](Self::negative_binomial) distribution with the mean exp(`ln_mean`).
    pub fn negative_binomial_log(m: &'g Builder, ln_mean: impl Operand<'g>, shape: impl Operand<'g>) -> Self {
        let ln_mean = ln_mean.into_var(m);
        let shape = shape.into_var(m);
        let arguments = [
            argument("the logarithm of the mean", ln_mean, Domain::Real),
            argument("the shape", shape, Domain::Positive),
        ];
        // The count is that of the successes before the `shape`-th failure, in trials with this logit.
        let logit = ln_mean - shape.ln();
        let density = move |count: Var<'g>| {
            let kernel = Kernel::Logit { logit: logit.slot, successes: count.slot, failures: shape.slot };
            vec![kernel.into(), ln_rising_factorial(shape, count), Summand::minus(ln_factorial(count))]
        };
        let fixed = |[ln_mean, shape]: [f64; 2]| NegativeBinomial::from_ln_mean(ln_mean, shape);
        Self::new(m, "negative_binomial_log", Domain::Count, arguments, fixed, density)
            .with_tails(move |x| beta_tails(-logit, shape, x + 1.0))
    }
}

fn ln_factorial(count: Var<'_>) -> Var<'_> {
    (count + 1.0).ln_gamma()
}

/// ln(trials choose successes), with a check that there are enough trials.
fn ln_binomial_coefficient<'g>(trials: Var<'g>, successes: Var<'g>) -> Summand<'g> {
    let failures = trials - successes;
    trials.builder.check(argument("the number of trials less that of successes", failures, Domain::Count));
    Summand::plus(ln_factorial(trials) - ln_factorial(successes) - ln_factorial(failures))
}

fn binomial_tails<'g>(x: Var<'g>, trials: Var<'g>, logit: Var<'g>) -> Tails<Var<'g>> {
    beta_tails(-logit, trials - x, x + 1.0)
}

/// ln Γ(shape + count) − ln Γ(shape). With one shape for all, it is computed once for each distinct count.
fn ln_rising_factorial<'g>(shape: Var<'g>, count: Var<'g>) -> Summand<'g> {
    let builder = shape.builder;
    let Some(counts) = builder.data(count.slot).filter(|_| shape.len() == 1) else {
        return Kernel::LnRisingFactorial { x: shape.slot, count: count.slot }.into();
    };
    let mut distinct = counts.clone();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    let indices = counts.iter().map(|count| distinct.partition_point(|other| other < count)).collect();
    let kernel = Kernel::LnRisingFactorial { x: shape.slot, count: builder.constant(&distinct).slot };
    Summand::Picked { table: Var::new(builder, builder.record_kernel(kernel)), indices }
}
