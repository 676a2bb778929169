//! Parameters: their names, and the constraints that map free numbers onto their ranges.

use super::builder::Builder;
use super::layout::Slot;
use super::matrix::Matrix;
use super::var::{Operand, Var};
use crate::block::Block;

/// What a parameter is called, and how many elements it has.
///
/// `"mu"` is a scalar, `("beta", 3)` gives `beta[1]` to `beta[3]`, and `("b", labels)` gives `b[ana]` and so on.
#[derive(Clone, Debug)]
pub struct Name {
    stem: String,
    elements: Elements,
    reported: bool,
}

#[derive(Clone, Debug)]
enum Elements {
    Scalar,
    Counted(usize),
    Labelled(Vec<String>),
}

impl Name {
    /// A parameter that is left out of the draws, such as the raw form of a non-centred one.
    pub fn unreported(name: impl Into<Self>) -> Self {
        Self { reported: false, ..name.into() }
    }

    pub(super) fn stem(&self) -> &str {
        &self.stem
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self.elements, Elements::Scalar)
    }

    pub(super) fn counted(self, len: usize) -> Self {
        Self { elements: Elements::Counted(len), ..self }
    }

    pub(super) fn len(&self) -> usize {
        match &self.elements {
            Elements::Scalar => 1,
            Elements::Counted(len) => *len,
            Elements::Labelled(labels) => labels.len(),
        }
    }

    pub(super) fn of_element(&self, index: usize) -> String {
        match &self.elements {
            Elements::Scalar => self.stem.clone(),
            Elements::Counted(_) => format!("{}[{}]", self.stem, index + 1),
            Elements::Labelled(labels) => format!("{}[{}]", self.stem, labels[index]),
        }
    }
}

impl From<&str> for Name {
    fn from(stem: &str) -> Self {
        Self { stem: stem.to_owned(), elements: Elements::Scalar, reported: true }
    }
}

impl From<(&str, usize)> for Name {
    fn from((stem, len): (&str, usize)) -> Self {
        Self::from(stem).counted(len)
    }
}

impl From<(&str, Vec<String>)> for Name {
    fn from((stem, labels): (&str, Vec<String>)) -> Self {
        Self { elements: Elements::Labelled(labels), ..stem.into() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Constraint {
    None,
    Above(Option<Slot>),
    Between(Slot, Slot),
    Ordered,
    CorrelationCholesky(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub stem: String,
    pub free: Slot,
    pub constraint: Constraint,
}

/// Parameters. Each constraint adds its log-Jacobian, so a density is written for the constrained value.
impl Builder {
    /// Any real number.
    pub fn real(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::None, |free| free)
    }

    /// x = eʸ > 0
    pub fn positive(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::Above(None), |free| {
            self.jacobian(free, 1.0);
            free.exp()
        })
    }

    /// x = low + eʸ. The bound may depend on earlier parameters.
    pub fn above<'g>(&'g self, name: impl Into<Name>, low: impl Operand<'g>) -> Var<'g> {
        let low = low.into_var(self);
        self.parameter(name.into(), Constraint::Above(Some(low.slot)), |free| {
            self.jacobian(free, 1.0);
            free.exp() + low
        })
    }

    /// x = low + (high − low)·logistic(y). The bounds may depend on earlier parameters.
    pub fn interval<'g>(&'g self, name: impl Into<Name>, low: impl Operand<'g>, high: impl Operand<'g>) -> Var<'g> {
        let (low, high) = (low.into_var(self), high.into_var(self));
        self.parameter(name.into(), Constraint::Between(low.slot, high.slot), |free| self.squeeze(free, low, high))
    }

