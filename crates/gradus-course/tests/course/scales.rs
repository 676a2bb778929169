//! Scales and rounding steps.

use gradus_core::Scales;
use gradus_core::diagnostic::Kind;
use gradus_core::rounding::tidy;
use gradus_course::{CourseError, PublishScope};

use crate::support::{STUDENTS, TestCourse, draft, draft_on, edited, reviews_of, scale, week};

fn scales_of(course: &TestCourse) -> Scales {
    course.assignments().unwrap()[0].scales
}

#[test]
fn a_new_scale_for_the_teacher_converts_every_grade_after_a_preview() {
    for by_table in [true, false] {
        let course = TestCourse::empty();
        let reviews = reviews_of(0..STUDENTS, 1, 20);
        course.add(&draft_on(20.0, &[("week.csv", &reviews), ("mine.csv", "submission,grade\ns1,13\n")]));
        course.give("week", "s0", 7.0);
        course.release("week", PublishScope::Pending);
        let (published, _) = course.given("week", "s2");

        let plan = if by_table {
            let table = "assignment,min,max,teacher_min,teacher_max\nweek,0,20,0,100\n";
            course.plan_import(&draft(&[("scales.csv", table)])).unwrap().plan
        } else {
            course.plan_scales("week", Scales::new(scale(20.0), scale(100.0))).unwrap()
        };
        assert_eq!(plan.changes().len(), STUDENTS + 2);
        let revision = course.commit(&plan);
        assert_eq!([course.given("week", "s0").0, course.given("week", "s1").0], [35.0, 65.0]);
        assert_eq!(course.given("week", "s2"), (tidy(5.0 * published), "published"));
        assert!(course.plan_publication(&course.graded(), "week", PublishScope::Pending).unwrap().is_empty());

        course.give("week", "s3", 90.0);
        course.commit(&course.plan_take_back(revision).unwrap());
        assert_eq!([course.given("week", "s2").0, course.given("week", "s3").0], [published, 18.0]);
    }
}

#[test]
fn a_grade_that_was_typed_on_the_old_scale_is_not_saved_on_the_new() {
    let course = TestCourse::with_week();
    let seen = course.revision().unwrap();
    course.commit(&course.plan_scales("week", Scales::new(scale(10.0), scale(100.0))).unwrap());
    assert!(matches!(course.grade("week", "s0", 7.0, "", seen), Err(CourseError::Conflict(_))));
}

#[test]
fn the_teachers_grades_on_another_scale_leave_the_peers_scale_alone() {
    let course = TestCourse::with_week();
    let peer_mean = |student: &str| course.peer_grades("week", student).iter().sum::<f64>() / 3.0;
    let row = |n: usize| format!("s{n},{}\n", (10.0 * peer_mean(&format!("s{n}"))).round());
    let mine = "submission,grade\n".to_owned() + &(0..12).map(row).collect::<String>();
    course.add(&draft_on(100.0, &[("mine.csv", &mine)]));
    assert_eq!(scales_of(&course), Scales::new(scale(10.0), scale(100.0)));
    assert!((course.given("week", "s15").0 - 10.0 * peer_mean("s15")).abs() < 10.0);

    course.add(&draft_on(10.0, &[("week (1).csv", &edited(&week(1), "s0,s1,", None))]));
    assert_eq!(scales_of(&course), Scales::new(scale(10.0), scale(100.0)));
}

#[test]
fn grades_in_words_and_percentages_follow_the_assignments_scale() {
    let course = TestCourse::with_week();
    let mut mine = draft(&[("mine.csv", "submission,grade\ns0,good\ns1,best\ns2,30%\n")]);
    mine.labels = Some("poor,good,best".parse().unwrap());
    course.add(&mine);
    assert_eq!(scales_of(&course), scale(10.0).into());
    assert_eq!(["s0", "s1", "s2"].map(|student| course.given("week", student).0), [5.0, 10.0, 3.0]);
}

#[test]
fn correcting_an_assumed_scale_keeps_the_numbers_that_were_read() {
    let course = TestCourse::empty();
    course.add(&draft(&[("week.csv", &week(1)), ("mine.csv", "submission,grade\ns1,7\n")]));
    assert!(course.assignments().unwrap()[0].is_scale_assumed);
    course.commit(&course.plan_scales("week", scale(12.0).into()).unwrap());
    assert_eq!(course.given("week", "s1"), (7.0, "teacher"));
    assert!(matches!(course.plan_scales("week", scale(2.0).into()), Err(CourseError::Invalid(_))));
}

#[test]
fn a_step_is_for_one_assignment_and_must_fit_its_scale() {
    let course = TestCourse::with_week();
    course.add(&draft(&[("next.csv", &week(2))]));
    let unrounded = course.given("week", "s0");
    let seen = course.revision().unwrap();
    course.round("next", Some(1.0), seen).unwrap();
    assert_eq!(course.given("week", "s0"), unrounded);
    assert_eq!(course.given("next", "s0").0.fract(), 0.0);

    assert!(matches!(course.round("next", Some(0.5), seen), Err(CourseError::Conflict(_))));
    let Err(CourseError::Invalid(error)) = course.round("week", Some(50.0), seen) else { panic!("50 does not fit") };
    assert_eq!(error.kind, Kind::Step);

    let smaller = course.plan_scales("next", Scales::new(scale(10.0), scale(1.5))).unwrap();
    assert_eq!(smaller.diagnostics()[0].kind, Kind::Step);
}
