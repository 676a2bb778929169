//! An assignment's scales, rounding and name on the page, and joining and removing assignments.

use crate::exports::each;
use crate::support::class::{STUDENTS, TestCourse, reviews, week};
use crate::support::{Browser, ENTER};

/// A class on 0..20 in which `s0` has a typed 7, and all is published.
fn published_out_of_twenty() -> TestCourse {
    let course = TestCourse::empty();
    course.add(&[("week.csv", &reviews(0..STUDENTS, STUDENTS, 1, 20))], &[("max", "20")]);
    course.give("week", "s0", "7");
    course.publish("week");
    course
}

#[test]
fn a_new_scale_converts_every_grade_after_a_preview() {
    for by_table in [false, true] {
        let course = published_out_of_twenty();
        let published = course.grade("week", "s2");
        let old_form = course.get("queue?s=s5");
        let preview = if by_table {
            course.drop_files(&[("scales.csv", "assignment,min,max,teacher_min,teacher_max\nweek,0,20,0,100\n")])
        } else {
            course.ask(&course.get("settings"), "rescale", &[("teacher-max", "100")])
        };
        let rows = preview.table("changes");
        assert_eq!(rows.len(), STUDENTS + 1);
        assert!(rows.iter().any(|row| row[..4] == ["s0", "week", "7.00 of 20", "35.00 of 100"]), "{rows:?}");
        assert_eq!(course.grade("week", "s0"), 7.0);

        if by_table {
            course.add_draft(&preview)
        } else {
            course.confirm(&preview, &[])
        };
        assert_eq!(course.grade("week", "s0"), 35.0);
        assert!((course.grade("week", "s2") - 5.0 * published).abs() < 0.01);
        course.student("week", "s0").assert_shows(&["Your grade: 7.00 of 20 → 35.00 of 100"]);
        let refused = course.submit(&old_form, "grade", &[("grade", "7")]);
        refused.assert_shows(&["was not saved", "Your grade, 0 to 100"]);
    }
}

#[test]
fn a_new_scale_of_the_teachers_converts_grades_also_where_the_peers_scale_is_a_guess() {
    let course = TestCourse::empty();
    course.add(&[("week.csv", &week(1)), ("mine.csv", "submission,grade\ns1,6\n")], &[]);
    course.give("week", "s0", "7");
    course.publish("week");
    let published = course.grade("week", "s2");
    course.confirm(&course.ask(&course.get("settings"), "rescale", &[("teacher-max", "100")]), &[]);
    assert_eq!([course.grade("week", "s0"), course.grade("week", "s1")], [70.0, 60.0]);
    assert!((course.grade("week", "s2") - 10.0 * published).abs() < 0.01);
}

#[test]
fn a_gradebook_column_with_another_maximum_needs_no_change_of_scale() {
    let course = published_out_of_twenty();
    let students = each(0..STUDENTS, |number| format!("Someone {number},s{number},A,\n"));
    course.sandbox.write("book.csv", &format!("Student,ID,Section,week (11)\nPoints Possible,,,100\n{students}"));
    let filled = course.upload("fill?a=week", &course.sandbox, &["book.csv"]);
    course.follow(&filled, "Download the gradebook").assert_has(&["s0,A,35.00"]);

    // Moodle's gradebook does not state the maximum.
    let students = each(0..STUDENTS, |number| format!("s{number},-\n"));
    course.sandbox.write("book.csv", &format!("ID number,Assignment: week (Real)\n{students}"));
    let unconverted = course.upload("fill?a=week", &course.sandbox, &["book.csv"]);
    course.follow(&unconverted, "Download the gradebook").assert_has(&["s0,7.00"]);
    let converted = course.ask(&unconverted, "gradebook", &[("out-of", "100")]);
    course.follow(&converted, "Download the gradebook").assert_has(&["s0,35.00"]);
    for maximum in ["0", "NaN", "many"] {
        assert_eq!(course.ask(&converted, "gradebook", &[("out-of", maximum)]).link("Download the gradebook"), None);
    }
    assert_eq!(course.grade("week", "s0"), 7.0);
}

#[test]
fn the_teachers_grades_out_of_100_leave_the_peers_scale_alone() {
    let table = week(1);
    let peer_mean = |student: usize| {
        let marks = table.lines().filter_map(|line| line.strip_prefix(&format!("s{student},"))?.split_once(','));
        marks.map(|(_, mark)| mark.parse::<f64>().unwrap()).sum::<f64>() / 3.0
    };
    let mine = "submission,grade\n".to_owned() + &each(0..12, |n| format!("s{n},{}\n", (10.0 * peer_mean(n)).round()));

    let later = TestCourse::with_week();
    later.add(&[("mine.csv", &mine)], &[("max", "100")]);
    let together = TestCourse::empty();
    together.add(&[("week.csv", &table), ("mine.csv", &mine)], &[("max", "10"), ("teacher-max", "100")]);
    for course in [later, together] {
        let settings = course.get("settings");
        assert_eq!([settings.field("max"), settings.field("teacher-max")], ["10", "100"]);
        assert!((course.grade("week", "s15") - 10.0 * peer_mean(15)).abs() < 10.0);
    }
}

