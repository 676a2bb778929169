//! `gradus explain`: how one grade came about.

use gradus_course::Reader;

use crate::args::{ExplainArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::fit::{fit, report_fit};
use crate::input::read_class;
use crate::stderr::printable;
use crate::stdout::{print_bytes, print_table};

pub fn run(args: &ExplainArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let loaded = read_class(&args.class)?;
    let graded = fit(&args.class, &loaded, global.seed)?;
    let found = graded.find(&args.submission);
    if found.is_empty() {
        let roster = loaded.class.roster();
        let example = roster.submissions().next().map(|id| roster.label(id)).unwrap_or_default();
        return Err(Failure::Input(format!(
            "`{}` is no submission or author of this class: give an id such as `{example}`",
            args.submission
        )));
    }

    if global.format == Format::Table {
        let reader = if args.for_student { Reader::Student } else { Reader::Teacher };
        let texts: Vec<String> = found.iter().map(|&id| graded.explain(id, reader)).collect();
        print_bytes(printable(&texts.join("\n\n")).as_bytes())?;
    } else {
        print_table(&graded.parts_table(&found), global.format)?;
    }
    report_fit(&graded);
    Ok(())
}
