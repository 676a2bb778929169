//! Three weeks with two assistants in a browser, from the first import to the totals. The manual's pictures are its.

use rand::Rng;

use crate::exports::each;
use crate::support::{Browser, ENTER, Sandbox, Server, number, rows};

const STUDENTS: usize = 24;
const GIVEN_NAMES: [&str; 8] = ["Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana"];
const FAMILY_NAMES: [&str; 3] = ["Alder", "Birch", "Cedar"];
const COMMENTS: [&str; 4] =
    ["Give a number or two.", "Clear from start to end.", "Did you even read the chapter?", "The ending is rushed."];

fn name(student: usize) -> String {
    format!("{} {}", GIVEN_NAMES[student % 8], FAMILY_NAMES[student / 8])
}

fn address(student: usize) -> String {
    format!("s{student}@example.org")
}

/// Out of 10.
fn worth(student: usize) -> f64 {
    3.0 + (student * 5 % 13) as f64 / 2.0
}

fn sandbox() -> Sandbox {
    let mut rng = gradus_core::stream(3, 0);
    let mut essays = "submission,grader,criteria,grade,comment\n".to_owned();
    for student in 0..STUDENTS {
        for gap in [1, 3, 7] {
            let [claim, evidence] =
                [0.0, 0.5].map(|kind| (worth(student) / 2.0 + kind + rng.random_range(-0.7..0.7)).round().min(5.0));
            let grader = address((student + gap) % STUDENTS);
            let comment = COMMENTS[(student + gap / 2) % 4];
            essays += &format!(
                "{},{grader},Claim: {claim}; Evidence: {evidence},{},{comment}\n",
                address(student),
                claim + evidence
            );
        }
    }
    let text =
        "The Moon pulls the near side of the Earth more than the far side. That stretches the sea into two bulges.";
    let review = |student: usize| {
        format!("Project,Team {},{},{}\n", student / 4, address((student + 4) % STUDENTS), 7 + student % 3)
    };
    Sandbox::with(&[
        ("Essay.csv", &essays),
        (
            "roster.csv",
            &format!(
                "email,name\n{}",
                each(0..STUDENTS, |student| format!("{},{}\n", address(student), name(student)))
            ),
        ),
        ("rubric.csv", "criterion,min,max\nClaim,0,5\nEvidence,0,5\n"),
        ("work.csv", &format!("id,text\n{}", each(0..STUDENTS, |student| format!("{},{text}\n", name(student))))),
        ("late.csv", &format!("assignment,student,change,note\nEssay,{},-25%,two days late\n", name(1))),
        ("project.csv", &format!("assignment,submission,grader,grade\n{}", each(0..STUDENTS, review))),
        (
            "teams.csv",
            &format!(
                "email,assignment,group\n{}",
                each(0..STUDENTS, |student| format!("{},Project,Team {}\n", address(student), student / 4))
            ),
        ),
        (
            "book.csv",
            &format!(
                "First name,Last name,Email address,Assignment: Term (Real)\n{}",
                each(0..STUDENTS, |student| format!("A,B{student},{},-\n", address(student)))
            ),
        ),
    ])
}

fn add(browser: &Browser, sandbox: &Sandbox, files: &[&str], assignment: &str) {
    browser.go_to_tab("files");
    browser.drop_files(sandbox, files);
    if !assignment.is_empty() {
        browser.fill("[name=name]", assignment);
        browser.follow("#again");
    }
    browser.follow("#add");
    browser.assert_shows(&["Added"]);
}

/// Grades what the queue gives, `harshness` under its worth.
fn grade(browser: &Browser, count: usize, harshness: f64) {
    for _ in 0..count {
        let student = (0..STUDENTS).find(|&student| browser.text("#work") == name(student)).unwrap();
        browser.press(&format!("{}{ENTER}", worth(student) - harshness));
    }
}

fn publish(browser: &Browser) {
    browser.go_to_tab("publish");
    browser.follow("#publish");
    browser.run("document.querySelector('#accept')?.click()");
    browser.follow("#confirm");
    browser.assert_shows(&["Published"]);
}

