//! A whole term's course, for timing the page.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use gradus_course::{Course, Draft};
use rand::Rng;

pub(super) const STUDENTS: usize = 2000;
pub(super) const ASSIGNMENTS: usize = 12;
const CRITERIA: [&str; 5] = ["Aim", "Method", "Results", "Argument", "Style"];
const TOP_POINTS: f64 = 4.0;
const REVIEWS_EACH: usize = 4;
const GRADED_BY_STAFF: usize = 30;

/// Imports each week with its rubric, its comments and the staff's grades.
pub(super) fn create_term(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    let course = Course::create(folder)?;
    let rubric =
        CRITERIA.iter().fold("criterion,max\n".to_owned(), |table, name| table + &format!("{name},{TOP_POINTS}\n"));
    for week in 1..=ASSIGNMENTS {
        let mut draft = Draft::default();
        draft.add("reviews.csv", reviews(week)?.into_bytes());
        draft.add("rubric.csv", rubric.clone().into_bytes());
        draft.assignment = Some(format!("week {week}"));
        course.apply(&course.plan_import(&draft)?.plan, "")?;
    }
    Ok(())
}

fn reviews(week: usize) -> Result<String> {
    let mut rng = gradus_core::stream(1, week as u64);
    let mut table = "submission,grader,role,criterion,grade,comment\n".to_owned();
    for student in 0..STUDENTS {
        let quality = rng.random_range(1.0..TOP_POINTS);
        let peers = (1..=REVIEWS_EACH).map(|turn| format!("s{},peer", (student + turn * turn * (week + 6)) % STUDENTS));
        for grader in peers.chain((student < GRADED_BY_STAFF).then(|| "lead,teacher".to_owned())) {
            for criterion in CRITERIA {
                let points = (quality + rng.random_range(-1.2..1.2)).round().clamp(0.0, TOP_POINTS);
                let comment =
                    if criterion == CRITERIA[0] { "The aim is clear but the reasons for it come late." } else { "" };
                writeln!(table, "s{student},{grader},{criterion},{points},{comment}")?;
            }
        }
    }
    Ok(table)
}
