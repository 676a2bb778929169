#![doc = include_str!("../README.md")]

mod bert;
mod cache;
mod encoder;
mod error;
mod hub;
mod loaded;

pub use encoder::BertEncoder;
pub use error::EncoderError;
pub use hub::Hub;
pub use loaded::load_once;

/// A model on the hub that is known to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suggested {
    /// Its name on the hub.
    pub name: &'static str,
    /// The languages that it is for, in words.
    pub languages: &'static str,
    /// The size of its download, in megabytes.
    pub megabytes: u32,
}

/// The models that this crate is tested with.
pub const SUGGESTED: [Suggested; 2] = [
    Suggested { name: "intfloat/e5-small-v2", languages: "English", megabytes: 134 },
    Suggested {
        name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        languages: "Finnish and some 50 other languages",
        megabytes: 480,
    },
];