fn first_week(browser: &Browser, sandbox: &Sandbox, server: &Server) {
    add(browser, sandbox, &["Essay.csv", "roster.csv", "rubric.csv"], "");
    add(browser, sandbox, &["work.csv"], "Essay");
    browser.open(&server.url("staff"));
    let links = ["Tam", "Uma"].map(|assistant| {
        browser.fill("[name=name]", assistant);
        browser.follow("#invite");
        browser.text("#notice").rsplit(' ').next().unwrap().to_owned()
    });

    browser.go_to_tab("queue");
    grade(browser, 4, 0.0);
    for _ in 0..2 {
        let student = (0..STUDENTS).find(|&student| browser.text("#work") == name(student)).unwrap();
        for label in [1, 2] {
            browser.fill(&format!(".criteria label:nth-of-type({label}) input"), &(worth(student) / 2.0).to_string());
        }
        browser.click(".comment-box summary");
        browser.fill("[name=comment]", "Say why there are two bulges.");
        browser.check_page("term-grade");
        browser.follow(".grading button");
    }
    for (link, harshness) in links.iter().zip([0.0, 1.5]) {
        browser.open(link);
        assert_eq!(browser.text("nav").trim(), "Grade");
        grade(browser, 6, harshness);
    }
    browser.check_page("term-assistant");

    browser.open(&server.url("staff"));
    browser.click("[name=standard] [value=teacher]");
    browser.check_page("term-staff");
    browser.follow("#moderate");
    browser.follow("#confirm");
    add(browser, sandbox, &["late.csv"], "");
    browser.check_page("term-class");
    browser.open(&server.url(&format!("student?s={}", address(2))));
    browser.click("#adjusting summary");
    browser.fill("#adjusting [name=change]", "excused");
    browser.follow("#adjust");
    browser.check_page("term-excused");
    browser.go_to_tab("publish");
    browser.follow("#comments");
    browser.follow("tbody tr:nth-child(3) button");
    browser.check_page("term-comments");
    publish(browser);
}

fn second_week(browser: &Browser, sandbox: &Sandbox, server: &Server) {
    browser.open(&server.url("allocation"));
    browser.fill("[name=name]", "Lab");
    browser.fill("[name=max]", "10");
    browser.follow("#allocate");
    let lists = rows(&String::from_utf8(browser.download("#lists", "Lab-review-lists.csv")).unwrap());
    let author = |code: &str| {
        (0..STUDENTS)
            .find(|&student| lists.iter().any(|list| list["own_code"] == code && list["email"] == address(student)))
            .unwrap()
    };
    let answers = |silent: usize| {
        let answer = |list: &crate::support::Row| {
            each(list["codes"].split(", "), |code| {
                format!("2026-03-21 10:00:00,{},{code},{}\n", list["email"], worth(author(code)).round())
            })
        };
        format!("Timestamp,Email Address,Code of the work,Score\n{}", each(&lists[silent..], answer))
    };
    for silent in [3, 1] {
        sandbox.write("answers.csv", &answers(silent));
        add(browser, sandbox, &["answers.csv"], "");
        browser.assert_shows(&["Lab", &format!("Reviews yet to come: {}", 3 * silent)]);
    }
    browser.follow(".banner a[href^='./allocation']");
    browser.assert_shows(&["69 of 72", "Ada Alder"]);
    browser.check_page("term-allocation");
    browser.go_to_tab("queue");
    grade(browser, 10, 0.0);
    publish(browser);
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn three_weeks_with_two_assistants_come_to_a_total() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox);
    let browser = Browser::start(&sandbox);
    browser.open(&server.url(""));
    first_week(&browser, &sandbox, &server);
    second_week(&browser, &sandbox, &server);
    add(&browser, &sandbox, &["project.csv", "teams.csv"], "");
    browser.go_to_tab("queue");
    for _ in 0..6 {
        browser.press(&format!("8{ENTER}"));
    }
    publish(&browser);

    browser.go_to_tab("settings");
    browser.follow("#term a");
    browser.fill("label:nth-of-type(3) [name=weight]", "2");
    browser.fill("[name=reviewing]", "20");
    browser.follow("#weigh");
    browser.check_page("term-totals");
    let totals = rows(&String::from_utf8(browser.download("#totals", "totals.csv")).unwrap());
    assert_eq!(totals.len(), STUDENTS);
    for row in &totals {
        let student = (0..STUDENTS).find(|&student| row["student"] == address(student)).unwrap();
        let essay = (student != 2).then(|| number(row, "Essay"));
        let work = (essay.unwrap_or(0.0) + number(row, "Lab") + 2.0 * 80.0) / if essay.is_some() { 4.0 } else { 3.0 };
        assert!((number(row, "total") - 0.8 * work - 0.2 * number(row, "reviewing")).abs() < 0.02, "{row:?}");
        let due = 10.0 * worth(student) * if student == 1 { 0.75 } else { 1.0 };
        assert!(essay.is_none_or(|essay| (essay - due).abs() < 12.0), "{row:?}");
    }

    browser.drop_files(&sandbox, &["book.csv"]);
    browser.follow("[name=column] option:last-child");
    let filled = rows(&String::from_utf8(browser.download("#download", "totals-gradebook.csv")).unwrap());
    assert_eq!(number(&filled[0], "Assignment: Term (Real)"), number(&totals[0], "total"));
}
