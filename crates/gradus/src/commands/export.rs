//! `gradus export`: a platform's gradebook with the grades filled in.

use std::collections::BTreeMap;

use gradus_io::{Gradebook, Held, read_grades};

use crate::args::{ExportArgs, Format, GlobalArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_bytes};
use crate::stderr;
use crate::stdout::{print_bytes, print_table};

pub fn run(args: &ExportArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let (grades, about_grades) = read_grades(&args.grades, &Held::default())?;
    let mut gradebook = Gradebook::new(&args.gradebook);
    gradebook.assignment = args.assignment.clone();
    gradebook.column = args.column.clone();
    gradebook.letters = args.letters;
    gradebook.convert = args.convert;
    gradebook.feedback = args.feedback;
    if args.feedback && grades.iter().all(|grade| grade.feedback.is_none()) {
        return Err(Failure::Input(format!(
            "{} has no feedback: run `gradus grade` with --feedback",
            args.grades.display()
        )));
    }
    let filled = gradebook.fill(&grades, &BTreeMap::new())?;

    if let Some(path) = &args.out {
        refuse_to_overwrite([&args.grades, &args.gradebook], path)?;
        save_bytes(path, &filled.bytes)?;
    }
    if args.out.is_some() || global.format == Format::Json {
        print_table(&filled.changes, global.format)?;
    } else {
        print_bytes(&filled.bytes)?;
    }
    stderr::warnings(&about_grades);
    stderr::warnings(&filled.diagnostics);
    stderr::line(format!("cells filled in: {}", filled.changes.rows().len()));
    Ok(())
}
