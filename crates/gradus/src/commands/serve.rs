//! `gradus serve`: the page, in the teacher's own browser.

use std::process::{Command, Stdio};

use gradus_connect::Token;
use gradus_course::Course;
use gradus_io::Held;
use gradus_web::{ServeError, Server, Settings};

use crate::args::{GlobalArgs, ServeArgs};
use crate::failure::Failure;
use crate::platform::signed;
use crate::stderr;
use crate::stdout::print_bytes;

pub fn run(args: &ServeArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let mut course = signed(Course::create(&args.folder)?);
    if let Some(name) = &args.name {
        course.sign_as(name);
    }

    let mut settings = Settings::default();
    settings.port = args.port;
    settings.seed = global.seed;
    settings.example = example_class();
    settings.token = Token::from_environment()?;
    settings.public_address.clone_from(&args.public);
    let server = Server::bind(course, settings).map_err(|error| match error {
        ServeError::PublicAddress(_) => Failure::Input(error.to_string()),
        _ => Failure::Other(error.to_string()),
    })?;

    print_bytes(format!("{}\n", server.address()).as_bytes())?;
    let folder = args.folder.display();
    stderr::line(format!("The course is kept in {folder}. Open the address above, and press Ctrl-C here to stop."));
    if !args.no_open && !open_in_browser(&server.address()) {
        stderr::note("no browser could be started");
    }
    server.run().map_err(|error| Failure::Other(error.to_string()))
}

/// The browser outlives gradus, so it must not inherit a platform's token.
fn open_in_browser(address: &str) -> bool {
    let start = |mut command: Command| {
        command.env_remove(Token::VARIABLE).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it does not get the Ctrl-C that stops gradus.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().is_ok()
    };
    open::commands(address).into_iter().any(start)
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
