//! An assignment is called checked only when its own held-out grades show it.

use gradus_core::diagnostic::Kind;
use gradus_core::evaluate::{Cause, Status};
use gradus_core::records::{Assignment, Review, StaffGrade};
use gradus_core::{Scale, stream};
use gradus_grade::{AssignmentResult, Verdict};
use rand::Rng;

use crate::invented::{STUDENTS, graded, id, records, reviewed};

fn result_of(assignment: Assignment) -> AssignmentResult {
    graded(&records([("week", assignment)])).assignments()[0].clone()
}

fn cause(result: &AssignmentResult) -> Option<Cause> {
    let Verdict::Reviews(check) = &result.verdict else { panic!("no peer verdict") };
    check.cause()
}

fn with_marks(mut assignment: Assignment, mut change: impl FnMut(f64) -> f64) -> Assignment {
    for review in assignment.submissions.values_mut().flat_map(|submission| &mut submission.reviews) {
        review.grade = review.grade.map(&mut change);
    }
    assignment
}

#[test]
fn a_new_week_is_unchecked_however_well_the_last_did() {
    let results = graded(&records([("1", reviewed(20, 1)), ("2", reviewed(0, 2)), ("3", reviewed(9, 3))]));
    let statuses: Vec<Status> = results.assignments().iter().map(|week| week.verdict.status()).collect();
    assert_eq!(statuses, [Status::Checked, Status::Unchecked, Status::Unchecked]);
    let errors: Vec<bool> = results.assignments().iter().map(|week| week.expected_error().is_some()).collect();
    assert_eq!(errors, [true, false, false]);
}

#[test]
fn noise_is_seldom_checked_and_useful_reviews_nearly_always_are() {
    let mut rng = stream(1, 1);
    let mut checked_noise = 0;
    let mut called_noise = 0;
    let mut checked_signal = 0;
    for seed in 0..40 {
        let noise = result_of(with_marks(reviewed(20, seed), |_| f64::from(rng.random_range(4..=10))));
        checked_noise += usize::from(noise.verdict.status() == Status::Checked);
        called_noise += usize::from(cause(&noise) == Some(Cause::Noise));
        checked_signal += usize::from(result_of(reviewed(20, seed)).verdict.is_trusted());
    }
    assert!(
        checked_noise <= 2 && called_noise >= 25 && checked_signal >= 38,
        "{checked_noise} {called_noise} {checked_signal}"
    );
}

#[test]
fn reversed_marks_and_one_grade_for_everyone_are_told_apart() {
    let reversed = result_of(with_marks(reviewed(14, 1), |mark| 10.0 - mark));
    let mut all_eight = reviewed(14, 1);
    for staff_grade in all_eight.submissions.values_mut().filter_map(|submission| submission.staff_grade.as_mut()) {
        staff_grade.grade = 8.0;
    }
    for (result, expected) in [(reversed, Cause::Reversed), (result_of(all_eight), Cause::SameGrade)] {
        assert_eq!((result.verdict.status(), cause(&result)), (Status::Uninformative, Some(expected)));
        assert!(!result.buys_little());
    }
}

#[test]
fn a_large_error_is_not_trusted_though_the_reviews_tell_something() {
    let mut rng = stream(1, 0);
    let mut assignment = Assignment::new(Scale::TEN);
    for student in 0..200 {
        let mark = rng.random_range(0.0..10.0);
        let submission = assignment.submission_mut(student.to_string());
        submission.set_review(Review::new((student + 1).to_string(), Some(mark)));
        let teachers = Scale::TEN.clamp(mark + rng.random_range(-5.0..5.0));
        submission.staff_grade = (student < 100).then(|| StaffGrade::new(teachers).into());
    }
    let result = result_of(assignment);
    assert_eq!(result.verdict.status(), Status::Checked);
    assert!(result.expected_error().unwrap() > 1.5 && !result.verdict.is_trusted() && !result.buys_little());
}

#[test]
fn a_slip_is_named_and_costs_the_class_no_verdict() {
    let mut assignment = reviewed(20, 1);
    let is_best = |student: &usize| assignment.submissions[&*id(*student)].staff_grade.as_ref().unwrap().grade == 8.0;
    let slipped = id((0..20).find(is_best).unwrap());
    assignment.submission_mut(slipped.as_str()).staff_grade = Some(StaffGrade::new(0.8).into());

    let result = result_of(assignment);
    let slips: Vec<&str> =
        result.iter().filter(|work| work.expected_if_slip().is_some()).map(|work| &*work.submission.id).collect();
    assert_eq!(slips, [&slipped]);
    assert!(result.diagnostics.iter().any(|warning| warning.kind == Kind::Slip && warning.message.contains(&slipped)));
    assert!(result.verdict.is_trusted());
}

#[test]
fn the_parts_of_a_class_are_named_until_each_has_a_grade_of_the_teachers() {
    let mut assignment = reviewed(12, 1);
    for (author, grader) in [("x", "y"), ("y", "x")] {
        for work in [author, "z"] {
            assignment.submission_mut(work).set_review(Review::new(grader, Some(7.0)));
        }
    }
    let advice = |assignment: &Assignment| {
        let diagnostics = result_of(assignment.clone()).diagnostics;
        diagnostics.iter().map(ToString::to_string).find(|warning| warning.contains("2 parts"))
    };
    let before = advice(&assignment).unwrap();
    assert!(
        ["`x`", "`y`", "`z`"].iter().all(|name| before.contains(name)) && !before.contains(&id(STUDENTS - 1)),
        "{before}"
    );
    assignment.submission_mut("y").staff_grade = Some(StaffGrade::new(6.0).into());
    assert_eq!(advice(&assignment), None);
}
