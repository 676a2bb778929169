//! Declares parameters, and maps the sampler's unconstrained numbers y onto their ranges.

use super::builder::{Builder, Coefficient};
use super::checks::{Argument, Domain};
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
            self.check(Argument { name: "the lower bound", slot: low.slot, domain: Domain::Real });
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
        self.parameter(name.into(), constraint, |y| {
            self.check(Argument { name: "the lower bound", slot: low.slot, domain: Domain::Real });
            self.check(Argument { name: "the upper bound", slot: high.slot, domain: Domain::Real });
            let width = (high - low).slot;
            self.check(Argument { name: "the upper less the lower bound", slot: width, domain: Domain::Positive });
            self.map_into_interval(y, low, high)
        })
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

    /// A vector that adds up to 0, such as the effects of groups beside an intercept. In a table, each row does.
    ///
    /// The map from K − 1 free numbers keeps lengths and angles, and treats all elements alike. Under a
    /// Normal(0, σ) term each has the variance σ²·(K − 1)/K. That term counts σ's normaliser K times, so where σ is a
    /// parameter, add ln σ for each row.
    pub fn sum_to_zero(&self, name: impl Into<Name>) -> Var<'_> {
        let name = name.into();
        let size = name.row_len();
        self.parameter(name.clone(), Constraint::SumToZero { size }, |y| self.helmert_combination(y, &name))
    }

    /// Positive shares that add up to 1. In a table, each row does.
    ///
    /// They are the softmax of a vector that adds up to 0.
    pub fn simplex(&self, name: impl Into<Name>) -> Var<'_> {
        let name = name.into();
        let size = name.row_len();
        self.parameter(name.clone(), Constraint::Simplex { size }, |y| {
            let shares = self.helmert_combination(y, &name).rows(size).softmax().entries();
            // For each row the Jacobian is √K times the product of the shares.
            self.add_jacobian(shares.ln(), 1.0);
            self.add_jacobian(self.constant(&[size as f64]).ln(), 0.5 * (shares.len() / size.max(1)) as f64);
            shares
        })
    }

    /// The rows that have the coordinates y in Helmert's basis of the vectors that add up to 0.
    ///
    /// With wₖ = yₖ/√(k·(k + 1)) for k from 1, element i is −i·wᵢ plus the sum of the later w. That sum is a recurrence
    /// from the row's end, so the work is linear in the row's length.
    fn helmert_combination<'g>(&'g self, y: Var<'g>, name: &Name) -> Var<'g> {
        let size = name.row_len();
        if size == 0 {
            return Var::new(self, self.fail_statement("a row has no element"));
        }
        if self.has_failed() {
            return y;
        }
        let len = name.len();
        let element_of = |coordinate: usize| coordinate / (size - 1) * size + coordinate % (size - 1) + 1;
        let scale = |element: usize| 1.0 / ((element % size) as f64 * (element % size + 1) as f64).sqrt();
        let backwards = (0..y.len()).map(|index| (len - element_of(index), index, scale(element_of(index))));
        let carries: Vec<f64> = (0..len).map(|place| f64::from(!place.is_multiple_of(size))).collect();
        let later_sums = y.linear(len, backwards).recurrence(&carries);
        let own = (0..y.len()).map(|column| {
            let row = element_of(column);
            Coefficient { row, input: y.slot, column, weight: -((row % size) as f64) * scale(row) }
        });
        let later = (0..len).map(|row| Coefficient { row, input: later_sums.slot, column: len - 1 - row, weight: 1.0 });
        Var::new(self, self.record_linear(len, &[y.slot, later_sums.slot], own.chain(later)))
    }

    /// The Cholesky factor of a `size`×`size` correlation matrix, reported row by row as `name[i,j]`.
    ///
    /// With partial correlations z in (−1, 1): Lᵢⱼ = zᵢⱼ·Πₖ√(1 − zᵢₖ²) over k < j, and zᵢᵢ = 1.
    pub fn correlation_cholesky(&self, name: &str, size: usize) -> Matrix<'_> {
        if !(1..=MAX_CORRELATION_SIZE).contains(&size) {
            let error = format!("a correlation matrix has 1 to {MAX_CORRELATION_SIZE} rows, not {size}");
            return Matrix::from_rows(Var::failed(self, error));
        }
        let constraint = Constraint::CorrelationCholesky { size };
        Matrix::from_rows(self.parameter((name, size, size).into(), constraint, |y| self.map_onto_factor(y, size)))
    }

    /// Returns the entries of the factor that has the unconstrained partial correlations y, and adds the log-Jacobian.
    fn map_onto_factor<'g>(&'g self, y: Var<'g>, size: usize) -> Var<'g> {
        let entry_count = size * size;
        let below_diagonal: Vec<Cell> =
            (0..size).flat_map(|row| (0..row).map(move |column| Cell { row, column })).collect();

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
        z_matrix * remaining_lengths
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

    /// Declares a parameter, maps it onto its range with `constrain`, and reports the result.
    fn parameter<'g>(
        &'g self,
        name: Name,
        constraint: Constraint,
        constrain: impl FnOnce(Var<'g>) -> Var<'g>,
    ) -> Var<'g> {
        let stem = name.stem();
        if self.tape.borrow().parameters.iter().any(|parameter| parameter.name.stem() == stem) {
            self.fail(format!("two parameters are called `{stem}`"));
        }
        self.begin_statement(format!("parameter `{stem}`"));
        let unconstrained = self.allocate(constraint.coordinate_count(name.len()), Dependence::PARAMETER);
        let value = constrain(Var::new(self, unconstrained));
        if value.len() != name.len() {
            return Var::failed(self, format!("`{stem}` has {} values and {} bounds", name.len(), value.len()));
        }
        if name.is_reported() {
            self.report(name.clone(), value);
        }
        self.tape.borrow_mut().parameters.push(Parameter { name, unconstrained, constraint, value: value.slot });
        value
    }
}
