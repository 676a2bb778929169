#![doc = include_str!("../README.md")]

mod ask;
mod desk;
mod fits;
mod frame;
mod guard;
mod pages;
mod routes;
mod shelf;
mod words;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use gradus_course::{Course, CourseError};
use gradus_io::Held;

use crate::desk::Desk;
use crate::guard::Guard;

/// What the caller chooses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Default: 0, which takes a free one.
    pub port: u16,
    /// Of the models. Default: 1, as in the command.
    pub seed: u64,
    /// The files of a class on 0..10 that an empty course offers to try. Default: none.
    pub example: Held,
}

impl Default for Settings {
    fn default() -> Self {
        Self { port: 0, seed: 1, example: Held::default() }
    }
}

/// The page cannot be served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The port is taken, or not allowed.
    #[error("cannot listen on port {0} ({1}): give another port, or 0 for a free one")]
    Port(u16, io::Error),
    /// The course cannot be read.
    #[error(transparent)]
    Course(#[from] CourseError),
    /// The system refuses a thread, a socket or random bytes.
    #[error("cannot serve the page: {0}")]
    System(#[from] io::Error),
}

/// A page that is listening, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    desk: Arc<Desk>,
}

impl Server {
    /// Takes the port, draws the token, and starts the first fit.
    pub fn bind(course: Course, settings: Settings) -> Result<Self, ServeError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, settings.port))
            .map_err(|error| ServeError::Port(settings.port, error))?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            guard: Guard::new(listener.local_addr()?.port())?,
            listener,
            desk: Arc::new(Desk::new(course, settings)?),
        })
    }

    /// With the token. Whoever has it, on this computer, can read and change the course.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers until the program ends.
    pub fn run(self) -> Result<(), ServeError> {
        let router = routes::router(self.desk, self.guard);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // A small answer must not wait for the acknowledgement of its header.
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
                    let _ = stream.set_nodelay(true);
                });
            Ok(axum::serve(listener, router).await?)
        })
    }
}
