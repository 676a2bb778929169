//! What `gradus serve` promises, without a browser.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;

use crate::support::{Reply, Sandbox, Server, agent, number, rows};

/// Sends a request's bytes as they are. The reply's body has the headers too.
fn send_raw(server: &Server, head: &str, body: impl IntoIterator<Item = Vec<u8>>) -> Reply {
    let mut stream = TcpStream::connect(server.host()).unwrap();
    write!(stream, "{head}\r\nConnection: close\r\n\r\n").unwrap();
    // The server may answer, and close, before it has all.
    let _ = body.into_iter().try_for_each(|piece| stream.write_all(&piece));
    let mut bytes = Vec::new();
    let _ = stream.read_to_end(&mut bytes);
    let response = String::from_utf8(bytes).unwrap();
    let status = response.split(' ').nth(1).unwrap().parse().unwrap();
    Reply { status, url: head.to_owned(), body: response, ..Reply::default() }
}

#[test]
fn nothing_is_read_or_changed_without_the_token_or_from_elsewhere() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    let host = server.host();
    let ours = server.path("example");
    assert!(host.starts_with("127.0.0.1:"));
    assert_eq!(ours.split('/').nth(1).unwrap().len(), 32, "the token has 128 bits");
    let other_digit = if ours.starts_with("/0") { 1 } else { 0 };
    let almost = format!("/{other_digit}{}", &ours[2..]);
    let port = host.split(':').nth(1).unwrap();
    for (path, headers) in [
        ("/", format!("Host: {host}")),
        ("/example", format!("Host: {host}")),
        (&almost, format!("Host: {host}")),
        (&ours, format!("Host: school.example:{port}")),
        (&ours, format!("Host: localhost.school.example:{port}")),
        (&ours, "Host: 127.0.0.1:1".to_owned()),
        (&ours, format!("Host: {host}\r\nOrigin: http://school.example")),
        (&ours, format!("Host: {host}\r\nOrigin: http://127.0.0.1:1")),
        (&ours, format!("Host: {host}\r\nOrigin: null")),
    ] {
        for method in ["GET", "POST"] {
            let reply = send_raw(&server, &format!("{method} {path} HTTP/1.1\r\n{headers}"), []);
            assert!(reply.status == 403 && !reply.body.contains("<html"), "{reply:?}");
        }
    }
    let head = format!("GET {} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}", server.path("log"));
    let log = send_raw(&server, &head, []);
    assert_eq!(log.status, 200);
    log.assert_has(&["Nothing has been changed", "default-src 'none'"]);
    assert!(!log.body.contains("unsafe-"));
    assert_ne!(Server::start(&sandbox).path("example"), ours);
}

#[test]
fn an_oversized_upload_is_refused_whether_or_not_it_states_its_size() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    let head = format!(
        "POST {} HTTP/1.1\r\nHost: {}\r\nContent-Type: multipart/form-data; boundary=b",
        server.path("upload"),
        server.host()
    );
    let start = b"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n".to_vec();
    let chunk = |bytes: Vec<u8>| [format!("{:x}\r\n", bytes.len()).into_bytes(), bytes, b"\r\n".to_vec()].concat();
    let chunks = [start].into_iter().chain(std::iter::repeat_n(vec![b'x'; 1 << 20], 100)).map(chunk);
    let stated = send_raw(&server, &format!("{head}\r\nContent-Length: {}", 101 << 20), []);
    let unstated = send_raw(&server, &format!("{head}\r\nTransfer-Encoding: chunked"), chunks);
    for reply in [stated, unstated] {
        assert_eq!(reply.status, 413);
        reply.assert_has(&["100 MiB"]);
    }
    server.get("").assert_has(&["Try the example class"]);
}

