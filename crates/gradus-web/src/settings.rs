//! The server's settings.

use gradus_connect::Token;
use gradus_io::Held;

/// How a [`Server`](crate::Server) is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The port to listen on. Default: 0, which takes a free one.
    pub port: u16,
    /// The seed of the models' random numbers. Default: 1, as in the command.
    pub seed: u64,
    /// The files of a class on 0..10 that an empty course offers to try. Default: none.
    pub example: Held,
    /// The `https` address at which a reverse proxy on this computer offers the page to assistants. Default: none. The
    /// server itself listens on 127.0.0.1 either way.
    pub public_address: Option<String>,
    /// The token for the site that the course is connected to at the start, in place of the keyring's. It is sent to
    /// no other site. Default: none.
    pub token: Option<Token>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { port: 0, seed: 1, example: Held::default(), public_address: None, token: None }
    }
}
