//! Fitting the model that the flags choose.

use gradus_course::{Graded, Options};
use gradus_io::Loaded;

use crate::args::ClassArgs;
use crate::failure::Failure;
use crate::input::open_course;
use crate::progress::with_progress;
use crate::stderr;

pub fn options(args: &ClassArgs) -> Result<Options, Failure> {
    let mut options = Options::new(args.model);
    options.author_history = args.author_history;
    options.step = args.step;
    options.letters = args.letters.as_ref().or(args.input.labels.as_ref()).cloned();
    if let Some(course) = open_course(&args.input)? {
        options.step = options.step.or(course.step()?);
    }
    Ok(options)
}

pub fn fit(args: &ClassArgs, loaded: &Loaded, seed: u64) -> Result<Graded, Failure> {
    let options = options(args)?;
    let graded = with_progress(seed, |run| Graded::new(&loaded.class, &options, run))?;
    Ok(graded.keeping(loaded.published.iter().copied()))
}

/// Says the fit's notes and warnings. Call it after printing a table, which could push them off the screen.
pub fn report_fit(graded: &Graded) {
    graded.grades().notes().iter().for_each(stderr::note);
    graded.grades().warnings().iter().for_each(stderr::warning);
}
