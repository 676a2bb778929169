//! An invented course. It is the same each time.

use crate::site::{Assessment, Site, Task, Work};

/// The name of the task with peer reviews: three for each student, on two criteria of 5 points, and graded out of 20.
pub const PEER_REVIEWED: &str = "Lab report";
/// The name of the task with none, which is graded out of 10. Every third student has attached a file.
pub const ESSAY: &str = "Q&A essay";

const FIRST_STUDENT: u64 = 1001;
const REVIEWS_EACH: u64 = 3;
const GIVEN_NAMES: [&str; 7] = ["Ada", "Bo", "Cai", "Dara", "Eli", "Fen", "Gus"];
const FAMILY_NAMES: [&str; 6] = ["Alder", "Birch", "Cedar", "Elm", "O'Fir", "Hazel"];
const FACTS: [&str; 6] = [
    "A leaf takes in light through its broad surface.",
    "The roots draw water up from the soil.",
    "Carbon dioxide enters through small pores.",
    "Chlorophyll turns that light into chemical energy.",
    "The plant then builds sugar and stores it as starch.",
    "Oxygen leaves the leaf as a waste product.",
];

/// How good a student's work is, from 0 to 1.
pub fn top_share(student: u64) -> f64 {
    0.25 + 0.07 * (student * 7 % 11) as f64
}

pub(crate) fn invent(count: u64) -> Site {
    let students = FIRST_STUDENT..FIRST_STUDENT + count;
    let name = |student: u64| {
        let index = (student - FIRST_STUDENT) as usize;
        format!("{} {}", GIVEN_NAMES[index % GIVEN_NAMES.len()], FAMILY_NAMES[index % FAMILY_NAMES.len()])
    };
    let reviewed = Task {
        id: 21,
        name: PEER_REVIEWED.to_owned(),
        top: 20.0,
        criteria: vec![("Method".to_owned(), 5.0), ("Clarity".to_owned(), 5.0)],
        phase: 40,
        works: students.clone().map(|student| (student, reviewed_work(student, count))).collect(),
        ..Task::default()
    };
    let essay = Task {
        id: 22,
        name: ESSAY.to_owned(),
        top: 10.0,
        works: students.clone().map(|student| (student, essay(student))).collect(),
        ..Task::default()
    };
    Site {
        students: students.map(|student| (student, name(student))).collect(),
        tasks: vec![reviewed, essay],
        max_page_size: 100,
        ..Site::default()
    }
}

fn text_of(student: u64) -> String {
    let count = (top_share(student) * FACTS.len() as f64).round() as usize;
    let facts = FACTS.iter().cycle().skip(student as usize % FACTS.len()).take(count);
    facts.copied().collect::<Vec<_>>().join(" ")
}

fn reviewed_work(student: u64, count: u64) -> Work {
    let review = |step: u64| {
        let assessor = FIRST_STUDENT + (student - FIRST_STUDENT + step) % count;
        let points = |criterion: u64| {
            let error = ((assessor * 5 + student * 3 + criterion) % 7) as f64 / 4.0 - 0.75;
            Some((5.0 * top_share(student) + error).round().clamp(0.0, 5.0))
        };
        let comment = if step == 1 { "Say why x < y, & name the <b>units</b>." } else { "" };
        Assessment { assessor, points: vec![points(0), points(1)], comment: comment.to_owned(), is_struck: false }
    };
    Work {
        text: Some(format!("<p>{}</p>", text_of(student))),
        assessments: (1..=REVIEWS_EACH).map(review).collect(),
        ..Work::default()
    }
}

fn essay(student: u64) -> Work {
    if student.is_multiple_of(3) {
        Work { text: Some(String::new()), file: Some(("my essay.txt".to_owned(), text_of(student))), ..Work::default() }
    } else {
        Work { text: Some(format!("<p>{}</p>", text_of(student))), ..Work::default() }
    }
}
