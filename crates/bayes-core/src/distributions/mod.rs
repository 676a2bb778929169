//! Distributions with fixed parameters: their log-densities, and sampling through [`rand`]'s `Distribution`.
//!
//! In a model, where the parameters are variables, the same distributions are a [`Dist`](crate::Dist) or a method of
//! [`Builder`](crate::Builder).
//!
//! ```
//! use bayes_core::distributions::{Normal, Truncated, Univariate};
//! use rand::SeedableRng;
//!
//! let far_tail = Truncated::new(Normal::new(0.0, 1.0)?, 40.0, f64::INFINITY)?;
//! let x = far_tail.draw(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
//! assert!(x > 40.0 && far_tail.ln_pdf(x).is_finite());
//! # Ok::<(), bayes_core::Error>(())
//! ```

/// Implements [`Univariate`] for types that have the methods `tails` and `$density`, and can be sampled.
macro_rules! univariate {
    (discrete: $is_discrete:literal, $density:ident, $($name:ty),*) => {$(
        impl $crate::distributions::Univariate for $name {
            fn ln_pdf(&self, x: f64) -> f64 {
                <$name>::$density(self, x)
            }
            fn ln_cdf(&self, x: f64) -> f64 {
                self.tails(x).lower
            }
            fn ln_ccdf(&self, x: f64) -> f64 {
                self.tails(x).upper
            }
            fn draw(&self, rng: &mut dyn rand::RngCore) -> f64 {
                self.sample(rng)
            }
            fn is_discrete(&self) -> bool {
                $is_discrete
            }
        }
    )*};
}

mod categorical;
mod combined;
mod counts;
mod multivariate;
mod positive;
mod real;

pub use categorical::Categorical;
pub use combined::{Mixture, Truncated};
pub use counts::{Binomial, NegativeBinomial, Poisson};
pub use multivariate::{Dirichlet, Lkj, MultiNormal};
pub use positive::{Beta, Exponential, Gamma, InverseGamma, LogNormal};
use rand::RngCore;
pub use real::{Cauchy, Normal, StudentT};

use crate::error::{Error, require};

/// How far the sum of a set of probabilities may be from 1. It lets shares that were rounded to six places pass.
pub(crate) const SUM_TOLERANCE: f64 = 1e-5;

/// A distribution of one number. Any of them can be [`Truncated`], or be part of a [`Mixture`].
///
/// Counts and categories are whole numbers from 0, as `f64`.
pub trait Univariate {
    /// The logarithm of the density at `x`, or of the probability of `x` if the distribution is discrete.
    fn ln_pdf(&self, x: f64) -> f64;
    /// ln P(X ≤ x)
    fn ln_cdf(&self, x: f64) -> f64;
    /// ln P(X > x), which stays accurate where P(X ≤ x) rounds to 1.
    fn ln_ccdf(&self, x: f64) -> f64;
    /// A random value.
    fn draw(&self, rng: &mut dyn RngCore) -> f64;
    /// Whether the values are whole numbers.
    fn is_discrete(&self) -> bool;
}

impl<D: Univariate + ?Sized> Univariate for Box<D> {
    fn ln_pdf(&self, x: f64) -> f64 {
        (**self).ln_pdf(x)
    }
    fn ln_cdf(&self, x: f64) -> f64 {
        (**self).ln_cdf(x)
    }
    fn ln_ccdf(&self, x: f64) -> f64 {
        (**self).ln_ccdf(x)
    }
    fn draw(&self, rng: &mut dyn RngCore) -> f64 {
        (**self).draw(rng)
    }
    fn is_discrete(&self) -> bool {
        (**self).is_discrete()
    }
}

fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite(), name, "finite", value).map(|()| value)
}

fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite() && value > 0.0, name, "positive and finite", value).map(|()| value)
}

/// Whether x is a whole number from 0.
pub(crate) fn is_count(x: f64) -> bool {
    x >= 0.0 && x.fract() == 0.0
}
