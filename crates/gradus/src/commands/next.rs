//! `gradus next`: the submissions that are most worth the teacher's time.

use gradus_report::{forecast, grading_sheet, queue_table};

use crate::args::{GlobalArgs, NextArgs};
use crate::failure::Failure;
use crate::files::save_table;
use crate::fit::{fit, report_fit};
use crate::input::read_class;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &NextArgs, global: &GlobalArgs) -> Result<(), Failure> {
    if let Some(path) = args.out.as_ref().filter(|path| path.exists()) {
        let message = format!("{} exists, and may hold grades of yours: choose another name", path.display());
        return Err(Failure::Input(message));
    }
    let records = read_class(&args.class)?.records;
    if let Some(name) = &args.assignment {
        records.require_assignment(name)?;
    }
    let results = fit(&args.class, &records, global.seed)?;
    let queue = match &args.assignment {
        Some(name) => results.queue_in(name, args.policy, args.count),
        None => results.queue(args.policy, args.count),
    };
    if let Some(path) = &args.out {
        save_table(path, &grading_sheet(&results, &queue, &args.among))?;
    }

    print_table(&queue_table(&results, &queue, &args.among), global.format)?;
    report_fit(&results);
    if queue.len() < args.count {
        stderr::note(format!("you have graded all but {} of the submissions", queue.len()));
    }
    if let Some(forecast) = forecast(&results, args.policy).filter(|_| args.assignment.is_none()) {
        stderr::line(forecast);
    }
    Ok(())
}
