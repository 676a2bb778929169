//! The parts of a log-density, which serve both as terms and element by element.

use crate::graph::builder::Builder;
use crate::graph::kernels::Kernel;
use crate::graph::var::{Operand, Var};

/// One part of each element's log-density.
pub(in crate::graph) enum Summand<'g> {
    /// A kernel times a number.
    Kernel { kernel: Kernel, weight: f64 },
    /// The entry of a table that the data pick. Summed, each entry is taken once, times how often it was picked.
    Picked { table: Var<'g>, indices: Vec<usize> },
}

impl From<Kernel> for Summand<'_> {
    fn from(kernel: Kernel) -> Self {
        Self::Kernel { kernel, weight: 1.0 }
    }
}

impl<'g> Summand<'g> {
    /// +x
    pub fn plus(x: Var<'g>) -> Self {
        Kernel::Value { x: x.slot }.into()
    }

    /// −x
    pub fn minus(x: Var<'g>) -> Self {
        Self::Kernel { kernel: Kernel::Value { x: x.slot }, weight: -1.0 }
    }

    /// weight·x·y
    pub fn product(weight: f64, x: Var<'g>, y: Var<'g>) -> Self {
        Self::Kernel { kernel: Kernel::Product { x: x.slot, y: y.slot }, weight }
    }

    /// Adds the summands to the log-density, each broadcast to `len` elements.
    pub fn add_all(builder: &'g Builder, summands: &[Self], len: usize) {
        let repeats = |own_len: usize| if own_len == 1 { len as f64 } else { 1.0 };
        for summand in summands {
            match summand {
                Self::Kernel { kernel, weight } => {
                    builder.record_term(*kernel, weight * repeats(builder.broadcast_len(&kernel.inputs())));
                }
                Self::Picked { table, indices } => {
                    let mut sorted = indices.clone();
                    sorted.sort_unstable();
                    let counts: Vec<f64> = sorted.chunk_by(|a, b| a == b).map(|run| run.len() as f64).collect();
                    sorted.dedup();
                    // Entries that were not picked are left out, since they may be −∞.
                    let picked = if sorted.len() == table.len() { *table } else { table.gather(&sorted) };
                    let kernel = Kernel::Product { x: picked.slot, y: builder.constant(&counts).slot };
                    builder.record_term(kernel, repeats(indices.len()));
                }
            }
        }
    }

    /// The sum of the summands for each of `len` elements.
    pub fn each(builder: &'g Builder, summands: &[Self], len: usize) -> Var<'g> {
        let Split { vectors, scalars } = Split::of(builder, summands);
        let sum = vectors + scalars;
        if sum.len() == len { sum } else { sum + &vec![0.0; len] }
    }
}

/// Summands added up element by element, with the scalars apart: they then cost one pass over a vector at most.
pub(super) struct Split<'g> {
    pub vectors: Var<'g>,
    pub scalars: Var<'g>,
}

impl<'g> Split<'g> {
    pub fn of(builder: &'g Builder, summands: &[Summand<'g>]) -> Self {
        let record = |summand: &Summand<'g>| match summand {
            Summand::Kernel { kernel, weight } => {
                let values = Var::new(builder, builder.record_kernel(*kernel));
                if *weight == 1.0 { values } else { values * *weight }
            }
            Summand::Picked { table, indices } => table.gather(indices),
        };
        let (scalars, vectors): (Vec<Var<'g>>, Vec<Var<'g>>) = summands.iter().map(record).partition(|x| x.len() == 1);
        let sum = |parts: Vec<Var<'g>>| parts.into_iter().reduce(|a, b| a + b).unwrap_or_else(|| 0.0.into_var(builder));
        Self { vectors: sum(vectors), scalars: sum(scalars) }
    }
}
