#![doc = include_str!("../README.md")]

mod agreement;
mod auto;
mod document_frequency;
mod error;
mod essay;
mod flag;
mod language;
mod marks;
mod material;
mod paper;
mod positional;
mod prediction;
mod scorer;
mod scoring_order;
mod screen;
mod sequences;
mod settings;
mod statistics;
mod suggestion;
mod text;
mod vector;

pub use agreement::{Agreement, Match, Strength};
pub use error::Error;
pub use essay::Essay;
pub use flag::{Concern, Flag};
pub use language::Language;
pub use material::Coverage;
pub use scorer::Scorer;
pub use scoring_order::score_next;
pub use settings::{Contexts, Measure, Method, Settings};
pub use statistics::spearman;
pub use suggestion::Suggestion;
