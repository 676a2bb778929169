//! A teacher's way through the page, in a browser.

use std::io::Cursor;

use crate::browser::{Browser, CTRL_Z, DOWN, ENTER};
use crate::desk::{Desk, rows};
use crate::exports::each;
use crate::served::Served;

const MARKUP: &str = "<img src=x onerror=hacked=1> & 学生";

fn tab(browser: &Browser, page: &str) {
    browser.follow(&format!("nav a[href^='./{page}']"));
}

/// Writes a week's export, with no assignment and a header of its own. Gives the true grades.
fn export(desk: &Desk, week: u32) -> Vec<crate::desk::Row> {
    desk.ok(&format!("simulate --students 40 --reviews 4 --seed {week} --out sim"));
    let reviews = desk
        .read("sim/reviews.csv")
        .replace("hw1,", "")
        .replace("assignment,submission,grader,grade", "Student,By,Score");
    desk.write("export.csv", &(reviews + "s01,s40,\n").replace("s07", MARKUP));
    rows(&desk.read("sim/teacher.csv").replace("s07", MARKUP))
}

fn add_export(browser: &Browser, name: &str) {
    browser.run("document.querySelector('[name=column-grader]').value = 'By'");
    browser.fill("[name=name]", name);
    browser.follow("#again");
    browser.shows(&["160 peer reviews", "Skipped: 1", "row 162: it has no grade", "it is a guess"]);
    browser.look("read");
    browser.fill("[name=max]", "10");
    browser.follow("#add");
}

fn work_the_queue(browser: &Browser, grade_of: impl Fn(&str) -> String, count: usize) {
    for _ in 0..count {
        let name = browser.text("#work");
        browser.press(&format!("{}{ENTER}", grade_of(&name)));
        assert!(browser.text("#notice").contains(&format!("for {name}.")) && browser.text("#work") != name);
    }
}

