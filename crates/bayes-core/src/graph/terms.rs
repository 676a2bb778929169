//! The summands of the log-density.

use std::collections::BTreeMap;

use super::kernels::Kernel;
use super::layout::{Dependence, Slot, last_block_mask};
use crate::block::{Block, LANES, Lanes};

/// One summand of the log-density: `weight` times the sum of a kernel over `len` elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub kernel: Kernel,
    pub len: usize,
    pub weight: f64,
    /// Whether this is part of a constraint's log-Jacobian, which the search for the mode leaves out.
    pub is_jacobian: bool,
}

impl Term {
    pub fn is_constant(&self) -> bool {
        !Dependence::of(&self.kernel.inputs()).on_parameters
    }

    /// Adds the term's gradient to the adjoints of its inputs, and its value to `total`.
    #[inline(always)]
    pub fn evaluate(&self, values: &[Block], adjoints: &mut [Block], total: &mut Block) {
        self.kernel.add_sum(self.len, self.weight, values, adjoints, total);
    }

    /// The variable and its constant factor, if any, of a term that is linear in one variable.
    fn linear_form(&self) -> Option<(Slot, Option<Slot>)> {
        match self.kernel {
            Kernel::Value { x } => Some((x, None)),
            Kernel::Product { x, y } if y.is_constant() => Some((x, Some(y))),
            Kernel::Product { x, y } if x.is_constant() => Some((y, Some(x))),
            _ => None,
        }
    }
}

/// All terms that are a constant times a value, as one list of blocks.
///
/// Normalisers and Jacobians are such terms. They are most of a small model's, and finding each its kernel would cost
/// more than the arithmetic.
#[derive(Clone, Debug, Default)]
pub(super) struct LinearTerms {
    blocks: Vec<usize>,
    /// For each of `blocks`, the factor of each lane.
    factors: Vec<Block>,
}

impl LinearTerms {
    /// Takes the linear terms out of `terms`, all of which depend on a parameter. `values` holds the constants.
    pub fn take_from(terms: &mut Vec<Term>, values: &[Block]) -> Self {
        let mut factor_of_block: BTreeMap<usize, Block> = BTreeMap::new();
        terms.retain(|term| {
            let Some((variable, factor)) = term.linear_form() else { return true };
            let blocks = term.len.div_ceil(LANES);
            for block in 0..blocks {
                let mask = if block + 1 == blocks { last_block_mask(term.len) } else { Block::ONE };
                let factor = factor.map_or(Block::ONE, |factor| factor.load(values, block));
                let target = variable.start + if variable.is_scalar() { 0 } else { block };
                *factor_of_block.entry(target).or_default() += factor * mask * term.weight;
            }
            false
        });
        let (blocks, factors) = factor_of_block.into_iter().unzip();
        Self { blocks, factors }
    }

    /// Adds the terms' gradient to the adjoints, and their value to `total`.
    #[inline(always)]
    pub fn evaluate(&self, values: &[Block], adjoints: &mut [Block], total: &mut Block) {
        let mut sum = *total;
        for (&block, &factor) in self.blocks.iter().zip(&self.factors) {
            sum += values[block] * factor;
            adjoints[block] += factor;
        }
        *total = sum;
    }
}
