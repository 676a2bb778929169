//! Grading with the model that the flags choose.

use gradus_core::Records;
use gradus_grade::{PeerFit, Results, Settings, Verdict, grade};
use gradus_io::Labels;
use gradus_report::{headline, verdict};

use crate::args::ClassArgs;
use crate::failure::Failure;
use crate::progress::with_progress;
use crate::stderr;

pub fn settings(args: &ClassArgs) -> Settings {
    let mut settings = Settings::new(args.model);
    settings.author_history = args.author_history;
    settings.count_self_reviews = args.count_self_reviews;
    settings.step = args.step;
    settings.load_encoder = Some(aea_encoder::load_once);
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

/// Says how the model compares with the peers' mean, and then of each assignment whether its grades can be trusted.
pub fn report_verdicts(results: &Results) {
    let comparison = results.peers().map(PeerFit::comparison_with_mean);
    if let Some(comparison) = comparison.filter(|comparison| comparison.grades_needed() == 0) {
        stderr::line(comparison);
    }
    for assignment in results.assignments() {
        report_verdict(&assignment.name, &assignment.verdict);
    }
}

/// Says whether one assignment's grades can be trusted, and what to do if not.
pub fn report_verdict(assignment: &str, outcome: &Verdict) {
    let name = if assignment.is_empty() { String::new() } else { format!("{assignment}: ") };
    stderr::line(format_args!("{name}{}. {}", headline(outcome), verdict(outcome)));
}
