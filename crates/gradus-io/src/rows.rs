//! What every format is read into: rows that remember where they came from.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gradus_core::{Scale, Scales};

use crate::cells::{self, Number};
use crate::problem::{Findings, Problem, quoted};
use crate::times::{self, Readings};

/// An index into [`Rows::names`]. The empty name is 0.
pub(crate) type Name = u32;
/// Or the reason why a row has none.
pub(crate) type Grade = Result<Number, String>;

pub(crate) fn no_grade() -> String {
    "it has no grade".to_owned()
}

/// Among the teacher's, a later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Peer,
    Own,
    /// A teacher's row among the reviews.
    Teacher,
    /// A teacher's correction of a platform's grade.
    Override,
    /// A row of the teacher's own table.
    TeachersTable,
}

/// One grade as a format has it.
pub(crate) struct Entry<'a> {
    /// 0 in a format that has no rows.
    pub row: u32,
    pub assignment: &'a str,
    pub submission: &'a str,
    pub grader: &'a str,
    pub author: &'a str,
    pub role: Role,
    pub grade: Grade,
    pub time: &'a str,
    /// Which of two is later, where no time says so.
    pub sequence: i64,
    pub criteria: String,
}

impl<'a> Entry<'a> {
    pub fn new(row: u32, submission: &'a str, grader: &'a str, grade: Grade) -> Self {
        let (role, criteria) = (Role::Peer, String::new());
        Self { row, assignment: "", submission, grader, author: "", role, grade, time: "", sequence: 0, criteria }
    }

