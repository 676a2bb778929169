//! The one trait that every model implements.

mod error;
mod random;
mod run;

pub use self::error::{FitError, SettingError};
pub use self::random::{Stream, stream};
pub use self::run::Run;
use crate::{Account, Class, Grades, Hearing, SubmissionId};

/// A model's immutable result.
pub trait Fit: Send + Sync {
    /// The estimates of the grades, which every model's result has.
    fn grades(&self) -> &Grades;

    /// How the model came to the grade of a submission of the class that was fitted.
    ///
    /// By default, every review counts in full, less its grader's bias.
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

/// A way to turn a class into grades. A value of it holds the model's settings, already checked, and fitting never
/// changes it.
pub trait Model: Send + Sync {
    /// What fitting a class gives.
    type Fit: Fit;

    /// Fits a class. The same class and seed give the same result.
    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Self::Fit, FitError>;

    /// Fits a class that differs from an earlier one in a few teacher's grades. A model may start from that fit.
    fn refit(&self, class: &Class, _earlier: &Self::Fit, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        self.fit(class, run)
    }
}

/// [`Model::fit`] of any model, with its result boxed.
type FitFunction = dyn Fn(&Class, &Run<'_>) -> Result<Box<dyn Fit>, FitError> + Send + Sync;

/// Any model behind one type, for choosing among them at run time.
pub struct AnyModel(Box<FitFunction>);

impl AnyModel {
    /// Wraps a model, hiding its type and that of its result.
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
