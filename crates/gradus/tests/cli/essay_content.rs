//! A model answer, someone else's marks, like answers and an encoder, in the terminal and on the page.

use std::time::{Duration, Instant};

use crate::essays::sandbox;
use crate::exports::each;
use crate::support::class::TestCourse;
use crate::support::{Browser, ENTER, Server, number, rows};

const GRADE: &str = "essays grade essays.csv --scored scored.csv";
const POINTS: &str = "- A lighthouse keeper warns passing ships.\n- Volcanoes <b>erupt</b> lava.\n";
const ANSWER: &str = "I like the island. The keeper of the lighthouse warns the ships at night.";
const MAX_DOWNLOAD_TIME: Duration = Duration::from_secs(300);
const ENCODER: &str = "intfloat/e5-small-v2";

#[test]
fn a_second_readers_marks_count_however_they_are_written() {
    let (sandbox, essays) = sandbox();
    let mark = |id: &str, grade: f64| 10.0 * grade + f64::from(id.as_bytes()[id.len() - 1] % 2) + 0.5;
    sandbox.write(
        "second.csv",
        &format!("id,grade\n{}", each(&essays, |(id, _, grade)| format!("{id},{}\n", mark(id, *grade)))),
    );
    let clean = sandbox.ok(&format!("{GRADE} --opinion second.csv --out out"));
    assert!(clean.err.contains("the other marks remove"), "{}", clean.err);
    let grades = |csv: &str| rows(csv).iter().map(|row| number(row, "grade")).collect::<Vec<_>>();
    assert_eq!(grades(&clean.out), essays[40..].iter().map(|essay| essay.2).collect::<Vec<_>>());

    let saved = "essays grade essays.csv --scorer out/scorer.json";
    assert_eq!(grades(&sandbox.ok(&format!("{saved} --opinion second.csv")).out), grades(&clean.out));
    assert!(sandbox.ok(saved).err.contains("does better with --opinion"));

    let typed = each(&essays, |(id, _, grade)| format!("{id};{}\n", mark(id, *grade)).replace('.', ","));
    sandbox.write("second.csv", &format!("Second reading\n\nStudent;Mark\n{typed}nobody;3\n"));
    let messy = sandbox.ok(&format!("{GRADE} --opinion second.csv"));
    assert_eq!(messy.out, clean.out);
    assert!(messy.err.contains("no essay has the id"), "{}", messy.err);

    sandbox.write("second.csv", "id,grade\ne00001,80%\ne00002,7\n");
    sandbox.refuses(&format!("{GRADE} --opinion second.csv"), &["second.csv", "row 3", "in one way"]);
    sandbox.write("second.csv", "id,grade\nnobody,7\n");
    sandbox.refuses(&format!("{GRADE} --opinion second.csv"), &["no mark of any of these essays"]);
}

#[test]
fn the_report_quotes_the_sentence_that_makes_a_point_and_like_answers_come_next() {
    let (sandbox, _) = sandbox();
    sandbox.write("points.txt", POINTS);
    sandbox.write("essays.csv", &format!("{}mine,{ANSWER}\ntwin,{ANSWER} It is dark.\n", sandbox.read("essays.csv")));
    let run = sandbox.ok(&format!("{GRADE} --model-answer points.txt --like mine --next 1 --out out"));
    assert!(run.err.contains("2 points of a model answer") && run.err.contains("score next: twin\n"), "{}", run.err);
    let report = sandbox.read("out/report.html");
    assert!(
        report.contains("The keeper of the lighthouse warns the ships at night.</q>") && !report.contains("<b>erupt")
    );

    sandbox.refuses(&format!("{GRADE} --like nobody"), &["no essay has the id"]);
    sandbox.write("points.txt", "\n");
    sandbox.refuses(&format!("{GRADE} --model-answer points.txt"), &["points.txt"]);
}

#[test]
fn a_missing_encoder_gives_an_error_and_no_grades() {
    let (sandbox, _) = sandbox();
    let offline = sandbox.run(&format!("{GRADE} --encoder {ENCODER}"));
    assert!(offline.out.is_empty() && offline.err.contains("HF_HUB_OFFLINE"), "{}", offline.err);
    std::fs::create_dir(sandbox.path("model")).unwrap();
    sandbox.write("model/config.json", "{");
    sandbox.refuses(&format!("{GRADE} --encoder model"), &["config.json", "download it again"]);
    sandbox.refuses(&format!("{GRADE} --encoder model --method lsa"), &["use --method auto"]);
}

fn course_with_answers() -> TestCourse {
    let (files, _) = sandbox();
    let essays = format!("{}mine,{ANSWER}\ntwin,{ANSWER} It is dark.\n", files.read("essays.csv"));
    let course = TestCourse::empty();
    course.add(
        &[("essays.csv", &essays), ("scored.csv", &files.read("scored.csv"))],
        &[("max", "5"), ("name", "island")],
    );
    course
}

