//! The start page, and the double click that leads to it.

use crate::support::{Browser, ENTER, Process, Sandbox, Server, agent, wait_for};

const OPEN: &str = "open courses --no-open";

fn start(sandbox: &Sandbox) -> (Server, Process) {
    let mut process = Process::spawn(&mut sandbox.command(OPEN));
    let page = Server::at(&process.lines().next().unwrap());
    (page, process)
}

/// Makes a course, and adds the example class to it.
fn with_example(page: &Server, name: &str) -> Server {
    let course = Server::at(&page.post("new", &[("name", name)]).url);
    course.post("example", &[]).assert_has(&["This class is invented", name]);
    course
}

#[test]
fn a_course_is_made_and_is_there_after_quitting() {
    let sandbox = Sandbox::empty();
    let (page, mut process) = start(&sandbox);
    page.get("").assert_shows(&["Name your first course"]);
    let course = with_example(&page, "Биология 7");
    assert_eq!(page.post("open", &[("course", "Биология 7")]).url, course.url(""), "another tab gets the same server");
    assert_eq!(course.get("").link("Quit"), Some(page.url("quit")));

    page.get("quit").assert_shows(&["Quit gradus?"]);
    assert!(!process.has_ended());
    page.post("quit", &[]).assert_shows(&["gradus has stopped"]);
    wait_for("the end", || process.has_ended().then_some(()));
    assert!(agent().get(course.url("")).call().is_err());

    let (page, _process) = start(&sandbox);
    page.get("").assert_shows(&["Your courses", "Биология 7"]);
    page.post("open", &[("course", "Биология 7")]).assert_has(&["Checked against your grades"]);
}

#[test]
fn a_second_start_shows_the_running_one_unless_that_has_crashed() {
    let sandbox = Sandbox::empty();
    let mut at_once: Vec<Process> = (0..4).map(|_| Process::spawn(&mut sandbox.command(OPEN))).collect();
    let addresses: Vec<String> = at_once.iter_mut().map(|process| process.lines().next().unwrap()).collect();
    assert!(addresses.iter().all(|address| *address == addresses[0]), "{addresses:?}");
    let later = sandbox.ok(OPEN);
    assert!(later.out.trim() == addresses[0] && later.err.contains("running already"), "{later:?}");

    drop(at_once);
    let (page, _process) = start(&sandbox);
    assert_ne!(page.url(""), addresses[0]);
    assert_eq!(page.get("").status, 200);
}

