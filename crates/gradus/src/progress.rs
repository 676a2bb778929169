//! Progress and time left, for fits that take long enough to need them.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use gradus_core::Run;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::console;

const QUIET: Duration = Duration::from_secs(1);
/// A log gets a line this often, in seconds, where a terminal gets a bar.
const LOG_EVERY: u64 = 10;

pub fn watched<T>(seed: u64, work: impl FnOnce(&Run<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("fitting {wide_bar} {percent}%, {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, started) = (ProgressBar::new(1000).with_style(style), Instant::now());
    let (on_terminal, logged) = (std::io::stderr().is_terminal(), AtomicU64::new(0));
    let watcher = |done: f64| {
        let (elapsed, permille) = (started.elapsed(), (1000.0 * done) as u64);
        let left =
            || format!("about {} left", HumanDuration(elapsed.mul_f64(((1.0 - done) / done.max(1e-4)).max(0.0))));
        if on_terminal && elapsed > QUIET && permille > bar.position() {
            bar.set_message(left());
            bar.set_position(permille);
        }
        let period = elapsed.as_secs() / LOG_EVERY;
        if !on_terminal && period > 0 && logged.fetch_max(period, Ordering::Relaxed) < period {
            console::tell("fitting: ", format!("{}%, {}", permille / 10, left()));
        }
        true
    };
    let result = work(&Run::new(seed).watch(&watcher));
    bar.finish_and_clear();
    result
}
