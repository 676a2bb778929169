//! The loops that run a kernel over its inputs. Each is compiled once for every kernel.

use super::{Evaluated, Kernel};
use crate::block::{Block, LANES, Lanes, TILE_BLOCKS, Tile, vectorised};
use crate::graph::layout::{Accumulator, Slot, last_block_mask};

/// The fewest elements that are summed tile by tile. Chosen by hand: for fewer, the call costs more than it saves.
const MIN_TILED_LEN: usize = 128;

/// Something to do with a kernel, whichever it is.
pub(super) trait Pass: Sized {
    type Output;

    fn run<const N: usize>(self, inputs: [Slot; N], on_block: impl Function<Block, N>) -> Self::Output;

    /// As [`run`](Self::run), for a kernel that can also take a tile at a time.
    #[inline(always)]
    fn run_by_tiles<const N: usize>(
        self,
        inputs: [Slot; N],
        on_block: impl Function<Block, N>,
        _on_tile: impl Function<Tile, N>,
    ) -> Self::Output {
        self.run(inputs, on_block)
    }
}

/// A kernel's function of `N` blocks, or of `N` tiles.
pub(super) trait Function<V, const N: usize>: Fn([V; N]) -> Evaluated<V, N> {}

impl<V, const N: usize, F: Fn([V; N]) -> Evaluated<V, N>> Function<V, N> for F {}

impl Kernel {
    /// Adds `weight` times the sum over `len` elements to `total`, and its gradient to the inputs' adjoints.
    #[inline(always)]
    pub fn add_sum(&self, len: usize, weight: f64, values: &[Block], adjoints: &mut [Block], total: &mut Block) {
        self.run(Sum { len, weight, values, adjoints, total });
    }

    /// Writes the value of each element.
    pub fn forward(&self, output: Slot, values: &mut [Block]) {
        self.run(Forward { output, values });
    }

    /// Passes the output's adjoint on to the inputs, by the chain rule.
    pub fn backward(&self, output: Slot, values: &[Block], adjoints: &mut [Block]) {
        self.run(Backward { output, values, adjoints });
    }
}

/// Runs a statement once for each index below `$count`, which is at most 4.
///
/// It is written out, so that the arrays that it indexes stay in registers.
macro_rules! for_each_input {
    ($index:ident < $count:ident => $statement:expr) => {
        for_each_input!($index < $count => $statement; 0, 1, 2, 3)
    };
    ($index:ident < $count:ident => $statement:expr; $($place:literal),*) => {{
        const { assert!($count <= 4) };
        $(
            let $index = $place;
            if $index < $count {
                $statement;
            }
        )*
    }};
}

#[inline(always)]
fn load<const N: usize>(inputs: &[Slot; N], values: &[Block], block: usize) -> [Block; N] {
    let mut operands = [Block::ZERO; N];
    for_each_input!(i < N => operands[i] = inputs[i].load(values, block));
    operands
}

#[inline(always)]
fn accumulators<const N: usize>(inputs: &[Slot; N]) -> [Accumulator; N] {
    let mut accumulators = [Accumulator::new(inputs[0]); N];
    for_each_input!(i < N => accumulators[i] = Accumulator::new(inputs[i]));
    accumulators
}

/// Lists the inputs.
pub(super) struct Inputs;

impl Pass for Inputs {
    type Output = Vec<Slot>;

    fn run<const N: usize>(self, inputs: [Slot; N], _: impl Function<Block, N>) -> Vec<Slot> {
        inputs.to_vec()
    }
}

/// A term has the adjoint 1, so its value and its gradient come from one fused pass.
struct Sum<'a> {
    len: usize,
    weight: f64,
    values: &'a [Block],
    adjoints: &'a mut [Block],
    total: &'a mut Block,
}

