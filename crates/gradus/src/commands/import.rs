//! `gradus import`: the reviews that some files hold, as the plain table.

use gradus_io::reviews_table;

use crate::args::{GlobalArgs, InputArgs};
use crate::failure::Failure;
use crate::files::refuse_to_overwrite;
use crate::input::{read_course, report_reading, sources};
use crate::stdout::print_table;

pub fn run(args: &InputArgs, global: &GlobalArgs) -> Result<(), Failure> {
    if let Some(path) = &args.skipped {
        refuse_to_overwrite(args.inputs(), path)?;
    }
    let sources = sources(args);
    let reading = match read_course(&sources)? {
        Some(reading) => reading,
        None => sources.read_unchecked()?,
    };
    report_reading(&reading, &format!("rows used: {}", reading.used), args.skipped.as_deref())?;
    print_table(&reviews_table(&reading.records), global.format)
}
