//! The one place that names the models.

use std::fmt;
use std::str::FromStr;

use gradus_core::{AnyModel, Class, FitError, Mean, Median, Model, Run, SettingError};
use paas::Paas;
use pg_bivariate::{Bivariate, BivariateFit, Form};
use pg_linked::LinkedSettings;
use pg1_bias::Pg1;

use crate::Options;

const BY_CORRELATION: &str = "weighing each review by its grader's spread and correlation, and staying on the scale";

/// A model as a teacher chooses it: by name.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    name: &'static str,
    about: &'static str,
    build: fn(&Options) -> Result<AnyModel, SettingError>,
    /// Its intervals leave out the teacher's scatter, so they are widened by its held-out errors.
    pub(crate) widened: bool,
    /// Past this many reviews it takes minutes, and a comparison of all models leaves it out.
    quick_up_to: usize,
    samples: bool,
    /// What an explanation calls the part of a grade that the model's account leaves over.
    pub(crate) remainder: &'static str,
    pub(crate) caveat: fn(&Class) -> Option<&'static str>,
}

fn linked(options: &Options, plain_share: Option<f64>) -> Result<AnyModel, SettingError> {
    let mut settings = LinkedSettings::default();
    settings.author_history = options.author_history;
    settings.plain_share = plain_share.unwrap_or(settings.plain_share);
    settings.check().map(AnyModel::new)
}

fn fine_scale(class: &Class) -> Option<&'static str> {
    let warning =
        "with more than five marks, PAAS's grades lean to the ends of the scale: compare it by `gradus evaluate`";
    let mut marks = std::collections::BTreeSet::new();
    class.reviews().iter().any(|review| marks.insert(review.share.to_bits()) && marks.len() > 5).then_some(warning)
}

impl Method {
    /// The peers' mean, which every other model is compared with.
    pub const MEAN: Self = Self::new("mean", "the mean of the peers' grades", |_| Ok(AnyModel::new(Mean))).widened();

    /// Every model, the default first.
    pub const ALL: &[Self] = &[
        Self::new("auto", "linked, averaged by evidence with the peer mean plus an offset", |o| linked(o, None)),
        Self::new("linked", "the peers' consensus, mapped onto your standard", |o| linked(o, Some(0.0))),
        Self::new("pg1", "PG1-bias: true grade + grader's bias + noise", |_| Ok(AnyModel::new(Pg1::default())))
            .widened()
            .sampled(usize::MAX)
            .leaving("staying on the scale, and a slight pull toward its middle"),
        Self::new("bivariate", "PG-bivariate, repaired: correlations between graders", |_| {
            Ok(AnyModel::new(RepairedOrPooled))
        })
        .widened()
        .sampled(2500)
        .leaving(BY_CORRELATION)
        .warning(RepairedOrPooled::caveat),
        Self::new("bivariate-pooled", "PG-bivariate with pooled priors", |_| {
            Ok(AnyModel::new(Bivariate::from(Form::Pooled)))
        })
        .widened()
        .sampled(2500)
        .leaving(BY_CORRELATION),
        Self::new("paas", "PAAS: trust that travels between graders", |_| Ok(AnyModel::new(Paas::default())))
            .leaving("taking the most probable whole mark, not the average")
            .warning(fine_scale),
        Self::MEAN,
        Self::new("median", "the median of the peers' grades", |_| Ok(AnyModel::new(Median)))
            .widened()
            .leaving("taking the middle review, not the mean"),
    ];

    const fn new(
        name: &'static str,
        about: &'static str,
        build: fn(&Options) -> Result<AnyModel, SettingError>,
    ) -> Self {
        let remainder = "staying on the scale, and the class's level where reviews count for little";
        Self {
            name,
            about,
            build,
            widened: false,
            quick_up_to: usize::MAX,
            samples: false,
            remainder,
            caveat: |_| None,
        }
    }

    const fn leaving(self, remainder: &'static str) -> Self {
        Self { remainder, ..self }
    }

    const fn warning(self, caveat: fn(&Class) -> Option<&'static str>) -> Self {
        Self { caveat, ..self }
    }

    const fn widened(self) -> Self {
        Self { widened: true, ..self }
    }

    const fn sampled(self, quick_up_to: usize) -> Self {
        Self { quick_up_to, samples: true, ..self }
    }

    /// What `--model` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What it does, in a few words.
    pub fn about(self) -> &'static str {
        self.about
    }

    /// Whether it may run NUTS, and so take far longer than the others.
    pub fn samples(self) -> bool {
        self.samples
    }

    /// Whether it fits this class in seconds. A sampler may take minutes.
    pub fn is_quick_on(self, class: &Class) -> bool {
        class.reviews().len() <= self.quick_up_to
    }

    /// The bare model. [`Graded`](crate::Graded) also checks it, and widens its intervals where they need it.
    pub fn model(self, options: &Options) -> Result<AnyModel, FitError> {
        (self.build)(options).map_err(|error| FitError::Failed(error.to_string()))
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
        found.copied().ok_or_else(|| SettingError::new(format!("there is no model called `{name}`")))
    }
}

/// The repaired form knows the teacher's level and spread only from the teacher's grades. Until there are two different
/// ones it would give everyone about the same, so the pooled form stands in.
struct RepairedOrPooled;

impl RepairedOrPooled {
    fn caveat(class: &Class) -> Option<&'static str> {
        let warning = "`bivariate` needs two different grades of yours, so `bivariate-pooled` was used";
        (!Bivariate::default().can_place_teacher(class)).then_some(warning)
    }
}

impl Model for RepairedOrPooled {
    type Fit = BivariateFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<BivariateFit, FitError> {
        Bivariate::from(if Self::caveat(class).is_some() { Form::Pooled } else { Form::Repaired }).fit(class, run)
    }
}
