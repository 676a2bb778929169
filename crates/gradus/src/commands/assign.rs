//! `gradus assign`: who reviews whose work.

use gradus_grade::{Allocation, Student};
use gradus_io::read_roster;
use gradus_report::allocation_table;

use crate::args::{AssignArgs, GlobalArgs};
use crate::failure::Failure;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &AssignArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let mut students = Vec::new();
    for row in read_roster(&args.roster)? {
        let group = (!row.group.is_empty()).then(|| row.group.into());
        students.push(Student::new(row.id, group));
    }
    let allocation = Allocation::new(&students, args.reviews, args.individual, global.seed)?;
    print_table(&allocation_table(&allocation), global.format)?;
    stderr::note(
        "show graders the code alone. Anyone with the roster and the seed gets this table, so keep a --seed of your own",
    );
    Ok(())
}
