#![doc = include_str!("../README.md")]

mod density;
mod fit;
mod pairs;
mod priors;
mod settings;

pub use fit::{BivariateDraws, BivariateFit, Habits};
pub use settings::{Bivariate, BivariateSettings, Form};
pub use {bayes_core, gradus_core};
