//! Reviews can be struck out, and restored.

use gradus_course::CourseError;

use crate::support::{TestCourse, draft, draft_on, edited, naming, week};

#[test]
fn a_struck_review_counts_as_little_as_one_that_was_never_given() {
    let course = TestCourse::with_week();
    let with_review = course.graded();
    let strike = course.commit(&course.plan_strike_review("s1", "week", "s0").unwrap());
    let without = TestCourse::empty();
    without.add(&draft_on(10.0, &[("week.csv", &edited(&week(1), "s0,s1,", None))]));
    assert!(course.graded().results().moves_from(without.graded().results()).is_empty());
    assert!(!course.graded().results().moves_from(with_review.results()).is_empty());
    assert!(matches!(course.plan_strike_review("s1", "week", "s0"), Err(CourseError::Conflict(_))));

    course.commit(&course.plan_take_back_for(strike, "week", "s0").unwrap());
    assert!(course.graded().results().moves_from(with_review.results()).is_empty());
    assert_eq!(course.strikes("s1").unwrap(), []);
}

#[test]
fn a_struck_grader_stays_so_in_a_corrected_file_and_counts_next_week() {
    let course = TestCourse::with_week();
    let strike = course.commit(&course.plan_strike_grader("s1").unwrap());
    course.add(&draft(&[("week (1).csv", &edited(&week(1), "s0,s1,", Some("0")))]));
    course.add(&draft_on(10.0, &[("later.csv", &naming("later", &week(2)))]));
    let counts = || {
        [
            course.peer_grades("week", "s0").len(),
            course.peer_grades("week", "s9").len(),
            course.peer_grades("later", "s0").len(),
        ]
    };
    assert_eq!(counts(), [2, 2, 3]);

    course.commit(&course.plan_take_back_for(strike, "week", "s0").unwrap());
    assert_eq!(counts(), [3, 2, 3]);
    assert_eq!(course.peer_grades("week", "s0")[0], 0.0);
    assert_eq!(course.strikes("s1").unwrap()[0].reviews.len(), 2);
    course.commit(&course.plan_take_back(strike).unwrap());
    assert_eq!(counts(), [3, 3, 3]);
}

#[test]
fn work_with_every_review_struck_out_has_no_grade_and_comes_first_in_the_queue() {
    let course = TestCourse::with_week();
    for grader in ["s1", "s7", "s12"] {
        course.commit(&course.plan_strike_grader(grader).unwrap());
    }
    assert_eq!(course.result("week", "s0").given, None);
    let snapshot = course.graded();
    assert_eq!(&*snapshot.result("week").unwrap().queue().next().unwrap().work.submission.id, "s0");
}
