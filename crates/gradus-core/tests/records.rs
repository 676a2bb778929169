//! Records, rounding and letters.

use gradus_core::records::{Assignment, Person, Points, Records, Review, StaffGrade, Work};
use gradus_core::rounding::{Step, convert, two_decimals};
use gradus_core::{ClassError, LetterScale, Scale};

fn reviewed(reviews: &[(&str, &str, Option<f64>)]) -> Assignment {
    let mut assignment = Assignment::new(Scale::TEN);
    for &(submission, grader, grade) in reviews {
        assignment.submission_mut(submission).set_review(Review::new(grader, grade));
    }
    assignment
}

fn grades_of(assignment: &Assignment, submission: &str) -> Vec<f64> {
    assignment.submissions[submission].reviews.iter().filter_map(|review| review.grade).collect()
}

#[test]
fn a_later_file_replaces_and_withdraws_reviews_and_keeps_the_rest() {
    let mut assignment = reviewed(&[("a", "b", Some(1.0)), ("a", "c", Some(2.0)), ("a", "d", Some(3.0))]);
    assignment.submission_mut("a").work = Some(Work::new("Words."));
    assignment.update(&reviewed(&[("a", "b", Some(9.0)), ("a", "c", None)]));
    assert_eq!(grades_of(&assignment, "a"), [9.0, 3.0]);
    assert!(assignment.submissions["a"].work.is_some());
}

#[test]
fn a_groups_members_become_one_submission_unless_they_were_graded_apart() {
    let groups = [("a".into(), "red".into()), ("b".into(), "red".into())];
    let mut alike = reviewed(&[("a", "x", Some(7.0)), ("a", "y", Some(5.0)), ("b", "x", Some(7.0)), ("b", "y", None)]);
    alike.groups = groups.clone().into();
    alike.form_groups().unwrap();
    assert_eq!(alike.submissions.len(), 1);
    assert_eq!(grades_of(&alike, "red"), [7.0, 5.0]);
    assert_eq!(alike.submissions["red"].authors, ["a".into(), "b".into()]);

    let mut apart = reviewed(&[("a", "x", Some(7.0)), ("b", "x", Some(8.0))]);
    apart.groups = groups.into();
    assert_eq!(apart.form_groups().unwrap_err().grader.as_deref(), Some("x"));
}

#[test]
fn a_class_has_the_peer_reviewed_assignments_and_checks_their_grades() {
    let mut records = Records::default();
    *records.assignment_mut("talk") = reviewed(&[("a", "b", Some(7.0)), ("a", "a", Some(9.0)), ("b", "a", None)]);
    let essays = records.assignment_mut("essay");
    essays.has_essays = true;
    essays.submission_mut("a").work = Some(Work::new("Words."));

    let class = records.class(false).unwrap();
    assert_eq!(class.roster().submissions().len(), 2);
    assert_eq!(class.reviews().len(), 1);
    assert_eq!(records.class(true).unwrap().reviews().len(), 2);

    records.assignment_mut("talk").submission_mut("b").staff_grade = Some(StaffGrade::new(11.0).into());
    assert!(matches!(records.class(false), Err(ClassError::OffScale { .. })));
}

#[test]
fn a_submission_is_called_by_its_authors_names() {
    let mut records = Records::default();
    records.people.insert("7".into(), Person::named("Student Seven"));
    let mut assignment = Assignment::default();
    let mut title = |id: &str, authors: &[&str]| {
        let submission = assignment.submission_mut(id);
        submission.authors = authors.iter().map(|&author| author.into()).collect();
        records.submission_title(id, submission)
    };
    assert_eq!(title("7", &[]), "Student Seven");
    assert_eq!(title("work-1", &["7"]), "Student Seven");
    assert_eq!(title("work-2", &["8"]), "work-2 (8)");
    assert_eq!(title("red", &["7", "8"]), "red (Student Seven, 8)");
}

#[test]
fn any_summary_of_criteria_comes_back_as_it_was() {
    assert_eq!(Points::from_summary("Aim: 8; Style: plain: 6.5")[1], Points::new("Style: plain", Some(6.5)));
    for summary in ["", "Aim: 8; Style: 6.5", "Aim: 8.0", "good; clear: 3", "Aim: inf"] {
        assert_eq!(Points::summary(&Points::from_summary(summary)), summary);
    }
}

#[test]
fn a_half_is_rounded_away_from_zero() {
    let written = [4.125, 4.135, 1.005, -0.125, -0.001].map(two_decimals);
    assert_eq!(written, ["4.13", "4.14", "1.01", "-0.13", "0.00"]);
}

#[test]
fn a_step_must_fit_its_scale() {
    let twenty = Scale::new(0.0, 20.0).unwrap();
    for size in [50.0, 15.0, 0.0, -1.0, f64::NAN] {
        assert!(Step::new(size, twenty).is_err(), "{size}");
    }
    assert_eq!(Step::new(20.0, twenty).unwrap().nearest(11.0), 20.0);
    let step = Step::new(3.0, twenty).unwrap();
    assert_eq!([7.4, 7.5, 19.9].map(|grade| step.nearest(grade)), [6.0, 9.0, 20.0]);
    assert_eq!(step.outward((5.9, 6.1)), (3.0, 9.0));
    assert_eq!(convert(11.62, twenty, Scale::new(0.0, 100.0).unwrap()), 58.1);
}

#[test]
fn a_letter_is_the_nearest_or_the_highest_reached() {
    let even = LetterScale::evenly_spread(["bad", "good", "best"].map(str::to_owned).to_vec()).unwrap();
    assert_eq!([2.4, 2.6, 10.0].map(|grade| even.letter(grade, Scale::TEN)), ["bad", "good", "best"]);
    let cut = LetterScale::with_thresholds(vec![("A".to_owned(), 9.0), ("F".to_owned(), 1.0)]).unwrap();
    assert_eq!([0.0, 8.9, 9.0].map(|grade| cut.letter(grade, Scale::TEN)), ["F", "F", "A"]);
}
