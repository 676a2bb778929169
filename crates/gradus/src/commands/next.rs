//! `gradus next`: the submissions that are most worth the teacher's time.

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
    let loaded = read_class(&args.class)?;
    let graded = fit(&args.class, &loaded, global.seed)?;
    let queue = graded.queue(args.policy, args.count);
    if let Some(path) = &args.out {
        save_table(path, &graded.sheet(&queue, &args.among))?;
    }

    print_table(&graded.queue_table(&queue, &args.among), global.format)?;
    report_fit(&graded);
    if queue.len() < args.count {
        stderr::note(format!("you have graded all but {} of the submissions", queue.len()));
    }
    if let Some(forecast) = graded.forecast(args.policy) {
        stderr::line(forecast);
    }
    Ok(())
}
