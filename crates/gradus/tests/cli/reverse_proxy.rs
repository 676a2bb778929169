//! Serving assistants through a real nginx with TLS, set up as the manual says, on this computer.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::support::class::week;
use crate::support::{Process, Sandbox, Server, wait_for};

/// Runs a program in the sandbox, and gives what it printed.
fn run(sandbox: &Sandbox, line: &str) -> String {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(sandbox.path("")).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn start_nginx(sandbox: &Sandbox, port: u16, upstream: &str) -> Process {
    run(sandbox, "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost");
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/assistants.md")).unwrap();
    let block = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let block = block.replace("listen 443", &format!("listen 127.0.0.1:{port}")).replace("127.0.0.1:8200", upstream);
    let block = block.replace("/etc/ssl/grades/", "").replace("grades.example.edu", "localhost");
    let folders =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path tmp;")).join(" ");
    sandbox.write(
        "nginx.conf",
        &format!("daemon off; master_process off; pid pid; events {{}} http {{ {folders} {block} }}"),
    );
    let nginx =
        Process::spawn(Command::new("nginx").args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(sandbox.path("")));
    wait_for("nginx", || TcpStream::connect(("127.0.0.1", port)).ok());
    nginx
}

#[test]
#[ignore = "needs `nginx`, `openssl` and `curl` on the PATH"]
fn an_assistant_grades_through_nginx_and_only_with_the_flag() {
    let sandbox = Sandbox::with(&[("week.csv", &week(1))]);
    // Below the ports that the system hands out, so that no other test is given it before nginx binds it.
    let port = (20_000..30_000).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap();
    let public = format!("https://localhost:{port}");
    let curl =
        |rest: &str| run(&sandbox, &format!("curl -sL -4 --noproxy * --cacert cert.pem -w %{{http_code}} {rest}"));
    sandbox.refuses("serve course --port 0 --public http://grades.example.edu", &["https://"]);

    let private = Server::start(&sandbox);
    let nginx = start_nginx(&sandbox, port, private.host());
    assert!(curl(&format!("{public}{}", private.path("files"))).ends_with("403"));
    drop((nginx, private));

    let server = Server::start_with(&sandbox, &format!("--public {public}"));
    let _nginx = start_nginx(&sandbox, port, server.host());
    server.press_add(&server.upload("upload", &sandbox, &["week.csv"]), &[]);
    let link = server.invite(&[("name", "Tam")]).url("");
    assert!(link.starts_with(&public) && curl(link.trim_end_matches('/')).contains("grading as Tam"));
    let post = |origin: &str| curl(&format!("{link}grade -H Origin:{origin} -d s=s1&grade=7&seen=2"));
    assert!(post("https://other.example").ends_with("403") && curl(&format!("{link}class")).ends_with("403"));
    assert!(post(&public).contains("Saved 7"));
    server.get("student?s=s1").assert_shows(&["Tam gave 7"]);
}
