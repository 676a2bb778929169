//! The variable that a model is written in.

use std::ops::{Add, Div, Mul, Neg, Range, Sub};

use ndarray::ArrayView2;

use super::builder::{Builder, Coefficient};
use super::elementwise::{Binary, Unary};
use super::layout::Slot;
use super::node::Op;
use super::structured::Structured;
use super::tape::Expression;
use crate::block::{Columns, LANES, flat_mut};

/// A matrix is kept sparse if at most one entry in this many is not zero. Chosen by hand: a sparse entry costs about
/// as much as so many dense ones.
const SPARSE_FROM_ONE_IN: usize = 8;

/// A vector in a model. One of length 1 is a scalar, and combines with a vector of any length.
///
/// Each operator and method is one node, however long the vector. Indices count from 0.
#[derive(Clone, Copy)]
pub struct Var<'g> {
    pub(super) builder: &'g Builder,
    pub(super) slot: Slot,
}

/// What can stand where a [`Var`] is wanted: a `Var`, a number, or a slice, array or `Vec` of numbers.
pub trait Operand<'g> {
    /// Records data as a constant.
    fn into_var(self, builder: &'g Builder) -> Var<'g>;
}

impl<'g> Operand<'g> for Var<'g> {
    fn into_var(self, builder: &'g Builder) -> Var<'g> {
        if std::ptr::eq(self.builder, builder) {
            return self;
        }
        // Either model may be the one that is being built, so both learn of it.
        let error = "a variable of another model is used in it";
        self.builder.fail(error.to_owned());
        Var::failed(builder, error.to_owned())
    }
}

