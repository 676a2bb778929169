//! Why a platform could not be read or written.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy};

/// A platform's own words are cut off after this many characters.
const MAX_MESSAGE_CHARS: usize = 200;

/// No message holds the token. Each says what happened, and what to do outside gradus.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectError {
    /// The site's address is none, is not safe to use, or is not the platform's.
    #[error("{0}")]
    Address(String),
    /// The token is malformed, unknown to the site or expired, or a login has failed.
    #[error("{0}")]
    Token(String),
    /// The token works, but its user may not do this, or there is no such thing for them.
    #[error("{0}")]
    Forbidden(String),
    /// The assignment's settings rule this out.
    #[error("{0}")]
    Unsuited(String),
    /// The site kept turning requests away as too many, or kept a job waiting.
    #[error(
        "the site is too busy, and still limits the rate of requests after {seconds} s of waiting: try again later"
    )]
    Throttled {
        /// How long was waited in all.
        seconds: u64,
    },
    /// No whole answer came. A write may have been made all the same.
    #[error("{0}: check the connection, and try again")]
    Network(String),
    /// An answer came, but is not what the interface promises.
    #[error("{0}: check the site's address, or try again later")]
    Answer(String),
    /// The system's keyring is missing, locked or failing.
    #[error("the system's keyring cannot be used ({0})")]
    Keyring(String),
}

pub(crate) type Result<T> = std::result::Result<T, ConnectError>;

impl From<ConnectError> for Diagnostic {
    fn from(error: ConnectError) -> Self {
        let message = error.to_string();
        match error {
            ConnectError::Token(_) => Self::error(Kind::Token, message).with_remedy(Remedy::Connect),
            ConnectError::Keyring(_) => Self::error(Kind::Token, message),
            ConnectError::Address(_) => Self::error(Kind::BadValue, message),
            ConnectError::Forbidden(_) | ConnectError::Unsuited(_) => Self::error(Kind::Forbidden, message),
            ConnectError::Throttled { .. } | ConnectError::Network(_) | ConnectError::Answer(_) => {
                Self::error(Kind::Network, message)
            }
        }
    }
}

/// What a platform or a library says, short and on one line.
pub(crate) fn short(words: &str) -> String {
    let printable = words.replace(char::is_control, " ");
    let line = printable.split_whitespace().collect::<Vec<_>>().join(" ");
    line.trim_end_matches('.').chars().take(MAX_MESSAGE_CHARS).collect()
}
