//! The commands that fit no model: from a platform, back to it, and before the reviews.

use gradus_course::Allocation;
use gradus_io::{Export, read_roster};

use crate::args::{AssignArgs, Common, ExportArgs, Format, InputArgs};
use crate::console::{print, print_bytes, refuse_to_overwrite, save, tell};
use crate::failure::Failure;

pub fn import(args: &InputArgs, common: &Common) -> Result<(), Failure> {
    let imported = match args.course()? {
        Some(course) => course.reviews(args.sources())?,
        None => args.sources().import()?,
    };
    args.account(imported.table.rows().len(), &imported.skipped, &imported.notes, &imported.warnings)?;
    print(&imported.table, common.format)
}

pub fn export(args: &ExportArgs, common: &Common) -> Result<(), Failure> {
    let mut export = Export::new(&args.grades, &args.gradebook);
    (export.assignment, export.column, export.letters) = (args.assignment.clone(), args.column.clone(), args.letters);
    let filled = export.fill()?;
    if let Some(path) = &args.out {
        refuse_to_overwrite([&args.grades, &args.gradebook], path)?;
        save(path, |out| out.write_all(&filled.bytes))?;
    }
    if args.out.is_some() || common.format == Format::Json {
        print(&filled.changes, common.format)
    } else {
        print_bytes(&filled.bytes)
    }?;
    filled.warnings.iter().for_each(|warning| tell("warning: ", warning));
    tell("", format!("cells filled in: {}", filled.changes.rows().len()));
    Ok(())
}

pub fn assign(args: &AssignArgs, common: &Common) -> Result<(), Failure> {
    let allocation = Allocation::new(&read_roster(&args.roster)?, args.reviews, args.individual, common.seed)?;
    print(&allocation.table(), common.format)?;
    tell(
        "note: ",
        "show graders the code alone. Anyone with the roster and the seed gets this table, so keep a --seed of your own",
    );
    Ok(())
}
