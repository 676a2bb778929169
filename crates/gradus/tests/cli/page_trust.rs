//! The page claims no more than it knows, and lets the teacher defend each grade.

use crate::support::class::{TestCourse, naming, week};
use crate::support::rows;

/// The mean of the reviews of a student of `week(1)`.
fn peer_mean(student: usize) -> f64 {
    let reviews = rows(&week(1));
    let own = reviews.iter().filter(|review| review["submission"] == format!("s{student}"));
    own.map(|review| review["grade"].parse::<f64>().unwrap()).sum::<f64>() / 3.0
}

/// The teacher has graded `s0` to `s11`, close to the peers.
fn checked_course() -> TestCourse {
    let course = TestCourse::with_week();
    for student in 0..12 {
        course.give("week", &format!("s{student}"), &format!("{:.0}", peer_mean(student)));
    }
    course.wait_until_fitted();
    course
}

#[test]
fn each_week_has_its_own_verdict_in_the_page_the_report_and_the_table() {
    let course = checked_course();
    course.add(&[("later.csv", &naming("later", &week(2)))], &[("max", "10")]);
    for (name, headline, word) in
        [("week", "Checked against your grades", "checked"), ("later", "Unchecked: do not", "unchecked")]
    {
        for page in ["class?", "queue?", "publish?", "download?what=report&"] {
            course.get(&format!("{page}a={name}")).assert_has(&[headline]);
        }
        assert!(
            rows(&course.get(&format!("download?what=grades&a={name}")).body).iter().all(|row| row["verdict"] == word)
        );
        assert!(course.sandbox.ok("grade course").err.contains(&format!("{name}: {headline}")));
    }
    course.get("class?a=later").assert_shows(&["Expected error unknown"]);
    assert!(!course.get("queue?a=later").body.contains("you can publish"));
}

#[test]
fn publishing_what_is_not_checked_takes_a_tick_and_the_log_says_so() {
    let course = TestCourse::with_week();
    let preview = course.get("release");
    preview.assert_shows(&["Unchecked", "Grade 10 more"]);
    let refused = course.submit(&preview, "release", &[]);
    assert_eq!((refused.status, course.source("week", "s0").as_str()), (422, "model"));

    course.submit(&refused, "release", &[("accept", "yes")]).assert_shows(&["Published 20 grades"]);
    course.get("log").assert_shows(&["20 grades, though unchecked"]);

    let checked = checked_course();
    checked.submit(&checked.get("release"), "release", &[]).assert_shows(&["Published 20 grades"]);
}

#[test]
fn a_slip_is_asked_about_as_it_is_typed_and_listed_until_it_is_corrected() {
    let course = checked_course();
    let best = (12..20).max_by(|&a, &b| peer_mean(a).total_cmp(&peer_mean(b))).unwrap();
    let asked = course.submit(&course.get(&format!("queue?s=s{best}")), "grade", &[("grade", "0.8")]);
    asked.assert_shows(&["Saved 0.8", "Did you mean 0.8?"]);
    course.wait_until_fitted();
    for page in ["class", "queue", "publish"] {
        course.get(page).assert_shows(&[&format!("reviews suggest for s{best} (0.80)")]);
    }

    let corrected = course.submit(&course.follow(&asked, "Change it"), "grade", &[("grade", "8")]);
    course.wait_until_fitted();
    assert!(!corrected.text().contains("Did you mean") && !course.get("class").body.contains("id=\"slips\""));
    assert_eq!(course.grade("week", &format!("s{best}")), 8.0);
}

#[test]
fn an_exception_moves_no_other_grade_and_is_not_taken_for_a_slip() {
    let course = checked_course();
    let mut expected = course.grades("week");
    let saved = course.submit(&course.student("week", "s15"), "override", &[("grade", "0"), ("exception", "yes")]);
    saved.assert_shows(&["Saved 0 for s15, as an exception"]);
    expected.insert("s15".to_owned(), (0.0, "teacher".to_owned()));
    assert_eq!(course.grades("week"), expected);
    assert!(!course.get("class").body.contains("id=\"slips\""));

    let page = course.student("week", "s15");
    page.assert_shows(&["gave 0 as an exception"]);
    assert!(page.form("override").fields.contains(&("exception".to_owned(), "yes".to_owned())));
    // A slow machine does not wait for the count.
    let notice = course.give("week", "s16", "6").text();
    assert!(notice.contains("other grades, by up to") || notice.contains("may move"), "{notice}");
}

#[test]
fn a_review_or_a_grader_is_struck_out_after_a_preview_and_restored() {
    let course = checked_course();
    let before = course.grades("week");
    let grader_page = || {
        course.wait_until_fitted();
        course.get("grader?g=s1")
    };
    let page = grader_page();
    page.assert_has(&["<svg", "your grade"]);
    let evidence = page.table("list");
    assert_eq!(evidence.iter().map(|row| row[0].as_str()).collect::<Vec<_>>(), ["s0", "s14", "s9"]);
    assert_eq!(evidence[0][4], format!("{:.0}", peer_mean(0)));

    let preview = course.get(&page.links("Strike out…")[1]);
    preview.assert_shows(&["Strike out the review of s14 by s1?", "s14 goes from"]);
    course.confirm(&preview, &[]);
    course.student("week", "s14").assert_shows(&["which you have struck out"]);
    course.confirm(&course.follow(&grader_page(), "Strike out all…"), &[]);
    grader_page().assert_shows(&["You have struck out all their reviews"]);
    assert_eq!(course.follow(&course.get("graders"), "s1").status, 200);

    course.confirm(&course.follow(&grader_page(), "Restore…"), &[]).assert_shows(&["s1 as a grader"]);
    for _ in 0..2 {
        course.confirm(&course.follow(&grader_page(), "Restore…"), &[]);
    }
    assert_eq!(course.grades("week"), before);
}
