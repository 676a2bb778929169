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
        let x = x.into_var(self);
        let mean = mean.into_var(self);
        let sd = sd.into_var(self);
        let kernel = Kernel::Normal { x: x.slot, location: mean.slot, inverse_scale: sd.recip().slot };
        let len = self.record_term(kernel, 1.0);
        self.add_broadcast(len, sd.ln(), -1.0);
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
        let x = x.into_var(self);
        let dof = dof.into_var(self);
        let location = location.into_var(self);
        let width = scale.into_var(self) * dof.sqrt();
        let power = (dof + 1.0) * 0.5;
        let inverse_width = width.recip();
        let kernel = Kernel::StudentT {
            x: x.slot,
            location: location.slot,
            inverse_width: inverse_width.slot,
            power: power.slot,
        };
        let len = self.record_term(kernel, 1.0);
        self.add_broadcast(len, power.ln_gamma() - (dof * 0.5).ln_gamma() - 0.5 * PI.ln(), 1.0);
        self.add_broadcast(len, width.ln(), -1.0);
    }

    /// x ~ Cauchy(location, scale)
    pub fn cauchy<'g>(&'g self, x: impl Operand<'g>, location: impl Operand<'g>, scale: impl Operand<'g>) {
        self.student_t(x, 1.0, location, scale);
    }

    /// x ~ Gamma(shape, rate), with mean shape/rate
    pub fn gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, rate: impl Operand<'g>) {
        let x = x.into_var(self);
        let shape = shape.into_var(self);
        self.gamma_family(x.ln(), shape - 1.0, x, shape, rate.into_var(self));
    }

    /// x ~ inverse gamma, with density ∝ x^−(shape + 1)·exp(−scale/x)
    pub fn inverse_gamma<'g>(&'g self, x: impl Operand<'g>, shape: impl Operand<'g>, scale: impl Operand<'g>) {
        let x = x.into_var(self);
        let shape = shape.into_var(self);
        self.gamma_family(x.ln(), -1.0 - shape, x.recip(), shape, scale.into_var(self));
    }

    /// Adds ln(rateˢʰᵃᵖᵉ/Γ(shape) · xᵖᵒʷᵉʳ · exp(−rate·statistic)), where the statistic is x or 1/x.
    fn gamma_family<'g>(&'g self, ln_x: Var<'g>, power: Var<'g>, statistic: Var<'g>, shape: Var<'g>, rate: Var<'g>) {
        let len = self.broadcast_len(&[ln_x.slot, shape.slot, rate.slot]);
        self.add_broadcast_dot(len, ln_x, power, 1.0);
        self.add_broadcast_dot(len, statistic, rate, -1.0);
        self.add_broadcast(len, shape * rate.ln() - shape.ln_gamma(), 1.0);
    }

    /// x ~ Beta(a, b)
    pub fn beta<'g>(&'g self, x: impl Operand<'g>, a: impl Operand<'g>, b: impl Operand<'g>) {
        let x = x.into_var(self);
        let a = a.into_var(self);
        let b = b.into_var(self);
        let len = self.broadcast_len(&[x.slot, a.slot, b.slot]);
        self.add_broadcast_dot(len, x.ln(), a - 1.0, 1.0);
        self.add_broadcast_dot(len, (-x).ln_1p(), b - 1.0, 1.0);
        self.add_broadcast(len, (a + b).ln_gamma() - a.ln_gamma() - b.ln_gamma(), 1.0);
    }

    /// Each pair (aᵢ, bᵢ) is normal with means 0, variances 1 and correlation ρᵢ.
    pub fn standard_bivariate_normal<'g>(&'g self, a: impl Operand<'g>, b: impl Operand<'g>, rho: impl Operand<'g>) {
        let kernel = Kernel::BivariateNormal {
            a: a.into_var(self).slot,
            b: b.into_var(self).slot,
            rho: rho.into_var(self).slot,
        };
        let len = self.record_term(kernel, 1.0);
        self.add(-2.0 * LN_ROOT_TAU * len as f64);
    }

    /// Each run of K values of x is normal with covariance L·Lᵀ. The mean has 1, K or all of x's values.
    pub fn multi_normal_cholesky<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, factor: Matrix<'g>) {
        let x = x.into_var(self);
        let mut mean = mean.into_var(self);
        let size = factor.size();
        if mean.len() == size && x.len() != size {
            let repeated = (0..x.len()).map(|index| (index, index % size, 1.0));
            mean = mean.linear(x.len(), repeated);
        }
        let whitened = factor.solve_lower(x - mean);
        self.normal(whitened, 0.0, 1.0);
        // Each vector's density is divided by det L, the product of the diagonal.
        let vector_count = whitened.len() / size;
        self.add_weighted(factor.diagonal().ln(), -(vector_count as f64));
    }

    /// L·Lᵀ ~ LKJ(η), as a density of the Cholesky factor L.
    pub fn lkj_cholesky<'g>(&'g self, factor: Matrix<'g>, eta: f64) {
        if let Some(lkj) = self.lkj(factor.size(), eta) {
            let powers: Vec<f64> = lkj.powers().collect();
            self.add_dot(factor.diagonal().ln(), &powers);
            self.add(-lkj.ln_normaliser());
        }
    }

    /// Many 2×2 factors at once, each given by its one free entry ρ: L = \[\[1, 0\], \[ρ, √(1 − ρ²)\]\] ~ LKJ(η).
    pub fn lkj_cholesky_2x2<'g>(&'g self, rho: Var<'g>, eta: f64) {
        if let Some(lkj) = self.lkj(2, eta) {
            if eta != 1.0 {
                self.add_weighted((1.0 - rho.square()).ln(), eta - 1.0);
            }
            self.add(-lkj.ln_normaliser() * rho.len() as f64);
        }
    }

    /// ln Normal(x | mean, sd) of each element, added to nothing: a part for a mixture.
    pub fn normal_ln_pdf<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, sd: impl Operand<'g>) -> Var<'g> {
        let sd = sd.into_var(self);
        let deviation = x.into_var(self) - mean;
        let exponent = deviation.square() * (-0.5 / sd.square());
        exponent - (sd.ln() + LN_ROOT_TAU)
    }

    /// The LKJ distribution, or nothing after recording why there is none.
    fn lkj(&self, size: usize, eta: f64) -> Option<Lkj> {
        Lkj::new(size, eta).map_err(|error| self.fail(error.to_string())).ok()
    }

    /// Adds `weight` times the sum of `term`, after broadcasting it to `len` elements.
    fn add_broadcast(&self, len: usize, term: Var<'_>, weight: f64) {
        let repeats = if term.len() == 1 { len as f64 } else { 1.0 };
        self.add_weighted(term, weight * repeats);
    }

    /// Adds `weight` times Σ xᵢ·yᵢ, after broadcasting both to `len` elements.
    fn add_broadcast_dot(&self, len: usize, x: Var<'_>, y: Var<'_>, weight: f64) {
        let repeats = if x.len() == 1 && y.len() == 1 { len as f64 } else { 1.0 };
        self.record_term(Kernel::Product { x: x.slot, y: y.slot }, weight * repeats);
    }
}
