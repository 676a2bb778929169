//! What the teacher chooses.

use std::sync::Arc;

use gradus_core::{AnyModel, FitError, LetterScale};

use crate::method::Method;

/// Loads an encoder by its name or its folder.
pub type EncoderLoader = fn(&str) -> Result<Arc<dyn aea::Encoder>, aea::Error>;

/// How a class is graded. The seed is the [`Run`](gradus_core::Run)'s, for essays too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The model of peer reviews.
    pub method: Method,
    /// Whether an author's other submissions count, in the models that can use them.
    pub author_history: bool,
    /// Whether authors' reviews of their own work count as peer reviews.
    pub count_self_reviews: bool,
    /// Whether [`regrade`](crate::regrade) starts a sampler where the earlier fit ended, with a fifth of the warm-up.
    /// Its grades then differ from those of [`grade`](crate::grade) by the sampler's noise, as another seed's do.
    pub warm_start: bool,
    /// Rounds the model's grades to its multiples, and never the teacher's. It outranks each assignment's own step.
    pub step: Option<f64>,
    /// Gives each grade a letter too.
    pub letters: Option<LetterScale>,
    /// How essays are scored. The scale and the step default to the assignment's, and the seed is not read.
    pub essays: aea::Settings,
    /// A scorer that was fitted earlier. It scores every essay assignment, and none is fitted.
    pub scorer: Option<Arc<aea::Scorer>>,
    /// It loads the encoder that an assignment names, as `aea_encoder::load_once` does. Without it, such an assignment
    /// has no scorer, unless `essays` has an encoder.
    pub load_encoder: Option<EncoderLoader>,
}

impl Settings {
    /// The defaults, with this model of peer reviews.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// The bare model of peer reviews. [`grade`](crate::grade) also checks it, and widens its intervals where they need
    /// it.
    ///
    /// # Errors
    /// The model refuses its settings.
    pub fn model(&self) -> Result<AnyModel, FitError> {
        self.method.model(self.author_history)
    }
}
