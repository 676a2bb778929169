//! From the values of named parameters to the sampler's position.

use super::constraint::Parameter;
use super::model::Model;
use crate::block::Block;
use crate::density::LogDensity;
use crate::error::Error;

impl Model {
    /// The unconstrained position at which the named parameters have these values. The others' coordinates are 0.
    ///
    /// # Errors
    /// [`Error::Start`] for an unknown name, a wrong length, or a value outside its constraint.
    pub fn position(&self, given: &[(&str, &[f64])]) -> Result<Vec<f64>, Error> {
        for (name, _) in given {
            if !self.tape.parameters.iter().any(|parameter| parameter.name.stem() == *name) {
                return Err(Error::Start(format!("the model has no parameter `{name}`")));
            }
        }
        let mut position = vec![0.0; self.dim()];
        let mut values = self.tape.values.clone();
        let mut offset = 0;
        for parameter in &self.tape.parameters {
            if let Some((_, constrained)) = given.iter().find(|(name, _)| parameter.name.stem() == *name) {
                let coordinates = self.unconstrain(parameter, constrained, &position, &mut values)?;
                position[offset..offset + coordinates.len()].copy_from_slice(&coordinates);
            }
            offset += parameter.unconstrained.len;
        }
        Ok(position)
    }

    /// One parameter's coordinates. Its bounds may depend on the parameters before it, which `position` holds.
    fn unconstrain(
        &self,
        parameter: &Parameter,
        constrained: &[f64],
        position: &[f64],
        values: &mut [Block],
    ) -> Result<Vec<f64>, Error> {
        let name = parameter.name.stem();
        let expected_len = parameter.name.len();
        if constrained.len() != expected_len {
            return Err(Error::Start(format!("`{name}` has {expected_len} values, not {}", constrained.len())));
        }
        self.load_position(position, values);
        let nodes = self.tape.nodes.iter().map(|recorded| &recorded.node);
        for node in nodes.take_while(|node| node.output.start < parameter.unconstrained.start) {
            node.forward(values);
        }
        let coordinates = parameter.unconstrain(constrained, values);
        if !coordinates.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(Error::Start(format!("a value of `{name}` is outside its range")));
        }
        Ok(coordinates)
    }
}
