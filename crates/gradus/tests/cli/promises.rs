//! What holds for every command.

use std::process::Stdio;

use crate::support::{Sandbox, rows};

#[test]
fn the_bytes_do_not_depend_on_threads_or_on_the_order_of_rows_and_files() {
    let sandbox = Sandbox::example();
    let reviews = sandbox.read("reviews.csv");
    let (header, body) = reviews.split_once('\n').unwrap();
    let backwards: Vec<&str> = body.lines().rev().collect();
    sandbox.write("a.csv", &format!("{header}\n{}", backwards[..50].join("\n")));
    sandbox.write("b.csv", &format!("{header}\n{}", backwards[50..].join("\n")));
    for call in ["grade", "grade --model pg1", "grade --model bivariate", "grade --model paas", "next"] {
        let run = |rest: &str| sandbox.ok(&format!("{call} --teacher teacher.csv --scale 0..10 {rest}")).out;
        assert_eq!(run("reviews.csv --threads 1"), run("a.csv b.csv --threads 3"), "{call}");
    }
    assert_ne!(
        sandbox.ok("grade reviews.csv --model pg1").out,
        sandbox.ok("grade reviews.csv --model pg1 --seed 2").out
    );
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("simulate --students 3000 --reviews 2 --out .");
    for format in ["table", "csv", "json"] {
        let mut command = sandbox.command(&format!("grade reviews.csv --model mean --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(0), "{format}");
    }
}

#[test]
fn names_stay_text_and_our_own_grades_are_not_the_teachers() {
    let sandbox = Sandbox::with(&[
        ("r.csv", "submission,grader,grade\n<img src=x>,=1+1,4\n=1+1,007,9\n007,7,6\n7,007,8\n"),
        ("t.csv", "submission,grade\n=1+1,8\n"),
    ]);
    let first = sandbox.ok("grade r.csv --teacher t.csv --scale 0..10 --out results").out;
    let names: Vec<String> = rows(&first).iter().map(|row| row["submission"].clone()).collect();
    assert_eq!(names, ["007", "7", "<img src=x>", "'=1+1"]);
    let page = sandbox.read("results/report.html");
    assert!(page.contains("img src=x") && !page.contains("<img"));
    assert_eq!(sandbox.ok("grade r.csv --teacher results/grades.csv --scale 0..10").out, first);
}

#[test]
fn an_input_is_never_overwritten_and_a_failed_run_writes_nothing() {
    let sandbox = Sandbox::example();
    sandbox.ok("grade reviews.csv --out results");
    let before = sandbox.read("results/grades.csv");
    sandbox.refuses("grade reviews.csv --teacher results/grades.csv --out results", &["would be overwritten"]);
    sandbox.refuses("grade reviews.csv --scale 0..5 --out results", &["outside 0..5"]);
    sandbox.refuses("grade reviews.csv --out reviews.csv", &["cannot write"]);
    assert_eq!(sandbox.read("results/grades.csv"), before);
    assert_eq!(sandbox.path("results").read_dir().unwrap().count(), 5);
}

#[test]
fn self_reviews_and_an_authors_other_work_count_only_when_asked() {
    let sandbox = Sandbox::example();
    let reviews = sandbox.read("reviews.csv");
    sandbox.write("own.csv", "assignment,submission,grader,grade\nhw1,s40,s40,0\n");
    sandbox.write("later.csv", &reviews.replace("hw1", "hw2"));
    let grades = |rest: &str| -> Vec<String> {
        let output = sandbox.ok(&format!("grade reviews.csv --scale 0..10 {rest}"));
        rows(&output.out).iter().map(|row| row["grade"].clone()).collect()
    };
    assert_eq!(grades("own.csv"), grades(""));
    assert_ne!(grades("own.csv --count-self-reviews"), grades(""));
    assert_ne!(grades("later.csv --author-history"), grades("later.csv"));
}

#[cfg(unix)]
#[test]
fn a_long_fit_stops_on_an_interrupt_and_leaves_no_file() {
    use std::io::{BufRead, BufReader, Read};

    let sandbox = Sandbox::with(&[]);
    sandbox.ok("simulate --students 3000 --reviews 5 --known 100 --out .");
    let mut command = sandbox.command("grade reviews.csv --teacher teacher.csv --model bivariate --out results");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut told) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    errors.read_line(&mut told).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    errors.read_to_string(&mut told).unwrap();
    assert!(child.wait().unwrap().code() == Some(1) && told.contains("interrupted"), "{told}");
    assert!(sandbox.path("results").read_dir().map_or(true, |mut files| files.next().is_none()));
}
