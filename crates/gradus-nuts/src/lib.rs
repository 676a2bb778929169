#![doc = include_str!("../README.md")]

mod job;
mod labels;
mod reviews;
mod sampled;

pub use job::{Job, fit_error};
pub use labels::distinct_labels;
pub use reviews::{Mark, log_likelihood, predict_reviews};
pub use sampled::{Sampled, convergence};
