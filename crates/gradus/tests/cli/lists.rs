//! The page's tables and lists: sorting, searching and paging them, and what stands in their place in an empty course.

use crate::exports::each;
use crate::support::{Browser, ENTER, Reply, Sandbox, Server};

/// More than the rows of two pages.
const CLASS_SIZE: usize = 230;

/// A column's numbers, leaving out its blanks.
fn numbers(page: &Reply, column: usize) -> Vec<f64> {
    page.table("list").iter().filter_map(|row| row[column].trim_end_matches('%').parse().ok()).collect()
}

#[test]
fn a_table_sorts_up_and_down_by_its_headers_and_keeps_the_search() {
    let sandbox = Sandbox::empty();
    let server = Server::with_example(&sandbox);
    for (page, title, column) in [
        ("class?q=s1", "Grade", 1),
        ("graders?q=s1", "Bias", 2),
        ("graders?q=s1", "Agreement", 3),
        ("grader?g=s01", "Their mark", 2),
        ("grader?g=s01", "Grade", 4),
    ] {
        let unsorted = server.get(page);
        let up = server.get(&unsorted.link(title).unwrap());
        let down = server.get(&up.link(title).unwrap());
        up.assert_has(&["aria-sort=\"ascending\""]);
        down.assert_has(&["aria-sort=\"descending\""]);

        let mut expected = numbers(&unsorted, column);
        expected.sort_by(f64::total_cmp);
        assert!(expected.first() < expected.last(), "{page}: {title} has nothing to sort");
        assert_eq!(numbers(&up, column), expected, "{page}: {title}");
        expected.reverse();
        assert_eq!(numbers(&down, column), expected, "{page}: {title}");
    }

    let class = |sort: &str| server.get(&format!("class?sort={sort}")).table("list");
    for (short_name, sort) in [("low", "grade"), ("high", "-grade"), ("doubt", "-interval")] {
        assert_eq!(class(short_name), class(sort));
        assert_ne!(class(short_name), class("unknown"));
    }
    assert_eq!(class("doubt").last().unwrap()[4], "you", "the teacher's own grades are the most certain");
}

#[test]
fn every_row_of_a_long_list_can_be_reached() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&format!("simulate --students {CLASS_SIZE} --reviews 3 --out ."));
    let blank_reviews = each(1..=CLASS_SIZE, |number| format!("hw1,s{number:03},absent,\n"));
    sandbox.write("reviews.csv", &(sandbox.read("reviews.csv") + &blank_reviews));
    let server = Server::start(&sandbox);

    let draft = server.upload("upload", &sandbox, &["reviews.csv"]);
    draft.assert_has(&["1 to 100 of 230"]);
    let last_skipped = server.get(&server.get(&draft.link("Next").unwrap()).link("Next").unwrap());
    last_skipped.assert_has(&["201 to 230 of 230", &format!("row {}", 4 * CLASS_SIZE + 1)]);
    let class = server.post("settle", &[("id", draft.field("id")), ("max", "10")]);
    assert_eq!(server.all_rows(&class, "list").len(), CLASS_SIZE);
    let descending = server.all_rows(&server.get("class?sort=-submission&q=s"), "list");
    assert!(descending.len() == CLASS_SIZE && descending.is_sorted_by(|above, below| above[0] > below[0]));
    server.get("class?q=s23").assert_has(&["1 to 1 of 1 that match, of 230 in all"]);

    let students = each(1..=CLASS_SIZE, |number| format!("Someone {number},s{number:03},A,\n"));
    sandbox.write("book.csv", &format!("Student,ID,Section,hw1 (11)\n{students}"));
    let gradebook = server.upload("fill?a=hw1", &sandbox, &["book.csv"]);
    assert_eq!(server.all_rows(&gradebook, "list").len(), CLASS_SIZE);
}

#[test]
fn every_page_of_an_empty_course_says_what_it_is_for_and_leads_to_adding_files() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    let check_pages = || {
        for page in
            ["class", "queue", "student?s=s01", "graders", "grader?g=s01", "publish?a=hw1", "gradebook", "settings"]
        {
            let reply = server.get(page);
            assert_eq!(reply.status, 200, "{page}");
            reply.assert_has(&["This page "]);
            assert_eq!(reply.link("Add files").as_deref(), Some("files"), "{page}");
        }
        for page in ["draft", "download?what=grades", "missing"] {
            assert_eq!(server.get(page).link("Add files").as_deref(), Some("files"), "{page}");
        }
        for page in ["", "files"] {
            server.get(page).assert_has(&["Drop an export here"]);
        }
    };
    check_pages();
    server.get("log").assert_has(&["This page ", "Add files"]);

    // A course is empty again once its only import is removed.
    server.post("example", &[]);
    server.confirm(&server.follow(&server.get("files"), "Remove these files…"), &[]);
    check_pages();
}

#[test]
#[ignore = "needs `chromedriver` on the PATH"]
fn a_search_keeps_the_order_and_an_empty_course_fits_a_phone() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    let browser = Browser::start(&sandbox);
    browser.open(&server.url(""));
    for tab in ["class", "queue", "graders", "publish", "settings", "log"] {
        browser.go_to_tab(tab);
        browser.check_page(&format!("empty-{tab}"));
    }
    browser.follow("main .button");
    browser.follow("#example");
    browser.follow("thead a[href*='sort=-submission']");
    browser.fill("[type=search]", "s1");
    browser.press(ENTER);
    assert_eq!(browser.text("#list tbody th"), "Sami Grove");
    browser.assert_shows(&["1 to 10 of 10 that match, of 40 in all"]);
    browser.check_page("sorted");
}
