//! Records operations on the tape, in terms of slots. The public methods of [`Builder`] are written on top of these.

use std::cell::RefCell;

use super::checks::{Argument, Statement};
use super::elementwise::{Binary, Unary};
use super::kernels::Kernel;
use super::layout::{Dependence, Slot};
use super::node::{Node, Op};
use super::runs::Runs;
use super::sparse::{Entry, Sparse};
use super::tape::{Expression, RecordedNode, Tape};
use super::terms::Term;
use crate::block::{Block, LANES, Lanes};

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

    pub(super) fn has_failed(&self) -> bool {
        self.tape.borrow().error.is_some()
    }

    /// The slot of an expression that was recorded before, or else the one that `record` gives.
    pub(super) fn remembered(&self, expression: Expression, record: impl FnOnce() -> Slot) -> Slot {
        let known = self.tape.borrow().known.get(&expression).copied();
        let slot = known.unwrap_or_else(record);
        self.tape.borrow_mut().known.insert(expression, slot);
        slot
    }

    /// Stores data on the tape.
    pub(super) fn record_constant(&self, values: &[f64]) -> Slot {
        match values {
            [number] => self.remembered(Expression::Number(number.to_bits()), || self.store(values)),
            _ => self.store(values),
        }
    }

    /// The elements of a vector that depends on nothing but data.
    pub(super) fn data(&self, slot: Slot) -> Option<Vec<f64>> {
        slot.is_constant().then(|| slot.elements(&self.tape.borrow().values).to_vec())
    }

    fn store(&self, values: &[f64]) -> Slot {
        let slot = self.allocate(values.len(), Dependence::CONSTANT);
        slot.store(&values[..slot.len], &mut self.tape.borrow_mut().values);
        slot
    }

    /// Records an operation with `len` results. One on constants alone is computed at once instead.
    ///
    /// `make_op` is given the output's slot, and is not called once the model has an error.
    pub(super) fn record_node(&self, len: usize, inputs: &[Slot], make_op: impl FnOnce(Slot) -> Op) -> Slot {
        let output = self.allocate(len, Dependence::of(inputs));
        if !self.has_failed() {
            self.compute_or_push(Node { op: make_op(output), output }, inputs);
        }
        output
    }

    /// Computes a constant node at once, and puts any other on the tape.
    ///
    /// It is not generic, so that the forward pass that is inlined here is compiled only once.
    fn compute_or_push(&self, node: Node, inputs: &[Slot]) {
        let mut tape = self.tape.borrow_mut();
        if node.output.is_constant() {
            node.forward(&mut tape.values);
        } else {
            tape.nodes.push(RecordedNode { node, inputs: inputs.to_vec() });
        }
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
        let record = || self.record_node(input.len, &[input], |_| Op::Unary { function, input });
        self.remembered(Expression::Unary(function, input), record)
    }

    /// Records an elementwise function of two vectors.
    pub(super) fn record_binary(&self, function: Binary, left: Slot, right: Slot) -> Slot {
        let len = self.broadcast_len(&[left, right]);
        let record = || self.record_node(len, &[left, right], |_| Op::Binary { function, left, right });
        self.remembered(Expression::Binary(function, left, right), record)
    }

    /// Records a kernel's value for each element.
    pub(super) fn record_kernel(&self, kernel: Kernel) -> Slot {
        if let Kernel::Value { x } = kernel {
            return x;
        }
        let inputs = kernel.inputs();
        self.record_node(self.broadcast_len(&inputs), &inputs, |_| Op::Kernel(Box::new(kernel)))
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
        self.tape.borrow_mut().has_odd_weight |= map.iter().any(|entry| !entry.weight.is_finite());
        self.record_node(rows, inputs, |output| {
            if let Some(runs) = Runs::of(rows, &map) {
                return Op::Gather(runs);
            }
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

    /// Starts a statement that adds to the log-density. `subject` is the variable that it is about.
    pub(super) fn begin_term(&self, method: &str, subject: Slot) {
        let mut tape = self.tape.borrow_mut();
        tape.density_statements += 1;
        let number = tape.density_statements;
        let title = match tape.parameters.iter().rev().find(|parameter| parameter.value == subject) {
            Some(parameter) => format!("term {number} (`{method}` of `{}`)", parameter.name.stem()),
            None => format!("term {number} (`{method}`)"),
        };
        drop(tape);
        self.begin_statement(title);
    }

    /// Starts a statement. The checks and the terms that follow belong to it.
    pub(super) fn begin_statement(&self, title: String) {
        let mut tape = self.tape.borrow_mut();
        let first_term = tape.terms.len();
        tape.statements.push(Statement { title, arguments: Vec::new(), first_term });
    }

    /// Checks an argument of the current statement: at once if it is data, and else when the density is not finite.
    pub(super) fn check(&self, argument: Argument) {
        let Tape { statements, values, error, .. } = &mut *self.tape.borrow_mut();
        let Some(statement) = statements.last_mut() else { return };
        if !argument.slot.is_constant() {
            statement.arguments.push(argument);
        } else if let Some(complaint) = argument.complaint(values) {
            error.get_or_insert(format!("{}: {complaint}", statement.title));
        }
    }

    /// Records an error that names the current statement.
    pub(super) fn fail_statement(&self, complaint: &str) -> Slot {
        let title = self.tape.borrow().statements.last().map(|statement| statement.title.clone());
        self.fail(format!("{}: {complaint}", title.unwrap_or_default()))
    }

    /// Adds `weight` times the kernel's sum to the log-density.
    pub(super) fn record_term(&self, kernel: Kernel, weight: f64) {
        let inputs = kernel.inputs();
        let len = self.broadcast_len(&inputs);
        if Dependence::of(&inputs).on_noise {
            self.fail("the log-density depends on noise".to_owned());
        }
        self.tape.borrow_mut().terms.push(Term { kernel, len, weight, is_jacobian: false });
    }
}

/// Makes a linear map fill its output's spare lanes with the last element, as the layout requires.
fn repeat_last_row_in_spare_lanes(map: &mut Vec<Entry>, output: Slot) {
    let last_row: Vec<Entry> = map.iter().filter(|entry| entry.to + 1 == output.len).copied().collect();
    for spare_row in output.len..output.blocks() * LANES {
        map.extend(last_row.iter().map(|&entry| Entry { to: spare_row, ..entry }));
    }
}
