//! `gradus evaluate`: every model's error on grades of the teacher's that it was not shown.

use gradus_grade::{Evaluation, Verdict};
use gradus_report::evaluation_table;

use crate::args::{ClassArgs, GlobalArgs};
use crate::failure::Failure;
use crate::input::read_class;
use crate::progress::with_progress;
use crate::stdout::print_table;
use crate::{fit, stderr};

pub fn run(args: &ClassArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let records = read_class(args)?.records;
    let settings = fit::settings(args);
    let evaluation = with_progress(global.seed, |run| Evaluation::new(&records, &settings, run))?;
    print_table(&evaluation_table(&evaluation), global.format)?;
    stderr::notes(&evaluation.diagnostics);
    for (assignment, check) in &evaluation.checks {
        fit::report_verdict(assignment, &Verdict::Reviews(*check));
    }
    stderr::line(evaluation.verdict);
    Ok(())
}
