//! A teacher's way through the page, in a browser.

use std::io::Cursor;

use crate::exports::each;
use crate::support::{Browser, CTRL_Z, DOWN, ENTER, Row, Sandbox, Server, rows};

/// A student's name that must stay text.
const MARKUP: &str = "<img src=x onerror=hacked=1> & 学生";

/// Writes a week's export, with no assignment and a header of its own. Gives the true grades.
fn write_export(sandbox: &Sandbox, week: u32) -> Vec<Row> {
    sandbox.ok(&format!("simulate --students 40 --reviews 4 --seed {week} --out sim"));
    let reviews = sandbox
        .read("sim/reviews.csv")
        .replace("hw1,", "")
        .replace("assignment,submission,grader,grade", "Student,By,Score");
    sandbox.write("export.csv", &(reviews + "s01,s40,\n").replace("s07", MARKUP));
    rows(&sandbox.read("sim/teacher.csv").replace("s07", MARKUP))
}

fn add_export(browser: &Browser, name: &str) {
    browser.run("document.querySelector('#role-0-1').value = 'grader'");
    browser.fill("[name=name]", name);
    browser.follow("#again");
    browser.assert_shows(&["160 peer reviews", "Skipped: 1", "row 162: it has no grade", "it is a guess"]);
    browser.check_page("read");
    browser.fill("[name=max]", "10");
    browser.follow("#again");
    browser.follow("#add");
}

fn grade_in_queue(browser: &Browser, grade_of: impl Fn(&str) -> String, count: usize) {
    for _ in 0..count {
        let name = browser.text("#work");
        browser.press(&format!("{}{ENTER}", grade_of(&name)));
        assert!(browser.text("#notice").contains(&format!("for {name}.")) && browser.text("#work") != name);
    }
}

