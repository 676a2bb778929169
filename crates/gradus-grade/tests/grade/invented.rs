//! Small invented classes.

use gradus_core::records::{Assignment, PublishedGrade, Review, StaffGrade, Work};
use gradus_core::{Records, Run, Scale, stream};
use gradus_grade::{Results, Settings, grade};
use rand::Rng;
use rand::seq::IndexedRandom;

pub const STUDENTS: usize = 30;
const ON_TOPIC: &str = "river rain cloud ocean vapour spring valley glacier stream delta flood soil forest lake snow \
                        wind storm tide shore marsh sun heat mountain desert island harbour current wave mist frost";

pub fn id(student: usize) -> String {
    format!("s{:02}", student % STUDENTS)
}

/// On 0..10, with three reviews of each submission. The teacher has graded the first `graded`.
pub fn reviewed(graded: usize, seed: u64) -> Assignment {
    let mut rng = stream(seed, 0);
    let mut assignment = Assignment::new(Scale::TEN);
    for student in 0..STUDENTS {
        let quality = f64::from(rng.random_range(3..=8));
        let submission = assignment.submission_mut(id(student));
        for ahead in [1, 2, 5] {
            let mark = quality + f64::from(rng.random_range(-1..=2));
            submission.set_review(Review::new(id(student + ahead), Some(mark)));
        }
        if student < graded {
            submission.staff_grade = Some(StaffGrade::new(quality).into());
        }
    }
    assignment
}

/// On 0..10, where a longer essay is a better one. The teacher has graded the first `graded`.
pub fn essays(graded: usize) -> Assignment {
    let words: Vec<&str> = ON_TOPIC.split_whitespace().collect();
    let mut rng = stream(3, 0);
    let mut assignment = Assignment::new(Scale::TEN);
    assignment.has_essays = true;
    for student in 0..STUDENTS {
        let quality = 3 + student % 6;
        let mut text = String::new();
        for _ in 0..2 * quality {
            let chosen: Vec<&str> = words.choose_multiple(&mut rng, 4).copied().collect();
            text += &format!("The {} and the {} are in the {} of the {}. ", chosen[0], chosen[1], chosen[2], chosen[3]);
        }
        let submission = assignment.submission_mut(id(student));
        submission.work = Some(Work::new(text));
        if student < graded {
            submission.staff_grade = Some(StaffGrade::new(quality as f64).into());
        }
    }
    assignment
}

/// One assignment of each kind, named `essay` and `week`.
pub fn both_kinds() -> Records {
    records([("essay", essays(12)), ("week", reviewed(12, 1))])
}

pub fn records<const N: usize>(assignments: [(&str, Assignment); N]) -> Records {
    let mut records = Records::default();
    records.assignments.extend(assignments.map(|(name, assignment)| (name.to_owned(), assignment.into())));
    records
}

pub fn graded(records: &Records) -> Results {
    grade(records, &Settings::default(), &Run::new(1)).unwrap()
}

pub fn publish(records: &mut Records, assignment: &str, id: &str, grade: f64, interval: Option<(f64, f64)>) {
    records.assignment_mut(assignment).submission_mut(id).published = Some(PublishedGrade::new(grade, interval).into());
}
