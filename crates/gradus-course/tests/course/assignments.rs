//! Renaming, joining and removing assignments.

use gradus_course::{CourseError, PublishScope};

use crate::support::{STUDENTS, TestCourse, draft, draft_on, naming, reviews_of, week};

#[test]
fn a_renamed_assignment_keeps_its_grades_and_frees_its_name() {
    let course = TestCourse::empty();
    course.add(&draft(&[("export.csv", &naming("Workshop", &week(1)))]));
    let seen = course.give("Workshop", "s0", 2.0);
    let renamed = course.commit(&course.plan_rename("Workshop", " Week 1 ").unwrap());
    assert_eq!(course.history("Week 1", "s0").unwrap()[0].decision.assignment, "Week 1");

    course.add(&draft(&[("export.csv", &naming("Workshop", &week(2)))]));
    assert_eq!(course.names(), ["Week 1", "Workshop"]);
    assert_eq!([course.given("Week 1", "s0").1, course.given("Workshop", "s0").1], ["teacher", "model"]);
    assert!(matches!(course.grade("Workshop", "s1", 5.0, "", seen), Err(CourseError::Conflict(_))));
    for clash in
        [course.plan_rename("Workshop", "Week 1"), course.plan_take_back(renamed), course.plan_rename("Workshop", "")]
    {
        assert!(matches!(clash, Err(CourseError::Invalid(_))));
    }
}

#[test]
fn joined_assignments_part_again_each_with_its_own_grades() {
    let course = TestCourse::empty();
    for (name, students) in [("first", 0..10), ("second", 10..STUDENTS)] {
        let mut half = draft_on(10.0, &[("half.csv", &reviews_of(students, 1, 10))]);
        half.assignment = Some(name.to_owned());
        course.add(&half);
    }
    course.give("second", "s10", 2.0);
    let plan = course.plan_join("second", "first").unwrap();
    assert!(plan.changes().is_empty());
    let joined = course.commit(&plan);
    assert_eq!(course.names(), ["first"]);
    assert_eq!(course.history("first", "s10").unwrap().len(), 1);

    course.give("first", "s11", 3.0);
    course.release("first", PublishScope::Pending);
    let parting = course.plan_take_back(joined).unwrap();
    assert!(parting.changes().is_empty());
    course.commit(&parting);
    assert_eq!(course.given("second", "s11"), (3.0, "teacher"));
    assert_eq!([course.given("second", "s12").1, course.given("first", "s0").1], ["published"; 2]);
}

#[test]
fn a_join_previews_the_grades_that_it_replaces_and_needs_one_scale_for_the_peers() {
    let course = TestCourse::with_week();
    let mut double = draft(&[("week.csv", &week(1))]);
    double.assignment = Some("double".to_owned());
    course.add(&double);
    course.give("week", "s0", 2.0);
    course.give("double", "s0", 8.0);
    let plan = course.plan_join("double", "week").unwrap();
    assert_eq!((plan.changes()[0].was.unwrap().value, plan.changes()[0].now.unwrap().value), (2.0, 8.0));
    course.commit(&plan);
    assert_eq!(course.peer_grades("week", "s0").len(), 3);

    course.add(&draft_on(100.0, &[("percent.csv", &reviews_of(0..STUDENTS, 3, 100))]));
    assert!(matches!(course.plan_join("percent", "week"), Err(CourseError::Invalid(_))));
}

#[test]
fn a_removed_assignment_leaves_the_others_of_its_file_and_can_come_back() {
    let course = TestCourse::empty();
    let both = naming("one", &week(1)) + naming("two", &week(2)).split_once('\n').unwrap().1;
    course.add(&draft(&[("term.csv", &both)]));
    course.release("two", PublishScope::Pending);
    let published = course.given("two", "s0");

    let plan = course.plan_removal("two").unwrap();
    assert_eq!(plan.changes().len(), STUDENTS);
    let removed = course.commit(&plan);
    assert_eq!(course.names(), ["one"]);
    course.commit(&course.plan_take_back(removed).unwrap());
    assert_eq!(course.given("two", "s0"), published);
}
