//! `gradus assign`: who reviews whose work.

use std::collections::{BTreeSet, HashMap};

use gradus_core::diagnostic::listed;
use gradus_grade::{Allocation, Student};
use gradus_io::{Sources, read_roster};
use gradus_report::{allocation_table, review_lists};

use crate::args::{AssignArgs, GlobalArgs};
use crate::failure::Failure;
use crate::files::{refuse_to_overwrite, save_table};
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &AssignArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let roster = read_roster(&args.roster)?;
    let with_groups: BTreeSet<&String> = roster.iter().flat_map(|row| row.groups_by_assignment.keys()).collect();
    if args.assignment.is_none() && !with_groups.is_empty() {
        let message =
            format!("the roster has groups for {} alone: name this assignment with --assignment", listed(with_groups));
        return Err(Failure::Input(message));
    }
    let groups =
        roster.iter().map(|row| (row.id.as_str(), row.group_in(args.assignment.as_deref().unwrap_or_default())));
    let groups: HashMap<&str, &str> = groups.filter(|(_, group)| !group.is_empty()).collect();
    let group_of = |id: &str| groups.get(id).copied();
    let students: Vec<Student> =
        roster.iter().map(|row| Student::new(row.id.as_str(), group_of(&row.id).map(Into::into))).collect();
    let allocation = Allocation::new(&students, args.reviews, args.individual, global.seed)?;

    if let Some(path) = &args.lists {
        refuse_to_overwrite([&args.roster], path)?;
        let mut sources = Sources::default();
        sources.roster = Some(args.roster.clone());
        let people = sources.read_roster_of(&BTreeSet::new())?.records;
        save_table(path, &review_lists(&allocation.reviews, &people, |id| group_of(id).unwrap_or(id)))?;
    }
    print_table(&allocation_table(&allocation.reviews), global.format)?;
    stderr::note(
        "show graders the code alone. Anyone with the roster and the seed gets this table, so keep a --seed of your own",
    );
    Ok(())
}
