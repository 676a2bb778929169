//! `gradus evaluate`: every model's error on grades of the teacher's that it was not shown.

use gradus_course::Evaluation;

use crate::args::{ClassArgs, GlobalArgs};
use crate::failure::Failure;
use crate::input::read_class;
use crate::progress::with_progress;
use crate::stdout::print_table;
use crate::{fit, stderr};

pub fn run(args: &ClassArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let class = read_class(args)?.class;
    let options = fit::options(args)?;
    let evaluation = with_progress(global.seed, |run| Evaluation::new(&class, &options, run))?;
    print_table(&evaluation.table(), global.format)?;
    evaluation.notes().iter().for_each(stderr::note);
    stderr::line(evaluation.verdict());
    Ok(())
}
