//! What students have been told stays readable, and changes only after a preview.

use gradus_core::rounding::hundredths;
use gradus_course::{Action, Download, GradeChange, GradeKind, PublishScope};

use crate::support::{STUDENTS, TestCourse, draft, week};

fn values(change: &GradeChange) -> (f64, f64) {
    (change.before().unwrap().value, change.after().unwrap().value)
}

fn published_and_then_graded_harshly() -> TestCourse {
    let course = TestCourse::with_week();
    course.release("week", PublishScope::Pending);
    for student in ["s0", "s1", "s2", "s3"] {
        course.give("week", student, 1.0);
    }
    course
}

fn published_grades(course: &TestCourse) -> Vec<Option<f64>> {
    course.graded().result("week").unwrap().submissions.iter().map(|submission| submission.published).collect()
}

#[test]
fn replacing_all_lists_exactly_what_changes_with_the_largest_first() {
    let course = published_and_then_graded_harshly();
    let before = published_grades(&course);
    let plan = course.plan_publication(&course.graded(), "week", PublishScope::All).unwrap();
    let moves: Vec<f64> = plan.changes().iter().map(values).map(|(was, now)| (now - was).abs()).collect();
    assert!(moves.len() > 10 && moves.is_sorted_by(|a, b| *a >= b - 1e-9), "{moves:?}");

    let revision = course.commit(&plan);
    let changed = before.iter().zip(published_grades(&course)).filter(|(was, now)| *was != now).count();
    assert_eq!(changed, plan.changes().len());
    assert_eq!(course.changes_in(revision).unwrap(), plan.changes());
    assert_eq!(
        course.log_entry(revision).unwrap().unwrap().summary,
        format!("{changed} grades, afresh, though unchecked")
    );
    for submission in &course.graded().result("week").unwrap().submissions {
        assert_eq!(hundredths(submission.published.unwrap()), hundredths(submission.fresh.unwrap().value));
    }
    assert!(course.plan_publication(&course.graded(), "week", PublishScope::All).unwrap().is_empty());
}

#[test]
fn publishing_what_is_pending_moves_no_other_grade() {
    let course = published_and_then_graded_harshly();
    let plan = course.plan_publication(&course.graded(), "week", PublishScope::Pending).unwrap();
    let mut changed: Vec<&str> = plan.changes().iter().map(|change| &*change.submission).collect();
    changed.sort_unstable();
    assert_eq!(changed, ["s0", "s1", "s2", "s3"]);
}

#[test]
fn a_replaced_grade_is_in_the_students_history_and_can_be_taken_back_alone() {
    let course = published_and_then_graded_harshly();
    let (first, _) = course.given("week", "s9");
    let plan = course.plan_publication(&course.graded(), "week", PublishScope::All).unwrap();
    let revision = course.apply(&plan, "after moderation").unwrap();
    let neighbour = course.given("week", "s10");

    let history = course.history("week", "s9").unwrap();
    assert_eq!(values(&history[0].change), (first, course.given("week", "s9").0));
    assert_eq!((history[0].decision.action, &*history[0].decision.reason), (Action::Published, "after moderation"));
    assert_ne!(history[0].explanation, history[1].explanation);
    assert_eq!([history[0].can_take_back, history[1].can_take_back], [true, false]);

    course.commit(&course.plan_take_back_for(revision, "week", "s9").unwrap());
    assert_eq!(course.given("week", "s9"), (first, "published"));
    assert_eq!(course.given("week", "s10"), neighbour);
    assert!(course.history("week", "s9").unwrap()[1].is_taken_back);
}

#[test]
fn an_imported_grade_over_a_published_one_is_previewed_recorded_and_can_be_taken_back_alone() {
    let course = TestCourse::with_week();
    course.release("week", PublishScope::Pending);
    let (published, _) = course.given("week", "s4");
    let import = course.add(&draft(&[("mine.csv", "submission,grade\ns4,0.5\ns5,0.25\n")]));
    assert!(import.plan.touches_published());
    let change = import.plan.changes().iter().find(|change| &*change.submission == "s4").unwrap();
    assert_eq!((change.kind, values(change)), (GradeKind::Teacher, (published, 0.5)));

    let latest = course.history("week", "s4").unwrap().remove(0);
    assert_eq!((&latest.change, latest.can_take_back), (change, true));
    course.commit(&course.plan_take_back_for(latest.decision.revision, "week", "s4").unwrap());
    assert_eq!(course.given("week", "s4"), (published, "published"));
    assert_eq!(course.given("week", "s5"), (0.25, "teacher"));
}

#[test]
fn explanations_stay_as_they_were_published() {
    let course = TestCourse::with_week();
    course.give("week", "s0", 3.0);
    let before_publishing = course.explanations("week");
    course.release("week", PublishScope::Pending);
    assert_eq!(course.explanations("week"), before_publishing);

    course.add(&draft(&[("next.csv", &week(2))]));
    course.give("next", "s5", 10.0);
    course.round("week", Some(1.0), course.revision().unwrap()).unwrap();
    course.commit(&course.plan_rename("week", "first").unwrap());
    assert_eq!(course.explanations("first"), before_publishing);

    course.give("first", "s0", 4.0);
    let rewritten = course.explanations("first").iter().zip(&before_publishing).filter(|(a, b)| a != b).count();
    assert_eq!(rewritten, 1);
}

#[test]
fn a_download_is_of_one_assignment_and_named_after_it() {
    let course = TestCourse::with_week();
    course.add(&draft(&[("next.csv", &week(2))]));
    let table = String::from_utf8(course.graded().download("next", Download::Grades).unwrap()).unwrap();
    assert_eq!(table.lines().skip(1).filter(|line| line.starts_with("next,")).count(), STUDENTS);
    assert_eq!(table.lines().count(), STUDENTS + 1);
    assert_eq!(Download::Grades.file_name("../Viikko 1: \"ä\"\r\n"), "Viikko-1-ä-grades.csv");
}