    /// Takes a rubric's points, to be shown with the review. A student's review with a blank is no grade.
    pub fn rubric<'b>(mut self, points: impl IntoIterator<Item = (&'b str, Option<f64>)>) -> Self {
        let mut shown = Vec::new();
        for (criterion, points) in points {
            match points {
                Some(points) => {
                    shown.push(format!("{}: {points}", criterion.split_whitespace().collect::<Vec<_>>().join(" ")))
                }
                None if self.role < Role::Teacher && self.grade.is_ok() => {
                    self.grade = Err(format!("{} was left blank, so the total is too low", quoted(criterion)));
                }
                None => {}
            }
        }
        Self { criteria: shown.join("; "), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub file: u32,
    pub row: u32,
    pub assignment: Name,
    pub submission: Name,
    /// Empty for the teacher, who is `named` so.
    pub grader: Name,
    pub named: Name,
    pub author: Name,
    pub criteria: Name,
    pub role: Role,
    pub grade: Option<Number>,
    pub time: Option<i64>,
    /// The time under both orders of day and month, or the entry's sequence twice.
    pub order: [i64; 2],
}

impl Row {
    pub fn is_teachers(&self) -> bool {
        self.role >= Role::Teacher
    }

    /// The one of its assignment's scales that its grade is on.
    pub fn scale(&self, scales: Scales) -> Scale {
        if self.is_teachers() { scales.teacher } else { scales.peer }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Reviews,
    /// A row of it may hold many reviews, so a message says which is meant.
    Export,
    Grades,
}

pub(crate) struct Rows {
    pub files: Vec<(PathBuf, Kind)>,
    pub names: Vec<Rc<str>>,
    indices: HashMap<Rc<str>, Name>,
    pub rows: Vec<Row>,
    /// Those that exports state, by assignment.
    pub scales: BTreeMap<Name, Scale>,
    name_by_file: bool,
    /// For the file being read: what its unnamed assignment is called, and its times, each with its row's index.
    unnamed: Name,
    times: Vec<(usize, Readings)>,
}

impl Rows {
    pub fn new(name_by_file: bool) -> Self {
        let (files, indices, rows, scales, times) = Default::default();
        Self { files, names: vec!["".into()], indices, rows, scales, name_by_file, unnamed: 0, times }
    }

    pub fn name(&self, name: Name) -> &str {
        &self.names[name as usize]
    }

    pub fn problem(&self, row: &Row, message: impl Into<String>) -> Problem {
        let (path, kind) = &self.files[row.file as usize];
        let part = |before: &str, name: Name| {
            if name == 0 { String::new() } else { format!("{before}{}", quoted(self.name(name))) }
        };
        let which = [part("", row.submission), part(" by ", row.named), part(" in ", row.assignment)].concat();
        let message =
            if *kind == Kind::Export { format!("{}: {}", which.trim(), message.into()) } else { message.into() };
        Problem::at_entry(path, row.row, message)
    }

    /// Runs `read`, which adds the entries of one file.
    pub fn read_file(
        &mut self,
        path: &Path,
        kind: Kind,
        findings: &mut Findings,
        read: impl FnOnce(&mut Self, &mut Findings),
    ) {
        self.files.push((path.to_owned(), kind));
        let stem = path.file_stem().filter(|_| self.name_by_file && kind != Kind::Grades);
        self.unnamed = self.intern(&stem.unwrap_or_default().to_string_lossy());
        read(self, findings);
        self.settle_times(kind, findings);
    }

    /// Notes an assignment's highest grade, if the export states one.
    pub fn out_of(&mut self, assignment: &str, top: Option<f64>) {
        if let (Some(Ok(scale)), Ok(assignment)) = (top.map(|top| Scale::new(0.0, top)), cells::id(assignment)) {
            let name = if assignment.is_empty() { self.unnamed } else { self.intern(&assignment) };
            let known = self.scales.entry(name).or_insert(scale);
            *known = if scale.max() > known.max() { scale } else { *known };
        }
    }

    /// Adds an entry. One with no grade is listed as skipped, and still shows that its submission exists.
    pub fn add(&mut self, entry: Entry<'_>, findings: &mut Findings) {
        if let Some(row) = self.list(&entry, findings).filter(|row| row.submission != 0) {
            if !entry.time.is_empty() {
                self.times.push((self.rows.len(), times::read(entry.time)));
            }
            self.rows.push(row);
        }
    }

    /// Lists an entry as skipped, and leaves no trace of it in the class.
    pub fn leave_out(&mut self, entry: Entry<'_>, reason: &str, findings: &mut Findings) {
        self.list(&Entry { grade: Err(reason.to_owned()), ..entry }, findings);
    }

    fn list(&mut self, entry: &Entry<'_>, findings: &mut Findings) -> Option<Row> {
        let (file, &Entry { row, role, sequence, .. }) = (self.files.len() as u32 - 1, entry);
        let ids = [entry.assignment, entry.submission, entry.grader, entry.author];
        let [assignment, submission, named, author] = ids.map(|cell| cells::id(cell.trim()).map(|id| self.intern(&id)));
        let checked = || {
            let (assignment, submission, named) = (assignment?, submission?, named?);
            if entry.grade.is_ok() && (submission == 0 || (named == 0 && role == Role::Peer)) {
                let column = if submission == 0 { "submission" } else { "grader" };
                return Err(format!("the {column} is empty: fill it in, or remove the row"));
            }
            Ok((assignment, submission, named, author?))
        };
        let at = |message| Problem::at_entry(&self.files[file as usize].0, row, message);
        let (assignment, submission, named, author) = findings.check(checked().map_err(at))?;
        let named = if named == 0 && role == Role::Own { submission } else { named };
        let row = Row {
            file,
            row,
            assignment: if assignment == 0 { self.unnamed } else { assignment },
            submission,
            grader: if role >= Role::Teacher { 0 } else { named },
            named,
            author,
            criteria: self.intern(&entry.criteria),
            role,
            grade: entry.grade.as_ref().ok().copied(),
            time: None,
            order: [sequence; 2],
        };
        findings.skipped.extend(entry.grade.as_ref().err().map(|reason| self.problem(&row, reason)));
        Some(row)
    }

    pub fn intern(&mut self, name: &str) -> Name {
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

    /// Whether 03/04 is in March shows only in the whole column. Times are used only if all of them are clear, but
    /// unclear ones still tell which of two rows is later wherever both readings agree.
    fn settle_times(&mut self, kind: Kind, findings: &mut Findings) {
        let times = std::mem::take(&mut self.times);
        let fits = [0, 1].map(|order| times.iter().all(|(_, readings)| readings[order].is_some()));
        let doubt = match fits {
            [true, true] => {
                times
                    .iter()
                    .for_each(|&(index, readings)| self.rows[index].order = readings.map(Option::unwrap_or_default));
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
            // A form spells its times so, and the teacher cannot help it.
            Some(_) if kind == Kind::Export && fits[0] => {}
            Some((&(index, _), cause)) => {
                let message =
                    format!("the time {cause}, so this file's times are not used: write them as 2026-03-14 09:30");
                findings.warnings.push(self.problem(&self.rows[index], message).to_string());
            }
        }
    }
}
