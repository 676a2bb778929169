//! Makes a course in a temporary folder, imports reviews, publishes the grades, and answers an appeal.
//!
//! `cargo run --release -p gradus-course --example publish`

#![allow(clippy::print_stdout, reason = "an example prints its result")]

use gradus_core::Run;
use gradus_course::{Course, Draft, PublishScope, Snapshot};

/// Your data: the bytes of any export that gradus reads.
const REVIEWS: &str = "submission,grader,grade\ns1,s2,7\ns1,s3,8\ns2,s1,4\ns2,s3,5\ns3,s1,9\ns3,s2,8\n";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let course = Course::create(folder.path())?;

    let mut draft = Draft::default();
    draft.add("week 1.csv", REVIEWS.as_bytes().to_vec());
    let import = course.plan_import(&draft)?;
    course.apply(&import.plan, "")?;
    println!("imported {}", import.summary);

    let snapshot = course.snapshot(&Snapshot::default(), &Run::new(1))?;
    let publication = course.plan_publication(&snapshot, "week 1", PublishScope::Pending)?;
    let published = course.apply(&publication, "")?;
    println!("published {} grades", publication.changes().len());

    course.grade("week 1", "s2", 6.0, "on appeal", published)?;
    println!("the history of s2 has {} entries", course.history("week 1", "s2")?.len());
    Ok(())
}