/// Publishes, and checks the gradebook against the one that the commands fill in.
fn publish(browser: &Browser, sandbox: &Sandbox, assignment: &str, grading: &str) {
    browser.go_to_tab("publish");
    browser.check_page(&format!("publish-{assignment}"));
    browser.follow("#publish");
    browser.check_page(&format!("preview-{assignment}"));
    browser.run("document.querySelector('#accept')?.click()");
    browser.follow("#confirm");
    browser.choose_file(sandbox, "book.csv");
    browser.check_page("gradebook");
    let download = |link: &str, ending: &str| browser.download(link, &format!("{assignment}-{ending}"));
    let downloaded = String::from_utf8(download("#download", "gradebook.csv")).unwrap();
    sandbox.ok(&format!("{grading} --out out"));
    let commands =
        sandbox.ok(&format!("export --grades out/grades.csv --gradebook book.csv --assignment {assignment}")).out;
    assert!(downloaded == commands && downloaded != sandbox.read("book.csv"), "{downloaded}\n{commands}");
    browser.go_to_tab("publish");
    assert!(download("#report", "report.html").starts_with(b"<!doctype html>"));
    let texts = zip::ZipArchive::new(Cursor::new(download("#explanations", "explanations.zip"))).unwrap();
    assert_eq!(texts.len(), rows(&sandbox.read("out/grades.csv")).len());
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn a_teacher_goes_from_an_empty_course_through_two_weeks_and_essays() {
    let (sandbox, essays) = crate::essays::sandbox();
    let server = Server::start(&sandbox);
    let browser = Browser::start(&sandbox);
    let truth = write_export(&sandbox, 1);
    let ids = truth.iter().map(|row| &row["submission"]).chain(essays.iter().map(|essay| &essay.0));
    sandbox.write(
        "book.csv",
        &format!("Student,ID,Section,week1 (11),island (12)\n{}", each(ids, |id| format!("Someone,{id},A,,\n"))),
    );

    // 1. The example, and then a file of one's own.
    browser.open(&server.url(""));
    browser.check_page("empty");
    browser.follow("#example");
    browser.assert_shows(&["hw1", "is invented", "Checked against your grades"]);
    browser.check_page("example");
    browser.go_to_tab("files");
    browser.drop_files(&sandbox, &["export.csv"]);
    browser.assert_shows(&["export.csv, row 1: no column is called “grader”", "“grader” column below"]);
    browser.check_page("unread");
    add_export(&browser, "week1");

    // 2. The class.
    browser.assert_shows(&["do not rely on these grades yet", "Grade 10 more", MARKUP]);
    browser.check_page("class");

    // 3. The queue, by keyboard alone.
    browser.go_to_tab("queue");
    let first = browser.text("#work");
    let other_text = browser.text(".work > section").replace(&first, "").replace("week1", "");
    let digits: String = other_text.matches(char::is_numeric).collect();
    assert_eq!(digits, "010", "the only numbers shown are the ends of the scale");
    browser.press(DOWN);
    let second = browser.text("#work");
    browser.press(&format!("eleven{ENTER}"));
    browser.assert_shows(&["Nothing was saved", &second]);
    browser.check_page("mistyped");
    browser.fill("#grade", "");
    browser.press(&format!("1{ENTER}"));
    browser.assert_shows(&["The peers gave", "The model expected"]);
    browser.press(CTRL_Z);
    assert!(second != first && browser.text("#work") == second && browser.text("#notice").starts_with("Undone"));
    grade_in_queue(&browser, |name| truth.iter().find(|row| row["submission"] == name).unwrap()["grade"].clone(), 11);
    server.wait_until_fitted();
    browser.open(&server.url("queue"));
    browser.assert_shows(&["You have graded 11 of 40", "after 10 more"]);
    assert_eq!(browser.evaluate("document.querySelectorAll('aside svg').length"), 1);
    browser.check_page("queue");

    // 4. A student, an override, and a grader.
    browser.go_to_tab("class");
    browser.follow("tbody a");
    browser.assert_shows(&[MARKUP, "the average of the reviews"]);
    browser.fill("[name=grade]", "9,5");
    browser.fill("[name=note]", "<b>On appeal</b>");
    browser.press(ENTER);
    browser.assert_shows(&["teacher gave 9.5", "<b>On appeal</b>"]);
    browser.check_page("student");
    browser.follow("a[href^='./grader?']");
    let grader_url = browser.url();
    assert_eq!(browser.text("#reviews"), "4");
    browser.go_to_tab("graders");
    browser.check_page("graders");

    // 5. Publishing.
    publish(&browser, &sandbox, "week1", "grade course");
    let published = sandbox.ok("grade course").out;
    browser.choose_file(&sandbox, "scored.csv");
    browser.assert_shows(&["this is no gradebook"]);
    browser.check_page("no-gradebook");

    // 6. The same file again, the next week's, and essays.
    browser.go_to_tab("files");
    browser.drop_files(&sandbox, &["export.csv"]);
    browser.assert_shows(&["nothing changes"]);
    assert_eq!(sandbox.ok("grade course").out, published);
    write_export(&sandbox, 2);
    browser.go_to_tab("files");
    browser.choose_file(&sandbox, "export.csv");
    add_export(&browser, "week2");
    browser.open(&grader_url);
    assert_eq!(browser.text("#reviews"), "8");
    browser.check_page("grader");
    let grades = |csv: &str| rows(csv).into_iter().take(40).map(|row| row["grade"].clone()).collect::<Vec<_>>();
    assert_eq!(grades(&sandbox.ok("grade course").out), grades(&published));

    let pasted = format!("{} {}", essays[59].1, sandbox.read("material.txt").lines().next().unwrap());
    sandbox.write("essays.csv", &sandbox.read("essays.csv").replace(&essays[59].1, &pasted));
    browser.go_to_tab("files");
    browser.drop_files(&sandbox, &["essays.csv", "scored.csv", "material.txt"]);
    browser.assert_shows(&["give the scale"]);
    browser.fill("[name=name]", "island");
    browser.fill("[name=max]", "5");
    browser.press(ENTER);
    browser.assert_shows(&["60 essays, 40 grades of yours"]);
    browser.follow("#add");
    browser.check_page("essays");
    browser.open(&server.url("student?a=island&s=e00060"));
    browser.assert_shows(&["copied", "Covers", "Misses"]);
    browser.check_page("essay");
    browser.go_to_tab("queue");
    assert_eq!(browser.text(".essay"), pasted);
    grade_in_queue(&browser, |name| essays.iter().find(|essay| essay.0 == name).unwrap().2.to_string(), 3);
    browser.check_page("essay-queue");
    publish(&browser, &sandbox, "island", "essays grade course");

    for page in ["files", "log", "missing"] {
        browser.open(&server.url(page));
        browser.check_page(page);
        assert_eq!(browser.evaluate("!window.hacked && !document.querySelector('main img, main b')"), true);
    }
}
