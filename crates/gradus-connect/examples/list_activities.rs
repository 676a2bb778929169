//! Lists the activities of a Canvas course. It only reads, with the token in `GRADUS_TOKEN`.
//!
//! `cargo run --release -p gradus-connect --example list_activities -- SITE COURSE`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_connect::{Platform, Session, Settings, Site, Token};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [site, course] = &arguments[..] else { return Err("give the site's address and the course's number".into()) };
    let token = Token::from_environment()?.ok_or("set GRADUS_TOKEN")?;
    let session = Session::new(Platform::Canvas, &Site::parse(site)?, token, Settings::default());
    for activity in session.activities(course)? {
        let kind = if activity.is_peer_reviewed { "peer-reviewed" } else { "not peer-reviewed" };
        println!("{} {}: {kind}", activity.id, activity.name);
    }
    Ok(())
}
