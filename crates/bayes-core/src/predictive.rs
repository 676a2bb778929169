//! A model's observations under a posterior: their log-likelihood, and new data like them.

use ndarray::Array3;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::density::LogDensity;
use crate::error::{Error, require};
use crate::graph::{Model, Observations};
use crate::loo::Loo;
use crate::nuts::Posterior;

/// The most numbers in a result (8 GiB). Chosen by hand, to refuse before memory runs out.
const MAX_VALUES: f64 = (1_u64 << 30) as f64;

/// An *observation* is an element of data that a density was given as its x, or one of
/// [`Builder::add_observations`](crate::Builder::add_observations). They come in the order in which they were written.
///
/// The posterior may also be that of the same model on other data, so these serve for held-out and for new cases too.
impl Model {
    /// The log-likelihood of each observation at each draw, as chain × draw × observation.
    ///
    /// # Errors
    /// [`Error::Model`] if there is no observation, or if the posterior has other parameters.
    pub fn log_likelihood(&self, posterior: &Posterior) -> Result<Array3<f64>, Error> {
        self.at_each_draw(posterior, |observations, position, values| {
            observations.ln_likelihoods(position, values);
            Ok(())
        })
    }

    /// How well the model predicts each observation from the others. It is [`Loo::of`] the log-likelihood.
    pub fn loo(&self, posterior: &Posterior) -> Result<Loo, Error> {
        Loo::of(self.log_likelihood(posterior)?.view())
    }

    /// New data from the posterior predictive distribution, as chain × draw × observed value.
    ///
    /// # Errors
    /// As [`log_likelihood`](Self::log_likelihood), and if the model has a likelihood that was written by hand.
    pub fn predict(&self, posterior: &Posterior, seed: u64) -> Result<Array3<f64>, Error> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Past the streams of any chains that had the same seed.
        rng.long_jump();
        self.at_each_draw(posterior, |observations, position, values| {
            observations.replicate(position, &mut rng, values)
        })
    }

    /// Collects what `append` adds at each of the posterior's positions.
    fn at_each_draw(
        &self,
        posterior: &Posterior,
        mut append: impl FnMut(&mut Observations<'_>, &[f64], &mut Vec<f64>) -> Result<(), Error>,
    ) -> Result<Array3<f64>, Error> {
        let positions = posterior.positions();
        let (chains, draws, dim) = positions.dim();
        if dim != self.dim() || !posterior.has_variables_of(self) {
            return Err(Error::Model("the posterior is that of a model with other parameters".to_owned()));
        }
        let mut observations = Observations::of(self)?;
        let count = (chains * draws) as f64 * observations.count() as f64;
        require(count <= MAX_VALUES, "draws × observations", "at most 2^30", count)?;
        let mut values = Vec::with_capacity(count as usize);
        for position in positions.as_slice().unwrap_or_default().chunks(dim) {
            append(&mut observations, position, &mut values)?;
        }
        let shape = (chains, draws, values.len() / (chains * draws));
        Array3::from_shape_vec(shape, values).map_err(|error| Error::Model(error.to_string()))
    }
}
