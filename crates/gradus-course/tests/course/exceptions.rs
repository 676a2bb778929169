//! A grade that is given as an exception moves nobody else's.

use crate::support::TestCourse;

fn except(course: &TestCourse, submission: &str, grade: f64) -> i64 {
    course.grade_as_exception("week", submission, grade, "Appeal", course.revision().unwrap()).unwrap()
}

fn with_grades() -> TestCourse {
    let course = TestCourse::with_week();
    for student in ["s1", "s2", "s3"] {
        course.give("week", student, 5.0);
    }
    course
}

#[test]
fn an_exception_over_the_models_grade_or_over_the_teachers_moves_no_other() {
    let course = with_grades();
    let before = course.graded();
    except(&course, "s0", 10.0);
    except(&course, "s1", 9.0);
    except(&course, "s1", 10.0);

    let after = course.graded();
    let mut moved: Vec<&str> =
        after.results().moves_from(before.results()).iter().map(|moved| &*moved.work.submission.id).collect();
    moved.sort_unstable();
    assert_eq!(moved, ["s0", "s1"]);
    assert_eq!(course.given("week", "s0"), (10.0, "teacher"));
    assert!(after.result("week").unwrap().queue().all(|queued| *queued.work.submission.id != *"s0"));
}

#[test]
fn saving_a_grade_again_as_an_exception_puts_the_others_back_and_can_be_undone() {
    let course = with_grades();
    let before = course.graded();
    let moves = || course.graded().results().moves_from(before.results()).len();
    course.give("week", "s0", 7.0);
    let as_ordinary = moves();
    assert!(as_ordinary > 10);

    let exception = except(&course, "s0", 7.0);
    assert_eq!(moves(), 1);
    course.commit(&course.plan_take_back(exception).unwrap());
    assert_eq!(moves(), as_ordinary);
}
