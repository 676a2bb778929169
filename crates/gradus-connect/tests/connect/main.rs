//! The library against the mocks of both platforms.

mod allocation;
mod pull;
mod push;
mod support;
mod transport;
