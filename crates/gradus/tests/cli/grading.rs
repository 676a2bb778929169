//! Typing grades: with the browser's Back, faster than the server answers, and while it does not answer.

use crate::support::{BACKSPACE, Browser, CTRL_Z, DOWN, ENTER, Network, Proxy, Sandbox, Server};

/// The example class's queue, in a browser behind a proxy. The fields are dropped in this order.
struct Grading {
    browser: Browser,
    proxy: Proxy,
    server: Server,
    _sandbox: Sandbox,
}

impl Grading {
    fn start() -> Self {
        let sandbox = Sandbox::empty();
        let server = Server::with_example(&sandbox);
        let proxy = Proxy::start(&server);
        let browser = Browser::start(&sandbox);
        browser.open(&proxy.url("queue"));
        Self { browser, proxy, server, _sandbox: sandbox }
    }

    /// The student in the queue, whom the URL must name too.
    #[track_caller]
    fn student(&self) -> String {
        let name = self.browser.text("#work");
        assert_eq!(self.browser.evaluate("new URL(location).searchParams.get('s')"), name);
        name
    }

    /// Lets the held save through, and waits for the page after it.
    fn release_save(&self) {
        self.browser.run("document.body.isOld = true");
        self.proxy.release_post();
        self.browser.wait_until("!document.body.isOld");
    }

    /// Waits until the box has this text, and is being saved.
    #[track_caller]
    fn wait_until_saving(&self, grade: &str) {
        self.browser.wait_until(&format!("document.querySelector('#grade:read-only')?.value === '{grade}'"));
    }
}

/// Each grade in the log, the first first, as `s01 gave 7`.
fn logged_grades(server: &Server) -> Vec<String> {
    let log = server.get("log?q=graded&sort=time");
    let rows = log.table("list");
    rows.iter().map(|row| format!("{} {}", row[2].trim_start_matches("hw1 / "), row[3])).collect()
}

#[test]
fn without_a_script_each_url_names_its_student_and_a_notice_is_shown_once() {
    let sandbox = Sandbox::empty();
    let server = Server::with_example(&sandbox);
    let revisit = |url: &str| server.get(url.strip_prefix(&server.url("")).unwrap());
    let first = server.get("queue");
    let second = server.submit(&first, "grade", &[("grade", "1")]);
    second.assert_has(&["Saved 1"]);

    let first_again = revisit(&first.url);
    assert_eq!([first_again.field("s"), first_again.field("grade")], [first.field("s"), "1"]);
    assert_eq!(server.submit(&second, "grade", &[("grade", "2")]).status, 200);
    let second_again = revisit(&second.url);
    assert_eq!(second_again.field("s"), second.field("s"));
    assert!(!second_again.body.contains("id=\"notice\""));

    let refused = server.submit(&first_again, "grade", &[("grade", "ten")]);
    assert_eq!([refused.field("grade"), revisit(&refused.url).field("s")], ["ten", first.field("s")]);
}

#[test]
fn a_grade_for_someone_who_is_gone_is_not_offered_to_the_next_student() {
    let sandbox = Sandbox::empty();
    let server = Server::with_example(&sandbox);
    let refused = server.post("grade", &[("a", "hw1"), ("s", "nobody"), ("seen", "1"), ("grade", "7")]);
    assert_eq!(refused.status, 422);
    assert!(!refused.body.contains("name=\"grade\""));
}

