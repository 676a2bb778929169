//! A dense matrix, and its products with vectors.

use super::lanes::{Block, Lanes, TILE_BLOCKS, Tile, flat, flat_mut, vectorised};

/// Columns that share one pass over the vector: a tile holds their sums.
const GROUP: usize = TILE_BLOCKS;

/// A matrix that is stored column by column, each in whole blocks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// The number of blocks in a column.
    height: usize,
    count: usize,
    blocks: Vec<Block>,
}

impl Columns {
    /// `count` columns of zeros, each of `height` blocks.
    pub fn zeros(height: usize, count: usize) -> Self {
        Self { height, count, blocks: vec![Block::ZERO; height * count] }
    }

    /// The number of blocks in a column.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> &[Block] {
        &self.blocks[index * self.height..][..self.height]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, index: usize) -> &mut [Block] {
        &mut self.blocks[index * self.height..][..self.height]
    }

    /// Appends a column of the same height.
    pub fn push(&mut self, column: &[Block]) {
        self.blocks.extend_from_slice(&column[..self.height]);
        self.count += 1;
    }

    /// Removes every column, and keeps the memory.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.count = 0;
    }

    /// Adds A·x to `sum`.
    pub fn add_product(&self, x: &[f64], sum: &mut [Block]) {
        vectorised(
            #[inline(always)]
            || {
                let grouped = self.count - self.count % GROUP;
                for first in (0..grouped).step_by(GROUP) {
                    self.add_columns::<GROUP>(first, x, sum);
                }
                match self.count - grouped {
                    1 => self.add_columns::<1>(grouped, x, sum),
                    2 => self.add_columns::<2>(grouped, x, sum),
                    3 => self.add_columns::<3>(grouped, x, sum),
                    _ => {}
                }
            },
        );
    }

    /// Adds Aᵀ·y to `sum`.
    pub fn add_transposed_product(&self, y: &[Block], sum: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || {
                let grouped = self.count - self.count % GROUP;
                match self.count - grouped {
                    1 => self.add_dots::<1>(grouped, y, sum),
                    2 => self.add_dots::<2>(grouped, y, sum),
                    3 => self.add_dots::<3>(grouped, y, sum),
                    _ => {}
                }
                // Backwards, so that the columns which a product has just read are still in the cache.
                for group in (0..grouped / GROUP).rev() {
                    self.add_dots::<GROUP>(group * GROUP, y, sum);
                }
            },
        );
    }

    /// Adds `N` columns, from `first` on, each times its element of x.
    #[inline(always)]
    fn add_columns<const N: usize>(&self, first: usize, x: &[f64], sum: &mut [Block]) {
        // Over plain numbers: given blocks and no sum, the compiler would vectorise across them, with gathers.
        let sum = flat_mut(&mut sum[..self.height]);
        let mut columns = [&[][..]; N];
        let mut factors = [0.0; N];
        for k in 0..N {
            columns[k] = &flat(self.column(first + k))[..sum.len()];
            factors[k] = x[first + k];
        }
        for (row, sum) in sum.iter_mut().enumerate() {
            let mut products = columns[0][row] * factors[0];
            for k in 1..N {
                products += columns[k][row] * factors[k];
            }
            *sum += products;
        }
    }

    /// Adds the dot products of y with `N` columns, from `first` on.
    #[inline(always)]
    fn add_dots<const N: usize>(&self, first: usize, y: &[Block], sum: &mut [f64]) {
        // A group of fewer than four repeats its last column, and the compiler drops what is not read.
        let column = |k: usize| self.column(first + k.min(N - 1)).iter();
        let columns = column(0).zip(column(1)).zip(column(2).zip(column(3)));
        let mut dots = Tile::ZERO;
        for (((&a, &b), (&c, &d)), &y) in columns.zip(y) {
            dots = dots + Tile([a, b, c, d]) * Tile([y; GROUP]);
        }
        let dots = dots.0;
        for (sum, dot) in sum[first..first + N].iter_mut().zip(&dots) {
            *sum += dot.sum();
        }
    }
}
