//! A pull or a push, which runs on a thread of its own while a page shows how far it has come.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use gradus_connect::{Activity, Progress, Settings, Token};
use gradus_course::{Course, CourseError, Pull, Push};

use crate::sync::lock;
use crate::url::Url;

/// What a job has come to.
pub(crate) enum Finding {
    Pulled(Vec<Pull>),
    Pushed(Box<Push>),
}

#[derive(Clone, Default)]
pub(crate) struct JobStatus {
    pub progress: Option<Progress>,
    pub outcome: Option<Arc<Result<Finding, CourseError>>>,
}

pub(crate) struct Job {
    /// The action and the fields that started it.
    pub origin: Url,
    status: Mutex<JobStatus>,
    has_ended: Condvar,
}

impl Job {
    /// Lists the platform's assignments, and gives them to `work`. The course is the job's own, so no page waits for it.
    pub fn start(
        origin: Url,
        course: Course,
        token: Token,
        work: impl FnOnce(&Course, &[Activity]) -> Result<Finding, CourseError> + Send + 'static,
    ) -> std::io::Result<Arc<Self>> {
        let job = Arc::new(Self { origin, status: Mutex::default(), has_ended: Condvar::new() });
        let watched = Arc::clone(&job);
        let mut settings = Settings::default();
        settings.watcher = Some(Arc::new(move |progress| lock(&watched.status).progress = Some(progress.clone())));

        let running = Arc::clone(&job);
        std::thread::Builder::new().name("platform".to_owned()).spawn(move || {
            let activities = course.require_connection().and_then(|connection| connection.activities(token, settings));
            let outcome = activities.and_then(|activities| work(&course, &activities));
            lock(&running.status).outcome = Some(outcome.into());
            running.has_ended.notify_all();
        })?;
        Ok(job)
    }

    /// How it stands once it has ended, or after this time.
    pub fn status_within(&self, timeout: Duration) -> JobStatus {
        let waited = self.has_ended.wait_timeout_while(lock(&self.status), timeout, |status| status.outcome.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
