//! The circumstances of one fit.

use super::error::FitError;

/// What is particular to one fit: its seed, the effort wanted, and a callback for progress and cancelling.
#[derive(Clone, Copy, Default)]
pub struct Run<'a> {
    seed: u64,
    rough: bool,
    watcher: Option<&'a (dyn Fn(f64) -> bool + Sync)>,
}

impl<'a> Run<'a> {
    /// A full fit with this seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Lets a sampler stop early, for fits that are only compared and never given out as grades.
    pub fn rough(self) -> Self {
        Self { rough: true, ..self }
    }

    /// Calls `watcher` now and then with the share of the work that is done. Returning `false` cancels the fit.
    pub fn watch<'b>(self, watcher: &'b (dyn Fn(f64) -> bool + Sync)) -> Run<'b> {
        Run { seed: self.seed, rough: self.rough, watcher: Some(watcher) }
    }

    /// The seed of the fit's random choices.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether a [`rough`](Self::rough) fit will do.
    pub fn is_rough(&self) -> bool {
        self.rough
    }

    /// Reports the share of the work that is done, from 0 to 1, to the watcher. Models call it while they fit.
    ///
    /// # Errors
    /// [`FitError::Cancelled`] if the watcher says so.
    pub fn progress(&self, done: f64) -> Result<(), FitError> {
        if self.watcher.is_none_or(|watcher| watcher(done)) { Ok(()) } else { Err(FitError::Cancelled) }
    }
}