    /// An increasing vector: x₀ = y₀ and xᵢ = xᵢ₋₁ + exp(yᵢ).
    pub fn ordered(&self, name: impl Into<Name>) -> Var<'_> {
        self.parameter(name.into(), Constraint::Ordered, |free| {
            let first = free.len().min(1);
            let steps = free.slice(first..free.len());
            self.jacobian(steps, 1.0);
            self.concat(&[free.slice(0..first), steps.exp()]).recurrence(1.0)
        })
    }

    /// The Cholesky factor of a `size`×`size` correlation matrix, reported row by row as `name[i,j]`.
    ///
    /// With partial correlations z in (−1, 1): Lᵢⱼ = zᵢⱼ·Πₖ√(1 − zᵢₖ²) over k < j, and zᵢᵢ = 1.
    pub fn correlation_cholesky(&self, name: &str, size: usize) -> Matrix<'_> {
        if !(1..=256).contains(&size) {
            return Matrix::from_rows(self.fail(format!("a correlation matrix has 1 to 256 rows, not {size}")));
        }
        let below: Vec<(usize, usize)> = (0..size).flat_map(|i| (0..i).map(move |j| (i, j))).collect();
        let free = self.declare(name, below.len(), Constraint::CorrelationCholesky(size));
        let partial = self.squeeze(free, self.constant(&[-1.0]), self.constant(&[1.0]));
        let ln_rest = (-partial.square()).ln_1p();
        let later = below.iter().enumerate().flat_map(|(n, &(i, j))| (j + 1..=i).map(move |k| (i * size + k, n, 0.5)));
        let length = ln_rest.linear(size * size, later).exp();
        self.jacobian(ln_rest * &below.iter().map(|&(i, j)| 0.5 * (i - j - 1) as f64).collect::<Vec<_>>(), 1.0);
        let identity: Vec<f64> = (0..size * size).map(|n| f64::from(n / size == n % size)).collect();
        let placed = partial.linear(size * size, below.iter().enumerate().map(|(n, &(i, j))| (i * size + j, n, 1.0)));
        let factor = (placed + &identity) * length;
        let labels: Vec<String> = (0..size * size).map(|n| format!("{},{}", n / size + 1, n % size + 1)).collect();
        self.report((name, labels), factor);
        Matrix::from_rows(factor)
    }

    fn squeeze<'g>(&'g self, free: Var<'g>, low: Var<'g>, high: Var<'g>) -> Var<'g> {
        let (share, width) = (free.logistic(), high - low);
        // ln p + ln(1 − p) = 2 ln p − y, which stays exact as p nears 1.
        self.jacobian(share.ln(), 2.0);
        self.jacobian(free, -1.0);
        self.jacobian(width.ln(), if width.len() == 1 { free.len() as f64 } else { 1.0 });
        share * width + low
    }

    fn jacobian(&self, term: Var<'_>, weight: f64) {
        self.add_times(term, weight);
        if let Some(term) = self.record.borrow_mut().terms.last_mut() {
            term.jacobian = true;
        }
    }

    fn declare(&self, stem: &str, len: usize, constraint: Constraint) -> Var<'_> {
        if self.record.borrow().parameters.iter().any(|parameter| parameter.stem == stem) {
            self.fail(format!("two parameters are called `{stem}`"));
        }
        let free = self.allocate(len, true, false);
        self.record.borrow_mut().parameters.push(Parameter { stem: stem.to_owned(), free: free.slot, constraint });
        free
    }

    fn parameter<'g>(&'g self, name: Name, constraint: Constraint, map: impl FnOnce(Var<'g>) -> Var<'g>) -> Var<'g> {
        let value = map(self.declare(name.stem(), name.len(), constraint));
        if value.len() != name.len() {
            return self.fail(format!("`{}` has {} values and {} bounds", name.stem(), name.len(), value.len()));
        }
        if name.reported {
            self.report(name, value);
        }
        value
    }
}

impl Parameter {
    /// The number of constrained values.
    pub fn len(&self) -> usize {
        match self.constraint {
            Constraint::CorrelationCholesky(size) => size * size,
            _ => self.free.len,
        }
    }

    /// The free values that give `x`, with bounds read from `values`. Outside the range they are not finite.
    pub fn invert(&self, x: &[f64], values: &[Block]) -> Vec<f64> {
        let bound = |slot: Slot, i: usize| slot.of(values)[if slot.len == 1 { 0 } else { i }];
        let logit = |x: f64, low: f64, high: f64| ((x - low) / (high - x)).ln();
        let each = 0..x.len();
        match self.constraint {
            Constraint::None => x.to_vec(),
            Constraint::Above(low) => each.map(|i| (x[i] - low.map_or(0.0, |low| bound(low, i))).ln()).collect(),
            Constraint::Between(low, high) => each.map(|i| logit(x[i], bound(low, i), bound(high, i))).collect(),
            Constraint::Ordered => each.map(|i| if i == 0 { x[0] } else { (x[i] - x[i - 1]).ln() }).collect(),
            Constraint::CorrelationCholesky(size) => (0..size)
                .flat_map(|i| (0..i).map(move |j| &x[i * size..=i * size + j]))
                .filter_map(<[f64]>::split_last)
                .map(|(entry, before)| entry / (1.0 - before.iter().map(|l| l * l).sum::<f64>()).sqrt())
                .map(|partial| logit(partial, -1.0, 1.0))
                .collect(),
        }
    }
}
