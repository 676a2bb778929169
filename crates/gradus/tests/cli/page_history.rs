//! Publishing on the page: every change is previewed, goes into the student's history, and can be taken back.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use gradus_core::rounding::two_decimals;

use crate::support::class::{STUDENTS, TestCourse, edited, reviews, week};

/// A harsh teacher moves what the model would give nearly everyone.
fn grade_harshly(course: &TestCourse) {
    for student in 0..5 {
        course.give("week", &format!("s{student}"), "1");
    }
}

#[test]
fn replace_all_is_previewed_largest_first_and_each_change_can_be_taken_back_from_the_history() {
    let course = TestCourse::with_week();
    course.publish("week");
    let published = course.grades("week");
    grade_harshly(&course);

    let preview = course.follow(&course.get("publish"), "Replace all…");
    preview.assert_shows(&["grades that students have seen"]);
    let rows = preview.table("changes");
    let sizes: Vec<f64> = rows.iter().map(|row| row[4].parse::<f64>().unwrap().abs()).collect();
    assert!(sizes.is_sorted_by(|above, below| above >= below), "{sizes:?}");
    assert_eq!(course.grades("week")["s10"], published["s10"], "a preview changes nothing");
    course.confirm(&preview, &[("note", "A second look")]);

    let [student, _, before, after, ..] = &rows.iter().find(|row| row[0] == "s10").unwrap()[..] else { panic!() };
    let page = course.student("week", student);
    page.assert_shows(&[&format!("Published grade: {before} → {after}"), "teacher published", "Why: A second look"]);
    let others = course.grades("week");
    let take_back = course.follow(&page, "Take back…");
    assert_eq!(take_back.table("changes").len(), 1);
    course.confirm(&take_back, &[("note", "Promised")]).assert_shows(&["taken back", "Why: Promised"]);
    assert_eq!(course.grades("week")["s10"], published["s10"]);
    assert_eq!(course.grades("week")["s11"], others["s11"]);

    // The whole publication, from the log.
    let log = course.get("log?q=second+look");
    let decision = course.follow(&log, &log.table("list")[0][0]);
    assert_eq!(decision.table("changes"), rows);
    course.confirm(&course.follow(&decision, "Take back…"), &[]);
    assert_eq!(course.grades("week")["s11"], published["s11"]);
}

#[test]
fn a_file_that_changes_a_published_students_grade_is_previewed_and_can_be_taken_back() {
    let course = TestCourse::with_week();
    course.publish("week");
    let published = course.grade("week", "s3");

    let draft = course.drop_files(&[("mine.csv", "submission,grade\ns3,0.5\n")]);
    draft.assert_shows(&["grades that students have seen"]);
    assert_eq!(draft.table("changes")[0][..4], ["s3", "week", &two_decimals(published), "0.50"]);
    course.press_add(&draft, &[("note", "Copied")]);

    let page = course.student("week", "s3");
    page.assert_shows(&["Your grade: none → 0.50", "imported mine.csv", "Why: Copied", "The published grade is still"]);
    course.confirm(&course.follow(&page, "Take back…"), &[]);
    assert_eq!(course.grades("week")["s3"], (published, "published".to_owned()));
}

#[test]
fn the_list_and_the_counts_are_exactly_what_changes() {
    /// More than the rows of two pages.
    const CLASS_SIZE: usize = 230;
    let course = TestCourse::empty();
    course.add(&[("week.csv", &reviews(0..CLASS_SIZE, CLASS_SIZE, 1, 10))], &[("max", "10")]);
    course.publish("week");
    let before = course.grades("week");
    grade_harshly(&course);

    let publish = course.get("publish");
    let preview = course.follow(&publish, "Replace all…");
    let listed: BTreeSet<String> = course.all_rows(&preview, "changes").into_iter().map(|row| row[0].clone()).collect();
    let count = listed.len();
    assert!(count > 200, "{count}");
    publish.assert_shows(&[&format!("would change {count}.")]);
    preview.assert_shows(&[&format!("Grades that change: {count}")]);
    course.confirm(&preview, &[]).assert_shows(&[&format!("Published {count} grades")]);

    let changed = course.grades("week").into_iter().filter(|(student, (grade, _))| *grade != before[student].0);
    assert_eq!(changed.map(|(student, _)| student).collect::<BTreeSet<_>>(), listed);
}

