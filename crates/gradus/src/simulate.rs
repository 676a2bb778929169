//! `gradus simulate`

use gradus_core::stream;
use gradus_io::Table;
use sim::{BivariatePopulation, Design, PaasPopulation, Pg1Population};

use crate::args::{Common, Population, SimulateArgs};
use crate::console::{make_folder, print, save};
use crate::failure::Failure;

const STEP: f64 = 0.1;

pub fn run(args: &SimulateArgs, common: &Common) -> Result<(), Failure> {
    let (design, rng) = (Design::new(args.students, args.reviews)?, &mut stream(common.seed, 0));
    let (mut pg1, mut bivariate) = (Pg1Population::default(), BivariatePopulation::default());
    (pg1.step, bivariate.step) = (STEP, STEP);
    let invented = match args.from {
        Population::Pg1 => design.pg1(&pg1, rng),
        Population::Bivariate => design.bivariate(&bivariate, rng),
        Population::Paas => design.paas(&PaasPopulation::default(), rng),
    }?;
    let roster = invented.class().roster();
    let reviews = invented.class().reviews().iter().map(|review| {
        let (assignment, submission) = roster.submission_name(review.submission);
        [assignment.into(), submission.into(), roster.grader_name(review.grader).into(), review.grade.into()]
    });
    // Students are drawn independently, so the first few are a random sample.
    let known = roster.submissions().take(args.known.unwrap_or(usize::MAX)).map(|id| {
        let (assignment, submission) = roster.submission_name(id);
        [assignment.into(), submission.into(), invented.truth(id).into()]
    });
    let tables = [
        (args.out.join("reviews.csv"), Table::new(["assignment", "submission", "grader", "grade"], reviews)),
        (args.out.join("teacher.csv"), Table::new(["assignment", "submission", "grade"], known)),
    ];
    make_folder(&args.out)?;
    tables.iter().try_for_each(|(path, table)| save(path, |out| table.write_csv(out)))?;
    let written = tables.iter().map(|(path, table)| [path.display().to_string().into(), table.rows().len().into()]);
    print(&Table::new(["file", "rows"], written), common.format)
}
