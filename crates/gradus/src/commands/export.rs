//! `gradus export`: a platform's gradebook with the grades filled in.

use gradus_io::Export;

use crate::args::{ExportArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_bytes};
use crate::stderr;
use crate::stdout::{print_bytes, print_table};

pub fn run(args: &ExportArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let mut export = Export::new(&args.grades, &args.gradebook);
    export.assignment = args.assignment.clone();
    export.column = args.column.clone();
    export.letters = args.letters;
    let filled = export.fill()?;

    if let Some(path) = &args.out {
        refuse_to_overwrite([&args.grades, &args.gradebook], path)?;
        save_bytes(path, &filled.bytes)?;
    }
    if args.out.is_some() || global.format == Format::Json {
        print_table(&filled.changes, global.format)?;
    } else {
        print_bytes(&filled.bytes)?;
    }
    filled.warnings.iter().for_each(stderr::warning);
    stderr::line(format!("cells filled in: {}", filled.changes.rows().len()));
    Ok(())
}
