//! The platforms' tokens, which the server holds in memory and never shows.

use std::collections::HashMap;
use std::sync::Mutex;

use gradus_connect::{Site, Token};

use crate::sync::lock;

/// By the address of their site.
#[derive(Default)]
pub(crate) struct Tokens(Mutex<HashMap<String, Token>>);

impl Tokens {
    /// Keeps a token until the program ends.
    pub fn hold(&self, site: &Site, token: Token) {
        lock(&self.0).insert(site.to_string(), token);
    }

    /// The one that is held, or else the keyring's. A keyring that fails is as good as an empty one.
    pub fn get(&self, site: &Site) -> Option<Token> {
        let held = lock(&self.0).get(&site.to_string()).cloned();
        held.or_else(|| Token::from_keyring(site).inspect_err(|error| tracing::debug!(%error)).ok().flatten())
    }

    pub fn release(&self, site: &Site) {
        lock(&self.0).remove(&site.to_string());
    }
}
