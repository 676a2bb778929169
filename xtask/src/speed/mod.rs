//! `cargo xtask speed`: whole programs, timed from outside and in turn with their peers.

mod chain;
mod essays;
mod grading;
mod options;
mod page;
mod platforms;
mod posteriors;
mod program;
mod samplers;
mod term;

use anyhow::Result;

pub use self::options::Options;
use self::options::Part;
use crate::folder::Folder;

pub fn run(options: &Options) -> Result<()> {
    let folder = Folder::create(&options.out)?;
    // In this order while this process is still small: a child's peak memory is never below its parent's.
    for part in [Part::Grading, Part::Essays, Part::Page, Part::Platforms, Part::Samplers, Part::Posteriors] {
        if options.only.is_some_and(|only| only != part) {
            continue;
        }
        match part {
            Part::Grading => grading::run(options, &folder)?,
            Part::Essays => essays::run(options, &folder)?,
            Part::Page => page::run(&folder)?,
            Part::Platforms => platforms::run(&folder)?,
            Part::Samplers => samplers::run(options, &folder)?,
            Part::Posteriors => posteriors::run(options, &folder)?,
        }
    }
    Ok(())
}
