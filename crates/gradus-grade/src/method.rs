//! The one place that names the models of peer reviews.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use gradus_core::diagnostic::{Kind, Remedy, listed};
use gradus_core::{AnyModel, Class, Diagnostic, FitError, Mean, Median, Model, Run, SettingError};
use paas::Paas;
use pg_bivariate::{Bivariate, BivariateFit, Form};
use pg_linked::LinkedSettings;
use pg1_bias::Pg1;

use crate::draws::{Draws, Sampling};

/// Past this many reviews, sampling PG-bivariate takes minutes. Chosen by hand.
const MAX_QUICK_BIVARIATE_REVIEWS: usize = 2500;
/// With more distinct marks than this, PAAS draws a warning. Chosen by hand, as the usual short rubric.
const MAX_PAAS_MARKS: usize = 5;

const REMAINDER_OF_CLAMPING: &str = "a grade has to stay on the scale";
const REMAINDER_OF_BIVARIATE: &str =
    "weighing each review by its grader's spread and correlation, and staying on the scale";

type Sampler = fn(&Class, Sampling, &Run<'_>) -> Result<Draws, FitError>;

/// A model of peer reviews, as a teacher chooses it: by name.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    name: &'static str,
    about: &'static str,
    /// Takes whether an author's other submissions count.
    build: fn(bool) -> Result<AnyModel, SettingError>,
    /// Its own intervals leave out the teacher's scatter, so they are widened by its held-out errors.
    pub(crate) needs_widening: bool,
    /// Past this many reviews it takes minutes, and a comparison of all models leaves it out.
    max_quick_reviews: usize,
    /// Keeps every draw, in a model that runs NUTS.
    pub(crate) sample: Option<Sampler>,
    /// What an explanation calls the part of a grade that the model's account leaves over.
    pub(crate) remainder: &'static str,
    /// What the teacher must know about using it on a class.
    pub(crate) caveat: fn(&Class) -> Option<Diagnostic>,
}

impl Method {
    /// The peers' mean, which every other model is compared with.
    pub const MEAN: Self = Self {
        needs_widening: true,
        ..Self::new("mean", "the mean of the peers' grades", |_| Ok(AnyModel::new(Mean)))
    };

    /// Every model, the default first.
    pub const ALL: &[Self] = &[
        Self::new("auto", "linked, averaged by evidence with the peer mean plus an offset", averaged_linked),
        Self::new("linked", "the peers' consensus, mapped onto your standard", pure_linked),
        Self {
            needs_widening: true,
            sample: Some(Draws::of_pg1),
            remainder: "staying on the scale, and a slight pull toward its middle",
            ..Self::new("pg1", "PG1-bias: true grade + grader's bias + noise", |_| Ok(AnyModel::new(Pg1::default())))
        },
        Self {
            caveat: RepairedOrPooled::caveat,
            sample: Some(|class, sampling, run| {
                Draws::of_bivariate(RepairedOrPooled::form(class), class, sampling, run)
            }),
            ..Self::bivariate("bivariate", "PG-bivariate, repaired: correlations between graders", |_| {
                Ok(AnyModel::new(RepairedOrPooled))
            })
        },
        Self {
            sample: Some(|class, sampling, run| Draws::of_bivariate(Form::Pooled, class, sampling, run)),
            ..Self::bivariate("bivariate-pooled", "PG-bivariate with pooled priors", |_| {
                Ok(AnyModel::new(Bivariate::from(Form::Pooled)))
            })
        },
        Self {
            remainder: "taking the most probable whole mark, not the average",
            caveat: paas_caveat,
            ..Self::new("paas", "PAAS: trust that travels between graders", |_| Ok(AnyModel::new(Paas::default())))
        },
        Self::MEAN,
        Self {
            needs_widening: true,
            remainder: "taking the middle review, not the mean",
            ..Self::new("median", "the median of the peers' grades", |_| Ok(AnyModel::new(Median)))
        },
    ];

    const fn new(name: &'static str, about: &'static str, build: fn(bool) -> Result<AnyModel, SettingError>) -> Self {
        Self {
            name,
            about,
            build,
            needs_widening: false,
            max_quick_reviews: usize::MAX,
            sample: None,
            remainder: REMAINDER_OF_CLAMPING,
            caveat: |_| None,
        }
    }

    const fn bivariate(
        name: &'static str,
        about: &'static str,
        build: fn(bool) -> Result<AnyModel, SettingError>,
    ) -> Self {
        Self {
            needs_widening: true,
            max_quick_reviews: MAX_QUICK_BIVARIATE_REVIEWS,
            remainder: REMAINDER_OF_BIVARIATE,
            ..Self::new(name, about, build)
        }
    }

    /// The name that the model is chosen by, and that `from_str` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What the model does, in a few words.
    pub fn about(self) -> &'static str {
        self.about
    }

    /// Whether the model may run NUTS, and so take far longer than the others.
    pub fn samples(self) -> bool {
        self.sample.is_some()
    }

    /// Whether the model fits this class in seconds. A sampler may take minutes.
    pub fn is_quick_on(self, class: &Class) -> bool {
        class.reviews().len() <= self.max_quick_reviews
    }

    pub(crate) fn model(self, author_history: bool) -> Result<AnyModel, FitError> {
        (self.build)(author_history).map_err(|error| FitError::Failed(error.to_string()))
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Method {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        let found = Self::ALL.iter().find(|method| method.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = listed(Self::ALL.iter().map(|method| method.name));
            SettingError::new(format!("there is no model called `{name}`: give one of {names}"))
        })
    }
}

fn averaged_linked(author_history: bool) -> Result<AnyModel, SettingError> {
    let mut settings = LinkedSettings::default();
    settings.author_history = author_history;
    settings.check().map(AnyModel::new)
}

fn pure_linked(author_history: bool) -> Result<AnyModel, SettingError> {
    let mut settings = LinkedSettings::default();
    settings.author_history = author_history;
    settings.plain_share = 0.0;
    settings.check().map(AnyModel::new)
}

fn paas_caveat(class: &Class) -> Option<Diagnostic> {
    let mut marks = BTreeSet::new();
    for review in class.reviews() {
        marks.insert(review.share.to_bits());
        if marks.len() > MAX_PAAS_MARKS {
            let message = "with more than five marks, PAAS's grades lean to the ends of the scale";
            return Some(Diagnostic::warning(Kind::Model, message).with_remedy(Remedy::CompareModels));
        }
    }
    None
}

/// PG-bivariate's repaired form knows the teacher's level and spread only from the teacher's grades. Until there are two
/// different ones it would give everyone about the same, so the pooled form stands in.
struct RepairedOrPooled;

impl RepairedOrPooled {
    fn form(class: &Class) -> Form {
        if Bivariate::default().can_place_teacher(class) { Form::Repaired } else { Form::Pooled }
    }

    fn caveat(class: &Class) -> Option<Diagnostic> {
        let message = "`bivariate` needs two different grades of yours, so `bivariate-pooled` was used";
        matches!(Self::form(class), Form::Pooled).then(|| Diagnostic::warning(Kind::Model, message))
    }
}

impl Model for RepairedOrPooled {
    type Fit = BivariateFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        Bivariate::from(Self::form(class)).fit(class, run)
    }

    fn refit(&self, class: &Class, earlier: &BivariateFit, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        Bivariate::from(Self::form(class)).refit(class, earlier, run)
    }
}