#[test]
fn a_name_must_be_new_and_fit_a_folder_on_any_computer() {
    let sandbox = Sandbox::empty();
    let (page, _process) = start(&sandbox);
    page.post("new", &[("name", "Biology")]);
    page.post("new", &[("name", "BIOLOGY")]).assert_shows(&["Biology", "already"]);
    for name in ["", "2026/27", "../up", "..", ".gradus", "C:", "con", "Aux.2", "etc.", "<b>", &"x".repeat(61)] {
        let refused = page.post("new", &[("name", name)]);
        assert!(refused.status == 422 && !refused.body.contains("<b>"), "{name}: {}", refused.text());
    }
    assert_eq!(sandbox.path("courses").read_dir().unwrap().count(), 2);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_course_that_is_kept_elsewhere_is_opened_by_its_path() {
    let sandbox = Sandbox::empty();
    drop(Server::with_example(&sandbox));
    let (page, _process) = start(&sandbox);
    let folder = sandbox.path("course").display().to_string();
    let opened = page.post("open", &[("path", &folder)]);
    opened.assert_has(&["s13"]);
    let copied_file = format!(" \"{}\"", sandbox.path("course").join("course.sqlite").display());
    assert_eq!(page.post("open", &[("path", &copied_file)]).url, opened.url);
    page.get("").assert_shows(&[&folder]);

    page.post("open", &[("path", "nowhere")]).assert_shows(&["is no course in"]);
    assert!(!sandbox.path("courses/nowhere").exists());
}

#[cfg(unix)]
#[test]
fn a_copy_that_is_put_back_is_what_opens() {
    let sandbox = Sandbox::empty();
    let (page, _process) = start(&sandbox);
    with_example(&page, "biology");
    page.post("new", &[("name", "copy")]);
    std::fs::remove_dir_all(sandbox.path("courses/biology")).unwrap();
    std::fs::rename(sandbox.path("courses/copy"), sandbox.path("courses/biology")).unwrap();
    page.post("open", &[("course", "biology")]).assert_shows(&["Try the example class"]);
}

#[test]
fn only_the_teacher_reaches_the_start_page() {
    let sandbox = Sandbox::empty();
    let (page, _process) = start(&sandbox);
    let course = with_example(&page, "biology");
    let assistant = course.invite(&[("name", "Uma")]);
    for route in ["", "queue", "queue?a=missing", "take-back?change=999", "log"] {
        assert!(!assistant.get(route).body.contains(&page.path("")), "{route}");
    }
    let with_courses_token = format!("http://{}{}", page.host(), course.path("quit"));
    for request in [
        agent().post(with_courses_token),
        agent().post(page.url("quit")).header("origin", format!("http://{}", course.host())),
        agent().post(page.url("quit")).header("host", "school.example"),
    ] {
        assert_eq!(request.send_empty().unwrap().status(), 403);
    }
    assert_eq!(page.get("").status, 200);
}

#[cfg(target_os = "linux")]
mod double_click {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::Output;

    /// A bare `gradus` on a desktop, whose browser only notes what it is to open.
    fn on_a_desktop(sandbox: &Sandbox) -> Command {
        sandbox.write("xdg-open", "#!/bin/sh\necho \"$1\" >> opened\n");
        std::fs::set_permissions(sandbox.path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = sandbox.command("");
        for variable in ["PATH", "HOME", "TMPDIR"] {
            command.env(variable, sandbox.path(""));
        }
        command.env("DISPLAY", ":invented").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn opened(sandbox: &Sandbox, index: usize) -> String {
        let lines = || std::fs::read_to_string(sandbox.path("opened")).ok();
        wait_for("the browser", || Some(lines()?.lines().nth(index)?.to_owned()))
    }

    #[test]
    fn opens_the_page_and_then_the_running_one() {
        let sandbox = Sandbox::empty();
        let mut click = on_a_desktop(&sandbox);
        assert!(click.status().unwrap().success());
        let page = Server::at(&opened(&sandbox, 0));
        page.post("new", &[("name", "biology")]);
        assert!(click.status().unwrap().success());
        let second = opened(&sandbox, 1);
        page.post("quit", &[]);
        assert_eq!(second, page.url(""));
        assert!(sandbox.path("Gradus courses/biology/course.sqlite").is_file());
    }

    #[test]
    fn shows_why_it_cannot_start() {
        let sandbox = Sandbox::with(&[("Gradus courses", "a file is in the way")]);
        assert!(on_a_desktop(&sandbox).status().unwrap().success());
        let shown = std::fs::read_to_string(opened(&sandbox, 0)).unwrap();
        assert!(shown.contains("could not start") && shown.contains("Gradus courses"), "{shown}");
    }

    #[test]
    fn is_not_a_script_that_reads_the_help_or_has_no_desktop() {
        let sandbox = Sandbox::empty();
        let piped = Output::of(on_a_desktop(&sandbox).stdout(Stdio::piped()).stderr(Stdio::piped()));
        assert!(piped.status == 2 && piped.err.contains("Usage: gradus"), "{piped:?}");
        assert_eq!(on_a_desktop(&sandbox).env_remove("DISPLAY").status().unwrap().code(), Some(2));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_from_the_first_course_to_quitting() {
    let sandbox = Sandbox::empty();
    let (page, mut process) = start(&sandbox);
    let browser = Browser::start(&sandbox);
    browser.open(&page.url(""));
    browser.check_page("start-empty");
    browser.fill("[name=name]", "Biology 2027");
    browser.press(ENTER);
    browser.wait_until("document.querySelector('#example') !== null");
    browser.check_page("start-course");

    browser.follow(".leave a");
    browser.assert_shows(&["Your courses", "Biology 2027"]);
    browser.check_page("start");
    browser.follow("#courses button");
    browser.follow(".leave a:last-child");
    browser.check_page("start-quit");
    browser.follow("#quit");
    browser.assert_shows(&["gradus has stopped"]);
    wait_for("the end", || process.has_ended().then_some(()));
}
