//! Any decision can be taken back on its own, and restored.

use gradus_course::{Action, CourseError, PublishScope};
use gradus_grade::Query;

use crate::support::{TestCourse, draft};

#[test]
fn an_override_is_taken_back_under_later_grades_of_others_and_then_redone() {
    let course = TestCourse::with_week();
    let overridden = course.give("week", "s0", 2.0);
    for student in ["s1", "s2", "s3"] {
        course.give("week", student, 6.0);
    }
    let undone = course.commit(&course.plan_take_back_for(overridden, "week", "s0").unwrap());
    assert_eq!([course.given("week", "s0").1, course.given("week", "s3").1], ["model", "teacher"]);
    assert!(matches!(course.plan_take_back(overridden), Err(CourseError::Conflict(_))));

    let redone = course.commit(&course.plan_take_back(undone).unwrap());
    assert_eq!(course.given("week", "s0"), (2.0, "teacher"));
    course.commit(&course.plan_take_back(redone).unwrap());
    let actions: Vec<Action> = course.history("week", "s0").unwrap().iter().map(|line| line.decision.action).collect();
    assert_eq!(actions, [Action::Undid, Action::Redid, Action::Undid, Action::Graded]);
}

#[test]
fn neither_undo_nor_redo_goes_over_a_later_grade_of_the_same_work() {
    let course = TestCourse::with_week();
    let mine = course.give("week", "s0", 2.0);
    let theirs = course.give("week", "s0", 9.0);
    assert!(matches!(course.plan_take_back(mine), Err(CourseError::Conflict(_))));

    let undone = course.commit(&course.plan_take_back(theirs).unwrap());
    course.give("week", "s0", 5.0);
    assert!(matches!(course.plan_take_back(undone), Err(CourseError::Conflict(_))));
    assert_eq!(course.given("week", "s0").0, 5.0);
}

#[test]
fn taking_back_a_published_grade_of_the_teachers_says_that_the_student_keeps_it() {
    let course = TestCourse::with_week();
    let typed = course.give("week", "s0", 2.0);
    assert!(!course.plan_take_back(typed).unwrap().touches_published());
    course.release("week", PublishScope::Pending);

    let plan = course.plan_take_back(typed).unwrap();
    assert!(plan.touches_published());
    assert_eq!((plan.changes()[0].now, plan.changes()[0].after().unwrap().value), (None, 2.0));
    course.commit(&plan);
    assert_eq!(course.given("week", "s0"), (2.0, "published"));
}

#[test]
fn a_grade_is_not_saved_over_one_that_came_unseen() {
    let course = TestCourse::with_week();
    let seen = course.revision().unwrap();
    course.give("week", "s0", 2.0);
    course.add(&draft(&[("mine.csv", "submission,grade\ns1,7\n")]));
    for student in ["s0", "s1"] {
        assert!(matches!(course.grade("week", student, 5.0, "", seen), Err(CourseError::Conflict(_))));
    }
    course.grade("week", "s2", 5.0, "", seen).unwrap();
}

#[test]
fn the_log_is_searched_by_name_and_reason_in_any_order_and_without_accents() {
    let course = TestCourse::with_week();
    course.add(&draft(&[("class.csv", "id,name,group\ns0,Zoë Ångström,\n")]));
    let appeal = course.grade("week", "s0", 2.0, "Appeal upheld", 2).unwrap();
    course.give("week", "s1", 2.0);
    for words in ["angstrom zoe", "upheld appeal"] {
        let found = course.search_log(&Query::new(words)).unwrap();
        assert_eq!(found.iter().map(|entry| entry.revision).collect::<Vec<_>>(), [appeal], "{words}");
    }
}
