//! Any model behind one type.

use std::any::Any;

use super::{Fit, FitError, FoldResult, Model, Run};
use crate::{Account, Class, Grades, SubmissionId};

/// A fit whose type can be found again after it is boxed.
struct Recoverable<F>(F);

impl<F: Fit + 'static> Fit for Recoverable<F> {
    fn grades(&self) -> &Grades {
        self.0.grades()
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        self.0.account(class, submission)
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.0)
    }
}

/// A model whose fits are boxed.
struct Boxing<M>(M);

impl<M: Model + 'static> Model for Boxing<M> {
    type Fit = Box<dyn Fit>;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        Ok(Box::new(Recoverable(self.0.fit(class, run)?)))
    }

    /// Another model's fit is no start for this one.
    fn refit(&self, class: &Class, earlier: &Self::Fit, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        match earlier.as_any().and_then(|fit| fit.downcast_ref::<M::Fit>()) {
            Some(earlier) => Ok(Box::new(Recoverable(self.0.refit(class, earlier, run)?))),
            None => self.fit(class, run),
        }
    }

    fn predict_folds(&self, class: &Class, folds: &[Vec<SubmissionId>], run: &Run<'_>) -> Option<FoldResult> {
        self.0.predict_folds(class, folds, run)
    }
}

/// Any model behind one type, for choosing among them at run time.
pub struct AnyModel(Box<dyn Model<Fit = Box<dyn Fit>>>);

impl AnyModel {
    /// Wraps a model, hiding its type and that of its result.
    pub fn new(model: impl Model + 'static) -> Self {
        Self(Box::new(Boxing(model)))
    }
}

impl Model for AnyModel {
    type Fit = Box<dyn Fit>;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        self.0.fit(class, run)
    }

    fn refit(&self, class: &Class, earlier: &Self::Fit, run: &Run<'_>) -> Result<Self::Fit, FitError> {
        self.0.refit(class, earlier, run)
    }

    fn predict_folds(&self, class: &Class, folds: &[Vec<SubmissionId>], run: &Run<'_>) -> Option<FoldResult> {
        self.0.predict_folds(class, folds, run)
    }
}