#[test]
fn a_second_tab_is_told_and_overwrites_nothing() {
    let sandbox = Sandbox::empty();
    let server = Server::with_example(&sandbox);
    let queue = server.get("queue");
    let name = queue.field("s");
    let student = server.get(&format!("student?s={name}"));
    let publishing = server.get("release");
    let given_grade = || {
        let grades = rows(&sandbox.ok("grade course").out);
        number(grades.iter().find(|row| row["submission"] == name).unwrap(), "grade")
    };

    // The first tab belongs to another process, on the same file.
    let other_server = Server::start(&sandbox);
    let other_queue = other_server.get(&format!("queue?s={name}"));
    assert_eq!(other_server.submit(&other_queue, "grade", &[("grade", "7,5")]).status, 200);

    let conflict = server.submit(&queue, "grade", &[("grade", "2")]);
    assert_eq!(conflict.status, 409);
    conflict.assert_has(&["was given 7.5 by teacher", "not saved"]);
    assert_eq!(server.submit(&student, "override", &[("grade", "2")]).status, 409);
    assert_eq!(server.submit(&publishing, "release", &[]).status, 409);
    assert_eq!(given_grade(), 7.5);

    // The page that told of the conflict has seen the other tab's grade.
    assert_eq!(server.submit(&conflict, "grade", &[("grade", "11")]).status, 422);
    assert_eq!(server.submit(&conflict, "grade", &[("grade", "2")]).status, 200);
    assert_eq!(given_grade(), 2.0);
}

/// A grade that the server answered as saved.
struct SavedGrade {
    serial: u32,
    submission: String,
    grade: String,
}

/// Posts one grade after another, each different, until the server is gone.
fn post_grades(url: &str, first_serial: u32, saved: &mpsc::Sender<SavedGrade>) {
    for serial in first_serial.. {
        let submission = format!("s{:02}", 1 + serial % 40);
        let grade = (f64::from(serial) / 1000.0).to_string();
        let fields = [("a", "hw1"), ("s", &submission), ("seen", "999999"), ("grade", &grade)];
        let request = agent().post(url).config().max_redirects(0).build();
        let Ok(response) = request.send_form(fields) else { return };
        assert_eq!(response.status(), 303);
        saved.send(SavedGrade { serial, submission, grade }).unwrap();
    }
}

#[test]
fn a_grade_that_was_shown_as_saved_survives_a_kill_during_writes() {
    let sandbox = Sandbox::empty();
    drop(Server::with_example(&sandbox));
    let mut next_serial = 0;
    for round in 0..6 {
        let server = Server::start(&sandbox);
        let url = server.url("override");
        let (sender, receiver) = mpsc::channel();
        let writer = std::thread::spawn(move || post_grades(&url, next_serial, &sender));
        let mut saved: Vec<SavedGrade> = receiver.iter().take(3).collect();
        // Each round kills the server at another point of a write.
        std::thread::sleep(std::time::Duration::from_micros(700 * round));
        drop(server);
        writer.join().unwrap();
        saved.extend(receiver.iter());
        // The write that was under way may have been saved too.
        next_serial = saved.last().unwrap().serial + 2;

        let kept = rows(&sandbox.ok("grade course --model mean").out);
        for SavedGrade { submission, grade, .. } in saved.iter().rev().take(30) {
            let row = kept.iter().find(|row| row["submission"] == *submission).unwrap();
            assert_eq!([&row["grade"], &row["source"]], [grade, "teacher"], "{submission}");
        }
    }
}

#[test]
fn the_commands_take_the_course_and_give_what_its_files_and_its_page_give() {
    let sandbox = Sandbox::example();
    let server = Server::with_example(&sandbox);
    for command in ["grade", "next", "explain s13", "grade --model median"] {
        let of_files = sandbox.ok(&format!("{command} reviews.csv --teacher teacher.csv --scale 0..10"));
        assert_eq!(sandbox.ok(&format!("{command} course")).out, of_files.out, "{command}");
    }
    assert_eq!(rows(&sandbox.ok("import course").out).len(), 172);
    let queue = server.get("queue");
    assert_eq!(queue.field("s"), rows(&sandbox.ok("next course").out)[0]["submission"]);
    assert_eq!(server.submit(&queue, "grade", &[("grade", "3")]).status, 200);
    assert_eq!(server.post("round", &[("step", "0,5"), ("seen", "2")]).status, 200);
    assert_eq!(server.get("download?what=grades").body, sandbox.ok("grade course").out);
    sandbox.refuses("grade course reviews.csv", &["give a course alone"]);
    let (_, taken_port) = server.host().split_once(':').unwrap();
    assert_eq!(sandbox.run(&format!("serve course --no-open --port {taken_port}")).status, 1);
}