#[test]
fn a_preview_that_is_out_of_date_changes_nothing_and_is_shown_anew() {
    let course = TestCourse::with_week();
    let preview = course.get("release");
    course.give("week", "s0", "1");
    let renewed = course.submit(&preview, "release", &[("note", "Friday")]);
    assert_eq!(renewed.status, 409);
    renewed.assert_shows(&["Check this new preview"]);
    assert_eq!((course.source("week", "s1"), renewed.field("note")), ("model".to_owned(), "Friday"));
    course.confirm(&renewed, &[]);
    assert_eq!(course.source("week", "s1"), "published");
}

#[test]
fn a_post_without_a_fingerprint_does_what_it_did() {
    let course = TestCourse::with_week();
    assert_eq!(course.post("release", &[("a", "week"), ("seen", "0")]).status, 409);
    course.post("release", &[("a", "week"), ("seen", "1")]).assert_shows(&["Published 20 grades"]);
    course.give("week", "s0", "1");
    course.post("release", &[("a", "week"), ("seen", "3"), ("afresh", "yes")]).assert_shows(&["Published "]);
    course.post("undo", &[("change", "3")]).assert_shows(&["Undone", "The published grade, 1, stays"]);

    let draft = course.drop_files(&[("next.csv", &week(2).replace("grader", "By"))]);
    let choices = [("id", draft.field("id")), ("name", "two"), ("part", "Peer reviews"), ("column-grader", "By")];
    course.post("settle", &choices).assert_shows(&["Added 60 peer reviews"]);
    course.post("remove", &[("import", "1")]).assert_shows(&["Removed"]);
    assert_eq!(course.assignment_names(), ["two"]);
}

fn explanations(course: &TestCourse) -> Vec<String> {
    let bytes = course.get("download?what=explanations&a=week").bytes;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut texts = vec![String::new(); archive.len()];
    for (index, text) in texts.iter_mut().enumerate() {
        archive.by_index(index).unwrap().read_to_string(text).unwrap();
    }
    texts
}

#[test]
fn the_explanations_stay_as_they_were_published_when_another_week_comes() {
    let course = TestCourse::with_week();
    course.publish("week");
    let published = explanations(&course);
    let before = course.student("week", "s0").text();
    course.add(&[("next.csv", &week(2))], &[]);
    assert_ne!(course.student("week", "s0").text(), before, "the second week moves the model");
    assert_eq!((explanations(&course), published.len()), (published.clone(), STUDENTS));
    course.student("week", "s0").assert_shows(&["The explanation that was published", "Reviewer 1"]);
}

#[test]
fn an_override_is_taken_back_on_its_own_after_others_were_graded() {
    let course = TestCourse::with_week();
    course.submit(&course.student("week", "s0"), "override", &[("grade", "2"), ("note", "On appeal")]);
    for student in ["s1", "s2", "s3"] {
        course.give("week", student, "6");
    }
    let page = course.student("week", "s0");
    page.assert_shows(&["Your grade: none → 2.00", "teacher gave 2", "Why: On appeal", " UTC"]);
    let taken_back = course.confirm(&course.follow(&page, "Take back…"), &[]);
    taken_back.assert_shows(&["Your grade: 2.00 → none", "teacher took back 2"]);
    assert_eq!([course.source("week", "s0"), course.source("week", "s3")], ["model", "teacher"]);

    course.confirm(&course.follow(&taken_back, "Restore…"), &[]).assert_shows(&["teacher restored 2"]);
    assert_eq!(course.grade("week", "s0"), 2.0);
}

#[test]
fn the_report_and_the_list_of_files_have_the_skipped_rows_and_the_warnings() {
    let course = TestCourse::empty();
    let untidy = edited(&week(1), "s0,s1,", Some("")).replace("s19,s0,", "s19,S0,");
    course.add(&[("untidy.csv", &untidy)], &[]);
    for page in ["download?what=report", "files"] {
        course.get(page).assert_has(&["untidy.csv", "it has no grade", "count as two ids"]);
    }
    assert_eq!(course.follow(&course.get("files"), "untidy.csv").body, untidy, "the file is kept as it came");
}
