//! `gradus import`: the reviews that some files hold, as the plain table.

use crate::args::{GlobalArgs, InputArgs};
use crate::failure::Failure;
use crate::input::{open_course, report_rows, sources};
use crate::stdout::print_table;

pub fn run(args: &InputArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let imported = match open_course(args)? {
        Some(course) => course.reviews(sources(args))?,
        None => sources(args).import()?,
    };
    report_rows(args, imported.table.rows().len(), &imported.skipped, &imported.notes, &imported.warnings)?;
    print_table(&imported.table, global.format)
}
