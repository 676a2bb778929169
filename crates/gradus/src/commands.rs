//! The commands that fit a model to a class.

use std::path::Path;

use gradus_core::queue::Policy;
use gradus_course::{Evaluation, Graded, Reader};
use gradus_io::Loaded;

use crate::args::{ClassArgs, Common, ExplainArgs, Format, GradeArgs, NextArgs};
use crate::console::{harmless, make_folder, print, print_bytes, save, save_table, tell};
use crate::failure::Failure;
use crate::input::tell_some;
use crate::progress::watched;

const QUEUE_IN_REPORT: usize = 10;
const OUTPUTS: [&str; 4] = ["grades.csv", "graders.csv", "next.csv", "report.html"];

fn fit(args: &ClassArgs, loaded: &Loaded, common: &Common) -> Result<Graded, Failure> {
    let options = args.options()?;
    let graded = watched(common.seed, |run| Graded::new(&loaded.class, &options, run))?;
    Ok(graded.keeping(loaded.published.iter().copied()))
}

/// After the table, where a long one cannot push them off the screen.
fn tell_remarks(graded: &Graded) {
    graded.grades().notes().iter().for_each(|note| tell("note: ", note));
    graded.grades().warnings().iter().for_each(|warning| tell("warning: ", warning));
}

fn write_handouts(folder: &Path, args: &ClassArgs, graded: &Graded) -> Result<(), Failure> {
    make_folder(folder)?;
    graded.handouts(graded.grades().roster().submissions()).try_for_each(|(name, text)| {
        args.refuse_to_overwrite(&folder.join(&name))?;
        save(&folder.join(name), |out| out.write_all(text.as_bytes()))
    })
}

pub fn grade(args: &GradeArgs, common: &Common) -> Result<(), Failure> {
    let loaded = args.class.load()?;
    args.xlsx.iter().try_for_each(|path| args.class.refuse_to_overwrite(path))?;
    if let Some(folder) = &args.out {
        OUTPUTS.iter().try_for_each(|name| args.class.refuse_to_overwrite(&folder.join(name)))?;
        make_folder(folder)?;
    }
    let graded = fit(&args.class, &loaded, common)?;
    let table = graded.grades_table();
    if let Some(folder) = &args.out {
        let queue = graded.queue(Policy::default(), QUEUE_IN_REPORT);
        let page = graded.report(&queue, &loaded.skipped, &loaded.warnings, &args.class.describe(&loaded));
        let page = page.map_err(|error| Failure::Other(error.to_string()))?;
        let [grades, graders, next, report] = OUTPUTS.map(|name| folder.join(name));
        save_table(&grades, &table)?;
        save_table(&graders, &graded.graders_table())?;
        save_table(&next, &graded.queue_table(&queue, &[]))?;
        save(&report, |out| out.write_all(page.as_bytes()))?;
    }
    args.xlsx.iter().try_for_each(|path| save(path, |out| table.write_xlsx(out)))?;
    args.explanations.iter().try_for_each(|folder| write_handouts(folder, &args.class, &graded))?;
    print(&table, common.format)?;
    tell_remarks(&graded);
    tell_some("kept: ", &graded.would_move(), "the column `would_be` has them all");
    tell("", graded.verdict());
    Ok(())
}

pub fn next(args: &NextArgs, common: &Common) -> Result<(), Failure> {
    if let Some(path) = args.out.as_ref().filter(|path| path.exists()) {
        return Err(Failure::Input(format!(
            "{} exists, and may hold grades of yours: choose another name",
            path.display()
        )));
    }
    let graded = fit(&args.class, &args.class.load()?, common)?;
    let queue = graded.queue(args.policy, args.count);
    args.out.iter().try_for_each(|path| save_table(path, &graded.sheet(&queue, &args.among)))?;
    print(&graded.queue_table(&queue, &args.among), common.format)?;
    tell_remarks(&graded);
    if queue.len() < args.count {
        tell("note: ", format!("you have graded all but {} of the submissions", queue.len()));
    }
    graded.forecast(args.policy).into_iter().for_each(|forecast| tell("", forecast));
    Ok(())
}

pub fn explain(args: &ExplainArgs, common: &Common) -> Result<(), Failure> {
    let loaded = args.class.load()?;
    let graded = fit(&args.class, &loaded, common)?;
    let (found, roster) = (graded.find(&args.submission), loaded.class.roster());
    if found.is_empty() {
        let example = roster.submissions().next().map(|id| roster.label(id)).unwrap_or_default();
        return Err(Failure::Input(format!(
            "`{}` is no submission or author of this class: give an id such as `{example}`",
            args.submission
        )));
    }
    if common.format == Format::Table {
        let reader = if args.for_student { Reader::Student } else { Reader::Teacher };
        print_bytes(
            harmless(&found.iter().map(|&id| graded.explain(id, reader)).collect::<Vec<_>>().join("\n\n")).as_bytes(),
        )?;
    } else {
        print(&graded.parts_table(&found), common.format)?;
    }
    tell_remarks(&graded);
    Ok(())
}

pub fn evaluate(args: &ClassArgs, common: &Common) -> Result<(), Failure> {
    let (class, options) = (args.load()?.class, args.options()?);
    let evaluation = watched(common.seed, |run| Evaluation::new(&class, &options, run))?;
    print(&evaluation.table(), common.format)?;
    evaluation.notes().iter().for_each(|note| tell("note: ", note));
    tell("", evaluation.verdict());
    Ok(())
}
