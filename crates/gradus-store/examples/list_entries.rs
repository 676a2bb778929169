//! Lists every decision of a course, without working out what they add up to.
//!
//! `cargo run --release -p gradus-store --example list_entries -- FOLDER`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use std::path::PathBuf;

use gradus_store::Store;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args().nth(1).ok_or("give a course's folder")?);
    for entry in Store::open(&folder)?.entries_after(0)? {
        let line = &entry.line;
        println!("{} {} {}: {:?} {}", entry.revision, entry.time, line.who, line.action, line.assignment);
    }
    Ok(())
}
