//! From Enter to the next submission in `gradus serve`, beside `gradus next` on the same course.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use gradus_core::Scale;
use gradus_core::measures::{median, quantile};
use gradus_course::{Course, Draft};
use gradus_io::Table;
use ureq::Agent;

use super::program::{build, class, measure};
use crate::folder::Folder;

const GRADES: usize = 40;

fn field(page: &str, name: &str) -> Result<String> {
    let value = page.split(&format!("name=\"{name}\" value=\"")).nth(1).and_then(|rest| rest.split('"').next());
    Ok(value.context("the page has no form")?.to_owned())
}

/// In milliseconds: each grade until the next page is whole, and the class's page just after each, during the refit.
fn work(address: &str) -> Result<[Vec<f64>; 2]> {
    let agent: Agent = Agent::config_builder().proxy(None).build().into();
    let get = |page: &str| agent.get(format!("{address}{page}")).call()?.body_mut().read_to_string();
    let (mut page, mut times) = (get("queue")?, [Vec::new(), Vec::new()]);
    for turn in 0..GRADES {
        let form = [("s", field(&page, "s")?), ("seen", field(&page, "seen")?), ("grade", (turn % 10).to_string())];
        let started = Instant::now();
        page = agent.post(format!("{address}grade")).send_form(form)?.body_mut().read_to_string()?;
        let next = started.elapsed();
        get("class")?;
        times[0].push(1000.0 * next.as_secs_f64());
        times[1].push(1000.0 * (started.elapsed() - next).as_secs_f64());
    }
    Ok(times)
}

pub(super) fn run(folder: &Folder) -> Result<()> {
    let (gradus, mut rows) = (build()?, Vec::new());
    for students in [500, 12_000] {
        let (files, mut draft) = (class(&gradus, folder, students)?, Draft::default());
        for name in ["reviews.csv", "teacher.csv"] {
            draft.add(name, std::fs::read(files.join(name))?);
        }
        draft.scale = Some(Scale::TEN);
        let course = files.join("course");
        if course.exists() {
            std::fs::remove_dir_all(&course)?;
        }
        Course::create(&course)?.import(&draft)?;

        let mut server =
            Command::new(&gradus).args(["serve", "--no-open"]).arg(&course).stdout(Stdio::piped()).spawn()?;
        let address = server.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let times = address.context("the page did not start").and_then(|address| work(&address));
        server.kill().and_then(|()| server.wait())?;
        let command = |_| Ok(1000.0 * measure(Command::new(&gradus).args(["next", "--count", "1"]).arg(&course))?[0]);
        let ([next, shown], commands) = (times?, (0..5).map(command).collect::<Result<Vec<_>>>()?);
        for (what, times) in
            [("Enter to the next submission", next), ("the class's page, just after", shown), ("gradus next", commands)]
        {
            let [middle, most] = [median(times.iter().copied()), quantile(times, 1.0)].map(Into::into);
            rows.push([students.into(), what.into(), middle, most]);
        }
    }
    folder.show("page", &Table::new(["students", "what", "median_ms", "longest_ms"], rows))
}
