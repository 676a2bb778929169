#![doc = include_str!("../README.md")]

mod density;
mod draws;
mod fit;
mod graders;
mod limits;
mod model;
mod pairs;
mod priors;
mod settings;

pub use draws::BivariateDraws;
pub use fit::{BivariateFit, Habits};
pub use graders::{Correlations, Grader, Interval};
pub use model::Bivariate;
pub use settings::{BivariateSettings, Form};
pub use {bayes_core, gradus_core};
