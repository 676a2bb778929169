//! Reads files of reviews in any known format, and says what is in them and what was skipped.
//!
//! `cargo run --release -p gradus-io --example read_export -- 0..10 FILE...`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_io::Sources;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let scale = arguments.next().ok_or("give a scale, such as 0..10, and then the files")?;
    let mut sources = Sources::new(arguments);
    sources.scale = Some(scale.parse()?);
    let reading = sources.read()?;
    for (name, assignment) in &reading.records.assignments {
        let reviews: usize = assignment.submissions.values().map(|submission| submission.reviews.len()).sum();
        println!("{name}: {reviews} reviews of {} submissions", assignment.submissions.len());
    }
    for diagnostic in &reading.diagnostics {
        println!("{diagnostic}");
    }
    Ok(())
}
