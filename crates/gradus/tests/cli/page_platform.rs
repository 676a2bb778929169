//! Connecting, pulling and pushing on the page, against the mocks.

use std::sync::mpsc;

use gradus_mock::{LOGIN, Mock, PEER_REVIEWED, TOKEN, top_share};

use crate::support::{Browser, ENTER, Reply, Sandbox, Server, wait_for};

/// The page of a pull or a push, once that has ended.
fn finished(server: &Server, mut page: Reply) -> Reply {
    wait_for("the job", || {
        let next = page.link("Look again");
        next.iter().for_each(|url| page = server.get(url));
        next.is_none().then_some(())
    });
    page
}

fn connect_to_canvas(server: &Server, mock: &Mock) {
    let site = mock.address();
    let target = [("platform", "canvas"), ("site", site.as_str())];
    let courses = server.post("token", &[&target[..], &[("secret", TOKEN)]].concat());
    server.submit(&courses, "connect", &[("course", "7")]).assert_shows(&["Connected to Plants & light"]);
}

fn grade_on(mock: &Mock, student: u64) -> Option<f64> {
    mock.site().task_mut(PEER_REVIEWED).work_mut(student).grade
}

#[test]
fn no_page_has_the_token_or_the_password() {
    let mock = Mock::moodle(4);
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    let site = mock.address();
    let send =
        |fields: &[(&str, &str)]| server.post("token", &[&[("platform", "moodle"), ("site", &site)], fields].concat());

    let replies = [
        (send(&[("secret", "invented0wrong0token")]), "is wrong"),
        (send(&[("username", LOGIN.0), ("password", "invented wrong")]), "name and password"),
        (send(&[("username", LOGIN.0), ("password", LOGIN.1)]), "until you stop it"),
        (server.get("site?platform=moodle&site=http://example.edu"), "https://"),
    ];
    for (reply, words) in replies {
        reply.assert_shows(&[words]);
        assert!(!reply.body.contains("invented") && !reply.url.contains("invented"), "{}", reply.body);
    }
}

#[test]
fn a_push_is_made_only_as_it_was_previewed_and_only_by_the_teacher() {
    let mock = Mock::canvas(8);
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    connect_to_canvas(&server, &mock);
    finished(&server, server.post("pull", &[("id", "21")])).assert_shows(&["24 peer reviews"]);
    server.confirm(&server.get("release"), &[]);
    let preview = finished(&server, server.post("push", &[]));
    preview.assert_shows(&["Send 8 grades", "at once"]);
    assert_eq!(server.invite(&[("name", "Tam")]).submit(&preview, "push", &[]).status, 403);

    mock.site().task_mut(PEER_REVIEWED).work_mut(1001).grade_by_hand(2.0);
    let second = finished(&server, server.submit(&preview, "push", &[]));
    second.assert_shows(&["Nothing was sent", "Send 7 grades", "Canvas has 2, which gradus did not write"]);
    assert_eq!(grade_on(&mock, 1002), None);
    finished(&server, server.submit(&second, "push", &[])).assert_shows(&["Sent 7 grades"]);

    // The other tab still has the preview.
    finished(&server, server.submit(&second, "push", &[])).assert_shows(&["Nothing to send"]);
    server.get("log").assert_shows(&["pushed grades to Canvas: 7"]);

    drop(server);
    let next_week = Server::start(&sandbox);
    let page = next_week.get("platform");
    page.assert_shows(&["no token for"]);
    let renewed = next_week.submit(&next_week.follow(&page, "Give a new token"), "token", &[("secret", TOKEN)]);
    renewed.assert_shows(&[PEER_REVIEWED]);
    next_week.post("disconnect", &[]).assert_shows(&["Disconnected", "Connect to Canvas or Moodle"]);
}

#[test]
fn an_allocation_is_confirmed_as_it_was_drawn() {
    let mock = Mock::canvas(8);
    mock.site().task_mut(PEER_REVIEWED).works.values_mut().for_each(|work| work.assessments.clear());
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    connect_to_canvas(&server, &mock);
    finished(&server, server.post("pull", &[("id", "21")]));
    let preview = finished(&server, server.post("push", &[("a", PEER_REVIEWED), ("reviews", "2")]));
    finished(&server, server.submit(&preview, "push", &[])).assert_shows(&["Sent 16 reviews"]);
    assert_eq!(mock.site().notifications.len(), 16);
}

#[test]
#[ignore = "needs Chromium"]
fn a_week_runs_from_connect_to_pushed_grades() {
    for platform in ["canvas", "moodle"] {
        let mock = if platform == "canvas" { Mock::canvas(14) } else { Mock::moodle(14) };
        mock.site().task_mut(PEER_REVIEWED).work_mut(1002).assessments[0].points.clear();
        let sandbox = Sandbox::empty();
        let server = Server::start(&sandbox);
        let browser = Browser::start(&sandbox);
        let picture = |name: &str| browser.check_page(&format!("{platform}-{name}"));
        let wait_for_job = || browser.wait_until("!document.querySelector('#job')");

        browser.open(&server.url(""));
        picture("welcome");
        browser.follow("#platform");
        browser.click(&format!("[value={platform}]"));
        browser.fill("[name=site]", &mock.address());
        browser.follow("#site");
        picture("token");
        browser.click("[name=remember]");
        if platform == "canvas" {
            browser.fill("[name=secret]", TOKEN);
        } else {
            browser.fill("[name=username]", LOGIN.0);
            browser.fill("[name=password]", LOGIN.1);
        }
        browser.press(ENTER);
        picture("course");
        browser.follow("#connect");

        // The platform is held up until the page has shown the progress.
        let (release, held) = mpsc::channel::<()>();
        browser.click("[name=id]");
        picture("assignments");
        mock.set_faults(move |_, request| {
            let is_held = format!("{request:?}").contains("submissions");
            is_held.then(|| held.recv());
            None
        });
        browser.follow("#pull");
        browser.assert_shows(&["Reading Lab report"]);
        picture("progress");
        drop(release);
        wait_for_job();
        browser.assert_shows(&["41 peer reviews", "Skipped: 1"]);
        picture("pulled");

        browser.follow("main .primary");
        for _ in 0..3 {
            let student: u64 = browser.value("[name=s]").parse().unwrap();
            browser.press(&format!("{}{ENTER}", (20.0 * top_share(student)).round()));
        }
        browser.go_to_tab("publish");
        browser.follow("#publish");
        browser.click("[name=accept]");
        browser.follow("main .primary");
        browser.click("[name=feedback]");
        picture("publish");
        mock.site().task_mut(PEER_REVIEWED).work_mut(1004).grade_by_hand(2.0);
        browser.follow("#push");
        wait_for_job();
        browser.assert_shows(&["Send 13 grades", "Students will"]);
        picture("preview");
        assert_eq!(grade_on(&mock, 1001), None);

        browser.follow("#send");
        wait_for_job();
        browser.assert_shows(&["Sent 13 grades"]);
        picture("sent");
        assert!((1001..=1014).all(|student| grade_on(&mock, student).is_some()));
        assert_eq!(grade_on(&mock, 1004), Some(2.0));

        browser.go_to_tab("files");
        picture("files");
        browser.follow("#platform");
        browser.follow("#pull");
        wait_for_job();
        browser.assert_shows(&["1 grade of yours", "Dara Elm: your grade"]);
    }
}
