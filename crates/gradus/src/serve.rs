//! `gradus serve`.

use gradus_course::Course;
use gradus_io::Held;
use gradus_web::{Server, Settings};

use crate::args::{Common, ServeArgs};
use crate::console::{print_bytes, tell};
use crate::failure::Failure;

fn example() -> Held {
    let mut files = Held::default();
    files.insert("reviews.csv", &include_bytes!("../example/reviews.csv")[..]);
    files.insert("teacher.csv", &include_bytes!("../example/teacher.csv")[..]);
    files
}

pub fn run(args: &ServeArgs, common: &Common) -> Result<(), Failure> {
    let login = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let mut course = Course::create(&args.folder)?;
    course.sign_as(args.name.clone().or_else(login).as_deref().unwrap_or("teacher"));
    let mut settings = Settings::default();
    (settings.port, settings.seed, settings.example) = (args.port, common.seed, example());
    let server = Server::bind(course, settings).map_err(|error| Failure::Other(error.to_string()))?;
    print_bytes(format!("{}\n", server.address()).as_bytes())?;
    tell(
        "",
        format!(
            "The course is kept in {}. Open the address above, and press Ctrl-C here to stop.",
            args.folder.display()
        ),
    );
    if !args.no_open && open::that_detached(server.address()).is_err() {
        tell("note: ", "no browser could be started");
    }
    server.run().map_err(|error| Failure::Other(error.to_string()))
}
