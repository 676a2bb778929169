//! The terms of the link's regression, by name and as a vector.

use nalgebra::{SMatrix, SVector};

const TERM_COUNT: usize = 7;

/// One number for each field of [`Terms`].
pub(crate) type Vector = SVector<f64, TERM_COUNT>;
/// One number for each two fields of [`Terms`].
pub(crate) type Matrix = SMatrix<f64, TERM_COUNT, TERM_COUNT>;

/// One `T` for each term that is added to the tempered mean of the reviews: its value x, its coefficient θ, or the
/// coefficient's prior. The fields' docs give the value, in shares of the scale.
#[derive(Clone, Copy)]
pub(crate) struct Terms<T> {
    /// Always 1, so its coefficient is the teacher's level against the peers'.
    pub offset: T,
    /// 1 where peers and teacher use different scales, whose ends need not mean the same, and otherwise 0.
    pub other_scale: T,
    /// The submission's consensus grade less the mean of its assignment.
    pub within: T,
    /// The assignment's mean consensus grade less the mean of the course.
    pub between: T,
    /// What correcting for the graders' biases adds to the tempered mean.
    pub bias: T,
    /// What shrinking toward the assignment's level adds to the bias-corrected mean.
    pub shrinkage: T,
    /// How far the authors' other submissions stand above their assignments' means.
    pub history: T,
}

/// Where [`Terms::within`] stands in a vector.
pub(crate) const WITHIN: usize = 2;

impl<T> Terms<T> {
    pub fn into_array(self) -> [T; TERM_COUNT] {
        [self.offset, self.other_scale, self.within, self.between, self.bias, self.shrinkage, self.history]
    }
}

impl Terms<f64> {
    pub fn to_vector(self) -> Vector {
        self.into_array().into()
    }

    pub fn from_vector(vector: Vector) -> Self {
        let [offset, other_scale, within, between, bias, shrinkage, history] = vector.into();
        Self { offset, other_scale, within, between, bias, shrinkage, history }
    }
}
