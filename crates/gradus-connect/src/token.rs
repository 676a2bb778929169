//! The secret that stands for the teacher, and where it is kept.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use keyring::Entry;

use crate::error::{ConnectError, Result, short};
use crate::site::Site;

/// What the system's keyring lists tokens under, each with its site's address.
const KEYRING_SERVICE: &str = "gradus";
/// Far longer than any platform's.
const MAX_TOKEN_BYTES: usize = 4096;

/// A platform's token, which has all of its user's rights. It can be neither displayed nor serialised.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    /// The environment variable that [`from_environment`](Self::from_environment) reads.
    pub const VARIABLE: &str = "GRADUS_TOKEN";

    /// Reads a pasted token, or the link `moodlemobile://token=…` that Moodle gives after a single sign-on.
    ///
    /// # Errors
    /// It is empty, or has a character that no token has.
    pub fn new(pasted: &str) -> Result<Self> {
        let pasted = pasted.trim();
        let secret = match pasted.split_once("://token=") {
            Some((_, encoded)) => token_in_link(encoded).unwrap_or_default(),
            None => pasted.to_owned(),
        };
        let is_printable = secret.bytes().all(|byte| byte.is_ascii_graphic());
        if secret.is_empty() || secret.len() > MAX_TOKEN_BYTES || !is_printable || secret.contains("://") {
            return Err(ConnectError::Token("that is no token, or not all of one".to_owned()));
        }
        Ok(Self(secret))
    }

    /// The token in `GRADUS_TOKEN`, unless that is unset or empty.
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub fn from_environment() -> Result<Option<Self>> {
        let value = std::env::var_os(Self::VARIABLE).filter(|value| !value.is_empty());
        value.map(|value| Self::new(&value.to_string_lossy())).transpose()
    }

    /// The token that the system's keyring has for a site.
    ///
    /// # Errors
    /// There is no keyring, as on a computer with no desktop, or it is locked.
    pub fn from_keyring(site: &Site) -> Result<Option<Self>> {
        match keyring_entry(site)?.get_password() {
            Ok(secret) => Self::new(&secret).map(Some),
            Err(keyring::Error::NoEntry) => Ok(None),
            Err(error) => Err(keyring_error(&error)),
        }
    }

    /// Puts it into the system's keyring, in place of the site's earlier one.
    ///
    /// # Errors
    /// There is no keyring, or it is locked.
    pub fn store(&self, site: &Site) -> Result<()> {
        keyring_entry(site)?.set_password(&self.0).map_err(|error| keyring_error(&error))
    }

    /// Takes a site's token out of the system's keyring, if it is there. The site still accepts it.
    ///
    /// # Errors
    /// There is no keyring, or it is locked.
    pub fn forget(site: &Site) -> Result<()> {
        match keyring_entry(site)?.delete_credential() {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(error) => Err(keyring_error(&error)),
        }
    }

    pub(crate) fn secret(&self) -> &str {
        &self.0
    }

    /// A text with the token blotted out.
    pub(crate) fn hide_in(&self, text: &str) -> String {
        text.replace(&self.0, "[token]")
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// The link has `signature:::token` in Base64, perhaps with a third part.
fn token_in_link(encoded: &str) -> Option<String> {
    let bytes = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches(['=', '/', '#'])).ok()?;
    String::from_utf8(bytes).ok()?.split(":::").nth(1).map(str::to_owned)
}

fn keyring_entry(site: &Site) -> Result<Entry> {
    Entry::new(KEYRING_SERVICE, &site.to_string()).map_err(|error| keyring_error(&error))
}

fn keyring_error(error: &keyring::Error) -> ConnectError {
    match error {
        keyring::Error::NoDefaultStore => ConnectError::Keyring("this computer has none".to_owned()),
        other => ConnectError::Keyring(short(&other.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_STANDARD;

    use super::*;

    #[test]
    fn a_sign_on_link_gives_its_token() {
        for inside in ["signature:::abc123", "signature:::abc123:::private"] {
            let link = format!("moodlemobile://token={}\n", BASE64_STANDARD.encode(inside));
            assert_eq!(Token::new(&link).unwrap().secret(), "abc123");
        }
    }

    #[test]
    fn what_could_break_a_header_is_no_token() {
        for pasted in ["", "a b", "a\r\nX: b", "ä", "moodlemobile://token=!", "https://example.edu/login"] {
            assert!(Token::new(pasted).is_err(), "{pasted:?}");
        }
        assert_eq!(format!("{:?}", Token::new("abc").unwrap()), "Token(..)");
    }
}
