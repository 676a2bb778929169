//! The one trait that every model implements.

use rand::SeedableRng;

use crate::{Account, Class, Grades, Hearing, SubmissionId};

/// The portable generator behind every random choice.
pub type Stream = rand_chacha::ChaCha8Rng;

/// One of a seed's independent streams: take one for each repeat.
pub fn stream(seed: u64, index: u64) -> Stream {
    let mut rng = Stream::seed_from_u64(seed);
    rng.set_stream(index);
    rng
}

/// A setting is outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(String);

impl SettingError {
    /// With a whole message.
    pub fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }

    /// Fails unless `holds`, saying that `name` must be `expected`.
    pub fn require(holds: bool, name: &str, expected: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self(format!("{name} must be {expected}"))) }
    }

    /// Fails at the first value that is not positive and finite.
    pub fn require_positive<'a>(values: impl IntoIterator<Item = (&'a str, f64)>) -> Result<(), Self> {
        values.into_iter().try_for_each(|(name, x)| Self::require(x.is_finite() && x > 0.0, name, "positive"))
    }
}

/// Why a model gave no grades.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// The model cannot serve this class. The text says why, and what to do.
    #[error("{0}")]
    Unsuited(String),
    /// The computation broke down.
    #[error("the fit failed: {0}")]
    Failed(String),
    /// The watcher asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// What is particular to one fit: its seed, the effort wanted, and who watches.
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

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether a [`rough`](Self::rough) fit will do.
    pub fn is_rough(&self) -> bool {
        self.rough
    }

    /// For models: reports the share that is done.
    ///
    /// # Errors
    /// [`FitError::Cancelled`] if the watcher says so.
    pub fn progress(&self, done: f64) -> Result<(), FitError> {
        if self.watcher.is_none_or(|watcher| watcher(done)) { Ok(()) } else { Err(FitError::Cancelled) }
    }
}

/// A model's immutable result.
pub trait Fit: Send + Sync {
    /// The part that every model has.
    fn grades(&self) -> &Grades;

    /// How it came to the grade of a submission of the class that was fitted. By default, by taking off biases.
    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        Account::new(class, submission, |review| Hearing::less_bias(class, self.grades(), review, 1.0))
    }
}

impl Fit for Grades {
    fn grades(&self) -> &Grades {
        self
    }
}

impl Fit for Box<dyn Fit> {
    fn grades(&self) -> &Grades {
        (**self).grades()
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        (**self).account(class, submission)
    }
}

/// Checked settings that turn a class into grades.
pub trait Model: Send + Sync {
    /// The result.
    type Fit: Fit;

    /// Fits a class. The same class and seed give the same result.
    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Self::Fit, FitError>;

    /// Fits a class that differs from an earlier one in a few teacher's grades. A model may start from that fit.
    fn refit(&self, class: &Class, _earlier: &Self::Fit, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        self.fit(class, run)
    }
}

type Fitter = dyn Fn(&Class, &Run<'_>) -> Result<Box<dyn Fit>, FitError> + Send + Sync;

/// Any model behind one type, for choosing among them at run time.
pub struct AnyModel(Box<Fitter>);

impl AnyModel {
    /// Hides a model's type.
    pub fn new(model: impl Model + 'static) -> Self {
        Self(Box::new(move |class, run| Ok(Box::new(model.fit(class, run)?))))
    }
}

impl Model for AnyModel {
    type Fit = Box<dyn Fit>;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        self.0(class, run)
    }
}