#[test]
fn a_form_that_is_sent_again_saves_once_and_conflicts_only_with_others() {
    for (page, action) in [("queue?s=s01", "grade"), ("student?s=s01", "override")] {
        let sandbox = Sandbox::empty();
        let server = Server::with_example(&sandbox);
        let form = server.get(page);
        for grade in ["7", "7", "8", "8"] {
            server.submit(&form, action, &[("grade", grade)]).assert_has(&[&format!("Saved {grade} for s01")]);
        }
        assert_eq!(logged_grades(&server), ["s01 gave 7", "s01 gave 8, in place of 7"]);

        assert_eq!(server.submit(&server.get(page), action, &[("grade", "9")]).status, 200);
        assert_eq!(server.submit(&form, action, &[("grade", "8")]).status, 409);
    }
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn back_leads_to_the_student_who_was_just_graded() {
    let grading = Grading::start();
    let browser = &grading.browser;
    let first = grading.student();
    browser.press(&format!("5{ENTER}"));
    let second = grading.student();
    browser.press(&format!("1{ENTER}"));
    let third = grading.student();

    browser.back();
    assert_eq!([grading.student(), browser.value("#grade"), browser.text("#notice")], [&second, "1", ""]);
    browser.check_page("back");
    browser.forward();
    assert_eq!([grading.student(), browser.value("#grade"), browser.text("#notice")], [&third, "", ""]);
    browser.back();
    browser.reload();
    assert_eq!([grading.student(), browser.value("#grade"), browser.text("#notice")], [&second, "1", ""]);
    browser.press(&format!("10{ENTER}"));
    browser.assert_shows(&[&format!("Saved 10 for {second}")]);

    // Back before the answer has come: the keys before it were for the next student, and those after it correct.
    let fourth = grading.student();
    grading.proxy.set(Network::HoldingPosts);
    browser.type_keys(&format!("2{ENTER}9"));
    browser.run("addEventListener('popstate', () => { window.isBack = true }); history.back()");
    browser.wait_until("window.isBack");
    browser.type_keys(&format!("3{ENTER}"));
    grading.proxy.set(Network::Working);
    browser.wait_until("document.querySelector('#notice')?.innerText.startsWith('Saved 3')");
    assert_eq!(browser.text("#unused-keys samp"), "9");

    // A student's own page.
    browser.open(&grading.proxy.url(&format!("student?s={first}")));
    browser.fill("#grade", "6");
    browser.press(ENTER);
    browser.back();
    assert_eq!([browser.value("#grade"), browser.text("#notice")], ["6", ""]);
    browser.fill("#grade", "7");
    browser.press(ENTER);

    let expected = [
        format!("{first} gave 5"),
        format!("{second} gave 1"),
        format!("{second} gave 10, in place of 1"),
        format!("{fourth} gave 2"),
        format!("{fourth} gave 3, in place of 2"),
        format!("{first} gave 6, in place of 5"),
        format!("{first} gave 7, in place of 6"),
    ];
    assert_eq!(logged_grades(&grading.server), expected);
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn keys_typed_ahead_go_to_each_student_once_they_are_on_screen() {
    let grading = Grading::start();
    let browser = &grading.browser;
    grading.proxy.set(Network::HoldingPosts);
    browser.type_keys(&format!("7{ENTER}10{ENTER}8.5{ENTER}1"));
    assert_eq!(browser.text("#held-keys samp"), "10⏎8.5⏎1");
    browser.check_page("held-keys");

    let mut expected = Vec::new();
    for grade in ["7", "10", "8.5", "10"] {
        grading.wait_until_saving(grade);
        if grade == "8.5" {
            // The last grade is typed partly during one save, and partly during another.
            browser.type_keys(&format!("9{BACKSPACE}0{ENTER}"));
        }
        assert_eq!(logged_grades(&grading.server), expected);
        expected.push(format!("{} gave {grade}", grading.student()));
        grading.release_save();
    }
    browser.wait_until_idle();
    assert_eq!(logged_grades(&grading.server), expected);

    // Undoing and skipping wait their turn too.
    let undone = grading.student();
    browser.type_keys(&format!("4{ENTER}{CTRL_Z}{DOWN}5"));
    grading.proxy.set(Network::Working);
    browser.wait_until("document.querySelector('#grade').value === '5'");
    assert_ne!(grading.student(), undone);
    assert!(browser.url().contains(&format!("skip={undone}")));
    grading.server.get(&format!("student?s={undone}")).assert_has(&["gave 4", "took back 4"]);
    assert_eq!(browser.text("#unused-keys samp"), "");
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn keys_typed_ahead_go_to_nobody_if_the_save_fails_or_no_student_follows() {
    let grading = Grading::start();
    let browser = &grading.browser;
    let type_ahead = |grade: &str, then: Network| {
        grading.proxy.set(Network::HoldingPosts);
        browser.fill("#grade", grade);
        browser.type_keys(&format!("{ENTER}10{ENTER}8"));
        grading.proxy.set(then);
        browser.wait_until_idle();
        assert_eq!(browser.text("#unused-keys samp"), "10⏎8");
        browser.check_page(&format!("unused-keys-{grade}"));
        browser.click("#unused-keys button");
        grading.proxy.set(Network::Working);
    };
    let first = grading.student();
    type_ahead("77", Network::Working);
    assert_eq!([grading.student(), browser.value("#grade")], [&first, "77"]);
    type_ahead("7", Network::Down);
    assert_eq!([grading.student(), browser.value("#grade")], [&first, "7"]);

    let skip_all: String = (1..=40).map(|number| format!("&skip=s{number:02}")).collect();
    browser.open(&grading.proxy.url(&format!("queue?s=s01{skip_all}")));
    type_ahead("6", Network::Working);
    browser.assert_shows(&["Only skipped work is left"]);
    browser.open(&grading.proxy.url("student?s=s02"));
    type_ahead("5", Network::Working);
    assert_eq!(logged_grades(&grading.server), ["s01 gave 6", "s02 gave 5"]);
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn a_form_that_gets_no_answer_says_so_and_can_be_sent_again() {
    let grading = Grading::start();
    let browser = &grading.browser;
    let fail_to_send = |network: Network, field: &str, text: &str, notice: &str| {
        grading.proxy.set(network);
        browser.fill(field, text);
        browser.type_keys(ENTER);
        browser.wait_until_idle();
        browser.assert_shows(&[notice]);
        assert_eq!(browser.value(field), text);
        grading.proxy.set(Network::Working);
    };

    for page in ["queue?s=s01", "student?s=s02"] {
        browser.open(&grading.proxy.url(page));
        let count_before = logged_grades(&grading.server).len();
        fail_to_send(Network::Down, "#grade", "7", "Not saved");
        assert_eq!(logged_grades(&grading.server).len(), count_before);
        fail_to_send(Network::LosingResponses, "#grade", "7", "Not saved");
        assert_eq!(logged_grades(&grading.server).len(), count_before + 1);
        browser.press(ENTER);
        browser.assert_shows(&["Saved 7"]);
    }
    assert_eq!(logged_grades(&grading.server), ["s01 gave 7", "s02 gave 7"]);

    browser.go_to_tab("class");
    fail_to_send(Network::Down, "[type=search]", "s03", "Not loaded");
    browser.go_to_tab("publish");
    fail_to_send(Network::Down, "[name=step]", "0.5", "Not saved");
    browser.press(ENTER);
    browser.assert_shows(&["rounded to 0.5"]);

    // Back must not leave one student's form under another's URL.
    browser.go_to_tab("queue");
    browser.press(&format!("8{ENTER}"));
    grading.proxy.set(Network::Down);
    browser.run("history.back()");
    browser.wait_until("!document.querySelector('#grade')");
    browser.wait_until_idle();
    grading.proxy.set(Network::Working);
    browser.follow("main button");
    assert_eq!(browser.value("#grade"), "8");

    // And with no proxy, the server itself gone.
    browser.open(&grading.server.url("queue"));
    drop(grading.server);
    browser.type_keys(&format!("9{ENTER}"));
    browser.wait_until_idle();
    browser.assert_shows(&["Not saved"]);
    assert_eq!(browser.value("#grade"), "9");
}
