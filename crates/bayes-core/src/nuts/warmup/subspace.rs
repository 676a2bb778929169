//! Orthonormal bases of the subspaces in which directions are sought.

use crate::block::{Block, Columns, LANES, Lanes, flat, flat_mut};

/// The rounds of subspace iteration.
const ROUNDS: usize = 2;
/// A vector of which less than this share is new adds nothing to a basis but rounding errors.
const MIN_NEW_SHARE: f64 = 1e-10;

/// The coordinate axes.
pub(super) fn axes(dim: usize) -> Columns {
    let mut basis = Columns::zeros(dim.div_ceil(LANES), dim);
    for index in 0..dim {
        flat_mut(basis.column_mut(index))[index] = 1.0;
    }
    basis
}

/// A basis near that of the first `count` principal components of some centred vectors, by subspace iteration.
pub(super) fn principal_components(vectors: &Columns, count: usize) -> Columns {
    let mut basis = Columns::zeros(vectors.height(), 0);
    for index in 0..count {
        push_orthonormal(&mut basis, vectors.column(index * vectors.count() / count).to_vec());
    }
    for _ in 0..ROUNDS {
        let mut next = Columns::zeros(vectors.height(), 0);
        for index in 0..basis.count() {
            let mut scores = vec![0.0; vectors.count()];
            vectors.add_transposed_product(basis.column(index), &mut scores);
            let mut image = vec![Block::ZERO; vectors.height()];
            vectors.add_product(&scores, &mut image);
            push_orthonormal(&mut next, image);
        }
        basis = next;
    }
    basis
}

pub(super) fn squared_length(vector: &[Block]) -> f64 {
    let vector = ndarray::aview1(flat(vector));
    vector.dot(&vector)
}

/// The part of a vector that lies outside a subspace.
pub(super) fn outside(basis: &Columns, mut vector: Vec<Block>) -> Vec<Block> {
    let mut parts = vec![0.0; basis.count()];
    basis.add_transposed_product(&vector, &mut parts);
    let minus_parts: Vec<f64> = parts.iter().map(|part| -part).collect();
    basis.add_product(&minus_parts, &mut vector);
    vector
}

/// Appends what is new in a vector, at length 1. Gram–Schmidt is done twice, which makes it exact to rounding.
fn push_orthonormal(basis: &mut Columns, vector: Vec<Block>) {
    let whole_length = squared_length(&vector).sqrt();
    let mut vector = outside(basis, outside(basis, vector));
    let new_length = squared_length(&vector).sqrt();
    if new_length > MIN_NEW_SHARE * whole_length {
        for element in flat_mut(&mut vector) {
            *element /= new_length;
        }
        basis.push(&vector);
    }
}