impl Sum<'_> {
    /// Sums the blocks from `first` to the end.
    #[inline(always)]
    fn finish<const N: usize>(self, inputs: [Slot; N], first: usize, on_block: impl Function<Block, N>) {
        let Self { len, weight, values, adjoints, total } = self;
        let blocks = len.div_ceil(LANES);
        let last_weight = last_block_mask(len) * weight;
        let mut accumulators = accumulators(&inputs);
        let mut sum = *total;
        for block in first..blocks {
            let weight = if block + 1 == blocks { last_weight } else { Block::splat(weight) };
            let Evaluated { value, partials } = on_block(load(&inputs, values, block));
            sum += value * weight;
            for_each_input!(i < N => accumulators[i].add(adjoints, block, partials[i] * weight));
        }
        *total = sum;
        for_each_input!(i < N => accumulators[i].finish(adjoints));
    }

    /// Sums the first so many tiles. It is a function of its own, so that its loop has the registers to itself.
    #[inline(never)]
    fn add_tiles<const N: usize>(&mut self, inputs: &[Slot; N], tiles: usize, on_tile: impl Function<Tile, N>) {
        let (weight, values, adjoints, total) = (self.weight, self.values, &mut *self.adjoints, &mut *self.total);
        let inputs = *inputs;
        vectorised(
            #[inline(always)]
            move || {
                let mut sum = Block::ZERO;
                for first in (0..tiles).map(|tile| tile * TILE_BLOCKS) {
                    let mut operands = [Tile::ZERO; N];
                    for_each_input!(i < N => operands[i] = inputs[i].load_tile(values, first));
                    let Evaluated { value, partials } = on_tile(operands);
                    sum += value.sum_of_blocks();
                    for_each_input!(i < N => inputs[i].add_tile(adjoints, first, partials[i], weight));
                }
                *total += sum * weight;
            },
        );
    }
}

impl Pass for Sum<'_> {
    type Output = ();

    #[inline(always)]
    fn run<const N: usize>(self, inputs: [Slot; N], on_block: impl Function<Block, N>) {
        self.finish(inputs, 0, on_block);
    }

    #[inline(always)]
    fn run_by_tiles<const N: usize>(
        mut self,
        inputs: [Slot; N],
        on_block: impl Function<Block, N>,
        on_tile: impl Function<Tile, N>,
    ) {
        // A last block with spare lanes needs its mask, so it is never part of a tile.
        let tiles = if self.len < MIN_TILED_LEN { 0 } else { self.len / (LANES * TILE_BLOCKS) };
        if tiles > 0 {
            self.add_tiles(&inputs, tiles, on_tile);
        }
        self.finish(inputs, tiles * TILE_BLOCKS, on_block);
    }
}

struct Forward<'a> {
    output: Slot,
    values: &'a mut [Block],
}

impl Pass for Forward<'_> {
    type Output = ();

    fn run<const N: usize>(self, inputs: [Slot; N], on_block: impl Function<Block, N>) {
        let Self { output, values } = self;
        vectorised(
            #[inline(always)]
            move || {
                for block in 0..output.blocks() {
                    values[output.start + block] = on_block(load(&inputs, values, block)).value;
                }
            },
        );
    }
}

/// It computes the partial derivatives anew, which costs less memory than keeping them.
struct Backward<'a> {
    output: Slot,
    values: &'a [Block],
    adjoints: &'a mut [Block],
}

impl Pass for Backward<'_> {
    type Output = ();

    fn run<const N: usize>(self, inputs: [Slot; N], on_block: impl Function<Block, N>) {
        let Self { output, values, adjoints } = self;
        vectorised(
            #[inline(always)]
            move || {
                let mut accumulators = accumulators(&inputs);
                for block in 0..output.blocks() {
                    let adjoint = adjoints[output.start + block];
                    let partials = on_block(load(&inputs, values, block)).partials;
                    // A component that a mixture rules out has no adjoint, and may have no derivative either.
                    for_each_input!(i < N => accumulators[i].add(adjoints, block, adjoint.times_or_zero(partials[i])));
                }
                for_each_input!(i < N => accumulators[i].finish(adjoints));
            },
        );
    }
}
