#![doc = include_str!("../README.md")]

mod agent;
mod classroom;
mod direct;
mod fit;
mod indirect;
mod labels;
mod model;
mod opinion;
mod path;
mod settings;
mod trust;

pub use classroom::{Classroom, Error, Grader};
pub use fit::PaasFit;
pub use gradus_core;
pub use labels::Labels;
pub use model::Paas;
pub use opinion::Prediction;
pub use settings::{Decay, PaasSettings, Ties};
pub use trust::{Trust, TrustPath};
