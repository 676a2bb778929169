//! What all requests share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::response::{IntoResponse, Redirect, Response};
use gradus_course::{Course, Draft};
use gradus_io::Held;

use crate::ask::{Ask, Outcome};
use crate::fits::{Fit, Fits};
use crate::frame::{Frame, Notice};
use crate::shelf::Shelf;
use crate::{ServeError, Settings};

/// How long a page waits for grades that are being refitted, before it shows the last ones and says so.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Never,
    /// Only for a fit that will be done before the teacher notices.
    Blink,
    Moment,
    /// For what is taken away, and must be current.
    Fully,
}

const BLINK: Duration = Duration::from_millis(80);
const MOMENT: Duration = Duration::from_millis(400);
const FULLY: Duration = Duration::from_secs(900);

pub(crate) struct Desk {
    course: Mutex<Course>,
    fits: Arc<Fits>,
    pub example: Held,
    pub drafts: Shelf<Draft, 6>,
    /// Each with its name.
    pub gradebooks: Shelf<Arc<(String, Vec<u8>)>, 4>,
    notices: Shelf<Notice, 100>,
}

/// What a lock guards here is whole between any two statements, so a failed request leaves it usable.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Desk {
    pub fn new(course: Course, settings: Settings) -> Result<Self, ServeError> {
        let fits = Fits::start(Course::open(course.folder())?, settings.seed)?;
        let (drafts, gradebooks, notices) = (Shelf::new(), Shelf::new(), Shelf::new());
        Ok(Self { course: Mutex::new(course), fits, example: settings.example, drafts, gradebooks, notices })
    }

    pub fn course(&self) -> MutexGuard<'_, Course> {
        lock(&self.course)
    }

    /// The grades, and what every page shows around its own part.
    pub fn frame(&self, ask: &Ask, tab: &'static str, wait: Wait) -> Outcome<Frame> {
        let (revision, folder) = {
            let course = self.course();
            (course.revision()?, course.folder().file_name().unwrap_or_default().to_string_lossy().into_owned())
        };
        let is_unknown = |fit: &Fit| {
            fit.standing.assignments().is_empty()
                || ask.given("a").is_some_and(|name| fit.standing.assignment(name).is_err())
        };
        let fit = self.fits.at(revision, |fit| match wait {
            _ if is_unknown(fit) => FULLY,
            Wait::Blink if fit.took < BLINK => BLINK,
            Wait::Moment if fit.took < MOMENT => MOMENT,
            Wait::Fully => FULLY,
            _ => Duration::ZERO,
        });
        let notice = ask.failure.clone().or_else(|| self.notices.get(ask.text("done")));
        Ok(Frame::new(fit, revision, ask.given("a"), tab, folder, notice))
    }

    /// After a change: on to a page, which says what was done.
    pub fn done(&self, address: &str, text: String) -> Response {
        let notice = self.notices.put(Notice { text, is_error: false });
        Redirect::to(&format!("{address}&done={notice}")).into_response()
    }
}
