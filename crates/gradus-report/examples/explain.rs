//! Prints a class's table of grades, and what one student would be told.
//!
//! `cargo run --release -p gradus-report --example explain`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_core::records::{Assignment, Records, Review};
use gradus_core::{Run, Scale};
use gradus_grade::{Settings, grade};
use gradus_report::{Audience, Selection, explanation, grades_table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Your data. `gradus-io` reads it from files.
    let mut week = Assignment::new(Scale::TEN);
    for (author, grader, mark) in [
        ("s1", "s2", 8.0),
        ("s1", "s3", 8.0),
        ("s2", "s1", 3.0),
        ("s2", "s3", 7.0),
        ("s3", "s1", 5.0),
        ("s3", "s2", 6.5),
    ] {
        week.submission_mut(author).set_review(Review::new(grader, Some(mark)));
    }
    let mut records = Records::default();
    records.assignments.insert("week 1".to_owned(), week.into());
    let results = grade(&records, &Settings::default(), &Run::new(1))?;

    grades_table(&results, Selection::All).write_csv(std::io::stdout())?;
    println!("\n{}", explanation(&results, "week 1", "s2", Audience::Student).ok_or("no such submission")?);
    Ok(())
}
