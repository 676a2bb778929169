//! `gradus serve`: the page, in the teacher's own browser.

use gradus_connect::Token;
use gradus_course::Course;
use gradus_io::Held;
use gradus_web::{Server, Settings};

use crate::args::{GlobalArgs, ServeArgs};
use crate::failure::Failure;
use crate::platform::signed;
use crate::stdout::print_bytes;
use crate::{desktop, stderr};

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
    let server = Server::bind(course, settings)?;
    print_bytes(format!("{}\n", server.address()).as_bytes())?;
    let folder = args.folder.display();
    stderr::line(format!("The course is kept in {folder}. Open the address above, and press Ctrl-C here to stop."));
    if !args.no_open {
        desktop::show_page(&server.address());
    }
    Ok(server.run()?)
}

/// The invented class that the page offers while the course is empty.
pub(super) fn example_class() -> Held {
    let mut files = Held::default();
    files.insert("reviews.csv", &include_bytes!("../../example/rubric-reviews.csv")[..]);
    files.insert("teacher.csv", &include_bytes!("../../example/rubric-teacher.csv")[..]);
    files.insert("roster.csv", &include_bytes!("../../example/roster.csv")[..]);
    files.insert("rubric.csv", &include_bytes!("../../example/rubric.csv")[..]);
    files.insert("work.csv", &include_bytes!("../../example/work.csv")[..]);
    files
}
