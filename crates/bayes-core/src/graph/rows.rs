//! Tables in a model: the probabilities of categories, or the shapes of a Dirichlet, for each of several cases.

use std::rc::Rc;

use super::node::Op;
use super::structured::Structured;
use super::var::{Operand, Var};

/// A table in a model, stored row by row. [`Var::rows`] makes one, and a plain [`Var`] converts into a single row.
///
/// A single row combines with any number of cases, as a scalar does with a vector.
#[derive(Clone)]
pub struct Rows<'g> {
    /// The distinct rows, one after another.
    pub(super) entries: Var<'g>,
    pub(super) width: usize,
    /// For each row of the table, its index among the distinct rows.
    pub(super) order: Rc<[usize]>,
}

impl<'g> Var<'g> {
    /// Reads the elements as rows of `width` values.
    pub fn rows(self, width: usize) -> Rows<'g> {
        if width == 0 || !self.len().is_multiple_of(width) {
            return Var::failed(self.builder, format!("{} values make no rows of {width}", self.len())).rows(1);
        }
        Rows { entries: self, width, order: (0..self.len() / width).collect() }
    }
}

impl<'g> From<Var<'g>> for Rows<'g> {
    fn from(row: Var<'g>) -> Self {
        row.rows(row.len())
    }
}

impl<'g> Rows<'g> {
    /// The table with these columns. A scalar fills its whole column, as the 0 of a reference category does.
    pub fn from_columns(first: Var<'g>, others: &[Var<'g>]) -> Self {
        let builder = first.builder;
        let columns: Vec<Var<'g>> = [first].iter().chain(others).map(|column| column.into_var(builder)).collect();
        let height = builder.broadcast_len(&columns.iter().map(|column| column.slot).collect::<Vec<_>>());
        let mut places = vec![0; height * columns.len()];
        let mut start = 0;
        for (index, column) in columns.iter().enumerate() {
            for row in 0..height {
                places[row * columns.len() + index] = start + if column.len() == 1 { 0 } else { row };
            }
            start += column.len();
        }
        builder.concat(&columns).gather(&places).rows(columns.len())
    }

    /// The rows at these indices, which may repeat. Nothing is copied, so work on a row is done once.
    pub fn gather(&self, indices: &[usize]) -> Self {
        match indices.iter().find(|&&index| index >= self.order.len()) {
            Some(index) => {
                let error = format!("row {index} is outside a table of {} rows", self.order.len());
                Var::failed(self.entries.builder, error).rows(1)
            }
            None => Self { order: indices.iter().map(|&index| self.order[index]).collect(), ..self.clone() },
        }
    }

    /// One value of each row.
    pub fn column(&self, index: usize) -> Var<'g> {
        if index >= self.width {
            return Var::failed(self.entries.builder, format!("column {index} is outside rows of {}", self.width));
        }
        let places: Vec<usize> = self.order.iter().map(|row| row * self.width + index).collect();
        self.entries.gather(&places)
    }

    /// All values, row by row.
    pub fn entries(&self) -> Var<'g> {
        if self.order.iter().copied().eq(0..self.distinct_count()) {
            return self.entries;
        }
        let places: Vec<usize> = self.order.iter().flat_map(|row| row * self.width..(row + 1) * self.width).collect();
        self.entries.gather(&places)
    }

    /// Turns each row x into the shares eˣ/Σ eˣ, without overflow.
    pub fn softmax(&self) -> Self {
        let Var { builder, slot: input } = self.entries;
        let largest = Op::Structured(Structured::Largest { input, size: self.width });
        let largest = Var::new(builder, builder.record_node(self.distinct_count(), &[input], |_| largest));
        let shifted = self.entries - self.spread(largest);
        let ln_totals = self.with_entries(shifted.exp()).distinct_sums().ln();
        // As an exponential, so that a later logarithm is exact even for a share that underflows.
        self.with_entries((shifted - self.spread(ln_totals)).exp())
    }

    /// The same table in a builder, or an error there if it is another model's.
    pub(super) fn owned_by(self, builder: &'g super::Builder) -> Self {
        if std::ptr::eq(self.entries.builder, builder) { self } else { self.entries.into_var(builder).rows(1) }
    }

    /// The same layout with other distinct rows.
    pub(super) fn with_entries(&self, entries: Var<'g>) -> Self {
        Self { entries, ..self.clone() }
    }

    pub(super) fn distinct_count(&self) -> usize {
        self.entries.len() / self.width
    }

    /// The sum of each distinct row.
    pub(super) fn distinct_sums(&self) -> Var<'g> {
        match self.distinct_count() {
            1 => self.entries.sum(),
            count => self.entries.sum_by(&self.row_of_each_entry(), count),
        }
    }

    /// Repeats one value of each distinct row along that row.
    fn spread(&self, values: Var<'g>) -> Var<'g> {
        if values.len() == 1 { values } else { values.gather(&self.row_of_each_entry()) }
    }

    fn row_of_each_entry(&self) -> Vec<usize> {
        (0..self.entries.len()).map(|entry| entry / self.width).collect()
    }
}