/// Publishes, and checks the gradebook against the one that the commands fill in.
fn publish(browser: &Browser, desk: &Desk, assignment: &str, grading: &str) {
    tab(browser, "publish");
    browser.look(&format!("publish-{assignment}"));
    browser.follow("#publish");
    browser.choose_file(desk, "book.csv");
    browser.look("gradebook");
    let downloaded = String::from_utf8(browser.download("#download", "gradebook.csv")).unwrap();
    desk.ok(&format!("{grading} --out out"));
    let commands =
        desk.ok(&format!("export --grades out/grades.csv --gradebook book.csv --assignment {assignment}")).out;
    assert!(downloaded == commands && downloaded != desk.read("book.csv"), "{downloaded}\n{commands}");
    tab(browser, "publish");
    assert!(browser.download("#report", "report.html").starts_with(b"<!doctype html>"));
    let texts = zip::ZipArchive::new(Cursor::new(browser.download("#explanations", "explanations.zip"))).unwrap();
    assert_eq!(texts.len(), rows(&desk.read("out/grades.csv")).len());
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn a_teacher_goes_from_an_empty_course_through_two_weeks_and_essays() {
    let (desk, essays) = crate::essays::desk();
    let (served, browser) = (Served::start(&desk), Browser::start(&desk));
    let truth = export(&desk, 1);
    let ids = truth.iter().map(|row| &row["submission"]).chain(essays.iter().map(|essay| &essay.0));
    desk.write(
        "book.csv",
        &format!("Student,ID,Section,week1 (11),island (12)\n{}", each(ids, |id| format!("Someone,{id},A,,\n"))),
    );

    // 1. The example, and then a file of one's own.
    browser.open(&served.address);
    browser.look("empty");
    browser.follow("#example");
    browser.shows(&["hw1", "is invented", "checked against yours"]);
    browser.look("example");
    tab(&browser, "files");
    browser.drop_files(&desk, &["export.csv"]);
    browser.shows(&["export.csv, row 1: no column is called “grader”", "“Columns” below"]);
    browser.look("unread");
    add_export(&browser, "week1");

    // 2. The class.
    browser.shows(&["Do not rely on these grades yet", "grade 10 more", MARKUP]);
    browser.look("class");

    // 3. The queue, by keyboard alone.
    tab(&browser, "queue");
    let first = browser.text("#work");
    assert_eq!(
        browser
            .text(".work > section")
            .replace(&first, "")
            .replace("week1", "")
            .matches(char::is_numeric)
            .collect::<String>(),
        "010"
    );
    browser.press(DOWN);
    let second = browser.text("#work");
    browser.press(&format!("eleven{ENTER}"));
    browser.shows(&["Nothing was saved", &second]);
    browser.look("mistyped");
    browser.fill("#grade", "");
    browser.press(&format!("1{ENTER}"));
    browser.shows(&["The peers gave", "The model expected"]);
    browser.press(CTRL_Z);
    assert!(second != first && browser.text("#work") == second && browser.text("#notice").starts_with("Undone"));
    work_the_queue(&browser, |name| truth.iter().find(|row| row["submission"] == name).unwrap()["grade"].clone(), 11);
    browser.open(&format!("{}fitted", served.address));
    browser.open(&format!("{}queue", served.address));
    browser.shows(&["You have graded 11 of 40", "after 10 more"]);
    assert_eq!(browser.run("return document.querySelectorAll('aside svg').length"), 1);
    browser.look("queue");

    // 4. A student, an override, and a grader.
    tab(&browser, "class");
    browser.follow("tbody a");
    browser.shows(&[MARKUP, "How it adds up"]);
    browser.fill("[name=grade]", "9,5");
    browser.fill("[name=note]", "<b>On appeal</b>");
    browser.press(ENTER);
    browser.shows(&["teacher gave 9.5", "<b>On appeal</b>"]);
    browser.look("student");
    browser.follow("a[href^='./grader?']");
    let grader = browser.run("return location.href");
    assert_eq!(browser.text("#reviews"), "4");
    tab(&browser, "graders");
    browser.look("graders");

    // 5. Publishing.
    publish(&browser, &desk, "week1", "grade course");
    let published = desk.ok("grade course").out;
    browser.choose_file(&desk, "scored.csv");
    browser.shows(&["this is no gradebook"]);
    browser.look("no-gradebook");

    // 6. The same file again, the next week's, and essays.
    tab(&browser, "files");
    browser.drop_files(&desk, &["export.csv"]);
    browser.shows(&["nothing changes"]);
    assert_eq!(desk.ok("grade course").out, published);
    export(&desk, 2);
    tab(&browser, "files");
    browser.choose_file(&desk, "export.csv");
    add_export(&browser, "week2");
    browser.open(grader.as_str().unwrap());
    assert_eq!(browser.text("#reviews"), "8");
    browser.look("grader");
    let grades = |csv: &str| rows(csv).into_iter().take(40).map(|row| row["grade"].clone()).collect::<Vec<_>>();
    assert_eq!(grades(&desk.ok("grade course").out), grades(&published));

    let pasted = format!("{} {}", essays[59].1, desk.read("material.txt").lines().next().unwrap());
    desk.write("essays.csv", &desk.read("essays.csv").replace(&essays[59].1, &pasted));
    tab(&browser, "files");
    browser.drop_files(&desk, &["essays.csv", "scored.csv", "material.txt"]);
    browser.shows(&["give the scale"]);
    browser.fill("[name=name]", "island");
    browser.fill("[name=max]", "5");
    browser.press(ENTER);
    browser.shows(&["60 essays, 40 grades of yours"]);
    browser.follow("#add");
    browser.look("essays");
    browser.open(&format!("{}student?a=island&s=e00060", served.address));
    browser.shows(&["copied", "Covers", "Misses"]);
    browser.look("essay");
    tab(&browser, "queue");
    assert_eq!(browser.text(".essay"), pasted);
    work_the_queue(&browser, |name| essays.iter().find(|essay| essay.0 == name).unwrap().2.to_string(), 3);
    browser.look("essay-queue");
    publish(&browser, &desk, "island", "essays grade course");

    for page in ["files", "log", "missing"] {
        browser.open(&format!("{}{page}", served.address));
        browser.look(page);
        assert_eq!(browser.run("return !window.hacked && !document.querySelector('main img, main b')"), true);
    }
}
