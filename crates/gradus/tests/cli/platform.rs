//! `gradus connect`, `pull` and `push`, against the mocks.

use std::process::Command;

use gradus_mock::{COURSE, ESSAY, Fault, Mock, PEER_REVIEWED, TOKEN, top_share};

use crate::support::{Output, Process, Sandbox, number, rows, wait_for};

struct Connected {
    sandbox: Sandbox,
    mock: Mock,
}

impl Connected {
    fn new(platform: &str, students: u64) -> Self {
        let mock = if platform == "canvas" { Mock::canvas(students) } else { Mock::moodle(students) };
        let connected = Self { sandbox: Sandbox::empty(), mock };
        let line =
            format!("connect course {platform} {}/course/view.php?id=1 --course {COURSE}", connected.mock.address());
        assert_eq!(connected.ok(&line).out, "");
        connected
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.sandbox.command(&format!("{line} --format csv --verbose"));
        command.env("GRADUS_TOKEN", TOKEN);
        command
    }

    fn run(&self, line: &str) -> Output {
        let output = Output::of(&mut self.command(line));
        assert!(!format!("{output:?}").contains(&TOKEN[2..]), "{output:?}");
        output
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Output {
        let output = self.run(line);
        assert_eq!(output.status, 0, "{line}: {}", output.err);
        output
    }

    fn writes(&self) -> usize {
        self.mock.requests().iter().filter(|request| request.is_write()).count()
    }

    fn teachers_grades(&self) -> usize {
        rows(&self.ok("grade course").out).iter().filter(|row| row["source"] == "teacher").count()
    }
}

#[test]
fn a_week_runs_from_connect_to_pushed_grades() {
    for platform in ["canvas", "moodle"] {
        let week = Connected::new(platform, 30);
        for (task, top) in [(PEER_REVIEWED, 20.0), (ESSAY, 10.0)] {
            let mut site = week.mock.site();
            (1001..=1012).for_each(|student| {
                site.task_mut(task).work_mut(student).grade_by_hand((top * top_share(student)).round())
            });
        }
        assert_eq!(rows(&week.ok("pull course --list").out)[1]["name"], ESSAY);
        let pulled = rows(&week.ok("pull course").out);
        assert_eq!(["status", "reviews", "teacher_grades"].map(|column| &pulled[0][column]), ["new", "90", "12"]);
        assert!(rows(&week.ok("pull course").out).iter().all(|row| row["status"] == "unchanged"));

        assert!(week.run("push course --assignment 21").err.contains("give --publish"));
        let preview = week.ok("push course --assignment 21 --publish");
        assert!(preview.err.contains("students will") && preview.err.contains("give --yes"), "{}", preview.err);
        assert_eq!((rows(&preview.out).len(), week.writes()), (18, 0));

        for (id, task) in [(21, PEER_REVIEWED), (22, ESSAY)] {
            let pushed = week.ok(&format!("push course --assignment {id} --publish --yes"));
            assert!(task == ESSAY || pushed.out == preview.out);
            assert_eq!(rows(&pushed.out).len(), 18);
            for row in rows(&pushed.out) {
                let stored = week.mock.site().task_mut(task).work_mut(row["student"].parse().unwrap()).grade;
                assert_eq!((stored, row["was"].as_str()), (Some(number(&row, "now")), ""));
            }
        }

        week.mock.site().task_mut(PEER_REVIEWED).work_mut(1030).grade_by_hand(1.0);
        let again = week.ok("push course --assignment 21 --yes");
        assert!(rows(&again.out).is_empty() && again.err.contains("has 1, which gradus did not write"), "{again:?}");
        assert!(week.ok("pull course").err.contains("your grade none → 1"));
        assert_eq!(week.teachers_grades(), 13);

        for file in std::fs::read_dir(week.sandbox.path("course")).unwrap() {
            assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(&TOKEN[2..]));
        }
    }
}

#[test]
fn a_push_that_is_killed_at_any_request_can_be_run_again() {
    const PUSH: &str = "push course --assignment 21 --publish --feedback --yes";
    for platform in ["canvas", "moodle"] {
        for killed_at in 0.. {
            let week = Connected::new(platform, 4);
            week.ok("pull course --assignment 21");
            week.mock.set_faults(move |number, _| (number == killed_at).then_some(Fault::Stall));
            let mut push = Process::spawn(&mut week.command(PUSH));
            let has_ended = wait_for("the push", || {
                (week.mock.requests().len() > killed_at).then_some(false).or(push.has_ended().then_some(true))
            });
            drop(push);
            if has_ended {
                assert!(killed_at > 4);
                break;
            }

            week.mock.reset();
            week.ok("pull course --assignment 21");
            assert_eq!(week.teachers_grades(), 0, "{platform}, request {killed_at}");
            week.ok(PUSH);
            for work in week.mock.site().task_mut(PEER_REVIEWED).works.values() {
                let times: usize =
                    work.comments.iter().map(|comment| comment.text.matches("Feedback on").count()).sum();
                assert!(work.grade.is_some() && times == 1, "{platform}, request {killed_at}: {work:?}");
            }
        }
    }
}

#[test]
fn each_failure_has_its_status_and_its_remedy() {
    let week = Connected::new("canvas", 6);
    let fails = |line: &str, status: i32, words: &str| {
        let output = week.run(line);
        assert!(output.status == status && output.err.contains(words), "{line}: {output:?}");
    };
    fails("connect other canvas http://canvas.example.edu --course 7", 2, "https://");
    fails(&format!("connect other canvas {} --course 8", week.mock.address()), 2, "Yours are: 7 `Plants & light`");
    assert!(!week.sandbox.path("other").exists());
    fails("pull other", 2, "gradus connect");
    fails("pull course --assignment 99", 2, "21 `Lab report`");
    fails("push course --assignment 21", 2, "gradus pull");
    week.sandbox.refuses("pull course", &["GRADUS_TOKEN"]);

    week.ok("pull course");
    week.mock.site().task_mut(PEER_REVIEWED).work_mut(1002).is_locked = true;
    fails("push course --assignment 21 --publish --yes", 1, "failed: Bo Birch (1002)");
    week.mock.set_faults(|_, _| Some(Fault::Answer(200, "<html>".to_owned())));
    fails("pull course", 1, "web page");
    week.mock.reset();
    week.mock.site().is_token_expired = true;
    fails("pull course", 2, "has expired");
}

#[test]
fn an_allocation_goes_to_canvas_from_a_table_or_at_random() {
    let week = Connected::new("canvas", 8);
    week.mock.site().task_mut(PEER_REVIEWED).works.values_mut().for_each(|work| work.assessments.clear());
    week.ok("pull course --assignment 21");
    assert_eq!(rows(&week.ok("push course --assignment 21 --reviews 2").out).len(), 16);
    assert_eq!(week.writes(), 0);

    week.sandbox.write("reviews.csv", "Grader;Submission;Code\n1002;1001;W1\n\n1003;1001;W1\n");
    for expected in [2, 0] {
        assert_eq!(rows(&week.ok("push course --assignment 21 --allocation reviews.csv --yes").out).len(), expected);
    }
    assert_eq!(week.writes(), 2);
}
