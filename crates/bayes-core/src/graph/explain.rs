//! Names the place where a density is not finite.

use super::checks::place;
use super::layout::Slot;
use super::model::Model;
use super::terms::Term;
use crate::block::{Block, Lanes};
use crate::density::LogDensity;

impl Model {
    /// The first statement that is not finite at a position, or else the first such part of the gradient.
    pub(super) fn first_fault(&self, position: &[f64]) -> Option<String> {
        let mut workspace = self.workspace();
        let mut gradient = vec![0.0; self.dim()];
        let log_density = self.gradient(&mut workspace, position, &mut gradient);
        let first_odd_partial = gradient.iter().position(|partial| !partial.is_finite());
        if position.len() != self.dim() || (log_density.is_finite() && first_odd_partial.is_none()) {
            return None;
        }
        // Some arguments are computed only to be checked.
        let all_nodes: Vec<usize> = (0..self.tape.nodes.len()).collect();
        self.forward(&all_nodes, position, &mut workspace.values);
        self.faulty_statement(&mut workspace.values).or_else(|| {
            let parameters = self.tape.parameters.iter();
            let mut coordinates = parameters.flat_map(|it| (0..it.unconstrained.len).map(move |index| (it, index)));
            let (parameter, index) = coordinates.nth(first_odd_partial?)?;
            Some(format!("the gradient is not finite in `{}`", parameter.coordinate_name(index)))
        })
    }

    fn faulty_statement(&self, values: &mut Vec<Block>) -> Option<String> {
        let tape = &self.tape;
        let ends = tape.statements.iter().skip(1).map(|next| next.first_term).chain([tape.terms.len()]);
        for (statement, end) in tape.statements.iter().zip(ends) {
            let terms = &tape.terms[statement.first_term..end];
            let complaint = statement.arguments.iter().find_map(|argument| argument.complaint(values));
            if let Some(complaint) = complaint.or_else(|| terms.iter().find_map(|term| odd_element(term, values))) {
                return Some(format!("{}: {complaint}", statement.title));
            }
        }
        None
    }
}

/// A term's first element that is not finite. The elements are computed in new room at the end of `values`.
fn odd_element(term: &Term, values: &mut Vec<Block>) -> Option<String> {
    let output = Slot { start: values.len(), len: term.len, ..term.kernel.inputs()[0] };
    values.resize(output.start + output.blocks(), Block::ZERO);
    term.kernel.forward(output, values);
    let elements = output.elements(values);
    let complaint = elements.iter().position(|element| !element.is_finite()).map(|index| {
        let value = elements[index] * term.weight;
        let place = place(index, term.len);
        if value == f64::NEG_INFINITY {
            format!("the value{place} is impossible")
        } else {
            format!("the log-density is {value}{place}")
        }
    });
    values.truncate(output.start);
    complaint
}
