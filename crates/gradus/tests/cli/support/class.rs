//! An invented class, and short ways to do things to it on the page.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::{Deref, Range};

use rand::Rng;

use super::http::Reply;
use super::sandbox::{Sandbox, number, rows};
use super::server::Server;

/// The size of a class, unless a test needs a larger one.
pub const STUDENTS: usize = 20;
const HEADER: &str = "submission,grader,grade\n";

/// Three reviews of each of these students of a class, `s0` and so on, in whole marks up to `max`. Who reviews whom is
/// the same for every seed: `s0` is reviewed by `s1`, `s7` and `s12`.
pub fn reviews(students: Range<usize>, class_size: usize, seed: u64, max: u32) -> String {
    let mut table = HEADER.to_owned();
    for student in students {
        let mut rng = gradus_core::stream(seed, student as u64);
        let quality = rng.random_range(2..max - 1);
        for offset in [1, 7, 12] {
            let grade = quality + rng.random_range(0..=4) - 2;
            writeln!(table, "s{student},s{},{grade}", (student + offset) % class_size).unwrap();
        }
    }
    table
}

/// A whole week's reviews, on 0..10.
pub fn week(seed: u64) -> String {
    reviews(0..STUDENTS, STUDENTS, seed, 10)
}

/// The same table with an `assignment` column.
pub fn naming(assignment: &str, table: &str) -> String {
    let mut lines = table.lines();
    let header = format!("assignment,{}\n", lines.next().unwrap());
    lines.fold(header, |table, line| table + &format!("{assignment},{line}\n"))
}

/// The table with another grade in the row that starts so, or with `None` without that row.
pub fn edited(table: &str, start: &str, grade: Option<&str>) -> String {
    let row = table.lines().find(|line| line.starts_with(start)).unwrap();
    let replacement = grade.map(|grade| format!("{start}{grade}\n")).unwrap_or_default();
    table.replace(&format!("\n{row}\n"), &format!("\n{replacement}"))
}

/// A served course. The fields are dropped in this order.
pub struct TestCourse {
    server: Server,
    pub sandbox: Sandbox,
}

impl Deref for TestCourse {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl TestCourse {
    pub fn empty() -> Self {
        let sandbox = Sandbox::empty();
        Self { server: Server::start(&sandbox), sandbox }
    }

    /// With one assignment, `week`, on 0..10.
    pub fn with_week() -> Self {
        let course = Self::empty();
        course.add(&[("week.csv", &week(1))], &[("max", "10")]);
        course
    }

    /// Drops files, each a name and its content, and gives their preview.
    pub fn drop_files<T: AsRef<[u8]> + ?Sized>(&self, files: &[(&str, &T)]) -> Reply {
        for (name, content) in files {
            std::fs::write(self.sandbox.path(name), content).unwrap();
        }
        let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
        self.upload("upload", &self.sandbox, &names)
    }

    /// Drops text files, reads them with these choices, and adds them.
    #[track_caller]
    pub fn add(&self, files: &[(&str, &str)], choices: &[(&str, &str)]) -> Reply {
        self.add_draft(&self.ask(&self.drop_files(files), "draft", choices))
    }

    /// Adds a draft as it is previewed, which must succeed.
    #[track_caller]
    pub fn add_draft(&self, draft: &Reply) -> Reply {
        let added = self.press_add(draft, &[]);
        added.assert_shows(&["Added "]);
        added
    }

    /// A student's page, with the grades of the course's latest change.
    pub fn student(&self, assignment: &str, submission: &str) -> Reply {
        self.wait_until_fitted();
        self.get(&format!("student?a={assignment}&s={submission}"))
    }

    /// Types a grade on a student's page.
    #[track_caller]
    pub fn give(&self, assignment: &str, submission: &str, grade: &str) -> Reply {
        let form = self.get(&format!("student?a={assignment}&s={submission}"));
        let saved = self.submit(&form, "override", &[("grade", grade)]);
        saved.assert_shows(&["Saved "]);
        saved
    }

    #[track_caller]
    pub fn publish(&self, assignment: &str) -> Reply {
        self.confirm(&self.get(&format!("release?a={assignment}")), &[])
    }

    /// Each submission's grade and its source, from the download.
    pub fn grades(&self, assignment: &str) -> BTreeMap<String, (f64, String)> {
        let table = rows(&self.get(&format!("download?what=grades&a={assignment}")).body);
        let graded = table.iter().filter(|row| !row["grade"].is_empty());
        graded.map(|row| (row["submission"].clone(), (number(row, "grade"), row["source"].clone()))).collect()
    }

    pub fn grade(&self, assignment: &str, submission: &str) -> f64 {
        self.grades(assignment)[submission].0
    }

    /// `teacher`, `published` or `model`.
    pub fn source(&self, assignment: &str, submission: &str) -> String {
        self.grades(assignment)[submission].1.clone()
    }

    /// The assignments that the page offers, in its order.
    pub fn assignment_names(&self) -> Vec<String> {
        let page = self.get("settings");
        if page.body.contains("<select name=\"a\"") { page.options("a") } else { vec![page.field("a").to_owned()] }
    }
}
