//! Why there is no encoder.

use std::path::{Path, PathBuf};

/// Each message names the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncoderError {
    /// It is neither a folder nor a name that the hub could have.
    #[error("`{0}` is no folder, and no name of a model: give one such as intfloat/e5-small-v2")]
    BadName(String),
    /// The hub's cache does not have it.
    #[error("the encoder `{0}` is not on this computer: download it, or give its folder")]
    NotDownloaded(String),
    /// The hub does not have one of its files, or does not give it out.
    #[error(
        "the model hub does not give {file} of `{name}` (HTTP {status}): check the name, and that it has that file"
    )]
    NotOnHub {
        /// The model.
        name: String,
        /// The file's name.
        file: String,
        /// The hub's answer.
        status: u16,
    },
    /// The hub cannot be reached, the file came damaged, or it cannot be stored.
    #[error("the encoder could not be downloaded ({0}): try again, or give a folder that has it")]
    Download(String),
    /// One of its files is missing, or is not what it should be.
    #[error("{} cannot be used ({reason}): delete the model's folder, and download it again", .file.display())]
    Damaged {
        /// The file.
        file: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// It is a model of another kind.
    #[error("this encoder cannot be run, since {0}: give one of the type `bert`, such as intfloat/e5-small-v2")]
    Unsupported(String),
}

pub(crate) type Result<T> = std::result::Result<T, EncoderError>;

impl EncoderError {
    pub(crate) fn damaged(file: &Path, reason: impl ToString) -> Self {
        Self::Damaged { file: file.to_owned(), reason: reason.to_string() }
    }
}

impl From<EncoderError> for aea::Error {
    fn from(error: EncoderError) -> Self {
        Self::Encoder(error.to_string())
    }
}
