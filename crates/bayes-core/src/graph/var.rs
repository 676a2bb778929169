//! The variable that a model is written in.

use std::ops::{Add, Div, Mul, Neg, Range, Sub};

use ndarray::ArrayView2;

use super::builder::Builder;
use super::elementwise::{Binary, Unary};
use super::layout::Slot;
use super::node::Op;
use super::structured::Structured;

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
    fn into_var(self, _: &'g Builder) -> Var<'g> {
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn into_var(self, builder: &'g Builder) -> Var<'g> {
        builder.constant(&[self])
    }
}

impl<'g, T: AsRef<[f64]> + ?Sized> Operand<'g> for &T {
    fn into_var(self, builder: &'g Builder) -> Var<'g> {
        builder.constant(self.as_ref())
    }
}

macro_rules! elementwise {
    ($($(#[$doc:meta])* $method:ident $op:ident,)*) => {$(
        $(#[$doc])*
        pub fn $method(self) -> Self {
            self.builder.unary(Unary::$op, self.slot)
        }
    )*};
}

impl<'g> Var<'g> {
    /// The number of elements.
    pub fn len(self) -> usize {
        self.slot.len
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.slot.len == 0
    }

    elementwise! {
        /// x²
        square Square,
        /// √x
        sqrt Sqrt,
        /// 1/x
        recip Recip,
        /// eˣ
        exp Exp,
        /// ln x
        ln Ln,
        /// ln(1 + x)
        ln_1p Ln1p,
        /// 1/(1 + e⁻ˣ)
        logistic Logistic,
        /// ln Γ(x), for x > 0
        ln_gamma LnGamma,
    }

    /// ln(eˣ + eʸ) without overflow, as a mixture needs.
    pub fn ln_add_exp(self, other: impl Operand<'g>) -> Self {
        self.builder.binary(Binary::LnAddExp, [self.slot, other.into_var(self.builder).slot])
    }

    /// The sum of the elements.
    pub fn sum(self) -> Self {
        self.dot(1.0)
    }

    /// Σ xᵢ·yᵢ
    pub fn dot(self, other: impl Operand<'g>) -> Self {
        let inputs = [self.slot, other.into_var(self.builder).slot];
        let len = self.builder.common_len(&inputs);
        self.builder.node(1, &inputs, |_| Op::Dot(inputs, len))
    }

    /// One element.
    pub fn at(self, index: usize) -> Self {
        self.gather(&[index])
    }

    /// A run of elements.
    pub fn slice(self, range: Range<usize>) -> Self {
        self.linear(range.len(), range.enumerate().map(|(row, index)| (row, index, 1.0)))
    }

    /// yᵢ = x\[indicesᵢ\]
    pub fn gather(self, indices: &[usize]) -> Self {
        self.linear(indices.len(), indices.iter().enumerate().map(|(row, &index)| (row, index, 1.0)))
    }

    /// The sum of each of `count` groups, where element i is in group `groups[i]`.
    pub fn sum_by(self, groups: &[usize], count: usize) -> Self {
        if groups.len() != self.len() {
            return self.builder.fail(format!("{} groups were given for {} values", groups.len(), self.len()));
        }
        self.linear(count, groups.iter().enumerate().map(|(index, &group)| (group, index, 1.0)))
    }

    /// A·x for a sparse A with `rows` rows, given as (row, column, value). Repeated entries add up.
    pub fn linear(self, rows: usize, entries: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let entries = entries.into_iter().map(|(row, column, weight)| (row, self.slot, column, weight));
        self.builder.linear(rows, &[self.slot], entries)
    }

    /// A·x for a dense A, such as a regression's predictors.
    pub fn premultiply(self, matrix: ArrayView2<'_, f64>) -> Self {
        if matrix.ncols() != self.len() {
            return self.builder.fail(format!("a matrix of {} columns meets {} values", matrix.ncols(), self.len()));
        }
        self.linear(matrix.nrows(), matrix.indexed_iter().map(|((row, column), &value)| (row, column, value)))
    }

    /// y₀ = x₀ and yₜ = xₜ + carryₜ·yₜ₋₁. With a carry of 1 this is the cumulative sum.
    pub fn recurrence(self, carry: impl Operand<'g>) -> Self {
        let (input, carry) = (self.slot, carry.into_var(self.builder).slot);
        if carry.len != 1 && carry.len != input.len {
            return self.builder.fail(format!("a carry of length {} meets {} values", carry.len, input.len));
        }
        self.builder.node(input.len, &[input, carry], |_| Op::Structured(Structured::Recurrence { input, carry }))
    }
}

macro_rules! arithmetic {
    ($($op:ident $method:ident),*) => {$(
        impl<'g, T: Operand<'g>> $op<T> for Var<'g> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.builder.binary(Binary::$op, [self.slot, other.into_var(self.builder).slot])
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
