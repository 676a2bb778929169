//! `gradus explain`: how one grade came about.

use gradus_grade::SubmissionRef;
use gradus_report::{Audience, explanation, parts_table};

use crate::args::{ExplainArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::fit::{fit, report_fit};
use crate::input::read_class;
use crate::stderr::printable;
use crate::stdout::{print_bytes, print_table};

pub fn run(args: &ExplainArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let records = read_class(&args.class)?.records;
    let results = fit(&args.class, &records, global.seed)?;
    let found = results.require_work(&args.submission)?;
    if global.format == Format::Table {
        let audience = if args.for_student { Audience::Student } else { Audience::Teacher };
        let explain =
            |work: &SubmissionRef<'_>| explanation(&results, &work.assignment.name, &work.submission.id, audience);
        let texts: Vec<String> = found.iter().filter_map(explain).collect();
        print_bytes(printable(&texts.join("\n\n")).as_bytes())?;
    } else {
        print_table(&parts_table(&results, &found), global.format)?;
    }
    report_fit(&results);
    Ok(())
}
