//! All the rows of all the files, with what the files say of people, work and scales.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, Place, quoted};
use gradus_core::records::{Criterion, Id, Person, Points, Work};
use gradus_core::{Diagnostic, Scale};

use super::entry::Entry;
use super::row::{NO_NAME, Name, Role, Row};
use super::timing::{self, Unclear, UnsettledTime};
use crate::findings::Findings;
use crate::{cells, times};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    /// One review a row.
    Reviews,
    /// A row of it may hold many reviews, so a message says which is meant.
    Export,
    /// Only the teacher's grades.
    Grades,
}

pub(crate) struct SourceFile {
    pub path: Arc<Path>,
    pub kind: FileKind,
}

/// The part of a review that most rows lack.
#[derive(Clone, Default)]
pub(crate) struct Details {
    pub points: Box<[Points]>,
    pub comment: Option<Arc<str>>,
}

#[derive(Default)]
pub(crate) struct Rows {
    pub files: Vec<SourceFile>,
    pub rows: Vec<Row>,
    /// Every id and assignment's name, once.
    pub names: Vec<Id>,
    pub details: Vec<Details>,
    /// The scales that exports state, by assignment.
    pub scales: BTreeMap<Name, Scale>,
    /// The rubrics that exports state, by assignment.
    pub rubrics: BTreeMap<Name, Vec<Criterion>>,
    /// The assignments whose rubric is the teacher's own.
    pub summed_by_rubric: BTreeSet<Name>,
    /// By assignment and submission.
    pub works: BTreeMap<(Name, Name), Work>,
    pub people: BTreeMap<Id, Person>,
    indices: HashMap<Id, Name>,
    name_by_file: bool,
    /// What the file that is being read calls an assignment that it does not name.
    unnamed: Name,
    /// The times of the file that is being read.
    times: Vec<UnsettledTime>,
}

impl Rows {
    /// With `name_by_file`, a file that names no assignment is one of its own.
    pub fn new(name_by_file: bool) -> Self {
        Self { names: vec!["".into()], details: vec![Details::default()], name_by_file, ..Self::default() }
    }

    pub fn name(&self, name: Name) -> &Id {
        &self.names[name as usize]
    }

    pub fn intern(&mut self, text: &str) -> Name {
        if text.is_empty() {
            return NO_NAME;
        }
        if let Some(&name) = self.indices.get(text) {
            return name;
        }
        let name = self.names.len() as Name;
        let id = Id::from(text);
        self.indices.insert(Arc::clone(&id), name);
        self.names.push(id);
        name
    }

    fn intern_cell(&mut self, cell: &str) -> Result<Name, Diagnostic> {
        Ok(self.intern(&cells::id(cell.trim())?))
    }

    fn intern_assignment(&mut self, cell: &str) -> Result<Name, Diagnostic> {
        let name = self.intern_cell(cell)?;
        Ok(if name == NO_NAME { self.unnamed } else { name })
    }

    pub fn file_of(&self, row: &Row) -> &SourceFile {
        &self.files[row.file as usize]
    }

    pub fn place(&self, row: &Row) -> Place {
        Place::new(Arc::clone(&self.file_of(row).path), (row.row > 0).then_some(row.row))
    }

    /// Puts a diagnostic at a row. In an export, its message then begins with which review is meant.
    pub fn about(&self, row: &Row, mut diagnostic: Diagnostic) -> Diagnostic {
        if self.file_of(row).kind == FileKind::Export {
            let parts = [("", row.submission), (" by ", row.given_by), (" in ", row.assignment)];
            let named = parts.into_iter().filter(|&(_, name)| name != NO_NAME);
            let which: String = named.map(|(before, name)| format!("{before}{}", quoted(self.name(name)))).collect();
            diagnostic.message = format!("{}: {}", which.trim(), diagnostic.message);
        }
        diagnostic.at(self.place(row))
    }

    /// Runs `read`, which adds the entries of one file.
    pub fn read_file(
        &mut self,
        path: &Path,
        kind: FileKind,
        findings: &mut Findings,
        read: impl FnOnce(&mut Self, &mut Findings),
    ) {
        self.files.push(SourceFile { path: path.into(), kind });
        let stem = path.file_stem().filter(|_| self.name_by_file && kind != FileKind::Grades);
        self.unnamed = self.intern(&stem.unwrap_or_default().to_string_lossy());
        read(self, findings);
        self.settle_times(kind, findings);
    }

    /// Notes an assignment's highest grade, if the export states one.
    pub fn out_of(&mut self, assignment: &str, top: Option<f64>) {
        let Some(scale) = top.and_then(|top| Scale::new(0.0, top).ok()) else { return };
        let Ok(assignment) = self.intern_assignment(assignment) else { return };
        let known = self.scales.entry(assignment).or_insert(scale);
        if scale.max() > known.max() {
            *known = scale;
        }
    }

    /// Notes an assignment's rubric. Without one, it has the criteria that its reviews give points on.
    pub fn set_rubric(&mut self, assignment: &str, rubric: Vec<Criterion>) {
        if let Ok(assignment) = self.intern_assignment(assignment) {
            self.rubrics.insert(assignment, rubric);
        }
    }

    /// Notes what was handed in. It is kept if an entry shows that the submission exists.
    pub fn set_work(&mut self, assignment: &str, submission: &str, work: Work) {
        if let (Ok(assignment), Ok(submission)) = (self.intern_assignment(assignment), self.intern_cell(submission)) {
            self.works.insert((assignment, submission), work);
        }
    }