#[test]
fn grades_in_words_follow_the_assignments_scale() {
    let course = TestCourse::with_week();
    let draft = course.drop_files(&[("mine.csv", "submission,grade\ns0,good\ns1,best\n")]);
    draft.assert_shows(&["fill in “Grades that are words” below"]);
    course.add_draft(&course.ask(&draft, "draft", &[("labels", "poor,good,best")]));
    assert_eq!([course.grade("week", "s0"), course.grade("week", "s1")], [5.0, 10.0]);
}

#[test]
fn a_rounding_step_is_for_one_assignment_and_must_fit_its_scale() {
    let course = TestCourse::with_week();
    course.add(&[("next.csv", &week(2))], &[]);
    let unrounded = course.grades("week");
    let rounded = course.submit(&course.get("publish?a=next"), "round", &[("step", "1")]);
    assert_eq!([rounded.field("step"), course.get("publish?a=week").field("step")], ["1", ""]);
    assert!(course.grades("next").values().all(|(grade, _)| grade.fract() == 0.0));

    let refused = course.submit(&course.get("publish?a=week"), "round", &[("step", "50")]);
    assert_eq!(refused.status, 422);
    refused.assert_shows(&["too coarse for the scale", "5 or less"]);
    assert_eq!(course.grades("week"), unrounded);
}

#[test]
fn a_half_is_rounded_the_same_way_on_the_page_and_in_the_gradebook() {
    let course = TestCourse::with_week();
    course.give("week", "s0", "4.125").assert_shows(&["Saved 4.13"]);
    course.student("week", "s0").assert_shows(&["4.13 of 10", "none → 4.13"]);
    assert_eq!(course.get("class").table("list")[0][..2], ["s0", "4.13"]);
    assert!(course.get("release").table("changes").iter().any(|row| row[0] == "s0" && row[3] == "4.13"));
    let students = each(0..STUDENTS, |number| format!("Someone {number},s{number},A,\n"));
    course.sandbox.write("book.csv", &format!("Student,ID,Section,week (11)\n{students}"));
    assert_eq!(course.upload("fill?a=week", &course.sandbox, &["book.csv"]).table("list")[0][3], "4.13");
}

#[test]
fn an_assignment_is_renamed_joined_and_removed_and_each_can_be_taken_back() {
    let course = TestCourse::with_week();
    let resits = "submission,grader,grade\nr1,s1,4\nr2,s2,9\n";
    course.add(&[("resits.csv", resits)], &[("max", "10")]);
    course.give("week", "s0", "2");
    course.give("resits", "r1", "5");

    let clash = course.ask(&course.get("settings?a=week"), "rename", &[("name", "resits")]);
    assert_eq!((clash.status, clash.field("name")), (422, "resits"));
    course.confirm(&course.ask(&clash, "rename", &[("name", " essay ")]), &[]).assert_shows(&["Settings of essay"]);
    assert_eq!(course.grade("essay", "s0"), 2.0);
    assert_eq!(course.get("class?a=week").status, 404);

    course.confirm(&course.ask(&course.get("settings?a=resits"), "join", &[]), &[]);
    assert_eq!((course.assignment_names(), course.grade("essay", "r1")), (vec!["essay".to_owned()], 5.0));

    let removal = course.follow(&course.get("settings"), "Remove the assignment…");
    assert_eq!(removal.table("changes").len(), 2);
    course.confirm(&removal, &[]).assert_shows(&["Removed essay", "No class yet"]);

    for (search, link) in [("removed", "Restore…"), ("joined", "Take back…"), ("renamed", "Take back…")] {
        let log = course.get(&format!("log?q={search}"));
        course.confirm(&course.follow(&log, link), &[]);
    }
    assert_eq!(course.assignment_names(), ["week", "resits"]);
    assert_eq!([course.grade("week", "s0"), course.grade("resits", "r1")], [2.0, 5.0]);
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn the_settings_and_their_previews_work_in_a_browser() {
    let course = published_out_of_twenty();
    course.add(&[("next.csv", &week(2))], &[]);
    let browser = Browser::start(&course.sandbox);
    browser.open(&course.url("settings?a=week"));
    browser.check_page("settings");
    browser.fill("[name=teacher-max]", "100");
    browser.follow("#rescale");
    browser.check_page("rescale");
    browser.fill("[name=note]", "The faculty's scale");
    browser.follow("#confirm");
    browser.assert_shows(&["0 to 20 for the peers and 0 to 100 for you"]);
    browser.open(&course.url("student?a=week&s=s0"));
    browser.assert_shows(&["The faculty's scale"]);
    browser.check_page("history");
    browser.follow("#history small a");
    browser.check_page("decision");
    browser.go_to_tab("log");
    browser.check_page("decisions");

    // A maximum that is typed and not yet applied must not seem to hold for the download.
    let students = each(0..STUDENTS, |number| format!("s{number},-\n"));
    course.sandbox.write("book.csv", &format!("ID number,Assignment: week (Real)\n{students}"));
    browser.go_to_tab("publish");
    browser.choose_file(&course.sandbox, "book.csv");
    browser.fill("[name=out-of]", "10");
    assert!(!browser.text("main").contains("Download the gradebook"));
    browser.press(ENTER);
    browser.assert_shows(&["Download the gradebook", "3.50"]);
}
