//! A form that the guess gets wrong, put right on the page alone.

use crate::exports::each;
use crate::support::{Browser, Sandbox, Server};

/// Neither column of names says which it is, and the last number is no mark.
fn form(gap: u32) -> String {
    let row = |student: u32| {
        format!(
            "14.03.2026 9:{student:02}:00,Uczeń {0}a,Uczeń {student}a,{1},2,{2}\n",
            (student + gap) % 8,
            student % 4,
            20 + student
        )
    };
    format!("Czas,Praca,Osoba,Treść,Styl,Ile minut\n{}", each(0..8, row))
}

fn choose(browser: &Browser, column: usize, role: &str) {
    browser.run(&format!("document.querySelector('#role-0-{column}').value = '{role}'"));
    browser.follow("#again");
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn the_menus_put_a_form_right_and_next_weeks_file_is_read_alike() {
    let sandbox = Sandbox::with(&[("one.csv", &form(1)), ("two.csv", &form(3))]);
    let server = Server::start(&sandbox);
    let browser = Browser::start(&sandbox);
    browser.open(&server.url(""));
    browser.drop_files(&sandbox, &["one.csv"]);
    browser.assert_shows(&["not clear which column", "The columns of one.csv", "Uczeń 1a"]);
    choose(&browser, 1, "submission");
    choose(&browser, 2, "grader");
    choose(&browser, 5, "ignore");
    browser.assert_shows(&["8 peer reviews", "points = “Treść”, “Styl”;"]);
    browser.check_page("mapping");
    browser.follow("#add");

    browser.go_to_tab("files");
    browser.drop_files(&sandbox, &["two.csv"]);
    browser.assert_shows(&["as in your earlier file", "8 peer reviews"]);
    browser.follow("#add");
    let reviews = sandbox.ok("import course").out;
    assert!(reviews.contains("one,Uczeń 2a,Uczeń 1a,3,") && reviews.contains("two,Uczeń 4a,Uczeń 1a,3,"), "{reviews}");
}
