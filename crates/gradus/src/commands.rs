//! The commands that take a class.

use std::path::{Path, PathBuf};

use gradus_core::queue::Policy;
use gradus_course::{Evaluation, Graded, Options};
use gradus_io::{Loaded, Problem, Sources, Table};

use crate::args::{ClassArgs, Common, GradeArgs, NextArgs};
use crate::console::{make_folder, print, save, tell};
use crate::failure::Failure;
use crate::progress::watched;

const SHOWN_SKIPS: usize = 5;
const QUEUE_IN_REPORT: usize = 10;
const OUTPUTS: [&str; 4] = ["grades.csv", "graders.csv", "next.csv", "report.html"];

impl ClassArgs {
    fn options(&self) -> Options {
        let mut options = Options::new(self.model);
        options.author_history = self.author_history;
        options
    }

    /// The teacher may have typed grades into an earlier result, and given that as input.
    fn refuse_to_overwrite(&self, output: &Path) -> Result<(), Failure> {
        let is_it = |input: &PathBuf| {
            input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output))
        };
        if self.reviews.iter().chain(&self.teacher).chain(&self.scales).any(is_it) {
            return Err(Failure::Input(format!(
                "{} is an input, and would be overwritten: write elsewhere",
                output.display()
            )));
        }
        Ok(())
    }

    /// Reads the class, and accounts for every row on standard error.
    fn load(&self) -> Result<Loaded, Failure> {
        let mut sources = Sources::new(&self.reviews);
        (sources.teacher, sources.scales) = (self.teacher.clone(), self.scales.clone());
        (sources.scale, sources.count_self_reviews) = (self.scale, self.count_self_reviews);
        let loaded = sources.load()?;
        tell("", format!("rows used: {}, skipped: {}", loaded.used, loaded.skipped.len()));
        loaded.skipped.iter().take(SHOWN_SKIPS).for_each(|problem| tell("skipped: ", problem));
        if loaded.skipped.len() > SHOWN_SKIPS && self.skipped.is_none() {
            tell(
                "skipped: ",
                format!("and {} more; --skipped FILE lists them all", loaded.skipped.len() - SHOWN_SKIPS),
            );
        }
        loaded.warnings.iter().for_each(|warning| tell("warning: ", warning));
        if let Some(path) = &self.skipped {
            self.refuse_to_overwrite(path)?;
            let row = |p: &Problem| {
                [p.file.display().to_string().into(), p.row.map(|row| row as usize).into(), p.message.clone().into()]
            };
            save(path, |out| Table::new(["file", "row", "reason"], loaded.skipped.iter().map(row)).write_csv(out))?;
        }
        Ok(loaded)
    }
}

/// After the table, where a long one cannot push them off the screen.
fn tell_remarks(graded: &Graded) {
    graded.grades().notes().iter().for_each(|note| tell("note: ", note));
    graded.grades().warnings().iter().for_each(|warning| tell("warning: ", warning));
}

pub fn grade(args: &GradeArgs, common: &Common) -> Result<(), Failure> {
    let loaded = args.class.load()?;
    if let Some(folder) = &args.out {
        OUTPUTS.iter().try_for_each(|name| args.class.refuse_to_overwrite(&folder.join(name)))?;
        make_folder(folder)?;
    }
    let graded = watched(common.seed, |run| Graded::new(&loaded.class, &args.class.options(), run))?;
    let table = graded.grades_table(args.step);
    if let Some(folder) = &args.out {
        let queue = graded.queue(Policy::default(), QUEUE_IN_REPORT);
        let skipped = loaded.skipped.iter().map(|problem| format!("Skipped: {problem}"));
        let remarks: Vec<String> = loaded.warnings.iter().cloned().chain(skipped).collect();
        let page = graded.report(&queue, &remarks).map_err(|error| Failure::Other(error.to_string()))?;
        let [grades, graders, next, report] = OUTPUTS.map(|name| folder.join(name));
        save(&grades, |out| table.write_csv(out))?;
        save(&graders, |out| graded.graders_table().write_csv(out))?;
        save(&next, |out| graded.queue_table(&queue).write_csv(out))?;
        save(&report, |out| out.write_all(page.as_bytes()))?;
    }
    print(&table, common.format)?;
    tell_remarks(&graded);
    tell("", graded.verdict());
    Ok(())
}

pub fn next(args: &NextArgs, common: &Common) -> Result<(), Failure> {
    let class = args.class.load()?.class;
    let graded = watched(common.seed, |run| Graded::new(&class, &args.class.options(), run))?;
    let queue = graded.queue(args.policy, args.count);
    print(&graded.queue_table(&queue), common.format)?;
    tell_remarks(&graded);
    if queue.len() < args.count {
        tell("note: ", format!("you have graded all but {} of the submissions", queue.len()));
    }
    graded.forecast(args.policy).into_iter().for_each(|forecast| tell("", forecast));
    Ok(())
}

pub fn evaluate(args: &ClassArgs, common: &Common) -> Result<(), Failure> {
    let class = args.load()?.class;
    let evaluation = watched(common.seed, |run| Evaluation::new(&class, &args.options(), run))?;
    print(&evaluation.table(), common.format)?;
    evaluation.notes().iter().for_each(|note| tell("note: ", note));
    tell("", evaluation.verdict());
    Ok(())
}
