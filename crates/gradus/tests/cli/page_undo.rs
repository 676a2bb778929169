//! Undo and Redo: they act on the tab's own steps, and ask before they bear on a published grade.

use crate::support::class::TestCourse;
use crate::support::{Browser, CTRL_Y, CTRL_Z, ENTER};

#[test]
fn without_a_script_the_page_after_a_step_undoes_and_redoes_that_step() {
    let course = TestCourse::with_week();
    let saved = course.submit(&course.get("queue?s=s0"), "grade", &[("grade", "7")]);
    course.give("week", "s1", "3");

    let undone = course.submit(&saved, "undo", &[]);
    undone.assert_shows(&["Undone: s0 has no grade of yours"]);
    assert_eq!(
        [undone.field("s"), &course.source("week", "s0"), &course.source("week", "s1")],
        ["s0", "model", "teacher"]
    );
    let redone = course.submit(&undone, "redo", &[]);
    redone.assert_shows(&["Redone: s0 has your 7 again"]);

    course.publish("week");
    let question = course.submit(&redone, "undo", &[]);
    question.assert_shows(&["Take back the grade 7 for s0?", "The published grade, 7, stays"]);
    assert_eq!(course.source("week", "s0"), "teacher");
    course.confirm(&question, &[]).assert_shows(&["Undone", "The published grade, 7, stays"]);
    assert_eq!(course.grades("week")["s0"], (7.0, "published".to_owned()));
}

#[test]
fn undoing_more_than_one_grade_is_previewed() {
    let course = TestCourse::with_week();
    let preview = course.submit(&course.publish("week"), "undo", &[]);
    preview.assert_shows(&["Take back the publication of week?", "Grades that change: 20"]);
    let undone = course.confirm(&preview, &[]);
    assert_eq!(course.source("week", "s0"), "model");
    course.confirm(&course.submit(&undone, "redo", &[]), &[]).assert_shows(&["Redone"]);
    assert_eq!(course.source("week", "s0"), "published");
}

/// Grades the student on screen, and gives their name.
fn type_grade(browser: &Browser, grade: &str) -> String {
    let student = browser.text("#work");
    browser.press(&format!("{grade}{ENTER}"));
    student
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn ctrl_z_undoes_the_tabs_own_steps_and_ctrl_y_redoes_them() {
    let course = TestCourse::with_week();
    let browser = Browser::start(&course.sandbox);
    course.give("week", "s0", "9");
    browser.open(&course.url("queue"));
    browser.type_keys(CTRL_Z);
    browser.wait_until_idle();
    assert_eq!(course.source("week", "s0"), "teacher", "a new tab has nothing to undo");

    let first = type_grade(&browser, "1");
    let second = type_grade(&browser, "2");
    course.give("week", "s0", "8");
    browser.go_to_tab("class");
    browser.go_to_tab("queue");
    for student in [&second, &first] {
        browser.press(CTRL_Z);
        assert_eq!([browser.text("#work"), course.source("week", student)], [student, "model"]);
    }
    assert_eq!(course.grade("week", "s0"), 8.0);

    browser.reload();
    browser.press(CTRL_Y);
    browser.check_page("redone");
    assert_eq!((course.grade("week", &first), course.source("week", &second)), (1.0, "model".to_owned()));

    // A new step ends the redoing. One that another tab has overridden is refused, and makes way for the one before.
    let third = type_grade(&browser, "3");
    assert_eq!(browser.evaluate("document.querySelector('#redo').form.hidden"), true);
    course.give("week", &third, "4");
    browser.press(CTRL_Z);
    browser.assert_shows(&["There is a later grade"]);
    browser.press(CTRL_Z);
    assert_eq!((course.grade("week", &third), course.source("week", &first)), (4.0, "model".to_owned()));
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn ctrl_z_asks_if_the_grade_is_published_and_leaves_other_fields_their_own_undo() {
    let course = TestCourse::with_week();
    let browser = Browser::start(&course.sandbox);
    browser.open(&course.url("queue"));
    let student = type_grade(&browser, "1");
    course.publish("week");

    browser.press(CTRL_Z);
    browser.assert_shows(&["students have seen", "The published grade, 1, stays"]);
    browser.check_page("undo-published");
    browser.fill("[name=note]", "Mistyped");
    browser.type_keys(CTRL_Z);
    assert_ne!(browser.value("[name=note]"), "Mistyped");
    browser.follow("#cancel");
    assert_eq!(course.source("week", &student), "teacher");

    browser.press(CTRL_Z);
    browser.follow("#confirm");
    assert_eq!([browser.text("#work"), course.source("week", &student)], [&student, "published"]);
    browser.press(CTRL_Y);
    browser.follow("#confirm");
    assert_eq!(course.source("week", &student), "teacher");
}
