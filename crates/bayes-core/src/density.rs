use rand::RngCore;

/// All that the sampler needs of a model.
///
/// [`Model`](crate::Model) implements this by autodiff. Implement it yourself only to bring a gradient from elsewhere.
pub trait LogDensity: Sync {
    /// Scratch memory, one for each chain.
    type Workspace;

    /// The number of unconstrained values.
    fn dim(&self) -> usize;

    /// Makes the scratch memory, so that [`gradient`](Self::gradient) need not allocate.
    fn workspace(&self) -> Self::Workspace;

    /// Returns the log-density at `position` and writes its gradient. Both slices have [`dim`](Self::dim) values.
    ///
    /// A result that is not finite rejects the point; it is not an error.
    fn gradient(&self, workspace: &mut Self::Workspace, position: &[f64], gradient: &mut [f64]) -> f64;

    /// The names of the values that [`report`](Self::report) writes.
    fn names(&self) -> Vec<String> {
        (1..=self.dim()).map(|index| format!("x[{index}]")).collect()
    }

    /// Writes what is kept of a draw, one value for each name. By default that is the position.
    fn report(&self, _workspace: &mut Self::Workspace, position: &[f64], _rng: &mut dyn RngCore, values: &mut [f64]) {
        for (value, coordinate) in values.iter_mut().zip(position) {
            *value = *coordinate;
        }
    }
}
