//! Distributions of one number, whose parameters are variables of a model.
//!
//! Each family says three things, in one constructor: its log-density, its tails, and which of
//! [`distributions`](crate::distributions) it is once its parameters have values.

mod categorical;
mod combined;
mod continuous;
mod counts;
mod summand;

use std::panic::RefUnwindSafe;
use std::rc::Rc;
use std::sync::Arc;

pub use self::counts::Count;
pub(super) use self::summand::Summand;
use super::builder::Builder;
use super::checks::{Argument, Domain};
use super::layout::Slot;
use super::tape::Observed;
use super::var::{Operand, Var};
use crate::block::Block;
use crate::distributions::Univariate;
use crate::error::Error;
use crate::special::Tails;

/// What stands for an infinite bound, so that no product in the chain rule is 0·∞. Its square is still finite.
const FAR: f64 = 1e100;

/// The distribution of the element at an index, given the values of all nodes.
type Fixed = dyn Fn(&[Block], usize) -> Result<Box<dyn Univariate>, Error> + Send + Sync + RefUnwindSafe;

/// A distribution in a model, as a value: to mix, to truncate, or to take probabilities from.
///
/// Its parameters are variables or data, and each element has its own. A plain `x ~ distribution` needs no `Dist`:
/// [`Builder`] has a method of the same name for each family.
///
/// ```
/// use bayes_core::{Dist, Model};
///
/// let minutes = [0.8, 1.1, 1.4, 5.2, 6.0, 7.1];
/// let visits = [1, 1, 2, 1, 4];
/// let model = Model::build(|m| {
///     // A mixture of two log-normal distributions.
///     let weights = m.simplex(("weight", 2));
///     let centres = m.ordered(("centre", 2));
///     m.normal(centres, 0.0, 2.0);
///     let kinds = (0..2).map(|k| Dist::log_normal(m, centres.at(k), 0.3));
///     m.add_density(&minutes, &Dist::mixture(weights, kinds));
///
///     // Counts of which the zeros were never recorded.
///     let rate = m.positive("rate");
///     m.exponential(rate, 0.5);
///     m.add_density(m.counts(&visits), &Dist::poisson(m, rate).truncated(1.0, f64::INFINITY));
///
///     // Three waits that had not ended after 10 minutes: they are censored.
///     m.add_observations(Dist::exponential(m, rate / 20.0).ln_ccdf(&[10.0; 3]));
/// })?;
/// # Ok::<(), bayes_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Dist<'g> {
    builder: &'g Builder,
    /// The name of its constructor.
    name: &'static str,
    support: Domain,
    /// What is checked of its parameters. They include every slot that `fixed` reads, so that it is computed.
    arguments: Vec<Argument>,
    /// The number of elements that the parameters broadcast to.
    len: usize,
    density: Rc<dyn Fn(Var<'g>) -> Vec<Summand<'g>> + 'g>,
    tails: Option<Rc<dyn Fn(Var<'g>) -> Tails<Var<'g>> + 'g>>,
    fixed: Arc<Fixed>,
}

/// A family's parameter, with its name in messages and its range.
fn argument(name: &'static str, var: Var<'_>, domain: Domain) -> Argument {
    Argument { name, slot: var.slot, domain }
}

impl<'g> Dist<'g> {
    /// A family whose parameters broadcast. `fixed` takes their values at one element.
    fn new<const N: usize, D: Univariate + 'static>(
        builder: &'g Builder,
        name: &'static str,
        support: Domain,
        arguments: [Argument; N],
        fixed: fn([f64; N]) -> Result<D, Error>,
        density: impl Fn(Var<'g>) -> Vec<Summand<'g>> + 'g,
    ) -> Self {
        let slots = arguments.map(|argument| argument.slot);
        Self {
            builder,
            name,
            support,
            arguments: arguments.to_vec(),
            len: builder.broadcast_len(&slots),
            density: Rc::new(density),
            tails: None,
            fixed: Arc::new(move |values, index| Ok(Box::new(fixed(slots.map(|slot| slot.at(values, index)))?))),
        }
    }

    fn with_tails(self, tails: impl Fn(Var<'g>) -> Tails<Var<'g>> + 'g) -> Self {
        Self { tails: Some(Rc::new(tails)), ..self }
    }

    /// The log-density of each element of x, or its log-probability if it is a count. It is added to nothing.
    pub fn ln_pdf(&self, x: impl Operand<'g>) -> Var<'g> {
        let x = x.into_var(self.builder);
        self.builder.begin_statement(format!("`ln_pdf` of `{}`", self.name));
        let len = self.check_density(x);
        Summand::each(self.builder, &self.summands(x), len)
    }

    /// ln P(X ≤ x) of each element: the log-likelihood of a value that is censored from the left.
    pub fn ln_cdf(&self, x: impl Operand<'g>) -> Var<'g> {
        self.checked_tails("ln_cdf", x.into_var(self.builder)).lower
    }

    /// ln P(X > x) of each element: the log-likelihood of a value that is censored from the right.
    pub fn ln_ccdf(&self, x: impl Operand<'g>) -> Var<'g> {
        self.checked_tails("ln_ccdf", x.into_var(self.builder)).upper
    }

    fn checked_tails(&self, method: &str, x: Var<'g>) -> Tails<Var<'g>> {
        self.builder.begin_statement(format!("`{method}` of `{}`", self.name));
        self.check(argument("the value", x, Domain::Bound));
        self.tails_at(x)
    }

    /// The tails at a bound. One that is data is first moved to where the family's formulas are finite.
    fn tails_at(&self, bound: Var<'g>) -> Tails<Var<'g>> {
        let builder = self.builder;
        let failed = |complaint: &str| {
            let placeholder = Var::new(builder, builder.fail_statement(complaint));
            Tails { lower: placeholder, upper: placeholder }
        };
        let Some(tails) = &self.tails else { return failed("this distribution has no distribution function") };
        let movable = |x: f64| match self.support {
            Domain::Count | Domain::Category(_) => x.clamp(-1.0, FAR).floor(),
            Domain::Positive | Domain::NonNegative => x.clamp(f64::MIN_POSITIVE, FAR),
            Domain::Share => x.clamp(0.0, 1.0),
            _ => x.clamp(-FAR, FAR),
        };
        match builder.data(bound.slot) {
            Some(data) => tails(builder.constant(&data.into_iter().map(movable).collect::<Vec<f64>>())),
            None if self.support.is_discrete() => failed("the bounds of a count must be data"),
            None => tails(bound),
        }
    }

    /// Checks x and the parameters, as part of the current statement. Returns the length that they broadcast to.
    fn check(&self, x: Argument) -> usize {
        self.builder.check(x);
        for &argument in &self.arguments {
            self.builder.check(argument);
        }
        self.builder.broadcast_len(&[x.slot, Slot { len: self.len, ..x.slot }])
    }

    fn check_density(&self, x: Var<'g>) -> usize {
        if self.support.is_discrete() && !x.slot.is_constant() {
            self.builder.fail_statement("a count or a category must be data");
        }
        self.check(argument("the value", x, self.support))
    }

    /// The summands of the log-density. The families count on checked data, so a model with an error gets none.
    fn summands(&self, x: Var<'g>) -> Vec<Summand<'g>> {
        if self.builder.has_failed() { Vec::new() } else { (self.density)(x) }
    }

    /// Whether this belongs to the builder's model. If not, both models get an error.
    fn is_of(&self, builder: &'g Builder) -> bool {
        self.builder.constant(&[0.0]).into_var(builder);
        std::ptr::eq(self.builder, builder)
    }
}

impl Builder {
    /// x ~ `distribution`: adds its log-density, summed over the elements.
    ///
    /// If x is data, each element is an observation, which [`Model::log_likelihood`](crate::Model::log_likelihood)
    /// and [`Model::predict`](crate::Model::predict) cover.
    pub fn add_density<'g>(&'g self, x: impl Operand<'g>, distribution: &Dist<'g>) {
        let x = x.into_var(self);
        if !distribution.is_of(self) {
            return;
        }
        self.begin_term(distribution.name, x.slot);
        let len = distribution.check_density(x);
        let summands = distribution.summands(x);
        Summand::add_all(self, &summands, len);
        if x.slot.is_constant() {
            let fixed = Arc::clone(&distribution.fixed);
            self.observe(Observed {
                ln_likelihood: Summand::each(self, &summands, len).slot,
                replicate: Some(Arc::new(move |values, rng, replicated| {
                    for index in 0..len {
                        replicated.push(fixed(values, index)?.draw(rng));
                    }
                    Ok(())
                })),
            });
        }
    }

    /// Keeps a statement about data as observations, unless it says nothing of any parameter.
    pub(super) fn observe(&self, observed: Observed) {
        if observed.ln_likelihood.has_adjoint() {
            self.tape.borrow_mut().observed.push(observed);
        }
    }
}
