//! `gradus evaluate`: every model's error on grades of the teacher's that it was not shown.

use gradus_grade::{Comparison, Evaluation, Verdict};
use gradus_io::{Held, read_folds};
use gradus_report::{evaluation_table, predictions_table};

use crate::args::{EvaluateArgs, GlobalArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_table};
use crate::input::read_class;
use crate::progress::with_progress;
use crate::stdout::print_table;
use crate::{fit, stderr};

pub fn run(args: &EvaluateArgs, global: &GlobalArgs) -> Result<(), Failure> {
    if let Some(path) = &args.predictions {
        refuse_to_overwrite(args.class.inputs().chain(&args.folds), path)?;
    }
    let records = read_class(&args.class)?.records;
    let mut comparison = Comparison::default();
    if let Some(path) = &args.folds {
        let (folds, about_folds) = read_folds(path, &Held::default(), &records)?;
        stderr::remarks(&about_folds);
        comparison.folds = Some(folds);
    }
    let settings = fit::settings(&args.class);
    let evaluation =
        with_progress(global.seed, |run| Evaluation::of_comparison(&records, &settings, &comparison, run))?;
    if let Some(path) = &args.predictions {
        save_table(path, &predictions_table(&evaluation))?;
    }
    print_table(&evaluation_table(&evaluation), global.format)?;
    stderr::notes(&evaluation.diagnostics);
    for (assignment, check) in &evaluation.checks {
        fit::report_verdict(assignment, &Verdict::Reviews(*check));
    }
    stderr::line(evaluation.verdict);
    Ok(())
}
