//! A statement `x ~ distribution` for each family of vectors or matrices.

use std::sync::Arc;

use ndarray::{Array1, Array2};
use rand::Rng;
use rand_distr::StandardNormal;

use super::builder::Builder;
use super::checks::{Argument, Domain};
use super::kernels::Kernel;
use super::matrix::Matrix;
use super::rows::Rows;
use super::tape::Observed;
use super::var::{Operand, Var};
use crate::distributions::{Dirichlet, Lkj, MultiNormal};
use crate::special::LN_ROOT_TAU;

/// Densities of vectors and matrices. Where they are data, each vector is one observation.
impl Builder {
    /// Each pair (aᵢ, bᵢ) is normal with means 0, variances 1 and correlation ρᵢ.
    pub fn standard_bivariate_normal<'g>(&'g self, a: impl Operand<'g>, b: impl Operand<'g>, rho: impl Operand<'g>) {
        let a = a.into_var(self).slot;
        let b = b.into_var(self).slot;
        let rho = rho.into_var(self).slot;
        self.begin_term("standard_bivariate_normal", a);
        self.check(Argument { name: "the first value", slot: a, domain: Domain::Real });
        self.check(Argument { name: "the second value", slot: b, domain: Domain::Real });
        self.check(Argument { name: "the correlation", slot: rho, domain: Domain::Correlation });
        let kernel = Kernel::BivariateNormal { a, b, rho };
        let len = self.broadcast_len(&kernel.inputs());
        self.record_term(kernel, 1.0);
        self.add_number(-2.0 * LN_ROOT_TAU * len as f64);
        if a.is_constant() && b.is_constant() {
            self.observe(Observed {
                ln_likelihood: (Var::new(self, self.record_kernel(kernel)) - 2.0 * LN_ROOT_TAU).slot,
                replicate: Some(Arc::new(move |values, rng, replicated| {
                    for rho in (0..len).map(|index| rho.at(values, index)) {
                        let [first, noise]: [f64; 2] = [rng.sample(StandardNormal), rng.sample(StandardNormal)];
                        replicated.extend([first, rho * first + (1.0 - rho * rho).sqrt() * noise]);
                    }
                    Ok(())
                })),
            });
        }
    }

    /// Each run of K values of x is normal with covariance L·Lᵀ. The mean has 1, K or all of x's values.
    pub fn multi_normal_cholesky<'g>(&'g self, x: impl Operand<'g>, mean: impl Operand<'g>, factor: Matrix<'g>) {
        let x = x.into_var(self);
        let mut mean = mean.into_var(self);
        let factor = Matrix::from_rows(factor.entries().into_var(self));
        let diagonal = factor.diagonal();
        self.begin_term("multi_normal_cholesky", x.slot);
        self.check(Argument { name: "the value", slot: x.slot, domain: Domain::Real });
        self.check(Argument { name: "the mean", slot: mean.slot, domain: Domain::Real });
        self.check(Argument { name: "the factor's diagonal", slot: diagonal.slot, domain: Domain::Positive });

        let size = factor.size();
        if mean.len() == size && x.len() != size {
            mean = mean.linear(x.len(), (0..x.len()).map(|index| (index, index % size, 1.0)));
        }
        let whitened = factor.solve_lower(x - mean);
        let [location, inverse_scale] = [0.0, 1.0].map(|number| self.constant(&[number]).slot);
        self.record_term(Kernel::Normal { x: whitened.slot, location, inverse_scale }, 1.0);
        // Each vector's density is divided by det L, the product of the diagonal.
        let vector_count = whitened.len() / size;
        self.add_weighted(diagonal.ln(), -(vector_count as f64));
        self.add_number(-LN_ROOT_TAU * whitened.len() as f64);

        if x.slot.is_constant() {
            let ln_normaliser = (diagonal.ln() + LN_ROOT_TAU).sum();
            let (mean, entries) = (mean.slot, factor.entries().slot);
            self.observe(Observed {
                ln_likelihood: (whitened.square().rows(size).distinct_sums() * -0.5 - ln_normaliser).slot,
                replicate: Some(Arc::new(move |values, rng, replicated| {
                    let lower = |(i, j): (usize, usize)| if j <= i { entries.at(values, i * size + j) } else { 0.0 };
                    let centred = MultiNormal::new(Array1::zeros(size), Array2::from_shape_fn((size, size), lower))?;
                    let deviations = rng.sample_iter(&centred).take(vector_count).flatten();
                    replicated.extend(deviations.enumerate().map(|(index, x)| x + mean.at(values, index)));
                    Ok(())
                })),
            });
        }
    }

    /// Each row of shares in x ~ Dirichlet(shapes). There is one row of shapes for all, or one for each.
    pub fn dirichlet<'g>(&'g self, x: impl Operand<'g>, shapes: impl Into<Rows<'g>>) {
        let x = x.into_var(self);
        let mut shapes = shapes.into().owned_by(self);
        self.begin_term("dirichlet", x.slot);
        let shares = x.rows(shapes.width);
        let row_count = shares.order.len();
        if shapes.order.len() == 1 {
            shapes = shapes.gather(&vec![0; row_count]);
        }
        self.check(Argument { name: "a share", slot: x.slot, domain: Domain::Positive });
        self.check(Argument { name: "the sum of a row", slot: shares.distinct_sums().slot, domain: Domain::One });
        self.check(Argument { name: "a shape", slot: shapes.entries.slot, domain: Domain::Positive });
        if shapes.order.len() != row_count {
            self.fail_statement(&format!("{row_count} rows of shares meet {} of shapes", shapes.order.len()));
            return;
        }

        let ln_gamma_sums = shapes.with_entries(shapes.entries.ln_gamma()).distinct_sums();
        let ln_normalisers = (shapes.distinct_sums().ln_gamma() - ln_gamma_sums).gather(&shapes.order);
        let powers = shapes.with_entries(shapes.entries - 1.0).entries();
        self.record_term(Kernel::Product { x: x.ln().slot, y: powers.slot }, 1.0);
        self.add_weighted(ln_normalisers, 1.0);

        if x.slot.is_constant() {
            let (width, powers_slot) = (shapes.width, powers.slot);
            self.observe(Observed {
                ln_likelihood: (shares.with_entries(x.ln() * powers).distinct_sums() + ln_normalisers).slot,
                replicate: Some(Arc::new(move |values, rng, replicated| {
                    for row in powers_slot.elements(values).chunks(width) {
                        replicated.extend(rng.sample(Dirichlet::new(row.iter().map(|power| power + 1.0).collect())?));
                    }
                    Ok(())
                })),
            });
        }
    }

    /// L·Lᵀ ~ LKJ(η), as a density of the Cholesky factor L.
    pub fn lkj_cholesky<'g>(&'g self, factor: Matrix<'g>, eta: f64) {
        let factor = Matrix::from_rows(factor.entries().into_var(self));
        self.begin_term("lkj_cholesky", factor.entries().slot);
        let diagonal = factor.diagonal();
        self.check(Argument { name: "the factor's diagonal", slot: diagonal.slot, domain: Domain::Positive });
        if let Some(lkj) = self.lkj(factor.size(), eta) {
            let powers = self.constant(&lkj.powers().collect::<Vec<f64>>());
            self.record_term(Kernel::Product { x: diagonal.ln().slot, y: powers.slot }, 1.0);
            self.add_number(-lkj.ln_normaliser());
        }
    }

    /// Many 2×2 factors at once, each given by its one free entry ρ: L = \[\[1, 0\], \[ρ, √(1 − ρ²)\]\] ~ LKJ(η).
    pub fn lkj_cholesky_2x2<'g>(&'g self, rho: Var<'g>, eta: f64) {
        let rho = rho.into_var(self);
        self.begin_term("lkj_cholesky_2x2", rho.slot);
        self.check(Argument { name: "the correlation", slot: rho.slot, domain: Domain::Correlation });
        if let Some(lkj) = self.lkj(2, eta) {
            if eta != 1.0 {
                self.add_weighted((1.0 - rho.square()).ln(), eta - 1.0);
            }
            self.add_number(-lkj.ln_normaliser() * rho.len() as f64);
        }
    }

    /// The LKJ distribution, or nothing after recording why there is none.
    fn lkj(&self, size: usize, eta: f64) -> Option<Lkj> {
        Lkj::new(size, eta).map_err(|error| self.fail_statement(&error.to_string())).ok()
    }

    fn add_number(&self, number: f64) {
        self.add_weighted(self.constant(&[number]), 1.0);
    }
}
