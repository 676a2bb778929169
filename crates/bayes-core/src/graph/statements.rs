//! The general statements of a model: adding to its log-density, reporting values, and making vectors.

use super::builder::{Builder, Coefficient};
use super::checks::{Argument, Domain};
use super::kernels::Kernel;
use super::layout::{Dependence, Slot};
use super::name::Name;
use super::tape::{Observed, Reported};
use super::var::{Operand, Var};

impl Builder {
    /// Data as a variable, for calling [`Var`]'s methods on it. Work on constants alone is done once, here.
    pub fn constant(&self, values: &[f64]) -> Var<'_> {
        Var::new(self, self.record_constant(values))
    }

    /// Adds the sum of the elements to the log-density.
    pub fn add<'g>(&'g self, term: impl Operand<'g>) {
        let x = term.into_var(self).slot;
        self.add_kernel("add", Kernel::Value { x }, &["the summand"]);
    }

    /// Adds the sum of the elements to the log-density, and takes each for the log-likelihood of one observation.
    ///
    /// [`Model::log_likelihood`](crate::Model::log_likelihood) then covers a likelihood that is written by hand.
    pub fn add_observations<'g>(&'g self, ln_likelihoods: Var<'g>) {
        let x = ln_likelihoods.into_var(self).slot;
        self.add_kernel("add_observations", Kernel::Value { x }, &["the log-likelihood"]);
        self.tape.borrow_mut().observed.push(Observed { ln_likelihood: x, replicate: None });
    }

    /// Adds Σ xᵢ·yᵢ to the log-density, in one pass.
    pub fn add_dot<'g>(&'g self, x: impl Operand<'g>, y: impl Operand<'g>) {
        let kernel = Kernel::Product { x: x.into_var(self).slot, y: y.into_var(self).slot };
        self.add_kernel("add_dot", kernel, &["x", "y"]);
    }

    /// Adds Σ factorᵢ·weightᵢ·(xᵢ − centreᵢ)² to the log-density, in one pass.
    ///
    /// Data that are summed up as means and counts have such a term, with −1/2σ² as the factor.
    pub fn add_squares<'g>(
        &'g self,
        x: impl Operand<'g>,
        centre: impl Operand<'g>,
        weight: impl Operand<'g>,
        factor: impl Operand<'g>,
    ) {
        let kernel = Kernel::Squares {
            x: x.into_var(self).slot,
            centre: centre.into_var(self).slot,
            weight: weight.into_var(self).slot,
            factor: factor.into_var(self).slot,
        };
        self.add_kernel("add_squares", kernel, &["x", "the centre", "the weight", "the factor"]);
    }

    /// A statement that adds one kernel's sum. Its inputs, which have these names, must be finite.
    fn add_kernel(&self, method: &str, kernel: Kernel, names: &[&'static str]) {
        let inputs = kernel.inputs();
        self.begin_term(method, inputs[0]);
        for (&name, slot) in names.iter().zip(inputs) {
            self.check(Argument { name, slot, domain: Domain::Real });
        }
        self.record_term(kernel, 1.0);
    }

    /// Keeps a derived quantity with each draw. What only such quantities need is not computed for gradients.
    ///
    /// No two reported values may have the same name.
    pub fn report<'g>(&'g self, name: impl Into<Name>, value: Var<'g>) {
        let value = value.into_var(self);
        let mut name = name.into();
        if name.is_scalar() && value.len() != 1 {
            name = name.numbered(value.len());
        }
        if name.len() != value.len() {
            self.fail(format!("{} labels were given for {} values", name.len(), value.len()));
        }
        self.tape.borrow_mut().reported.push(Reported { name, slot: value.slot });
    }

    /// Standard normal values, new for each draw, for use in [`report`](Self::report) alone.
    ///
    /// They give predictive draws, and exact draws of parameters that were integrated out of the density.
    pub fn noise(&self, len: usize) -> Var<'_> {
        let slot = self.allocate(len, Dependence::NOISE);
        self.tape.borrow_mut().noise.push(slot);
        Var::new(self, slot)
    }

    /// Joins vectors into one, in the order given.
    pub fn concat<'g>(&'g self, parts: &[Var<'g>]) -> Var<'g> {
        let inputs: Vec<Slot> = parts.iter().map(|part| part.into_var(self).slot).collect();
        let rows = inputs.iter().map(|input| input.len).sum();
        let elements = inputs.iter().flat_map(|&input| (0..input.len).map(move |column| (input, column)));
        let coefficients =
            elements.enumerate().map(|(row, (input, column))| Coefficient { row, input, column, weight: 1.0 });
        let whole = self.record_linear(rows, &inputs, coefficients);
        self.tape.borrow_mut().parts.insert(whole, inputs);
        Var::new(self, whole)
    }

    /// Adds `weight` times the sum of `term` to the log-density.
    pub(super) fn add_weighted(&self, term: Var<'_>, weight: f64) {
        self.record_term(Kernel::Value { x: term.slot }, weight);
    }
}
