//! Operations whose elements depend on one another: a recurrence, a Cholesky factor, a triangular solve.
//!
//! Matrices are row-major. Each backward pass undoes its forward loop step by step, and uses up the output's adjoint.

use super::layout::Slot;
use crate::block::{Block, flat, flat_mut};

#[derive(Clone, Copy, Debug)]
pub(super) enum Structured {
    /// y₀ = x₀ and yₜ = xₜ + carryₜ·yₜ₋₁
    Recurrence {
        input: Slot,
        carry: Slot,
    },
    Cholesky {
        matrix: Slot,
        size: usize,
    },
    /// Solves L·y = x for each run of `size` elements of x.
    SolveLower {
        factor: Slot,
        input: Slot,
        size: usize,
    },
}

fn broadcast(slot: Slot, index: usize) -> usize {
    slot.element(if slot.len == 1 { 0 } else { index })
}

impl Structured {
    pub fn forward(self, out: Slot, buffer: &mut [Block]) {
        let v = flat_mut(buffer);
        match self {
            Self::Recurrence { input, carry } => {
                let mut last = 0.0;
                for t in 0..out.len {
                    last = v[input.element(t)] + v[broadcast(carry, t)] * last;
                    v[out.element(t)] = last;
                }
            }
            Self::Cholesky { matrix, size } => {
                let l = |i: usize, j: usize| out.element(i * size + j);
                for i in 0..size {
                    for j in 0..=i {
                        let rest =
                            v[matrix.element(i * size + j)] - (0..j).map(|k| v[l(i, k)] * v[l(j, k)]).sum::<f64>();
                        v[l(i, j)] = if i == j { rest.sqrt() } else { rest / v[l(j, j)] };
                    }
                }
            }
            Self::SolveLower { factor, input, size } => {
                for n in 0..out.len {
                    let i = n % size;
                    let (row, y) = (factor.element(i * size), out.element(n - i));
                    v[y + i] = (v[input.element(n)] - (0..i).map(|k| v[row + k] * v[y + k]).sum::<f64>()) / v[row + i];
                }
            }
        }
        out.pad(buffer);
    }

    pub fn backward(self, out: Slot, values: &[Block], adjoints: &mut [Block]) {
        out.collapse(adjoints);
        let (v, a) = (flat(values), flat_mut(adjoints));
        match self {
            Self::Recurrence { input, carry } => {
                let mut carried = 0.0;
                for t in (0..out.len).rev() {
                    let above = a[out.element(t)] + carried;
                    a[input.element(t)] += above;
                    if t > 0 {
                        a[broadcast(carry, t)] += above * v[out.element(t - 1)];
                    }
                    carried = above * v[broadcast(carry, t)];
                }
            }
            Self::Cholesky { matrix, size } => {
                let l = |i: usize, j: usize| out.element(i * size + j);
                for i in (0..size).rev() {
                    for j in (0..=i).rev() {
                        let rest = a[l(i, j)] / v[l(j, j)] * if i == j { 0.5 } else { 1.0 };
                        if i != j {
                            a[l(j, j)] -= rest * v[l(i, j)];
                        }
                        a[matrix.element(i * size + j)] += rest;
                        for k in 0..j {
                            a[l(i, k)] -= rest * v[l(j, k)];
                            a[l(j, k)] -= rest * v[l(i, k)];
                        }
                    }
                }
            }
            Self::SolveLower { factor, input, size } => {
                for n in (0..out.len).rev() {
                    let i = n % size;
                    let (row, y) = (factor.element(i * size), out.element(n - i));
                    let rest = a[y + i] / v[row + i];
                    a[input.element(n)] += rest;
                    a[row + i] -= rest * v[y + i];
                    for k in 0..i {
                        a[row + k] -= rest * v[y + k];
                        a[y + k] -= rest * v[row + k];
                    }
                }
            }
        }
    }
}