impl<'g> Operand<'g> for f64 {
    fn into_var(self, builder: &'g Builder) -> Var<'g> {
        Var::new(builder, builder.record_constant(&[self]))
    }
}

impl<'g, T: AsRef<[f64]> + ?Sized> Operand<'g> for &T {
    fn into_var(self, builder: &'g Builder) -> Var<'g> {
        Var::new(builder, builder.record_constant(self.as_ref()))
    }
}

/// Defines a method of `Var` for each variant of `Unary`.
macro_rules! elementwise {
    ($($(#[$doc:meta])* $method:ident $op:ident,)*) => {$(
        $(#[$doc])*
        pub fn $method(self) -> Self {
            self.unary(Unary::$op)
        }
    )*};
}

impl<'g> Var<'g> {
    pub(super) fn new(builder: &'g Builder, slot: Slot) -> Self {
        Self { builder, slot }
    }

    /// Records an error in the model, and returns a scalar with which the caller's code can go on.
    pub(super) fn failed(builder: &'g Builder, error: String) -> Self {
        Self::new(builder, builder.fail(error))
    }

    pub(super) fn unary(self, function: Unary) -> Self {
        Self::new(self.builder, self.builder.record_unary(function, self.slot))
    }

    fn binary(self, function: Binary, other: impl Operand<'g>) -> Self {
        let other = other.into_var(self.builder);
        Self::new(self.builder, self.builder.record_binary(function, self.slot, other.slot))
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.slot.len
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.slot.len == 0
    }

    elementwise! {
        /// The square of each element.
        square Square,
        /// The square root of each element.
        sqrt Sqrt,
        /// The reciprocal 1/x of each element.
        recip Recip,
        /// The exponential eˣ of each element.
        exp Exp,
        /// The natural logarithm of each element.
        ln Ln,
        /// ln(1 + x) of each element, accurate near 0.
        ln_1p Ln1p,
        /// The logistic function 1/(1 + e⁻ˣ) of each element.
        logistic Logistic,
        /// ln Γ(x) of each element, for x > 0
        ln_gamma LnGamma,
    }

    /// ln(eˣ + eʸ) without overflow, as a mixture needs.
    pub fn ln_add_exp(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::LnAddExp, other)
    }

    /// The sum of the elements.
    pub fn sum(self) -> Self {
        self.dot(1.0)
    }

    /// The dot product Σ xᵢ·yᵢ.
    pub fn dot(self, other: impl Operand<'g>) -> Self {
        let left = self.slot;
        let right = other.into_var(self.builder).slot;
        let len = self.builder.broadcast_len(&[left, right]);
        let output = self.builder.record_node(1, &[left, right], |_| Op::Dot { left, right, len });
        Self::new(self.builder, output)
    }

    /// The element at an index, as a scalar.
    pub fn at(self, index: usize) -> Self {
        let element = Expression::Element(self.slot, index);
        Self::new(self.builder, self.builder.remembered(element, || self.gather(&[index]).slot))
    }

    /// The elements in a range of indices.
    pub fn slice(self, range: Range<usize>) -> Self {
        self.linear(range.len(), range.enumerate().map(|(row, index)| (row, index, 1.0)))
    }

    /// The elements at these indices, which may repeat: yᵢ = x\[indicesᵢ\].
    pub fn gather(self, indices: &[usize]) -> Self {
        self.linear(indices.len(), indices.iter().enumerate().map(|(row, &index)| (row, index, 1.0)))
    }

    /// The sum of each of `count` groups, where element i is in group `groups[i]`.
    pub fn sum_by(self, groups: &[usize], count: usize) -> Self {
        if groups.len() != self.len() {
            return Self::failed(self.builder, format!("{} groups were given for {} values", groups.len(), self.len()));
        }
        self.linear(count, groups.iter().enumerate().map(|(index, &group)| (group, index, 1.0)))
    }

    /// A·x for a sparse A with `rows` rows, given as (row, column, value). Repeated entries add up.
    pub fn linear(self, rows: usize, entries: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let input = self.slot;
        let coefficients = entries.into_iter().map(|(row, column, weight)| Coefficient { row, input, column, weight });
        Self::new(self.builder, self.builder.record_linear(rows, &[input], coefficients))
    }

    /// A·x for a dense A, such as a regression's predictors.
    pub fn premultiply(self, matrix: ArrayView2<'_, f64>) -> Self {
        if matrix.ncols() != self.len() {
            return Self::failed(
                self.builder,
                format!("a matrix of {} columns meets {} values", matrix.ncols(), self.len()),
            );
        }
        let input = self.slot;
        let rows = matrix.nrows();
        let nonzero = || matrix.indexed_iter().filter(|(_, value)| **value != 0.0);
        if nonzero().count() * SPARSE_FROM_ONE_IN <= matrix.len() {
            return self.linear(rows, nonzero().map(|((row, column), &value)| (row, column, value)));
        }
        self.builder.tape.borrow_mut().has_odd_weight |= matrix.iter().any(|value| !value.is_finite());
        let product = self.builder.record_node(rows, &[input], |_| {
            let mut columns = Columns::zeros(rows.div_ceil(LANES), matrix.ncols());
            for (index, column) in matrix.columns().into_iter().enumerate() {
                for (row, stored) in flat_mut(columns.column_mut(index)).iter_mut().enumerate() {
                    *stored = column[row.min(rows - 1)];
                }
            }
            Op::Dense { matrix: Box::new(columns), input }
        });
        Self::new(self.builder, product)
    }

    /// The linear recurrence y₀ = x₀ and yₜ = xₜ + carryₜ·yₜ₋₁. With a carry of 1 this is the cumulative sum.
    pub fn recurrence(self, carry: impl Operand<'g>) -> Self {
        let input = self.slot;
        let carry = carry.into_var(self.builder).slot;
        if !carry.is_scalar() && carry.len != input.len {
            return Self::failed(self.builder, format!("a carry of length {} meets {} values", carry.len, input.len));
        }
        let op = Op::Structured(Structured::Recurrence { input, carry });
        Self::new(self.builder, self.builder.record_node(input.len, &[input, carry], |_| op))
    }
}

/// Implements an operator for `Var` with any operand, and for a number with a `Var`.
macro_rules! arithmetic {
    ($($op:ident $method:ident),*) => {$(
        impl<'g, T: Operand<'g>> $op<T> for Var<'g> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.binary(Binary::$op, other)
            }
        }
        impl<'g> $op<Var<'g>> for f64 {
            type Output = Var<'g>;
            fn $method(self, other: Var<'g>) -> Var<'g> {
                self.into_var(other.builder).$method(other)
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Var<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}
