//! Distributions as terms of a model's log-density.

use std::f64::consts::PI;

use super::builder::Builder;
use super::matrix::Matrix;
use super::terms::Kernel;
use super::var::{Operand, Var};
use crate::distributions::{LN_ROOT_TAU, Lkj};

/// Densities. Each adds its logarithm, normalising constant included, summed over the elements.
///
/// On a constrained parameter the density is cut to that range, which changes it only by a constant.
impl Builder {
    /// x ~ Normal(mean, sd)
    pub fn normal<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, sd: impl Operand<'g>) {
        let (x, mean, sd) = (x.into_var(self), mean.into_var(self), sd.into_var(self));
        let len = self.term(Kernel::Normal([x.slot, mean.slot, sd.recip().slot]), 1.0);
        self.add_over(len, sd.ln(), -1.0);
        self.add(-LN_ROOT_TAU * len as f64);
    }

    /// x ~ Student-t with `dof` degrees of freedom
    pub fn student_t<'g>(
        &'g self,
        x: impl Operand<'g>,
        dof: impl Operand<'g>,
        location: impl Operand<'g>,
        scale: impl Operand<'g>,
    ) {
        let (x, dof, location) = (x.into_var(self), dof.into_var(self), location.into_var(self));
        let (width, power) = (scale.into_var(self) * dof.sqrt(), (dof + 1.0) * 0.5);
        let len = self.term(Kernel::HeavyTail([x.slot, location.slot, width.recip().slot, power.slot]), 1.0);
        self.add_over(len, power.ln_gamma() - (dof * 0.5).ln_gamma() - 0.5 * PI.ln(), 1.0);
        self.add_over(len, width.ln(), -1.0);
    }

    /// x ~ Cauchy(location, scale)
    pub fn cauchy<'g>(&'g self, x: impl Operand<'g>, location: impl Operand<'g>, scale: impl Operand<'g>) {
        self.student_t(x, 1.0, location, scale);
    }

    /// x ~ Gamma(shape, rate), with mean shape/rate
    pub fn gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, rate: impl Operand<'g>) {
        let (x, shape) = (x.into_var(self), shape.into_var(self));
        self.gamma_family(x.ln(), shape - 1.0, x, shape, rate.into_var(self));
    }

    /// x ~ inverse gamma, with density ∝ x^−(shape + 1)·exp(−scale/x)
    pub fn inverse_gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, scale: impl Operand<'g>) {
        let (x, shape) = (x.into_var(self), shape.into_var(self));
        self.gamma_family(x.ln(), -1.0 - shape, x.recip(), shape, scale.into_var(self));
    }

    fn gamma_family<'g>(&'g self, ln_x: Var<'g>, power: Var<'g>, linear: Var<'g>, shape: Var<'g>, rate: Var<'g>) {
        let len = self.common_len(&[ln_x.slot, shape.slot, rate.slot]);
        self.add_product_over(len, ln_x, power, 1.0);
        self.add_product_over(len, linear, rate, -1.0);
        self.add_over(len, shape * rate.ln() - shape.ln_gamma(), 1.0);
    }

    /// x ~ Beta(a, b)
    pub fn beta<'g>(&'g self, x: impl Operand<'g>, a: impl Operand<'g>, b: impl Operand<'g>) {
        let (x, a, b) = (x.into_var(self), a.into_var(self), b.into_var(self));
        let len = self.common_len(&[x.slot, a.slot, b.slot]);
        self.add_product_over(len, x.ln(), a - 1.0, 1.0);
        self.add_product_over(len, (-x).ln_1p(), b - 1.0, 1.0);
        self.add_over(len, (a + b).ln_gamma() - a.ln_gamma() - b.ln_gamma(), 1.0);
    }

    /// Each pair (aᵢ, bᵢ) is normal with means 0, variances 1 and correlation ρᵢ.
    pub fn standard_bivariate_normal<'g>(&'g self, a: impl Operand<'g>, b: impl Operand<'g>, rho: impl Operand<'g>) {
        let slots = [a.into_var(self).slot, b.into_var(self).slot, rho.into_var(self).slot];
        let len = self.term(Kernel::Bivariate(slots), 1.0);
        self.add(-2.0 * LN_ROOT_TAU * len as f64);
    }

    /// Each run of K values of x is normal with covariance L·Lᵀ. The mean has 1, K or all of x's values.
    pub fn multi_normal_cholesky<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, factor: Matrix<'g>) {
        let (x, mut mean, size) = (x.into_var(self), mean.into_var(self), factor.size());
        if mean.len() == size && x.len() != size {
            mean = mean.linear(x.len(), (0..x.len()).map(|n| (n, n % size, 1.0)));
        }
        let standard = factor.solve_lower(x - mean);
        self.normal(standard, 0.0, 1.0);
        self.add_times(factor.diagonal().ln(), -((standard.len() / size) as f64));
    }

    /// L·Lᵀ ~ LKJ(η), as a density of the Cholesky factor L.
    pub fn lkj_cholesky<'g>(&'g self, factor: Matrix<'g>, eta: f64) {
        if let Some(lkj) = self.lkj(factor.size(), eta) {
            self.add_dot(factor.diagonal().ln(), &lkj.powers().collect::<Vec<_>>());
            self.add(-lkj.ln_normaliser());
        }
    }

    /// Many 2×2 factors at once, each given by its one free entry ρ: L = \[\[1, 0\], \[ρ, √(1 − ρ²)\]\] ~ LKJ(η).
    pub fn lkj_cholesky_2x2<'g>(&'g self, rho: Var<'g>, eta: f64) {
        if let Some(lkj) = self.lkj(2, eta) {
            if eta != 1.0 {
                self.add_times((1.0 - rho.square()).ln(), eta - 1.0);
            }
            self.add(-lkj.ln_normaliser() * rho.len() as f64);
        }
    }

    /// ln Normal(x | mean, sd) of each element, added to nothing: a part for a mixture.
    pub fn normal_ln_pdf<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, sd: impl Operand<'g>) -> Var<'g> {
        let sd = sd.into_var(self);
        (x.into_var(self) - mean).square() * (-0.5 / sd.square()) - (sd.ln() + LN_ROOT_TAU)
    }

    fn lkj(&self, size: usize, eta: f64) -> Option<Lkj> {
        Lkj::new(size, eta).map_err(|error| self.fail(error.to_string())).ok()
    }

    fn add_product_over(&self, len: usize, x: Var<'_>, y: Var<'_>, weight: f64) {
        let times = if x.len() == 1 && y.len() == 1 { len as f64 } else { 1.0 };
        self.term(Kernel::Product([x.slot, y.slot]), weight * times);
    }
}
