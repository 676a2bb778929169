//! `gradus assign`: who reviews whose work.

use gradus_course::Allocation;
use gradus_io::read_roster;

use crate::args::{AssignArgs, GlobalArgs};
use crate::failure::Failure;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &AssignArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let students = read_roster(&args.roster)?;
    let allocation = Allocation::new(&students, args.reviews, args.individual, global.seed)?;
    print_table(&allocation.table(), global.format)?;
    stderr::note(
        "show graders the code alone. Anyone with the roster and the seed gets this table, so keep a --seed of your own",
    );
    Ok(())
}
