//! Refits the course in the background, so that no page has to wait for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use gradus_core::Run;
use gradus_course::{Course, Standing};

use crate::desk::lock;

/// The latest fit.
#[derive(Clone, Default)]
pub(crate) struct Fit {
    pub standing: Arc<Standing>,
    /// The revision that was last tried.
    pub tried: Option<i64>,
    /// Why that failed. The standing is then an earlier one.
    pub failure: Option<String>,
    pub took: Duration,
    /// For each assignment, the expected error at each number of the teacher's grades since the page was started.
    pub history: BTreeMap<String, BTreeMap<usize, f64>>,
    wanted: i64,
}

#[derive(Default)]
pub(crate) struct Fits {
    latest: Mutex<Fit>,
    changed: Condvar,
}

impl Fits {
    /// `course` is a connection of its own.
    pub fn start(course: Course, seed: u64) -> std::io::Result<Arc<Self>> {
        let fits = Arc::new(Self::default());
        let shared = Arc::clone(&fits);
        std::thread::Builder::new().name("refit".to_owned()).spawn(move || {
            loop {
                shared.refit(&course, seed);
            }
        })?;
        Ok(fits)
    }

    fn refit(&self, course: &Course, seed: u64) {
        let idle = self.changed.wait_while(lock(&self.latest), |fit| fit.tried >= Some(fit.wanted));
        let (earlier, wanted) = idle.map(|fit| (Arc::clone(&fit.standing), fit.wanted)).unwrap_or_default();
        let started = Instant::now();
        let standing = course.standing(&earlier, &Run::new(seed));
        let mut fit = lock(&self.latest);
        (fit.took, fit.tried, fit.failure) =
            (started.elapsed(), Some(wanted), standing.as_ref().err().map(ToString::to_string));
        tracing::debug!(wanted, took = ?fit.took, "refitted");
        if let Ok(standing) = standing {
            fit.history.retain(|name, _| standing.assignment(name).is_ok());
            for assignment in standing.assignments() {
                let (history, graded) = (
                    fit.history.entry(assignment.name.clone()).or_default(),
                    assignment.lines.len() - assignment.queue.len(),
                );
                history.retain(|&count, _| count < graded);
                history.extend(assignment.forecast.first().map(|&error| (graded, error)));
            }
            (fit.tried, fit.standing) = (Some(wanted.max(standing.revision())), Arc::new(standing));
        }
        self.changed.notify_all();
    }

    /// Asks for a fit of this revision, and waits for it for as long as `patience` says, given the latest one.
    pub fn at(&self, revision: i64, patience: impl FnOnce(&Fit) -> Duration) -> Fit {
        let mut fit = lock(&self.latest);
        fit.wanted = fit.wanted.max(revision);
        self.changed.notify_all();
        let patience = patience(&fit);
        let waited = self.changed.wait_timeout_while(fit, patience, |fit| fit.tried < Some(revision));
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
