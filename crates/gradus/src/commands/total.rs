//! `gradus total`: each student's total over the term.

use gradus_grade::{Results, Totals};
use gradus_io::Gradebook;
use gradus_report::{gradebook_totals, totals_table};

use crate::args::{GlobalArgs, TotalArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_bytes};
use crate::fit::{fit, report_fit};
use crate::input::read_term;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &TotalArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let mut records = read_term(&args.class)?.records;
    records.weighting.weights.extend(args.weight.iter().cloned());
    records.weighting.reviewing_share = args.reviewing.unwrap_or(records.weighting.reviewing_share);
    records.weighting.check(&records.assignments.keys().map(String::as_str).collect::<Vec<_>>())?;
    let results = fit(&args.class, &records, global.seed)?;
    let totals = results.totals()?;
    fill_gradebook(args, &results, &totals)?;

    print_table(&totals_table(&results, &totals), global.format)?;
    report_fit(&results);
    stderr::warnings(&totals.diagnostics);
    Ok(())
}

fn fill_gradebook(args: &TotalArgs, results: &Results, totals: &Totals<'_>) -> Result<(), Failure> {
    let Some((path, out)) = args.gradebook.as_ref().zip(args.out.as_ref()) else { return Ok(()) };
    refuse_to_overwrite(args.class.inputs().chain([path]), out)?;
    let mut gradebook = Gradebook::new(path);
    gradebook.column.clone_from(&args.into);
    gradebook.convert = true;
    let filled = gradebook.fill(&gradebook_totals(totals, 100.0), &results.records().people)?;
    save_bytes(out, &filled.bytes)?;
    stderr::warnings(&filled.diagnostics);
    stderr::line(format!("cells filled in: {}", filled.changes.rows().len()));
    Ok(())
}
