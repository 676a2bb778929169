//! Many 2×2 correlation matrices at once, for models with a correlation for each pair of something.

use super::builder::Builder;
use super::name::Name;
use super::var::{Operand, Var};

/// The Cholesky factors L = \[\[1, 0\], \[ρ, √(1 − ρ²)\]\] of many 2×2 correlation matrices.
///
/// They give the same density as so many calls of [`Builder::correlation_cholesky`] with a size of 2, but each
/// operation on all of them is one node.
#[derive(Clone, Copy)]
pub struct PairFactors<'g> {
    /// L₂₁ of each factor, which fixes the rest.
    below_diagonal: Var<'g>,
}

impl Builder {
    /// A parameter with a 2×2 Cholesky factor for each element of the name. It reports their correlations.
    ///
    /// Those lie between the bounds, which are −1 and 1 unless the model is to rule some out.
    pub fn pair_factors(&self, name: impl Into<Name>, low: f64, high: f64) -> PairFactors<'_> {
        let below_diagonal = self.interval(name, low, high);
        if low < -1.0 || high > 1.0 {
            self.fail_statement("the bounds of a correlation must be within ±1");
        }
        PairFactors { below_diagonal }
    }

    /// Each L·Lᵀ ~ LKJ(η), as a density of the factor L.
    pub fn lkj_pair_factors<'g>(&'g self, factors: PairFactors<'g>, eta: f64) {
        self.lkj_cholesky_2x2(factors.below_diagonal, eta);
    }

    /// Each pair (aᵢ, bᵢ) is normal with means 0 and the covariance Lᵢ·Lᵢᵀ.
    pub fn pair_normal_cholesky<'g>(&'g self, a: impl Operand<'g>, b: impl Operand<'g>, factors: PairFactors<'g>) {
        self.standard_bivariate_normal(a, b, factors.below_diagonal);
    }
}

impl<'g> PairFactors<'g> {
    /// The factors of the matrices that have these correlations.
    pub fn of(correlations: Var<'g>) -> Self {
        Self { below_diagonal: correlations }
    }

    /// L₂₁ of each factor, which is its matrix's correlation.
    pub fn correlations(self) -> Var<'g> {
        self.below_diagonal
    }

    /// L₂₂² of each factor: the variance of the second value, given the first.
    pub fn conditional_variances(self) -> Var<'g> {
        1.0 - self.below_diagonal.square()
    }

    /// The factors at these indices, which may repeat.
    pub fn gather(self, indices: &[usize]) -> Self {
        Self { below_diagonal: self.below_diagonal.gather(indices) }
    }
}
