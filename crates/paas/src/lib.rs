#![doc = include_str!("../README.md")]

mod classroom;
mod direct;
mod fit;
mod indirect;
mod opinion;
mod settings;
mod trust;

pub use classroom::{Classroom, Error, Grader};
pub use fit::PaasFit;
pub use gradus_core;
pub use opinion::Prediction;
pub use settings::{Decay, Labels, Paas, PaasSettings, Ties};
pub use trust::{Trust, TrustPath};
