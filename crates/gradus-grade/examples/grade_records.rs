//! Grades an assignment, takes the teacher's grade of what is queued first, and grades again.
//!
//! `cargo run --release -p gradus-grade --example grade_records`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_core::records::{Assignment, Records, Review, StaffGrade};
use gradus_core::{Run, Scale};
use gradus_grade::{Results, Settings, grade, regrade};

fn print_grades(results: &Results) {
    for submission in &results.assignments()[0].submissions {
        if let Some(given) = submission.given {
            println!("{}: {:.1} ({:?})", submission.title, given.value, given.source);
        }
    }
}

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
    print_grades(&results);

    let next = results.assignments()[0].queue().next().ok_or("nothing is left to grade")?;
    let id = next.work.submission.title.as_str();
    println!("The teacher gives {id} a 4.");
    records.assignment_mut("week 1").submission_mut(id).staff_grade = Some(StaffGrade::new(4.0).into());
    print_grades(&regrade(&records, &Settings::default(), &results, &Run::new(1))?);
    Ok(())
}
