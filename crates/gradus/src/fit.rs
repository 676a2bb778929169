//! Grading with the model that the flags choose.

use gradus_core::Records;
use gradus_grade::{Results, Settings, grade};
use gradus_io::Labels;

use crate::args::ClassArgs;
use crate::failure::Failure;
use crate::progress::with_progress;
use crate::stderr;

pub fn settings(args: &ClassArgs) -> Settings {
    let mut settings = Settings::new(args.model);
    settings.author_history = args.author_history;
    settings.count_self_reviews = args.count_self_reviews;
    settings.step = args.step;
    settings.letters = args.letters.as_ref().or(args.input.labels.as_ref()).map(Labels::letters);
    settings
}

pub fn fit(args: &ClassArgs, records: &Records, seed: u64) -> Result<Results, Failure> {
    Ok(with_progress(seed, |run| grade(records, &settings(args), run))?)
}

/// Says the fit's notes and warnings. Call it after printing a table, which could push them off the screen.
pub fn report_fit(results: &Results) {
    stderr::notes(results.diagnostics());
    stderr::warnings(results.diagnostics());
}
