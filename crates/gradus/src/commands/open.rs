//! `gradus open`: the start page, on which the teacher makes or opens a course.

use std::path::PathBuf;

use gradus_web::{Settings, StartPage};

use super::serve::example_class;
use crate::args::{GlobalArgs, OpenArgs};
use crate::failure::Failure;
use crate::files::cannot_write;
use crate::instance::Instance;
use crate::platform::login;
use crate::stdout::print_bytes;
use crate::{desktop, stderr};

/// In the home folder, and not among the documents, which many computers copy to a cloud unasked.
const COURSES_FOLDER: &str = "Gradus courses";

pub fn run(args: &OpenArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let folder = courses_folder(args)?;
    let unwritable = |error| cannot_write(&folder.join(Instance::FOLDER), &error);
    let starting = match Instance::claim(&folder).map_err(unwritable)? {
        Instance::Running { address } => return announce(args, &address, "gradus is running already."),
        Instance::Starting(starting) => starting,
    };
    let mut settings = Settings::default();
    settings.seed = global.seed;
    settings.example = example_class();
    let page = StartPage::bind(&folder, login(), settings)?;
    let _running = starting.publish(&page.address()).map_err(unwritable)?;
    let advice = format!("Courses are kept in {}. Press Quit on the page, or Ctrl-C here, to stop.", folder.display());
    announce(args, &page.address(), &advice)?;
    Ok(page.run()?)
}

fn courses_folder(args: &OpenArgs) -> Result<PathBuf, Failure> {
    let in_home = || std::env::home_dir().map(|home| home.join(COURSES_FOLDER));
    let folder = args.folder.clone().or_else(in_home).and_then(|folder| std::path::absolute(folder).ok());
    folder.ok_or_else(|| Failure::Input("there is no folder for the courses: give one, as in `gradus open DIR`".into()))
}

fn announce(args: &OpenArgs, address: &str, advice: &str) -> Result<(), Failure> {
    print_bytes(format!("{address}\n").as_bytes())?;
    stderr::line(advice);
    if !args.no_open {
        desktop::show_page(address);
    }
    Ok(())
}
