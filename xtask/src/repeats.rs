//! Repeated runs: in parallel, with progress, and summed up as a mean with its uncertainty.

use std::fmt;

use anyhow::Result;
use gradus_core::measures::{mean, mean_and_sd};
use gradus_report::plot::Series;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// Calls `run` with each index up to `count`. The results keep their order, whatever the number of threads.
pub fn repeat<T: Send>(label: &str, count: usize, run: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<T>> {
    let style = ProgressStyle::with_template("  {msg} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(count as u64).with_style(style).with_message(label.to_owned());
    bar.tick();
    let results =
        (0..count).into_par_iter().with_max_len(1).map(|index| run(index as u64).inspect(|_| bar.inc(1))).collect();
    bar.finish_and_clear();
    eprintln!("  {label}: {count} runs in {:.1} s", bar.elapsed().as_secs_f64());
    results
}

/// A band reaches this many standard errors to each side, and so holds about 95% of a normal mean.
const BAND_STANDARD_ERRORS: f64 = 2.0;

/// The mean of the values that are finite, or NaN if none is.
pub fn finite_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().filter(|value| value.is_finite())).unwrap_or(f64::NAN)
}

/// A point of a plotted line, with the band around it.
#[derive(Clone, Copy, Debug)]
pub struct PlotPoint {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

impl PlotPoint {
    pub fn without_band(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y }
    }
}

/// A line through the points, in the colour with this index.
pub fn line(label: &str, colour: usize, points: &[PlotPoint]) -> Series {
    Series::line(label, colour, points.iter().map(|point| [point.x, point.y, point.low, point.high]))
}

/// The mean of repeated runs, and its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub mean: f64,
    pub standard_error: f64,
    pub runs: usize,
}

impl Band {
    /// The band of the values that are finite. Its mean is NaN if none is.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let (mean, sd) = mean_and_sd(values.iter().copied()).unwrap_or((f64::NAN, f64::NAN));
        Self { mean, standard_error: sd / (values.len() as f64).sqrt(), runs: values.len() }
    }

    /// The band of a − b, taken run by run.
    pub fn of_differences(a: &[f64], b: &[f64]) -> Self {
        Self::of(a.iter().zip(b).map(|(a, b)| a - b))
    }

    /// Half of the band's width.
    pub fn margin(self) -> f64 {
        BAND_STANDARD_ERRORS * self.standard_error
    }

    pub fn low(self) -> f64 {
        self.mean - self.margin()
    }

    pub fn high(self) -> f64 {
        self.mean + self.margin()
    }

    /// The band as a point of a plot. That of a measure that cannot be negative stops at zero.
    pub fn at(self, x: f64) -> PlotPoint {
        let low = if self.mean >= 0.0 { self.low().max(0.0) } else { self.low() };
        PlotPoint { x, y: self.mean, low, high: self.high() }
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$} ± {:.digits$}", self.mean, self.margin())
    }
}
