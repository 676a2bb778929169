//! Repeated runs: in parallel, with progress, and summed up as a mean with its uncertainty.

use std::fmt;

use anyhow::Result;
use gradus_core::measures::mean_and_sd;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// Runs `one` for each repeat. The results keep their order, whatever the number of threads.
pub fn repeat<T: Send>(label: &str, count: usize, one: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<T>> {
    let style = ProgressStyle::with_template("  {msg} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(count as u64).with_style(style).with_message(label.to_owned());
    bar.tick();
    let results =
        (0..count).into_par_iter().with_max_len(1).map(|index| one(index as u64).inspect(|_| bar.inc(1))).collect();
    bar.finish_and_clear();
    eprintln!("  {label}: {count} runs in {:.1} s", bar.elapsed().as_secs_f64());
    results
}

/// The mean of repeated runs, and its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub mean: f64,
    pub error: f64,
    pub runs: usize,
}

impl Band {
    /// NaN for no runs.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let (mean, sd) = mean_and_sd(values.iter().copied()).unwrap_or((f64::NAN, f64::NAN));
        Self { mean, error: sd / (values.len() as f64).sqrt(), runs: values.len() }
    }

    /// Of a − b, run by run.
    pub fn of_differences(a: &[f64], b: &[f64]) -> Self {
        Self::of(a.iter().zip(b).map(|(a, b)| a - b))
    }

    pub fn low(self) -> f64 {
        self.mean - 2.0 * self.error
    }

    pub fn high(self) -> f64 {
        self.mean + 2.0 * self.error
    }

    /// As a plot's point. The band of a measure that cannot be negative stops at zero.
    pub fn at(self, x: f64) -> [f64; 4] {
        [x, self.mean, if self.mean >= 0.0 { self.low().max(0.0) } else { self.low() }, self.high()]
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$} ± {:.digits$}", self.mean, 2.0 * self.error)
    }
}
