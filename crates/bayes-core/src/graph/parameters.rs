//! Declares parameters, and maps the sampler's unconstrained numbers y onto their ranges.

use super::builder::Builder;
use super::constraint::{Constraint, Parameter};
use super::layout::Dependence;
use super::matrix::Matrix;
use super::name::Name;
use super::var::{Operand, Var};

/// The most rows of a correlation matrix. Chosen by hand: the map onto its factor has about size³/6 entries.
const MAX_CORRELATION_SIZE: usize = 256;

/// A place in a matrix, counted from 0.
#[derive(Clone, Copy)]
struct Cell {
    row: usize,
    column: usize,
}

/// Parameters. Each constraint adds its log-Jacobian, so a density is written for the constrained value.
impl Builder {
    /// A parameter that may be any real number.
    pub fn real(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::None, |y| y)
    }

    /// A positive parameter: x = eʸ, for an unconstrained y.
    pub fn positive(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::Positive, |y| {
            self.add_jacobian(y, 1.0);
            y.exp()
        })
    }

    /// A parameter with a lower bound: x = low + eʸ. The bound may depend on earlier parameters.
    pub fn above<'g>(&'g self, name: impl Into<Name>, low: impl Operand<'g>) -> Var<'g> {
        let low = low.into_var(self);
        self.parameter(name.into(), Constraint::Above { low: low.slot }, |y| {
            self.add_jacobian(y, 1.0);
            y.exp() + low
        })
    }

    /// A parameter between two bounds: x = low + (high − low)·logistic(y).
    ///
    /// The bounds may depend on earlier parameters.
    pub fn interval<'g>(&'g self, name: impl Into<Name>, low: impl Operand<'g>, high: impl Operand<'g>) -> Var<'g> {
        let low = low.into_var(self);
        let high = high.into_var(self);
        let constraint = Constraint::Between { low: low.slot, high: high.slot };
        self.parameter(name.into(), constraint, |y| self.map_into_interval(y, low, high))
    }

    /// An increasing vector: x₀ = y₀ and xᵢ = xᵢ₋₁ + exp(yᵢ).
    pub fn ordered(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::Ordered, |y| {
            let first_len = y.len().min(1);
            let ln_steps = y.slice(first_len..y.len());
            self.add_jacobian(ln_steps, 1.0);
            let increments = self.concat(&[y.slice(0..first_len), ln_steps.exp()]);
            increments.recurrence(1.0)
        })
    }

    /// The Cholesky factor of a `size`×`size` correlation matrix, reported row by row as `name[i,j]`.
    ///
    /// With partial correlations z in (−1, 1): Lᵢⱼ = zᵢⱼ·Πₖ√(1 − zᵢₖ²) over k < j, and zᵢᵢ = 1.
    pub fn correlation_cholesky(&self, name: &str, size: usize) -> Matrix<'_> {
        if !(1..=MAX_CORRELATION_SIZE).contains(&size) {
            let error = format!("a correlation matrix has 1 to {MAX_CORRELATION_SIZE} rows, not {size}");
            return Matrix::from_rows(Var::failed(self, error));
        }
        let entry_count = size * size;
        let below_diagonal: Vec<Cell> =
            (0..size).flat_map(|row| (0..row).map(move |column| Cell { row, column })).collect();

        let y = self.declare(name, below_diagonal.len(), Constraint::CorrelationCholesky { size });
        let z = self.map_into_interval(y, self.constant(&[-1.0]), self.constant(&[1.0]));
        let ln_complements = (-z.square()).ln_1p();

        // Πₖ√(1 − zᵢₖ²), as a sum of logarithms: each z shrinks the later entries of its row.
        let shrinkages = below_diagonal.iter().enumerate().flat_map(|(index, &Cell { row, column })| {
            (column + 1..=row).map(move |later_column| (row * size + later_column, index, 0.5))
        });
        let remaining_lengths = ln_complements.linear(entry_count, shrinkages).exp();

        // In the Jacobian, √(1 − z²) stands once for each entry between that z and the diagonal.
        let powers: Vec<f64> = below_diagonal.iter().map(|cell| 0.5 * (cell.row - cell.column - 1) as f64).collect();
        self.add_jacobian(ln_complements * &powers, 1.0);

        let identity: Vec<f64> = (0..entry_count).map(|entry| f64::from(entry / size == entry % size)).collect();
        let placements =
            below_diagonal.iter().enumerate().map(|(index, cell)| (cell.row * size + cell.column, index, 1.0));
        let z_matrix = z.linear(entry_count, placements) + &identity;
        let factor = z_matrix * remaining_lengths;

        let label = |entry: usize| format!("{},{}", entry / size + 1, entry % size + 1);
        let labels: Vec<String> = (0..entry_count).map(label).collect();
        self.report((name, labels), factor);
        Matrix::from_rows(factor)
    }

    /// Returns low + (high − low)·logistic(y), and adds that map's log-Jacobian.
    fn map_into_interval<'g>(&'g self, y: Var<'g>, low: Var<'g>, high: Var<'g>) -> Var<'g> {
        let share = y.logistic();
        let width = high - low;
        // ln p + ln(1 − p) = 2 ln p − y, which stays exact as p nears 1.
        self.add_jacobian(share.ln(), 2.0);
        self.add_jacobian(y, -1.0);
        let repeats = if width.len() == 1 { y.len() as f64 } else { 1.0 };
        self.add_jacobian(width.ln(), repeats);
        share * width + low
    }

    /// Adds `weight` times the sum of `term` to the log-density, marked as part of a log-Jacobian.
    fn add_jacobian(&self, term: Var<'_>, weight: f64) {
        self.add_weighted(term, weight);
        if let Some(added) = self.tape.borrow_mut().terms.last_mut() {
            added.is_jacobian = true;
        }
    }

    /// Adds `len` coordinates to the sampler's position, and returns them.
    fn declare(&self, stem: &str, len: usize, constraint: Constraint) -> Var<'_> {
        if self.tape.borrow().parameters.iter().any(|parameter| parameter.stem == stem) {
            self.fail(format!("two parameters are called `{stem}`"));
        }
        let unconstrained = self.allocate(len, Dependence::PARAMETER);
        self.tape.borrow_mut().parameters.push(Parameter { stem: stem.to_owned(), unconstrained, constraint });
        Var::new(self, unconstrained)
    }

    /// Declares a parameter, maps it onto its range with `constrain`, and reports the result.
    fn parameter<'g>(
        &'g self,
        name: Name,
        constraint: Constraint,
        constrain: impl FnOnce(Var<'g>) -> Var<'g>,
    ) -> Var<'g> {
        let unconstrained = self.declare(name.stem(), name.len(), constraint);
        let value = constrain(unconstrained);
        if value.len() != name.len() {
            return Var::failed(
                self,
                format!("`{}` has {} values and {} bounds", name.stem(), name.len(), value.len()),
            );
        }
        if name.is_reported() {
            self.report(name, value);
        }
        value
    }
}
