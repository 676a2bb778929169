//! A pretrained text encoder, as a scorer sees it.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use ndarray::Array2;

use crate::Error;

/// Gives each token of a text a vector that stands for its meaning there. The crate `aea-encoder` has one.
///
/// A scorer asks for a scored essay's vectors more than once, so an encoder should keep those that it has made.
pub trait Encoder: Debug + Send + Sync + RefUnwindSafe {
    /// What a user gives to load it again, such as `intfloat/e5-small-v2` or a folder.
    fn name(&self) -> &str;

    /// A text that is the same for two encoders only if they give the same vectors.
    fn fingerprint(&self) -> &str;

    /// A row for each token of the whole text, however long it is. The same text always gives the same rows.
    ///
    /// # Errors
    /// [`Error::Encoder`], if the text cannot be read.
    fn encode(&self, text: &str) -> Result<Array2<f32>, Error>;
}
