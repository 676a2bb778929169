//! Assistants on the page: what their links allow, and how the queue is shared.

use std::collections::HashSet;

use crate::support::class::{STUDENTS, TestCourse};
use crate::support::{Reply, Server};

fn grade(server: &Server, page: &Reply, grade: &str) -> Reply {
    server.submit(page, "grade", &[("grade", grade)])
}

#[test]
fn an_assistant_grades_and_undoes_their_own_and_can_do_nothing_else() {
    let course = TestCourse::with_week();
    let teachers_step = course.give("week", "s1", "9").form("undo").fields[0].1.clone();
    let tam = course.invite(&[("name", "Tam")]);
    assert_eq!(course.post("invite", &[("name", "tam")]).status, 422);
    for route in [
        "class",
        "student?s=s1",
        "log",
        "files",
        "staff",
        "totals",
        "download?what=grades",
        "release",
        "remove?import=1",
    ] {
        assert_eq!(tam.get(route).status, 403, "{route}");
    }
    for route in ["upload", "release", "override", "invite", "adjust", "remove-assignment"] {
        assert_eq!(tam.post(route, &[]).status, 403, "{route}");
    }

    let first = tam.get("");
    let student = first.field("s").to_owned();
    for refused in [
        tam.post("undo", &[("change", &teachers_step), ("back", "log")]),
        tam.post("take-back", &[("change", "1")]),
        tam.get("take-back?change=1&only=yes&a=week&s=s1&back=student"),
        tam.get("queue?s=s1"),
        tam.post("grade", &[("s", "s1"), ("grade", "2"), ("seen", "99")]),
        tam.post("grade", &[("s", "s1"), ("grade", "2"), ("seen", "99"), ("second", "yes")]),
        tam.submit(&first, "grade", &[("grade", "2"), ("exception", "yes")]),
    ] {
        assert!(refused.status >= 400 && !refused.text().contains("week.csv"), "{}", refused.text());
    }
    assert_eq!(course.grade("week", "s1"), 9.0);

    let saved = grade(&tam, &first, "3");
    course.student("week", &student).assert_shows(&["Tam gave 3"]);
    tam.submit(&saved, "undo", &[]).assert_shows(&["Undone"]);
    assert_eq!(course.source("week", &student), "model");

    grade(&tam, &tam.get("queue"), "4");
    course.confirm(&course.follow(&course.get("staff"), "Revoke…"), &[]);
    assert_eq!(tam.get("queue").status, 403);
    assert_eq!(course.grades("week").values().filter(|(_, source)| source == "teacher").count(), 2);
}

#[test]
fn no_two_get_the_same_work_but_a_second_marker_whose_mark_changes_no_grade() {
    let course = TestCourse::with_week();
    let staff = [course.invite(&[("name", "Tam")]), course.invite(&[("name", "Uma"), ("second", "yes")])];
    let mut pages = staff.each_ref().map(|assistant| assistant.get("queue"));
    let mut shown = HashSet::from([course.get("queue").field("s").to_owned()]);
    let mut marked_twice = Vec::new();
    for _ in 0..5 {
        for (index, page) in pages.iter_mut().enumerate() {
            if !shown.insert(page.field("s").to_owned()) {
                page.assert_shows(&["Another has graded this"]);
                marked_twice.push(page.field("s").to_owned());
            }
            *page = grade(&staff[index], page, ["6", "2"][index]);
            course.wait_until_fitted();
        }
    }
    assert!(shown.len() == 10 && shown.len() < STUDENTS && marked_twice.len() == 1, "{shown:?}");
    assert_eq!(course.grade("week", &marked_twice[0]), 6.0);
    course.student("week", &marked_twice[0]).assert_shows(&["Uma gave 2 as a second marker"]);
}

#[test]
fn a_moderated_grade_stays_once_it_is_published() {
    let course = TestCourse::with_week();
    let tam = course.invite(&[("name", "Tam")]);
    for student in 0..8 {
        course.give("week", &format!("s{student}"), "7");
        grade(&tam, &tam.get(&format!("queue?s=s{}", student + 10)), "3");
    }
    let preview = course.ask(&course.get("staff"), "moderate", &[("standard", "teacher")]);
    course.confirm(&preview, &[]);
    let moderated = course.grade("week", "s10");
    assert!(moderated > 5.5, "{moderated}");
    course.student("week", "s10").assert_shows(&["this marker marks lower"]);

    course.publish("week");
    course.give("week", "s8", "10");
    assert_eq!(course.grade("week", "s10"), moderated);
    assert!(course.get("publish").text().contains("Publish 1 new"));
    grade(&tam, &tam.get("queue?s=s10"), "1");
    assert!(course.grade("week", "s10") < moderated - 1.0, "a new mark outranks it");
}
