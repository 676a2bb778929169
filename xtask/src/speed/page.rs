//! From Enter to the next submission in `gradus serve`, beside `gradus next` on the same course.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use gradus_core::Scale;
use gradus_core::measures::{median, quantile};
use gradus_course::{Course, Draft};
use gradus_io::Table;
use ureq::Agent;

use super::program::{build, measure, simulate_class};
use super::term::{self, create_term};
use crate::folder::Folder;

/// The number of grades that are typed into the page.
const GRADES: usize = 40;
/// The number of times that `gradus next` is run.
const COMMAND_RUNS: usize = 5;
const MS_PER_SECOND: f64 = 1000.0;

/// The page's response times in milliseconds, one for each grade.
#[derive(Default)]
struct PageTimes {
    /// From starting the program until its first page is whole. There is only one of these.
    opening: Vec<f64>,
    /// From sending a grade until the next submission's page is whole.
    next_submission: Vec<f64>,
    /// The class's page just after that, while the model is refitted.
    class_page: Vec<f64>,
}

/// The value of the form field with this name.
fn form_field(page: &str, name: &str) -> Result<String> {
    let after_name = page.split(&format!("name=\"{name}\" value=\"")).nth(1);
    let value = after_name.and_then(|rest| rest.split('"').next());
    Ok(value.context("the page has no form")?.to_owned())
}

/// Grades submissions one after another on the page at this address.
fn type_grades(address: &str, launched: Instant) -> Result<PageTimes> {
    let agent: Agent = Agent::config_builder().proxy(None).build().into();
    let get = |page: &str| agent.get(format!("{address}{page}")).call()?.body_mut().read_to_string();
    get("")?;
    let mut times =
        PageTimes { opening: vec![MS_PER_SECOND * launched.elapsed().as_secs_f64()], ..PageTimes::default() };
    let mut page = get("queue")?;
    for turn in 0..GRADES {
        let form =
            [("s", form_field(&page, "s")?), ("seen", form_field(&page, "seen")?), ("grade", (turn % 10).to_string())];
        let started = Instant::now();
        page = agent.post(format!("{address}grade")).send_form(form)?.body_mut().read_to_string()?;
        let until_next = started.elapsed();
        get("class")?;
        times.next_submission.push(MS_PER_SECOND * until_next.as_secs_f64());
        times.class_page.push(MS_PER_SECOND * (started.elapsed() - until_next).as_secs_f64());
    }
    Ok(times)
}

/// Imports the class in a folder into a new course inside it, and returns the course's path.
fn create_course(class: &Path) -> Result<PathBuf> {
    let mut draft = Draft::default();
    for name in ["reviews.csv", "teacher.csv"] {
        draft.add(name, std::fs::read(class.join(name))?);
    }
    draft.scale = Some(Scale::TEN);
    let folder = class.join("course");
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    let course = Course::create(&folder)?;
    course.apply(&course.plan_import(&draft)?.plan, "")?;
    Ok(folder)
}

/// Serves a course and times its page. The server is stopped whether or not that succeeds.
fn time_page(gradus: &Path, course: &Path) -> Result<PageTimes> {
    let launched = Instant::now();
    let mut server = Command::new(gradus).args(["serve", "--no-open"]).arg(course).stdout(Stdio::piped()).spawn()?;
    let address = server.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
    let times = address.context("the page did not start").and_then(|address| type_grades(&address, launched));
    server.kill()?;
    server.wait()?;
    times
}

/// The milliseconds of each run of `gradus next`.
fn time_command(gradus: &Path, course: &Path) -> Result<Vec<f64>> {
    let run_once = |_| {
        let usage = measure(Command::new(gradus).args(["next", "--count", "1"]).arg(course))?;
        Ok(MS_PER_SECOND * usage.seconds)
    };
    (0..COMMAND_RUNS).map(run_once).collect()
}

pub(super) fn run(folder: &Folder) -> Result<()> {
    let gradus = build()?;
    let mut courses = Vec::new();
    for students in [500, 12_000] {
        courses.push((students, 1, create_course(&simulate_class(&gradus, folder, students)?)?));
    }
    let term_folder = folder.path("term");
    create_term(&term_folder)?;
    courses.push((term::STUDENTS, term::ASSIGNMENTS, term_folder));

    let mut rows = Vec::new();
    for (students, assignments, course) in courses {
        let page_times = time_page(&gradus, &course)?;
        let command_times = time_command(&gradus, &course)?;
        for (what, times) in [
            ("opening the course", page_times.opening),
            ("Enter to the next submission", page_times.next_submission),
            ("the class's page, just after", page_times.class_page),
            ("gradus next", command_times),
        ] {
            let median_ms = median(times.iter().copied());
            let longest_ms = quantile(times, 1.0);
            rows.push([students.into(), assignments.into(), what.into(), median_ms.into(), longest_ms.into()]);
        }
    }
    folder.show_table("page", &Table::new(["students", "assignments", "what", "median_ms", "longest_ms"], rows))
}
