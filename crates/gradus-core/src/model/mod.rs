//! The one trait that every model implements.

mod any;
mod error;
mod random;
mod run;

use std::any::Any;

pub use self::any::AnyModel;
pub use self::error::{FitError, SettingError};
pub use self::random::{Stream, stream};
pub use self::run::Run;
use crate::{Account, Class, Estimate, Grades, Hearing, SubmissionId};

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

    /// The model's own result behind a fit that [`AnyModel`] gave, to downcast. Any other fit has none.
    fn as_any(&self) -> Option<&dyn Any> {
        None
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

    fn as_any(&self) -> Option<&dyn Any> {
        (**self).as_any()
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

    /// A short cut for cross-validation, in a model that has one. Each fold lists submissions in the order of their ids.
    ///
    /// Its estimates must be those of [`fit`](Self::fit) on the class without the teacher's grades of that fold.
    fn predict_folds(&self, _class: &Class, _folds: &[Vec<SubmissionId>], _run: &Run<'_>) -> Option<FoldResult> {
        None
    }
}

/// For each fold, the estimate of each of its submissions.
pub type FoldResult = Result<Vec<Vec<Option<Estimate>>>, FitError>;
