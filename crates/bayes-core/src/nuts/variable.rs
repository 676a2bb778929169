//! The draws of one variable, in its own shape.

use ndarray::{ArrayD, ArrayView2, Axis, Ix2};

use super::posterior::Posterior;
use crate::density::LogDensity;
use crate::graph::Name;

/// The draws of a scalar, a vector or a table, with the labels of its elements.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// The name without any index.
    pub name: String,
    /// The labels along each of the variable's own axes. Numbered elements have `"1"`, `"2"` and so on.
    pub labels: Vec<Vec<String>>,
    /// Chain × draw, and then the variable's own axes.
    pub draws: ArrayD<f64>,
}

impl Variable {
    /// The draws of the element that has one label on each axis, as chain × draw.
    pub fn get(&self, labels: &[&str]) -> Option<ArrayView2<'_, f64>> {
        if labels.len() != self.labels.len() {
            return None;
        }
        let mut draws = self.draws.view();
        for (wanted, axis) in labels.iter().zip(&self.labels) {
            draws = draws.index_axis_move(Axis(2), axis.iter().position(|label| label == wanted)?);
        }
        draws.into_dimensionality::<Ix2>().ok()
    }

    /// The posterior mean of each element, in the variable's own shape.
    pub fn mean(&self) -> ArrayD<f64> {
        let count = self.draws.len_of(Axis(0)) * self.draws.len_of(Axis(1));
        self.draws.sum_axis(Axis(0)).sum_axis(Axis(0)) / count as f64
    }
}

impl Posterior {
    /// The name of each variable, without any index, in the order in which they were reported.
    pub fn variable_names(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.variables.iter().map(|name| name.stem()).filter(|stem| seen.insert(*stem)).collect()
    }

    /// Whether a model has the same variables and unreported parameters. What it derives may differ in length.
    pub(crate) fn has_variables_of(&self, model: &impl LogDensity) -> bool {
        let has_same_stems = self.variables.iter().map(Name::stem).eq(model.variables().iter().map(Name::stem));
        has_same_stems && self.unreported == model.unreported()
    }

    /// A copy of the draws of one variable, such as `beta` for `beta[1]` to `beta[3]`.
    ///
    /// A variable that was reported in several parts is one vector, labelled with its elements' whole names.
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let mut parts = Vec::new();
        let mut indices = Vec::new();
        let mut first = 0;
        for variable in &self.variables {
            let end = variable.len().saturating_add(first).min(self.names().len());
            if variable.stem() == name {
                parts.push(variable);
                indices.extend(first..end);
            }
            first = end;
        }
        let labels = match parts[..] {
            [] => return None,
            [whole] => whole.labels(),
            _ => vec![indices.iter().map(|&index| self.names()[index].clone()).collect()],
        };
        let all = self.draws();
        let (chains, draws, _) = all.dim();
        let shape: Vec<usize> = [chains, draws].into_iter().chain(labels.iter().map(Vec::len)).collect();
        let values = all.rows().into_iter().flat_map(|draw| indices.iter().map(move |&index| draw[index])).collect();
        Some(Variable { name: name.to_owned(), labels, draws: ArrayD::from_shape_vec(shape, values).ok()? })
    }
}