#[test]
fn a_model_answer_is_set_on_the_page_and_reaches_the_students_feedback() {
    let course = course_with_answers();
    let other_tab = course.get("settings");
    let saved = course.submit(&other_tab, "scoring", &[("model-answer", POINTS)]);
    saved.assert_shows(&["Saved", "Volcanoes <b>erupt</b> lava."]);
    course.wait_until_fitted();
    course.student("island", "mine").assert_shows(&["Makes 1 of 2 points", "The scored essays that are most like it"]);
    let told = String::from_utf8_lossy(&course.get("download?what=explanations").bytes).into_owned();
    assert!(told.contains("The essay says: “The keeper of the") && told.contains("Not found: “Volcanoes"), "{told}");
    course.submit(&other_tab, "scoring", &[("model-answer", "Other.")]).assert_shows(&["another tab", "Other."]);
    let refused = course.submit(&course.get("settings"), "scoring", &[("other-encoder", "no such/folder")]);
    refused.assert_shows(&["is no folder"]);

    course.confirm(&course.submit(&saved, "undo", &[]), &[]);
    course.wait_until_fitted();
    assert!(!course.student("island", "mine").text().contains("Makes"));
}

#[test]
fn the_queue_can_go_from_one_answer_to_the_most_like_it() {
    let course = course_with_answers();
    let usual = course.get("queue?s=mine");
    usual.assert_shows(&["Your grades of the answers that are most like this one"]);
    let alike = course.follow(&usual, "Score like answers one after another");
    let next = course.submit(&alike, "grade", &[("grade", "2")]);
    next.assert_shows(&["It is dark.", "go back to the usual order"]);
    assert_eq!(next.field("s"), "twin");
}

#[test]
#[ignore = "it needs Chromium, and downloads an encoder"]
fn an_encoder_is_chosen_on_the_page_and_a_saved_scorer_finds_it_again() {
    let (mut sandbox, _) = sandbox();
    sandbox.has_model_hub = true;
    let server = Server::start(&sandbox);
    let browser = Browser::start(&sandbox);
    browser.open(&server.url("files"));
    browser.drop_files(&sandbox, &["essays.csv", "scored.csv"]);
    browser.fill("[name=name]", "island");
    browser.fill("[name=max]", "5");
    browser.press(ENTER);
    browser.follow("#add");
    let grades = |flags: &str| sandbox.ok(&format!("essays grade course {flags}"));
    let on_words = grades("").out;

    browser.open(&server.url("settings"));
    browser.fill("#model-answer", "A lighthouse keeper warns passing ships. Volcanoes erupt lava.");
    browser.click(&format!("[value='{ENCODER}']"));
    browser.check_page("scoring");
    browser.click("#save-scoring");
    // A download may take longer than the browser's own waits.
    let shown = || browser.evaluate("document.body.innerText").to_string();
    let started = Instant::now();
    while !shown().contains("Saved.") {
        assert!(!shown().contains("could not be chosen") && started.elapsed() < MAX_DOWNLOAD_TIME, "{}", shown());
        std::thread::sleep(Duration::from_millis(200));
    }
    let with_encoder = grades("--out out");
    assert!(with_encoder.err.contains(ENCODER) && with_encoder.out != on_words);
    server.wait_until_fitted();
    browser.open(&server.url("student?a=island&s=e00060"));
    browser.click(".similar summary");
    browser.check_page("points");
    browser.go_to_tab("queue");
    browser.follow("#order");
    browser.type_keys(&format!("3{ENTER}"));
    browser.wait_until_idle();
    browser.assert_shows(&["The model expected", "go back to the usual order"]);
    browser.click("#similar summary");
    browser.check_page("like-answers");

    let saved = "essays grade essays.csv --scorer out/scorer.json";
    let in_course = rows(&with_encoder.out);
    for row in rows(&sandbox.ok(saved).out) {
        assert_eq!(row["grade"], in_course.iter().find(|other| other["id"] == row["id"]).unwrap()["grade"]);
    }
    sandbox.has_model_hub = false;
    let elsewhere = sandbox.run(saved);
    assert!(elsewhere.err.contains("is not on this computer"), "{}", elsewhere.err);
}

#[test]
fn the_rare_high_marks_of_a_hard_question_are_no_typos() {
    let (sandbox, essays) = sandbox();
    let with_best = |best: usize| {
        let mark = |index: usize| if index == 0 { best } else { index % 2 };
        let rows = each(essays[..40].iter().enumerate(), |(index, (id, text, _))| {
            format!("{id},\"{text}\",{}\n", mark(index))
        });
        sandbox.write("scored.csv", &format!("id,text,grade\n{rows}"));
    };
    for best in 2..=4 {
        with_best(best);
        assert!(sandbox.ok(GRADE).err.contains(&format!("it gives 0 to {best}")));
    }
    with_best(11);
    sandbox.refuses(GRADE, &["grade 11 is far from the others"]);
}
