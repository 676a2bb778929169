//! Long work, done apart from the interpreter.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gradus_core::Run;
use pyo3::prelude::*;

use crate::failure::Failure;

/// How often Python is asked whether Ctrl-C was pressed. Chosen by hand, as too short to notice.
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

/// Does `work` on other threads, with the GIL released.
///
/// Ctrl-C raises at once. The work is then cancelled, and ends by itself when it next reports its progress.
pub fn in_background<T: Send + 'static>(
    py: Python<'_>,
    seed: u64,
    work: impl FnOnce(&Run<'_>) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let is_wanted = Arc::new(AtomicBool::new(true));
    let is_still_wanted = Arc::clone(&is_wanted);
    let (sender, mut receiver) = mpsc::channel();
    // A pool for this call alone: the global one would have no threads in a process that `multiprocessing` has forked.
    // A panic then only drops the sender, and does not end the interpreter.
    let pool = rayon::ThreadPoolBuilder::new().panic_handler(drop).build().map_err(Failure::other)?;
    pool.spawn(move || {
        let watcher = |_| is_still_wanted.load(Ordering::Relaxed);
        // After Ctrl-C nobody waits for the outcome.
        let _ = sender.send(work(&Run::new(seed).watch(&watcher)));
    });
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_PERIOD)) {
            Ok(outcome) => return Ok(outcome?),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Failure::other("gradus has met a fault of its own").into());
            }
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| is_wanted.store(false, Ordering::Relaxed))?;
            }
        }
    }
}

/// The same for work that draws no random numbers.
pub fn without_gil<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    in_background(py, 0, |_| work())
}
