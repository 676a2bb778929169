//! The first release's choice of a model and its options.

use std::fmt;
use std::str::FromStr;

use gradus_core::{AnyModel, Class, FitError, SettingError};
use gradus_grade::Settings;
use gradus_io::Labels;

/// A model as a teacher chooses it: by name.
#[deprecated(note = "use `gradus_grade::Method`")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Method(pub(crate) gradus_grade::Method);

impl Method {
    /// The peers' mean, which every other model is compared with.
    pub const MEAN: Self = Self(gradus_grade::Method::MEAN);

    /// Every model, the default first.
    pub const ALL: &[Self] = &{
        let mut all = [Self::MEAN; gradus_grade::Method::ALL.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = Self(gradus_grade::Method::ALL[index]);
            index += 1;
        }
        all
    };

    /// The name that the model is chosen by.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// What the model does, in a few words.
    pub fn about(self) -> &'static str {
        self.0.about()
    }

    /// Whether the model may run NUTS, and so take far longer than the others.
    pub fn samples(self) -> bool {
        self.0.samples()
    }

    /// Whether the model fits this class in seconds. A sampler may take minutes.
    pub fn is_quick_on(self, class: &Class) -> bool {
        self.0.is_quick_on(class)
    }

    /// The bare model. [`Graded`](crate::Graded) also checks it, and widens its intervals where they need it.
    pub fn model(self, options: &Options) -> Result<AnyModel, FitError> {
        let mut settings = options.settings();
        settings.method = self.0;
        settings.model()
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Method {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        name.parse().map(Self)
    }
}

/// What the teacher chooses.
#[deprecated(note = "use `gradus_grade::Settings`")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The model.
    pub method: Method,
    /// Whether an author's other submissions count, in the models that can use them.
    pub author_history: bool,
    /// Rounds the model's grades to its multiples, and never the teacher's.
    pub step: Option<f64>,
    /// Gives each grade its letter too.
    pub letters: Option<Labels>,
}

impl Options {
    /// The defaults with another model.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::new(self.method.0);
        settings.author_history = self.author_history;
        // Here a step that is no positive number means no rounding.
        settings.step = self.step.filter(|&step| step.is_normal() && step > 0.0);
        settings.letters = self.letters.as_ref().map(Labels::letters);
        settings
    }
}
