//! Listening on a port of this computer.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::serve::ListenerExt;
use gradus_course::{Course, CourseError};
use tokio::runtime::Runtime;

use crate::access::AccessGuard;
use crate::refit::Refitter;
use crate::routes;
use crate::settings::Settings;
use crate::state::AppState;

/// The page cannot be served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The port is taken, or not allowed.
    #[error("cannot listen on port {0} ({1}): give another port, or 0 for a free one")]
    Port(u16, io::Error),
    /// The public address is no plain `https` one.
    #[error("`{0}` is no public address: give the reverse proxy's, as in https://grades.example.edu")]
    PublicAddress(String),
    /// The course cannot be read.
    #[error(transparent)]
    Course(#[from] CourseError),
    /// The system refuses a thread, a socket or random bytes.
    #[error("cannot serve the page: {0}")]
    System(#[from] io::Error),
}

/// The web server of one course. It listens from the time it is bound, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    state: Arc<AppState>,
}

impl Server {
    /// Takes the port, draws the access token, and starts the first fit.
    pub fn bind(course: Course, settings: Settings) -> Result<Self, ServeError> {
        Self::bind_under(course, settings, None)
    }

    /// As [`bind`](Self::bind), with a link to the start page at this address.
    pub(crate) fn bind_under(
        course: Course,
        settings: Settings,
        start_address: Option<String>,
    ) -> Result<Self, ServeError> {
        let listener = listen(settings.port)?;
        let guard = AccessGuard::new(listener.local_addr()?.port(), settings.public_address.as_deref())?;
        let second_connection = Course::open(course.folder())?;
        let refitter = Refitter::start(second_connection, settings.seed)?;
        let connection = course.connection()?;
        let state = Arc::new(AppState::new(course, refitter, guard, settings.example, start_address));
        if let Some((connection, token)) = connection.zip(settings.token) {
            state.tokens.hold(&connection.site, token);
        }
        Ok(Self { listener, state })
    }

    /// The URL of the start page, with the access token. Whoever has it, on this computer, can read and change the
    /// course.
    pub fn address(&self) -> String {
        self.state.guard.start_url()
    }

    /// Answers requests until the program ends.
    pub fn run(self) -> Result<(), ServeError> {
        new_runtime()?.block_on(async { Ok(serve(self.listener, routes::router(&self.state))?.await?) })
    }

    /// Answers requests for as long as the caller's runtime lasts.
    pub(crate) fn spawn(self) -> Result<Arc<AppState>, ServeError> {
        tokio::spawn(serve(self.listener, routes::router(&self.state))?);
        Ok(self.state)
    }
}

/// Takes a port on 127.0.0.1.
pub(crate) fn listen(port: u16) -> Result<TcpListener, ServeError> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| ServeError::Port(port, error))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub(crate) fn new_runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

/// The task that answers a listener's requests. Call it inside a runtime.
pub(crate) fn serve(listener: TcpListener, router: Router) -> io::Result<impl Future<Output = io::Result<()>>> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    // A small response must not wait for the acknowledgement of its header.
    let listener = listener.tap_io(|stream| {
        let _ = stream.set_nodelay(true);
    });
    Ok(axum::serve(listener, router).into_future())
}
