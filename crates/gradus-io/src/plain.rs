//! The plain tables of reviews and of the teacher's grades, as rows that remember where they came from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::cells::{self, Number};
use crate::delimited::Schema;
use crate::problem::{Findings, Problem, quoted};
use crate::times::{self, Readings};

const REVIEWS: Schema<7> = Schema {
    columns: ["assignment", "submission", "grader", "grade", "author", "role", "time"],
    required: &["submission", "grader", "grade"],
    tolerated: &[],
};
const TEACHER: Schema<6> = Schema {
    columns: ["assignment", "submission", "grade", "source", "grader", "time"],
    required: &["submission", "grade"],
    tolerated: &["low", "high", "reviews", "peer_mean", "self", "reason"],
};

/// An index into [`Rows::names`]. The empty name is 0.
pub(crate) type Name = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Peer,
    Own,
    /// A teacher's row among the reviews.
    Teacher,
    /// A row of the teacher's own table, which outranks that.
    TeachersTable,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub file: u32,
    pub row: u32,
    pub assignment: Name,
    pub submission: Name,
    /// Empty for the teacher.
    pub grader: Name,
    pub author: Name,
    pub role: Role,
    pub grade: Option<Number>,
    pub time: Option<i64>,
}

impl Row {
    pub fn is_teachers(&self) -> bool {
        self.role >= Role::Teacher
    }
}

pub(crate) struct Rows {
    pub files: Vec<PathBuf>,
    pub names: Vec<Rc<str>>,
    indices: HashMap<Rc<str>, Name>,
    pub rows: Vec<Row>,
    /// The times of the file being read: the index of each one's row, and its readings.
    times: Vec<(usize, Readings)>,
}

impl Rows {
    pub fn new() -> Self {
        Self { files: Vec::new(), names: vec!["".into()], indices: HashMap::new(), rows: Vec::new(), times: Vec::new() }
    }

    pub fn name(&self, name: Name) -> &str {
        &self.names[name as usize]
    }

    pub fn problem(&self, row: &Row, message: impl Into<String>) -> Problem {
        Problem::new(&self.files[row.file as usize], row.row, message)
    }

    pub fn read_reviews(&mut self, path: &Path, findings: &mut Findings) {
        self.files.push(path.to_owned());
        REVIEWS.read(path, findings, |row, [assignment, submission, grader, grade, author, role, time], findings| {
            let is = |word: &str| role.eq_ignore_ascii_case(word);
            let role = match role {
                _ if role.is_empty() || is("peer") => Role::Peer,
                _ if is("self") => Role::Own,
                _ if is("teacher") => Role::Teacher,
                _ => return Err(format!("{} is no role: write peer, self or teacher", quoted(role))),
            };
            let grader = if role == Role::Teacher { "" } else { grader };
            self.push(row, [assignment, submission, grader, author], role, [grade, time], findings)
        });
        self.settle_times(findings);
    }

    pub fn read_teacher(&mut self, path: &Path, findings: &mut Findings) {
        self.files.push(path.to_owned());
        let mut graders = std::collections::BTreeSet::new();
        TEACHER.read(path, findings, |row, [assignment, submission, grade, source, grader, time], findings| {
            // Our own grades.csv may come back here, and its predictions are not the teacher's.
            if !source.is_empty() && !source.eq_ignore_ascii_case("teacher") {
                findings.skipped.push(Problem::new(
                    path,
                    row,
                    format!("its source is {}, not `teacher`", quoted(source)),
                ));
                return Ok(());
            }
            if !grader.is_empty() && graders.len() < 2 {
                graders.insert(grader.to_owned());
            }
            self.push(row, [assignment, submission, "", ""], Role::TeachersTable, [grade, time], findings)
        });
        if graders.len() > 1 {
            let file = path.display();
            findings
                .warnings
                .push(format!("{file} names several graders, and all its grades are taken as the teacher's"));
        }
        self.settle_times(findings);
    }

    fn push(
        &mut self,
        row: u32,
        ids: [&str; 4],
        role: Role,
        [grade, time]: [&str; 2],
        findings: &mut Findings,
    ) -> Result<(), String> {
        let [assignment, submission, grader, author] = ids.map(|cell| cells::id(cell).map(|id| self.intern(&id)));
        let (assignment, submission, grader, author) = (assignment?, submission?, grader?, author?);
        let (grade, file) = (cells::number(grade)?, self.files.len() as u32 - 1);
        let row = Row { file, row, assignment, submission, grader, author, role, grade, time: None };
        if grade.is_none() {
            findings.skipped.push(self.problem(&row, "it has no grade"));
        } else if submission == 0 || (grader == 0 && role == Role::Peer) {
            let column = if submission == 0 { "submission" } else { "grader" };
            return Err(format!("the {column} is empty: fill it in, or remove the row"));
        }
        if submission != 0 {
            if !time.is_empty() {
                self.times.push((self.rows.len(), times::read(time)));
            }
            self.rows.push(Row { grader: if grader == 0 && role == Role::Own { submission } else { grader }, ..row });
        }
        Ok(())
    }

    fn intern(&mut self, name: &str) -> Name {
        if name.is_empty() {
            return 0;
        }
        self.indices.get(name).copied().unwrap_or_else(|| {
            let (index, name) = (self.names.len() as Name, Rc::<str>::from(name));
            self.indices.insert(Rc::clone(&name), index);
            self.names.push(name);
            index
        })
    }

    /// Whether 03/04 is in March shows only in the whole column. Times are used only if all of them are clear.
    fn settle_times(&mut self, findings: &mut Findings) {
        let times = std::mem::take(&mut self.times);
        let fits = [0, 1].map(|order| times.iter().all(|(_, readings)| readings[order].is_some()));
        let doubt = match fits {
            [true, true] => {
                times.iter().find(|(_, [a, b])| a != b).map(|time| (time, "could have the day or the month first"))
            }
            [false, false] => {
                let unread = times.iter().find(|(_, readings)| *readings == [None; 2]);
                unread
                    .or(times.iter().find(|(_, [a, _])| a.is_none()))
                    .map(|time| (time, "cannot be read like the others"))
            }
            _ => None,
        };
        match doubt {
            None => times.iter().for_each(|&(index, readings)| self.rows[index].time = readings[usize::from(!fits[0])]),
            Some((&(index, _), cause)) => {
                let message =
                    format!("the time {cause}, so this file's times are not used: write them as 2026-03-14 09:30");
                findings.warnings.push(self.problem(&self.rows[index], message).to_string());
            }
        }
    }
}
