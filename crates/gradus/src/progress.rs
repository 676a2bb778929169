//! Progress and time left, for fits that take long enough to need them.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use gradus_core::Run;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::stderr;

/// A terminal shows no bar until then. Chosen by hand, so that a quick fit does not flicker.
const BAR_DELAY: Duration = Duration::from_secs(1);
/// The bar moves in thousandths.
const BAR_LENGTH: u64 = 1000;
/// How often a log gets a line, where a terminal gets a bar. Chosen by hand.
const LOG_PERIOD: Duration = Duration::from_secs(10);
/// The time left is worked out from at least this share done, so that it stays finite.
const MIN_SHARE_DONE: f64 = 1e-4;

/// Does `work` with a run of this seed, and shows its progress on standard error.
pub fn with_progress<T>(seed: u64, work: impl FnOnce(&Run<'_>) -> T) -> T {
    let progress = Progress::start();
    let watcher = |share_done: f64| {
        progress.show(share_done);
        // The fit is never cancelled from here: Ctrl-C ends the whole program.
        true
    };
    let result = work(&Run::new(seed).watch(&watcher));
    progress.bar.finish_and_clear();
    result
}

struct Progress {
    bar: ProgressBar,
    started: Instant,
    is_on_terminal: bool,
    /// The number of the last [`LOG_PERIOD`] that got its line. Many threads report progress.
    logged_period: AtomicU64,
}

impl Progress {
    fn start() -> Self {
        let style = ProgressStyle::with_template("fitting {wide_bar} {percent}%, {msg}");
        Self {
            bar: ProgressBar::new(BAR_LENGTH).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            started: Instant::now(),
            is_on_terminal: io::stderr().is_terminal(),
            logged_period: AtomicU64::new(0),
        }
    }

    fn show(&self, share_done: f64) {
        let elapsed = self.started.elapsed();
        let position = (BAR_LENGTH as f64 * share_done) as u64;
        if self.is_on_terminal {
            if elapsed > BAR_DELAY && position > self.bar.position() {
                self.bar.set_message(time_left(elapsed, share_done));
                self.bar.set_position(position);
            }
            return;
        }
        let period = elapsed.as_secs() / LOG_PERIOD.as_secs();
        let is_first_of_period = period > 0 && self.logged_period.fetch_max(period, Ordering::Relaxed) < period;
        if is_first_of_period {
            let percent = 100 * position / BAR_LENGTH;
            stderr::labelled("fitting", format!("{percent}%, {}", time_left(elapsed, share_done)));
        }
    }
}

fn time_left(elapsed: Duration, share_done: f64) -> String {
    let left_per_done = (1.0 - share_done) / share_done.max(MIN_SHARE_DONE);
    format!("about {} left", HumanDuration(elapsed.mul_f64(left_per_done.max(0.0))))
}
