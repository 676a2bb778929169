//! `gradus simulate`: an invented class to try the other commands on.

use gradus_io::{Table, class_table, teacher_table};
use sim::Design;

use crate::args::{GlobalArgs, SimulateArgs};
use crate::failure::Failure;
use crate::files::{create_folder, save_table};
use crate::stdout::print_table;

pub fn run(args: &SimulateArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let invented = args.from.invent(Design::new(args.students, args.reviews)?, global.seed)?;
    // Students are drawn independently, so the first few are a random sample.
    let teacher = teacher_table(invented.class(), args.known.unwrap_or(usize::MAX), |id| invented.truth(id));
    let files = [("reviews.csv", class_table(invented.class())), ("teacher.csv", teacher)];
    create_folder(&args.out)?;
    let mut written = Vec::new();
    for (name, table) in &files {
        let path = args.out.join(name);
        save_table(&path, table)?;
        written.push([path.display().to_string().into(), table.rows().len().into()]);
    }
    print_table(&Table::new(["file", "rows"], written), global.format)
}
