//! Records operations on the tape, in terms of slots. The public methods of [`Builder`] are written on top of these.

use std::cell::RefCell;

use super::elementwise::{Binary, Unary};
use super::layout::{Dependence, Slot};
use super::node::{Node, Op};
use super::sparse::{Entry, Sparse};
use super::tape::{RecordedNode, Tape};
use super::terms::{Kernel, Term};
use crate::block::{Block, LANES};

/// The most numbers that a model may hold, because sparse maps store 32-bit indices.
const MAX_VALUES: usize = 1 << 31;

/// Declares a model's parameters and adds up its log-density, inside [`Model::build`](super::Model::build).
///
/// Nothing here fails on the spot: the first mistake is remembered, and `build` returns it.
pub struct Builder {
    pub(super) tape: RefCell<Tape>,
}

/// One entry of a linear map: `output[row] += weight · input[column]`.
pub(super) struct Coefficient {
    pub row: usize,
    pub input: Slot,
    pub column: usize,
    pub weight: f64,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self { tape: RefCell::new(Tape::new()) }
    }

    /// Remembers the error if it is the first, and returns a scalar with which recording can go on.
    pub(super) fn fail(&self, error: String) -> Slot {
        self.tape.borrow_mut().error.get_or_insert(error);
        self.allocate(1, Dependence::CONSTANT)
    }

    /// Makes room for a vector of `len` zeros.
    pub(super) fn allocate(&self, len: usize, depends: Dependence) -> Slot {
        let start = self.tape.borrow().values.len();
        if len > 1 && len.saturating_add(start * LANES) > MAX_VALUES {
            return self.fail(format!("it needs more than {MAX_VALUES} values"));
        }
        let slot = Slot { start, len, depends };
        // An empty vector takes a block too, so that no two slots start alike.
        let end = start + slot.blocks().max(1);
        self.tape.borrow_mut().values.resize(end, Block::ZERO);
        slot
    }

    /// Stores data on the tape.
    pub(super) fn record_constant(&self, values: &[f64]) -> Slot {
        let slot = self.allocate(values.len(), Dependence::CONSTANT);
        let buffer = &mut self.tape.borrow_mut().values;
        for (stored, value) in slot.elements_mut(buffer).iter_mut().zip(values) {
            *stored = *value;
        }
        slot.pad(buffer);
        slot
    }

    /// Records an operation with `len` results. One on constants alone is computed at once instead.
    ///
    /// `make_op` is given the output's slot, and is not called once the model has an error.
    pub(super) fn record_node(&self, len: usize, inputs: &[Slot], make_op: impl FnOnce(Slot) -> Op) -> Slot {
        let depends = Dependence::of(inputs);
        let output = self.allocate(len, depends);
        if self.tape.borrow().error.is_some() {
            return output;
        }
        let node = Node { op: make_op(output), output };
        let mut tape = self.tape.borrow_mut();
        if depends == Dependence::CONSTANT {
            node.forward(&mut tape.values);
        } else {
            tape.nodes.push(RecordedNode { node, inputs: inputs.to_vec() });
        }
        output
    }

    /// The length that the operands broadcast to.
    pub(super) fn broadcast_len(&self, inputs: &[Slot]) -> usize {
        let mut vector_lens = inputs.iter().map(|slot| slot.len).filter(|&len| len != 1);
        let len = vector_lens.next().unwrap_or(1);
        if let Some(other) = vector_lens.find(|&other| other != len) {
            self.fail(format!("vectors of lengths {len} and {other} are combined"));
        }
        len
    }

    /// Records an elementwise function of one vector.
    pub(super) fn record_unary(&self, function: Unary, input: Slot) -> Slot {
        // ln eˣ = x, which every positive parameter that is used as a scale meets.
        if function == Unary::Ln
            && let Some(producer) = self.tape.borrow().producer_of(input)
            && let Op::Unary { function: Unary::Exp, input: exponent } = producer.op
        {
            return exponent;
        }
        self.record_node(input.len, &[input], |_| Op::Unary { function, input })
    }

    /// Records an elementwise function of two vectors.
    pub(super) fn record_binary(&self, function: Binary, left: Slot, right: Slot) -> Slot {
        let len = self.broadcast_len(&[left, right]);
        self.record_node(len, &[left, right], |_| Op::Binary { function, left, right })
    }

    /// Records a sparse linear map from the inputs to a vector of `rows` elements.
    pub(super) fn record_linear(
        &self,
        rows: usize,
        inputs: &[Slot],
        coefficients: impl Iterator<Item = Coefficient>,
    ) -> Slot {
        let out_of_range = |index, len| self.fail(format!("index {index} is outside a vector of length {len}"));
        // The output has no slot yet, so for now its side of each entry is the row.
        let mut map = Vec::new();
        let mut transpose = Vec::new();
        for Coefficient { row, input, column, weight } in coefficients {
            if row >= rows {
                return out_of_range(row, rows);
            }
            if column >= input.len {
                return out_of_range(column, input.len);
            }
            map.push(Entry { to: row, from: input.element(column), weight });
            if input.has_adjoint() {
                transpose.push(Entry { to: input.element(column), from: row, weight });
            }
        }
        self.record_node(rows, inputs, |output| {
            repeat_last_row_in_spare_lanes(&mut map, output);
            for entry in &mut map {
                entry.to = output.element(entry.to);
            }
            for entry in &mut transpose {
                entry.from = output.element(entry.from);
            }
            Op::Linear { map: Box::new(Sparse::new(map)), transpose: Box::new(Sparse::new(transpose)) }
        })
    }

    /// Adds `weight` times the kernel's sum to the log-density. Returns the number of elements in that sum.
    pub(super) fn record_term(&self, kernel: Kernel, weight: f64) -> usize {
        let inputs = kernel.inputs();
        let len = self.broadcast_len(&inputs);
        if Dependence::of(&inputs).on_noise {
            self.fail("the log-density depends on noise".to_owned());
        }
        self.tape.borrow_mut().terms.push(Term { kernel, len, weight, is_jacobian: false });
        len
    }
}

/// Makes a linear map fill its output's spare lanes with the last element, as the layout requires.
fn repeat_last_row_in_spare_lanes(map: &mut Vec<Entry>, output: Slot) {
    let last_row: Vec<Entry> = map.iter().filter(|entry| entry.to + 1 == output.len).copied().collect();
    for spare_row in output.len..output.blocks() * LANES {
        map.extend(last_row.iter().map(|&entry| Entry { to: spare_row, ..entry }));
    }
}
