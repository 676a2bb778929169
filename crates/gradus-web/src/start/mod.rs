//! The start page: it lists a folder's courses, makes and opens them, and ends the program.

mod courses;
mod routes;

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

use self::courses::Courses;
use crate::access::AccessGuard;
use crate::server::{ServeError, listen, new_runtime, serve};
use crate::settings::Settings;

/// Chosen by hand: long enough for a browser to fetch the last page and its style.
const FAREWELL: Duration = Duration::from_millis(500);
/// How long a change that is being saved may hold up the end. One that is cut off is rolled back whole.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);

/// The web server of a folder of courses. Each course that is opened gets a [`Server`](crate::Server) of its own.
pub struct StartPage {
    listener: TcpListener,
    state: Arc<StartState>,
}

/// What the start page's requests share.
struct StartState {
    guard: AccessGuard,
    courses: Courses,
    quit: Notify,
}

impl StartPage {
    /// Takes the port and draws the access token. `who` is the name in the courses' logs.
    ///
    /// The settings' port is this page's, and each course takes a free one. Their public address and their platform's
    /// token are not used, since each is meant for one course.
    pub fn bind(folder: &Path, who: Option<String>, settings: Settings) -> Result<Self, ServeError> {
        let listener = listen(settings.port)?;
        let guard = AccessGuard::new(listener.local_addr()?.port(), None)?;
        let course_settings = Settings { seed: settings.seed, example: settings.example, ..Settings::default() };
        let courses = Courses::new(folder, who, course_settings, guard.start_url());
        Ok(Self { listener, state: Arc::new(StartState { guard, courses, quit: Notify::new() }) })
    }

    /// The page's URL, with the access token. Whoever has it, on this computer, can read and change every course.
    pub fn address(&self) -> String {
        self.state.guard.start_url()
    }

    /// Answers requests, those for the opened courses too, until the teacher presses Quit.
    pub fn run(self) -> Result<(), ServeError> {
        let runtime = new_runtime()?;
        runtime.block_on(async {
            tokio::spawn(serve(self.listener, routes::router(&self.state))?);
            self.state.quit.notified().await;
            tokio::time::sleep(FAREWELL).await;
            Ok::<(), ServeError>(())
        })?;
        runtime.shutdown_timeout(SHUTDOWN_TIMEOUT);
        Ok(())
    }
}
