//! What `gradus serve` promises, without a browser.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;

use crate::desk::{Desk, number, rows};
use crate::served::{Served, agent, answer, field};

/// Sends the bytes as they are, and gives the status and all of the answer.
fn raw(served: &Served, head: &str, body: impl Iterator<Item = Vec<u8>>) -> (u16, String) {
    let (mut stream, mut answer) = (TcpStream::connect(served.host()).unwrap(), Vec::new());
    write!(stream, "{head}\r\nConnection: close\r\n\r\n").unwrap();
    // The server may answer, and close, before it has all.
    let _ = body.into_iter().try_for_each(|piece| stream.write_all(&piece));
    let _ = stream.read_to_end(&mut answer);
    let answer = String::from_utf8(answer).unwrap();
    (answer[9..12].parse().unwrap(), answer)
}

fn path(served: &Served, page: &str) -> String {
    format!("/{}/{page}", served.address.split('/').nth(3).unwrap())
}

#[test]
fn nothing_is_read_or_changed_without_the_token_or_from_elsewhere() {
    let desk = Desk::with(&[]);
    let served = Served::start(&desk);
    let (host, ours) = (served.host(), path(&served, "example"));
    assert!(host.starts_with("127.0.0.1:") && ours.len() == 34 + "example".len());
    let almost = format!("/{}{}", if &ours[1..2] == "0" { 1 } else { 0 }, &ours[2..]);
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
            let (status, answer) = raw(&served, &format!("{method} {path} HTTP/1.1\r\n{headers}"), [].into_iter());
            assert!(status == 403 && !answer.contains("<html"), "{method} {path} {headers}: {answer}");
        }
    }
    let (status, page) = raw(
        &served,
        &format!("GET {} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}", path(&served, "log")),
        [].into_iter(),
    );
    assert!(
        status == 200
            && page.contains("Nothing has been changed")
            && page.contains("default-src 'none'")
            && !page.contains("unsafe-")
    );
    assert_ne!(path(&Served::start(&desk), "example"), ours);
}

#[test]
fn an_oversized_upload_is_refused_whether_or_not_it_states_its_size() {
    let desk = Desk::with(&[]);
    let served = Served::start(&desk);
    let head = format!(
        "POST {} HTTP/1.1\r\nHost: {}\r\nContent-Type: multipart/form-data; boundary=b",
        path(&served, "upload"),
        served.host()
    );
    let start = b"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n".to_vec();
    let chunk = |bytes: Vec<u8>| [format!("{:x}\r\n", bytes.len()).into_bytes(), bytes, b"\r\n".to_vec()].concat();
    let chunks = [start].into_iter().chain(std::iter::repeat_n(vec![b'x'; 1 << 20], 100)).map(chunk);
    let stated = raw(&served, &format!("{head}\r\nContent-Length: {}", 101 << 20), [].into_iter());
    for (status, page) in [stated, raw(&served, &format!("{head}\r\nTransfer-Encoding: chunked"), chunks)] {
        assert!(status == 413 && page.contains("100 MiB"), "{page}");
    }
    assert!(served.get("").1.contains("Try the example class"));
}

#[test]
fn a_second_tab_is_told_and_overwrites_nothing() {
    let desk = Desk::with(&[]);
    let served = Served::with_example(&desk);
    let (tab, publishing) = (served.get("queue").1, served.get("publish").1);
    let (name, seen) = (field(&tab, "s"), field(&tab, "seen"));
    let grade =
        |action, grade, seen| served.post(action, &[("a", "hw1"), ("s", name), ("seen", seen), ("grade", grade)]);
    // The first tab belongs to another process, on the same file.
    assert_eq!(
        Served::start(&desk).post("grade", &[("a", "hw1"), ("s", name), ("seen", seen), ("grade", "7,5")]).0,
        200
    );
    let (status, page) = grade("grade", "2", seen);
    assert!(status == 409 && page.contains("was given 7.5 by teacher") && page.contains("not saved"), "{page}");
    assert_eq!(
        [
            grade("override", "2", seen).0,
            served.post("release", &[("a", "hw1"), ("seen", field(&publishing, "seen"))]).0
        ],
        [409, 409]
    );
    let given = || {
        rows(&desk.ok("grade course").out)
            .into_iter()
            .find(|row| row["submission"] == name)
            .map(|row| number(&row, "grade"))
    };
    assert_eq!(given(), Some(7.5));
    assert_eq!([grade("grade", "11", field(&page, "seen")).0, grade("grade", "2", field(&page, "seen")).0], [422, 200]);
    assert_eq!(given(), Some(2.0));
}

#[test]
fn a_grade_that_was_shown_as_saved_survives_a_kill_during_writes() {
    let desk = Desk::with(&[]);
    drop(Served::with_example(&desk));
    let mut next = 0;
    for round in 0..6 {
        let (served, (sender, saved)) = (Served::start(&desk), mpsc::channel());
        let address = format!("{}override", served.address);
        // Each write gives a grade of its own, until the server is gone.
        let writer = std::thread::spawn(move || {
            for write in next.. {
                let (name, grade) = (format!("s{:02}", 1 + write % 40), (f64::from(write) / 1000.0).to_string());
                let request = agent().post(&address).config().max_redirects(0).build();
                let Ok(response) =
                    request.send_form([("a", "hw1"), ("s", &name), ("seen", "999999"), ("grade", &grade)])
                else {
                    break;
                };
                assert_eq!(response.status(), 303);
                sender.send((write, name, grade)).unwrap();
            }
        });
        let mut shown: Vec<_> = saved.iter().take(3).collect();
        std::thread::sleep(std::time::Duration::from_micros(700 * round));
        drop(served);
        writer.join().unwrap();
        shown.extend(saved.iter());
        next = shown.last().unwrap().0 + 2;
        let kept = rows(&desk.ok("grade course --model mean").out);
        for (_, name, grade) in shown.iter().rev().take(30) {
            assert!(
                kept.iter().any(|row| [&row["submission"], &row["grade"], &row["source"]] == [name, grade, "teacher"]),
                "{name}"
            );
        }
    }
}

#[test]
fn the_commands_take_the_course_and_give_what_its_files_and_its_page_give() {
    let desk = Desk::example();
    let served = Served::with_example(&desk);
    for command in ["grade", "next", "explain s13", "grade --model median"] {
        let of_files = desk.ok(&format!("{command} reviews.csv --teacher teacher.csv --scale 0..10"));
        assert_eq!(desk.ok(&format!("{command} course")).out, of_files.out, "{command}");
    }
    assert_eq!(rows(&desk.ok("import course").out).len(), 172);
    let queue = served.get("queue").1;
    assert_eq!(field(&queue, "s"), rows(&desk.ok("next course").out)[0]["submission"]);
    served.post("grade", &[("a", "hw1"), ("s", field(&queue, "s")), ("seen", "1"), ("grade", "3")]);
    served.post("round", &[("step", "0,5"), ("seen", "2")]);
    assert_eq!(
        answer(agent().get(format!("{}download?what=grades", served.address)).call()).1,
        desk.ok("grade course").out
    );
    desk.refuses("grade course reviews.csv", &["give a course alone"]);
    assert_eq!(desk.run(&format!("serve course --no-open --port {}", &served.host()[10..])).status, 1);
}
