//! `gradus connect` and `gradus disconnect`.

use gradus_connect::{ConnectError, PlatformCourse, Session, Site, Token};
use gradus_course::Course;
use gradus_io::Table;

use crate::args::{ConnectArgs, DisconnectArgs, GlobalArgs};
use crate::failure::Failure;
use crate::platform::{StatusLine, ask_for_token, kept_token, open_course, signed};
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &ConnectArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let site = Site::parse(&args.site)?;
    let session = |token: Token| Session::new(args.platform, &site, token, StatusLine::default().settings());
    let session = match Token::from_environment()? {
        Some(token) => session(token),
        None => with_working_token(args, &site, session)?,
    };

    let Some(id) = &args.course else {
        let courses = session.courses()?;
        let rows = courses.iter().map(|PlatformCourse { id, name, .. }| [id.as_str().into(), name.as_str().into()]);
        print_table(&Table::new(["course", "name"], rows), global.format)?;
        stderr::note("nothing is connected yet: give one of these with --course");
        return Ok(());
    };
    let chosen = session.course(id)?;
    signed(Course::create(&args.folder)?).connect(args.platform, &site, &chosen)?;
    let folder = args.folder.display();
    stderr::line(format!("{folder} is connected to {} on {}. Next: gradus pull {folder}", chosen.name, args.platform));
    Ok(())
}

/// A session with the keyring's token if the site still accepts it, or else with a new one, which is kept.
fn with_working_token(args: &ConnectArgs, site: &Site, session: impl Fn(Token) -> Session) -> Result<Session, Failure> {
    if let Some(kept) = kept_token(site).map(&session) {
        match kept.courses() {
            Err(ConnectError::Token(fault)) => stderr::note(fault),
            other => return Ok(other.map(|_| kept)?),
        }
    }
    let token = ask_for_token(args.platform, site)?;
    let new = session(token.clone());
    new.courses()?;
    match token.store(site) {
        Ok(()) => stderr::note("the token is in the system's keyring, until you run `gradus disconnect`"),
        Err(error) => stderr::warning(format!("{error}, so each pull and push asks again, unless GRADUS_TOKEN is set")),
    }
    Ok(new)
}

pub fn disconnect(args: &DisconnectArgs) -> Result<(), Failure> {
    let course = open_course(&args.folder)?;
    let connection = course.require_connection()?;
    course.disconnect()?;
    match Token::forget(&connection.site) {
        Ok(()) => stderr::line(format!("The keyring no longer has a token for {}, for any course.", connection.site)),
        Err(error) => stderr::note(error),
    }
    stderr::line(format!(
        "Disconnected. The token works until it expires, or you revoke it on {}.",
        connection.platform
    ));
    Ok(())
}
