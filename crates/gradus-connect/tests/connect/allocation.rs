//! Asking students for reviews.

use gradus_connect::{AllocationRow, ConnectError, Platform, Report, Status};
use gradus_core::records::AllocatedReview;
use gradus_mock::{Fault, PEER_REVIEWED};

use crate::support::Teacher;

fn class_without_reviews(platform: Platform) -> Teacher {
    let mut teacher = Teacher::new(platform, PEER_REVIEWED, 4);
    (1001..=1004).for_each(|student| teacher.change(student, |work| work.assessments.clear()));
    teacher.pull();
    teacher
}

fn push(teacher: &Teacher, pairs: &[(&str, &str)]) -> Result<Report<AllocationRow>, ConnectError> {
    let mut assignment = teacher.assignment().clone();
    assignment.allocation = pairs.iter().map(|&(work, grader)| AllocatedReview::new(work, grader, "W")).collect();
    Ok(teacher.activity()?.plan_allocation(&assignment, &teacher.known)?.send())
}

const RING: [(&str, &str); 4] = [("1001", "1002"), ("1002", "1003"), ("1003", "1004"), ("1004", "1001")];

#[test]
fn nobody_is_notified_twice_wherever_the_connection_drops() {
    let clean = class_without_reviews(Platform::Canvas);
    clean.mock.reset();
    push(&clean, &RING).unwrap();
    for dropped in 0..clean.mock.requests().len() {
        for (fault, is_lasting) in [(Fault::DropBefore, false), (Fault::DropAfter, false), (Fault::DropAfter, true)] {
            let teacher = class_without_reviews(Platform::Canvas);
            teacher.mock.set_faults(move |number, _| {
                (number == dropped || (is_lasting && number > dropped)).then(|| fault.clone())
            });
            assert_eq!(push(&teacher, &RING).is_ok_and(|report| report.failure.is_none()), !is_lasting);
            teacher.mock.reset();
            assert!(push(&teacher, &RING).unwrap().rows.iter().all(|row| row.status.reason().is_none()));
            assert_eq!(teacher.mock.site().notifications.values().collect::<Vec<_>>(), [&1; 4], "request {dropped}");
        }
    }
}

#[test]
fn a_review_that_cannot_be_asked_for_is_listed() {
    let report =
        push(&class_without_reviews(Platform::Canvas), &[("1001", "1001"), ("1001", "9"), ("1001", "1002")]).unwrap();
    let statuses: Vec<Status> = report.rows.into_iter().map(|row| row.status).collect();
    assert!(
        matches!(&statuses[..], [Status::Failed(refusal), Status::Left(_), Status::Sent] if refusal.contains("Create failed"))
    );
    assert!(push(&class_without_reviews(Platform::Moodle), &RING).unwrap_err().to_string().contains("only Canvas"));
}
