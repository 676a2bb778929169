//! `gradus agreement`: how well the peers agree with each other, and with the teacher.

use gradus_report::agreement_table;

use crate::args::{ClassArgs, GlobalArgs};
use crate::failure::Failure;
use crate::fit::{fit, report_fit};
use crate::input::read_class;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &ClassArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let records = read_class(args)?.records;
    let results = fit(args, &records, global.seed)?;
    let table = agreement_table(&results);
    print_table(&table, global.format)?;
    report_fit(&results);
    if table.rows().len() == 0 {
        stderr::note("agreement needs two submissions with two marks each, and marks that are not all the same");
    }
    Ok(())
}
