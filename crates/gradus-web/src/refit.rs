//! Refits the course in the background, so that no page has to wait for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use gradus_core::Run;
use gradus_course::{Course, Snapshot};
use gradus_grade::AssignmentResult;

use crate::sync::lock;
use crate::wording::{self, Controls};

/// The grades of the latest fit that succeeded, and how the latest attempt went.
#[derive(Clone, Default)]
pub(crate) struct LatestFit {
    pub snapshot: Snapshot,
    /// Why the latest attempt failed. The snapshot is then an earlier one.
    pub failure: Option<String>,
    /// How long the latest attempt took.
    pub duration: Duration,
    /// For each assignment, the expected error at each number of the teacher's grades since the server was started.
    pub error_history: BTreeMap<String, BTreeMap<usize, f64>>,
    attempted_revision: Option<i64>,
    wanted_revision: i64,
}

impl LatestFit {
    fn has_attempted(&self, revision: i64) -> bool {
        self.attempted_revision.is_some_and(|attempted| attempted >= revision)
    }

    fn record_expected_errors(&mut self, snapshot: &Snapshot) {
        self.error_history.retain(|name, _| snapshot.result(name).is_ok());
        for assignment in snapshot.results().assignments() {
            let graded = graded_count(assignment);
            let history = self.error_history.entry(assignment.name.clone()).or_default();
            // Grades that were taken back leave the curve.
            history.retain(|&count, _| count < graded);
            if let Some(error) = assignment.expected_error() {
                history.insert(graded, error);
            }
        }
    }
}

/// How many submissions the teacher had graded when the assignment was fitted.
pub(crate) fn graded_count(assignment: &AssignmentResult) -> usize {
    assignment.submissions.iter().filter(|submission| submission.is_teachers()).count()
}

/// Works out what a snapshot leaves until it is first used, so that no page waits for that.
fn prepare_for_pages(snapshot: &Snapshot) {
    for assignment in snapshot.results().assignments() {
        let _ = assignment.queue();
        assignment.forecast();
        assignment.criterion_sum();
    }
}

/// A thread that fits the course whenever a page wants a newer revision.
#[derive(Default)]
pub(crate) struct Refitter {
    latest: Mutex<LatestFit>,
    changed: Condvar,
}

impl Refitter {
    /// Starts the thread. `course` is a connection of its own, so that a fit blocks no request.
    pub fn start(course: Course, seed: u64) -> std::io::Result<Arc<Self>> {
        let refitter = Arc::new(Self::default());
        let shared = Arc::clone(&refitter);
        std::thread::Builder::new().name("refit".to_owned()).spawn(move || {
            loop {
                shared.refit_when_wanted(&course, seed);
            }
        })?;
        Ok(refitter)
    }

    fn refit_when_wanted(&self, course: &Course, seed: u64) {
        let woken = self.changed.wait_while(lock(&self.latest), |fit| fit.has_attempted(fit.wanted_revision));
        let fit = woken.unwrap_or_else(PoisonError::into_inner);
        let earlier = fit.snapshot.clone();
        let wanted = fit.wanted_revision;
        drop(fit);

        let started = Instant::now();
        let result = course.snapshot(&earlier, &Run::new(seed)).inspect(prepare_for_pages);

        let mut fit = lock(&self.latest);
        fit.duration = started.elapsed();
        tracing::debug!(wanted, took = ?fit.duration, "refitted");
        match result {
            Ok(snapshot) => {
                fit.record_expected_errors(&snapshot);
                fit.attempted_revision = Some(wanted.max(snapshot.revision()));
                fit.failure = None;
                fit.snapshot = snapshot;
            }
            Err(error) => {
                fit.attempted_revision = Some(wanted);
                fit.failure = Some(wording::error(&error, Controls::Tabs));
            }
        }
        self.changed.notify_all();
    }

    /// The revision of the latest fit that succeeded.
    pub fn fitted_revision(&self) -> i64 {
        lock(&self.latest).snapshot.revision()
    }

    /// Asks for a fit of this revision, and returns it, or the latest one if the time runs out. `timeout` is given the
    /// latest fit, and says how long to wait.
    pub fn wait_for(&self, revision: i64, timeout: impl FnOnce(&LatestFit) -> Duration) -> LatestFit {
        let mut fit = lock(&self.latest);
        fit.wanted_revision = fit.wanted_revision.max(revision);
        self.changed.notify_all();
        let timeout = timeout(&fit);
        let woken = self.changed.wait_timeout_while(fit, timeout, |fit| !fit.has_attempted(revision));
        let (fit, _) = woken.unwrap_or_else(PoisonError::into_inner);
        fit.clone()
    }
}
