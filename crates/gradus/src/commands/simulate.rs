//! `gradus simulate`: an invented class to try the other commands on.

use gradus_core::stream;
use gradus_io::Table;
use sim::{BivariatePopulation, Design, Invented, PaasPopulation, Pg1Population};

use crate::args::{GlobalArgs, Population, SimulateArgs};
use crate::failure::Failure;
use crate::files::{create_folder, save_table};
use crate::stdout::print_table;

/// Invented grades are multiples of this many points. Chosen by hand, so that they look like typed ones.
const GRADE_STEP: f64 = 0.1;

pub fn run(args: &SimulateArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let invented = simulate(args, global.seed)?;
    let files = [("reviews.csv", reviews_table(&invented)), ("teacher.csv", teacher_table(&invented, args.known))];

    create_folder(&args.out)?;
    let mut written = Vec::new();
    for (name, table) in &files {
        let path = args.out.join(name);
        save_table(&path, table)?;
        written.push([path.display().to_string().into(), table.rows().len().into()]);
    }
    print_table(&Table::new(["file", "rows"], written), global.format)
}

fn simulate(args: &SimulateArgs, seed: u64) -> Result<Invented, sim::Error> {
    let design = Design::new(args.students, args.reviews)?;
    let mut rng = stream(seed, 0);
    match args.from {
        Population::Pg1 => {
            let mut population = Pg1Population::default();
            population.step = GRADE_STEP;
            design.pg1(&population, &mut rng)
        }
        Population::Bivariate => {
            let mut population = BivariatePopulation::default();
            population.step = GRADE_STEP;
            design.bivariate(&population, &mut rng)
        }
        Population::Paas => design.paas(&PaasPopulation::default(), &mut rng),
    }
}

fn reviews_table(invented: &Invented) -> Table<'_> {
    let roster = invented.class().roster();
    let rows = invented.class().reviews().iter().map(|review| {
        let (assignment, submission) = roster.submission_name(review.submission);
        [assignment.into(), submission.into(), roster.grader_name(review.grader).into(), review.grade.into()]
    });
    Table::new(["assignment", "submission", "grader", "grade"], rows)
}

/// The true grades of `count` submissions, or of all.
fn teacher_table(invented: &Invented, count: Option<usize>) -> Table<'_> {
    let roster = invented.class().roster();
    // Students are drawn independently, so the first few are a random sample.
    let sample = roster.submissions().take(count.unwrap_or(usize::MAX));
    let rows = sample.map(|id| {
        let (assignment, submission) = roster.submission_name(id);
        [assignment.into(), submission.into(), invented.truth(id).into()]
    });
    Table::new(["assignment", "submission", "grade"], rows)
}
