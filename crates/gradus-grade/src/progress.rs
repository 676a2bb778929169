//! Sharing one run's progress among several pieces of work.

use std::ops::Range;

use gradus_core::Run;

/// Does `work` as one stretch of a run, whose whole progress goes from 0 to 1.
pub(crate) fn stage<T>(run: &Run<'_>, stretch: Range<f64>, work: impl FnOnce(&Run<'_>) -> T) -> T {
    let watcher = |done: f64| run.progress(stretch.start + (stretch.end - stretch.start) * done).is_ok();
    work(&run.watch(&watcher))
}