    /// Notes what a file says of the person with this id.
    pub fn describe(&mut self, id: &str, person: &Person) {
        if let Ok(id) = cells::id(id.trim())
            && !id.is_empty()
            && *person != Person::default()
        {
            self.people.entry(id.into()).or_default().update(person);
        }
    }

    /// Notes the name of the person with this id, unless it is empty or the id itself.
    pub fn set_name(&mut self, id: &str, name: &str) {
        if !name.trim().is_empty() && name.trim() != id.trim() {
            self.describe(id, &Person::named(cells::one_line(name)));
        }
    }

    /// Gives people other ids, wherever they stand.
    pub fn rename(&mut self, ids: &HashMap<Name, Name>) {
        if ids.is_empty() {
            return;
        }
        let renamed = |name: Name| ids.get(&name).copied().unwrap_or(name);
        for row in &mut self.rows {
            for name in [&mut row.submission, &mut row.grader, &mut row.given_by, &mut row.author] {
                *name = renamed(*name);
            }
        }
        let works = std::mem::take(&mut self.works).into_iter();
        self.works = works.map(|((assignment, submission), work)| ((assignment, renamed(submission)), work)).collect();
        for (&old, &new) in ids {
            if let Some(person) = self.people.remove(&self.names[old as usize]) {
                self.people.entry(Arc::clone(&self.names[new as usize])).or_default().update(&person);
            }
        }
        // The old spellings would look like second ids.
        for &old in ids.keys() {
            self.indices.remove(&self.names[old as usize]);
        }
    }

    /// The ids that are still in use.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.names.iter().filter(|name| self.indices.contains_key(*name))
    }

    /// Adds an entry. One with no grade is listed as skipped, and still shows that its submission exists.
    pub fn add(&mut self, entry: Entry<'_>, findings: &mut Findings) {
        let Some(mut row) = self.list(&entry, findings).filter(|row| row.submission != NO_NAME) else { return };
        if !entry.time.is_empty() {
            self.times.push(UnsettledTime { index: self.rows.len(), readings: times::read(entry.time) });
        }
        let comment = Some(entry.comment.trim()).filter(|comment| !comment.is_empty());
        if comment.is_some() || !entry.points.is_empty() {
            row.details = self.details.len() as u32;
            self.details.push(Details { points: entry.points.into(), comment: comment.map(Arc::from) });
        }
        self.rows.push(row);
    }

    /// Lists an entry as skipped, and leaves no trace of it in the records.
    pub fn leave_out(&mut self, entry: Entry<'_>, reason: &str, findings: &mut Findings) {
        self.list(&Entry { grade: Err(reason.to_owned()), ..entry }, findings);
    }

    /// Makes a row of an entry, and lists it if it has no grade.
    fn list(&mut self, entry: &Entry<'_>, findings: &mut Findings) -> Option<Row> {
        let file = self.files.len() - 1;
        let row = self.row_of(entry, file as u32).map_err(|error| {
            error.at(Place::new(Arc::clone(&self.files[file].path), (entry.row > 0).then_some(entry.row)))
        });
        let row = findings.check(row)?;
        if let Err(reason) = &entry.grade {
            findings.add(self.about(&row, Diagnostic::skipped(Kind::NoGrade, reason)));
        }
        Some(row)
    }

    fn row_of(&mut self, entry: &Entry<'_>, file: u32) -> Result<Row, Diagnostic> {
        let assignment = self.intern_assignment(entry.assignment)?;
        let submission = self.intern_cell(entry.submission)?;
        let mut given_by = self.intern_cell(entry.grader)?;
        let lacks_grader = given_by == NO_NAME && entry.role == Role::Peer;
        if entry.grade.is_ok() && (submission == NO_NAME || lacks_grader) {
            let column = if submission == NO_NAME { "submission" } else { "grader" };
            let error = Diagnostic::error(Kind::Missing, format!("the {column} is empty"));
            return Err(error.with_advice("fill it in, or remove the row"));
        }
        if given_by == NO_NAME && entry.role == Role::Author {
            given_by = submission;
        }
        Ok(Row {
            file,
            row: entry.row,
            assignment,
            submission,
            grader: if entry.role.is_teachers() { NO_NAME } else { given_by },
            given_by,
            author: self.intern_cell(entry.author)?,
            details: 0,
            role: entry.role,
            grade: entry.grade.as_ref().ok().copied(),
            time: None,
            order: [entry.sequence; 2],
        })
    }

    fn settle_times(&mut self, kind: FileKind, findings: &mut Findings) {
        let times = std::mem::take(&mut self.times);
        let (index, cause) = match timing::settle(&times, &mut self.rows) {
            Ok(()) => return,
            // A form spells its times so, and the teacher cannot help it.
            Err(Unclear::Ambiguous(_)) if kind == FileKind::Export => return,
            Err(Unclear::Ambiguous(index)) => (index, "could have the day or the month first"),
            Err(Unclear::Unreadable(index)) => (index, "cannot be read like the others"),
        };
        let warning =
            Diagnostic::warning(Kind::BadValue, format!("the time {cause}, so this file's times are not used"));
        findings.add(self.about(&self.rows[index], warning.with_advice("write them as 2026-03-14 09:30")));
    }
}
