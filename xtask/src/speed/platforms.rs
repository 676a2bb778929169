//! The requests that a pull and a push make of a mock, beside the fewest that the platform's interface allows.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use gradus_io::{Cell, Table};
use gradus_mock::{COURSE, ESSAY, Mock, PEER_REVIEWED, TOKEN, top_share};

use super::program::{build, measure};
use crate::folder::Folder;

const STUDENTS: usize = 300;
/// The mocks' class gives three reviews each, and every third essay is a file.
const REVIEWS: usize = 3 * STUDENTS;
const FILES: usize = STUDENTS / 3;
/// Canvas puts at most 100 submissions on a page.
const PAGES: usize = STUDENTS.div_ceil(100);
/// PHP reads 1,000 fields of a form by default. A batched call takes two, and an assignment's grade seven.
const CALLS_IN_BATCH: usize = 498;
const GRADES_IN_CALL: usize = 142;

/// A command, and the fewest requests for it that still read before a write and after it.
struct Step {
    what: &'static str,
    flags: &'static str,
    fewest: usize,
}

const fn step(what: &'static str, flags: &'static str, fewest: usize) -> Step {
    Step { what, flags, fewest }
}

/// Each begins with the list of assignments. A job takes one request to start, and at least one to watch.
const CANVAS: [Step; 6] = [
    step("pull reviews", "pull --assignment 21", 1 + PAGES + 2),
    step("pull essays", "pull --assignment 22", 1 + PAGES + 2 * FILES),
    step("pull essays again", "pull --assignment 22", 1 + PAGES),
    step("push grades", "push --assignment 21 --publish --yes", 1 + PAGES + 2 + PAGES),
    step("push again", "push --assignment 21 --yes", 1 + PAGES),
    step("push feedback", "push --assignment 21 --feedback --yes", 1 + PAGES + 2 + PAGES),
];
const CANVAS_ALLOCATION: Step =
    step("push an allocation", "push --assignment 21 --reviews 3 --yes", 1 + PAGES + 1 + REVIEWS + 1);

/// Reads that do not depend on each other could share one batch.
const MOODLE: [Step; 7] = [
    step(
        "pull reviews",
        "pull --assignment 21",
        1 + STUDENTS.div_ceil(CALLS_IN_BATCH) + REVIEWS.div_ceil(CALLS_IN_BATCH),
    ),
    step("pull essays", "pull --assignment 22", 1 + FILES),
    step("pull essays again", "pull --assignment 22", 1),
    step("push grades", "push --assignment 21 --publish --yes", 2 + STUDENTS.div_ceil(CALLS_IN_BATCH)),
    step("push again", "push --assignment 21 --yes", 1),
    step("push feedback", "push --assignment 21 --feedback --yes", 2 + STUDENTS.div_ceil(CALLS_IN_BATCH)),
    step("push essays' grades", "push --assignment 22 --publish --yes", 2 + STUDENTS.div_ceil(GRADES_IN_CALL)),
];

struct Bench<'a> {
    gradus: &'a Path,
    platform: &'static str,
    mock: Mock,
    course: &'a Path,
}

impl Bench<'_> {
    /// Gives the seconds that it took.
    fn run(&self, flags: &str) -> Result<f64> {
        let (subcommand, rest) = flags.split_once(' ').unwrap_or((flags, ""));
        let mut command = Command::new(self.gradus);
        command.arg(subcommand).arg(self.course).args(rest.split_whitespace()).env("GRADUS_TOKEN", TOKEN);
        Ok(measure(&mut command)?.seconds)
    }

    fn connect(&self) -> Result<()> {
        if self.course.exists() {
            std::fs::remove_dir_all(self.course)?;
        }
        self.run(&format!("connect {} {} --course {COURSE}", self.platform, self.mock.address())).map(drop)
    }

    fn row(&self, step: &Step) -> Result<[Cell<'static>; 5]> {
        self.mock.reset();
        let seconds = self.run(step.flags)?;
        Ok([
            self.platform.into(),
            step.what.into(),
            self.mock.requests().len().into(),
            step.fewest.into(),
            seconds.into(),
        ])
    }
}

pub(super) fn run(folder: &Folder) -> Result<()> {
    const SCORED_ESSAYS: usize = 30;
    let gradus = &build()?;
    let course = &folder.path("connected");
    let bench = |platform, mock| Bench { gradus, platform, mock, course };

    let mut rows = Vec::new();
    for (bench, steps) in [
        (bench("canvas", Mock::canvas(STUDENTS as u64)), &CANVAS[..]),
        (bench("moodle", Mock::moodle(STUDENTS as u64)), &MOODLE),
    ] {
        for (&student, work) in bench.mock.site().task_mut(ESSAY).works.iter_mut().take(SCORED_ESSAYS) {
            work.grade_by_hand((10.0 * top_share(student)).round());
        }
        bench.connect()?;
        for step in steps {
            rows.push(bench.row(step)?);
        }
    }

    let unreviewed = bench("canvas", Mock::canvas(STUDENTS as u64));
    unreviewed.mock.site().task_mut(PEER_REVIEWED).works.values_mut().for_each(|work| work.assessments.clear());
    unreviewed.connect()?;
    unreviewed.run("pull --assignment 21")?;
    rows.push(unreviewed.row(&CANVAS_ALLOCATION)?);
    folder.show_table("platforms", &Table::new(["platform", "what", "requests", "fewest", "seconds"], rows))
}
