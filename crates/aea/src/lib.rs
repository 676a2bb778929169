#![doc = include_str!("../README.md")]

mod agreement;
mod auto;
mod error;
mod language;
mod marks;
mod material;
mod numbers;
mod paper;
mod scorer;
mod screen;
mod settings;
mod suggestion;
mod text;

pub use agreement::{Agreement, Match, Strength};
pub use error::Error;
pub use language::Language;
pub use material::Coverage;
pub use numbers::spearman;
pub use scorer::{Essay, Scorer};
pub use screen::{Concern, Flag};
pub use settings::{Contexts, Measure, Method, Settings};
pub use suggestion::{Suggestion, score_next};
