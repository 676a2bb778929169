//! `gradus serve`: the page, in the teacher's own browser.

use gradus_course::Course;
use gradus_io::Held;
use gradus_web::{ServeError, Server, Settings};

use crate::args::{GlobalArgs, ServeArgs};
use crate::failure::Failure;
use crate::stderr;
use crate::stdout::print_bytes;

pub fn run(args: &ServeArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let mut course = Course::create(&args.folder)?;
    let name = args.name.clone().or_else(login_name);
    course.sign_as(name.as_deref().unwrap_or("teacher"));

    let mut settings = Settings::default();
    settings.port = args.port;
    settings.seed = global.seed;
    settings.example = example_class();
    settings.public_address.clone_from(&args.public);
    let server = Server::bind(course, settings).map_err(|error| match error {
        ServeError::PublicAddress(_) => Failure::Input(error.to_string()),
        _ => Failure::Other(error.to_string()),
    })?;

    print_bytes(format!("{}\n", server.address()).as_bytes())?;
    let folder = args.folder.display();
    stderr::line(format!("The course is kept in {folder}. Open the address above, and press Ctrl-C here to stop."));
    if !args.no_open {
        let opened = open::that_detached(server.address());
        if opened.is_err() {
            stderr::note("no browser could be started");
        }
    }
    server.run().map_err(|error| Failure::Other(error.to_string()))
}

/// The user's login on Unix or Windows.
fn login_name() -> Option<String> {
    ["USER", "USERNAME"].into_iter().find_map(|variable| std::env::var(variable).ok())
}

/// The invented class that the page offers while the course is empty.
fn example_class() -> Held {
    let mut files = Held::default();
    files.insert("reviews.csv", &include_bytes!("../../example/rubric-reviews.csv")[..]);
    files.insert("teacher.csv", &include_bytes!("../../example/rubric-teacher.csv")[..]);
    files.insert("roster.csv", &include_bytes!("../../example/roster.csv")[..]);
    files.insert("rubric.csv", &include_bytes!("../../example/rubric.csv")[..]);
    files.insert("work.csv", &include_bytes!("../../example/work.csv")[..]);
    files
}
