//! Records a model's operations.

use std::cell::RefCell;

use super::elementwise::{Binary, Unary};
use super::layout::Slot;
use super::node::{Node, Op};
use super::parameters::{Name, Parameter};
use super::sparse::{Entry, Sparse};
use super::terms::{Kernel, Term};
use super::var::{Operand, Var};
use crate::block::{Block, LANES};

/// Sparse maps hold 32-bit indices.
const MAX_VALUES: usize = 1 << 31;

/// Declares a model's parameters and adds up its log-density, inside [`Model::build`](super::Model::build).
///
/// Nothing here fails on the spot: the first mistake is remembered, and `build` returns it.
pub struct Builder {
    pub(super) record: RefCell<Record>,
}

#[derive(Default)]
pub(super) struct Record {
    /// The constants, and room for everything else.
    pub values: Vec<Block>,
    /// In order of their slots, each with its inputs.
    pub nodes: Vec<(Node, Vec<Slot>)>,
    pub terms: Vec<Term>,
    pub parameters: Vec<Parameter>,
    pub noise: Vec<Slot>,
    pub reported: Vec<(Name, Slot)>,
    pub mistake: Option<String>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self { record: RefCell::new(Record { values: vec![Block::ZERO], ..Record::default() }) }
    }

    /// Data as a variable, for calling [`Var`]'s methods on it. Work on constants alone is done once, here.
    pub fn constant(&self, values: &[f64]) -> Var<'_> {
        let var = self.allocate(values.len(), false, false);
        let buffer = &mut self.record.borrow_mut().values;
        var.slot.of_mut(buffer).iter_mut().zip(values).for_each(|(to, from)| *to = *from);
        var.slot.pad(buffer);
        var
    }

    /// Adds the sum of the elements to the log-density.
    pub fn add<'g>(&'g self, term: impl Operand<'g>) {
        self.add_times(term.into_var(self), 1.0);
    }

    /// Adds Σ xᵢ·yᵢ to the log-density, in one pass.
    pub fn add_dot<'g>(&'g self, x: impl Operand<'g>, y: impl Operand<'g>) {
        self.term(Kernel::Product([x.into_var(self).slot, y.into_var(self).slot]), 1.0);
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
        let inputs = [x.into_var(self), centre.into_var(self), weight.into_var(self), factor.into_var(self)];
        self.term(Kernel::Squares(inputs.map(|input| input.slot)), 1.0);
    }

    /// Keeps a derived quantity with each draw. What only such quantities need is not computed for gradients.
    pub fn report<'g>(&'g self, name: impl Into<Name>, value: Var<'g>) {
        let name = name.into();
        let name = if name.is_scalar() && value.len() != 1 { name.counted(value.len()) } else { name };
        if name.len() != value.len() {
            self.fail(format!("{} labels were given for {} values", name.len(), value.len()));
        }
        self.record.borrow_mut().reported.push((name, value.slot));
    }

    /// Standard normal values, new for each draw, for use in [`report`](Self::report) alone.
    ///
    /// They give predictive draws, and exact draws of parameters that were integrated out of the density.
    pub fn noise(&self, len: usize) -> Var<'_> {
        let var = self.allocate(len, false, true);
        self.record.borrow_mut().noise.push(var.slot);
        var
    }

    /// The parts, one after another.
    pub fn concat<'g>(&'g self, parts: &[Var<'g>]) -> Var<'g> {
        let elements = parts.iter().flat_map(|part| (0..part.len()).map(|index| (part.slot, index)));
        let entries = elements.enumerate().map(|(row, (slot, index))| (row, slot, index, 1.0));
        let inputs: Vec<Slot> = parts.iter().map(|part| part.slot).collect();
        self.linear(parts.iter().map(|part| part.len()).sum(), &inputs, entries)
    }

    pub(super) fn fail(&self, mistake: String) -> Var<'_> {
        self.record.borrow_mut().mistake.get_or_insert(mistake);
        self.allocate(1, false, false)
    }

    pub(super) fn allocate(&self, len: usize, varies: bool, random: bool) -> Var<'_> {
        let start = self.record.borrow().values.len();
        if len > 1 && len.saturating_add(start * LANES) > MAX_VALUES {
            return self.fail(format!("it needs more than {MAX_VALUES} values"));
        }
        let slot = Slot { start, len, varies, random };
        // An empty vector takes a block too, so that no two slots start alike.
        self.record.borrow_mut().values.resize(start + slot.blocks().max(1), Block::ZERO);
        Var { builder: self, slot }
    }

    pub(super) fn node(&self, len: usize, inputs: &[Slot], op: impl FnOnce(Slot) -> Op) -> Var<'_> {
        let (varies, random) = (inputs.iter().any(|slot| slot.varies), inputs.iter().any(|slot| slot.random));
        let var = self.allocate(len, varies, random);
        if self.record.borrow().mistake.is_none() {
            let node = Node { op: op(var.slot), out: var.slot };
            let record = &mut *self.record.borrow_mut();
            if varies || random {
                record.nodes.push((node, inputs.to_vec()));
            } else {
                node.forward(&mut record.values);
            }
        }
        var
    }

    /// The length that the operands broadcast to.
    pub(super) fn common_len(&self, inputs: &[Slot]) -> usize {
        let mut lens = inputs.iter().map(|slot| slot.len).filter(|&len| len != 1);
        let len = lens.next().unwrap_or(1);
        if let Some(other) = lens.find(|&other| other != len) {
            self.fail(format!("vectors of lengths {len} and {other} are combined"));
        }
        len
    }

    pub(super) fn unary(&self, f: Unary, input: Slot) -> Var<'_> {
        if f == Unary::Ln {
            let nodes = &self.record.borrow().nodes;
            let source = nodes.binary_search_by_key(&input.start, |(node, _)| node.out.start);
            // ln eˣ = x, which every positive parameter that is used as a scale meets.
            if let Ok(&Op::Unary(Unary::Exp, slot)) = source.map(|index| &nodes[index].0.op) {
                return Var { builder: self, slot };
            }
        }
        self.node(input.len, &[input], |_| Op::Unary(f, input))
    }

    pub(super) fn binary(&self, f: Binary, inputs: [Slot; 2]) -> Var<'_> {
        self.node(self.common_len(&inputs), &inputs, |_| Op::Binary(f, inputs))
    }

    /// Each entry is (row, input, index in that input, weight).
    pub(super) fn linear(
        &self,
        rows: usize,
        inputs: &[Slot],
        entries: impl Iterator<Item = (usize, Slot, usize, f64)>,
    ) -> Var<'_> {
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for (row, slot, index, weight) in entries {
            if row >= rows || index >= slot.len {
                let (index, len) = if row >= rows { (row, rows) } else { (index, slot.len) };
                return self.fail(format!("index {index} is outside a vector of length {len}"));
            }
            forward.push(Entry { to: row, from: slot.element(index), weight });
            if slot.varies {
                backward.push(Entry { to: slot.element(index), from: row, weight });
            }
        }
        self.node(rows, inputs, |out| {
            let last: Vec<Entry> = forward.iter().filter(|entry| entry.to + 1 == rows).copied().collect();
            let spare = rows..out.blocks() * LANES;
            forward.extend(spare.flat_map(|to| last.iter().map(move |&entry| Entry { to, ..entry })));
            forward.iter_mut().for_each(|entry| entry.to = out.element(entry.to));
            backward.iter_mut().for_each(|entry| entry.from = out.element(entry.from));
            Op::Linear { map: Box::new(Sparse::new(forward)), transpose: Box::new(Sparse::new(backward)) }
        })
    }

    /// Returns the number of elements that were summed.
    pub(super) fn term(&self, kernel: Kernel, weight: f64) -> usize {
        let len = self.common_len(kernel.inputs());
        if kernel.inputs().iter().any(|slot| slot.random) {
            self.fail("the log-density depends on noise".to_owned());
        }
        self.record.borrow_mut().terms.push(Term { kernel, len, weight, jacobian: false });
        len
    }

    pub(super) fn add_times(&self, term: Var<'_>, weight: f64) {
        self.term(Kernel::Value([term.slot]), weight);
    }

    /// Adds `weight` times the sum of `term`, after broadcasting it to `len` elements.
    pub(super) fn add_over(&self, len: usize, term: Var<'_>, weight: f64) {
        self.add_times(term, if term.len() == 1 { weight * len as f64 } else { weight });
    }
}
