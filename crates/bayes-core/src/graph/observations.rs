//! What a model says of its data at given positions: their log-likelihood, and new data like them.

use rand::RngCore;

use super::model::Model;
use crate::block::Block;
use crate::error::Error;

/// Computes a model's observations at one position after another.
pub(crate) struct Observations<'a> {
    model: &'a Model,
    /// The indices of the nodes to compute.
    nodes: Vec<usize>,
    values: Vec<Block>,
}

impl<'a> Observations<'a> {
    /// Fails if the model has no observation.
    pub fn of(model: &'a Model) -> Result<Self, Error> {
        let tape = &model.tape;
        if tape.observed.is_empty() {
            return Err(Error::Model(
                "it has no observation: give data to a density, or use `add_observations` in place of `add`".to_owned(),
            ));
        }
        // A distribution's arguments may be computed only to be checked, or to be drawn from.
        let arguments = tape.statements.iter().flat_map(|statement| &statement.arguments).map(|argument| argument.slot);
        let nodes = tape.ancestors(tape.observed.iter().map(|observed| observed.ln_likelihood).chain(arguments));
        Ok(Self { model, nodes, values: tape.values.clone() })
    }

    /// The number of observations.
    pub fn count(&self) -> usize {
        self.model.tape.observed.iter().map(|observed| observed.ln_likelihood.len).sum()
    }

    /// Appends the log-likelihood of each observation.
    pub fn ln_likelihoods(&mut self, position: &[f64], out: &mut Vec<f64>) {
        self.model.forward(&self.nodes, position, &mut self.values);
        for observed in &self.model.tape.observed {
            out.extend_from_slice(observed.ln_likelihood.elements(&self.values));
        }
    }

    /// Appends a new random value for each observed one.
    pub fn replicate(&mut self, position: &[f64], rng: &mut dyn RngCore, out: &mut Vec<f64>) -> Result<(), Error> {
        self.model.forward(&self.nodes, position, &mut self.values);
        for observed in &self.model.tape.observed {
            let Some(replicate) = &observed.replicate else {
                return Err(Error::Model("nothing can be drawn for what `add_observations` was given".to_owned()));
            };
            replicate(&self.values, rng, out)?;
        }
        Ok(())
    }
}
