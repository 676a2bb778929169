//! Decides which cell gets which grade.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::{Id, Person};
use gradus_core::rounding::tidy;

use super::grade::GradebookGrade;
use super::layout::{Layout, maximum};
use super::rewrite::{Dialect, Edits};
use super::students::find_lines;
use crate::error::InputError;
use crate::file::{Cursor, Delimited, Held, Line, RawTable, Sheet, column_name, open_table};
use crate::findings::{Findings, in_file};
use crate::output::{Cell, Table};
use crate::{cells, people};

/// What Canvas has for a student who is excused from an assignment, or was not given it.
const NOT_DUE: [&str; 2] = ["EX", "N/A"];

/// A platform's gradebook file, and where grades go in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gradebook {
    /// Canvas's gradebook, Moodle's gradebook or Moodle's offline grading worksheet, as CSV.
    pub path: PathBuf,
    /// Fill in this assignment alone. Grades that name no assignment are taken to be of this one.
    pub assignment: Option<String>,
    /// The header of its column, where that cannot be told.
    pub column: Option<String>,
    /// Whether to write the grades' letters instead of their points.
    pub letters: bool,
    /// Whether to convert the grades to their column's maximum, where that is not their own.
    pub convert: bool,
    /// It has the file, if that is in memory.
    pub held: Held,
}

/// A gradebook with the grades in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FilledGradebook {
    /// The file to upload.
    pub bytes: Vec<u8>,
    /// `column,student,was,now,name`, for each cell that was written.
    pub changes: Table<'static>,
    /// What was converted or left out, and what the platform will not take.
    pub diagnostics: Vec<Diagnostic>,
}

impl Gradebook {
    /// This file, and no choices.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The headers that [`column`](Self::column) can be: those that the platform keeps grades under or, in a table of
    /// no known platform, all that do not say who a student is.
    pub fn grade_columns(&self) -> Vec<String> {
        let Ok(table) = open_table(&self.path, &self.held, None, |_| true, &mut Findings::default()) else {
            return Vec::new();
        };
        match table.find(|row| Layout::recognise(row, None)) {
            Some((header, layout)) => {
                header.cells().filter(|cell| layout.takes_grades(cell)).map(str::to_owned).collect()
            }
            None => {
                let mut headers = table.likely_headers();
                headers.retain(|header| !people::is_about_person(&column_name(header)));
                headers
            }
        }
    }

    /// Reads the file, and gives it back with the grades in it. Nothing is written to disk.
    ///
    /// Students are found by their ids, or else by what `people` has of them.
    pub fn fill(
        &self,
        grades: &[GradebookGrade],
        people: &BTreeMap<Id, Person>,
    ) -> Result<FilledGradebook, InputError> {
        let mut findings = Findings::default();
        let table = open_table(&self.path, &self.held, None, |_| true, &mut findings)?;
        let (source, header, layout) = self.recognise(&table)?;
        let separator = header.separator;
        let sheet = Sheet::read(header, &mut findings);
        findings.stop_at_errors()?;

        let columns = self.columns(grades, &sheet, layout)?;
        let ids: BTreeSet<&str> = columns.values().flatten().flat_map(|grade| &grade.authors).map(|id| &**id).collect();
        let may_name_students =
            |column: &usize| !columns.contains_key(column) && !layout.takes_grades(sheet.header.get(*column));
        let keys = people::keys(&sheet, (0..sheet.names.len()).filter(may_name_students));
        let lines = find_lines(&sheet, &keys, &ids, people)?;

        let mut writer = Writer::new(self, &sheet, Dialect::of(&sheet, separator), people);
        for (&column, grades) in &columns {
            for diagnostic in self.check_column(&sheet, layout, column, grades[0]) {
                findings.add(diagnostic.at(in_file(&self.path)));
            }
            for grade in grades {
                for id in &grade.authors {
                    writer.write(grade, id, lines.get(&**id).copied(), column)?;
                }
            }
        }
        for (remark, names) in &writer.remarks {
            findings.add(
                Diagnostic::warning(Kind::Gradebook, format!("{remark}: {}", listed(names))).at(in_file(&self.path)),
            );
        }
        Ok(FilledGradebook {
            bytes: writer.dialect.rewrite(source, &sheet, &writer.edits),
            changes: Table::new(["column", "student", "was", "now", "name"], writer.changes),
            diagnostics: findings.finish()?,
        })
    }

    fn recognise<'a>(&self, table: &'a RawTable) -> Result<(&'a Delimited, Cursor<'a>, Layout), Diagnostic> {
        let found = table.delimited().zip(table.find(|row| Layout::recognise(row, self.column.as_deref())));
        found.map(|(source, (header, layout))| (source, header, layout)).ok_or_else(|| {
            Diagnostic::error(Kind::UnreadableFile, "this is no gradebook of Canvas or Moodle as CSV text")
                .at(in_file(&self.path))
                .with_advice("export it so")
                .with_remedy(Remedy::ChooseGradebookColumn)
        })
    }

    /// The grades for each column.
    fn columns<'a>(
        &self,
        grades: &'a [GradebookGrade],
        sheet: &Sheet,
        layout: Layout,
    ) -> Result<BTreeMap<usize, Vec<&'a GradebookGrade>>, Diagnostic> {
        let mut assignments: BTreeMap<&str, Vec<&GradebookGrade>> = BTreeMap::new();
        for grade in grades {
            assignments.entry(&grade.assignment).or_default().push(grade);
        }
        let all_names = listed(assignments.keys());
        let grades_file = grades.first().and_then(|grade| grade.place.as_ref()).map(|place| in_file(&place.file));
        let only = self.assignment.as_deref();
        assignments.retain(|name, _| name.is_empty() || only.is_none_or(|only| only == *name));
        if assignments.is_empty() {
            let message = format!("there is no grade to fill in; the assignments with grades are [{all_names}]");
            return Err(Diagnostic::error(Kind::NoGrade, message).at(grades_file));
        }
        if let Some(grade) = assignments.values().flatten().find(|grade| self.letters && grade.letter.is_none()) {
            return Err(Diagnostic::error(Kind::Missing, "it has no `letter`")
                .at(grade.place.clone())
                .with_remedy(Remedy::GiveLetters));
        }

        let mut columns = BTreeMap::new();
        for (name, grades) in assignments {
            let column = layout.column(sheet, only.unwrap_or(name), self.column.as_deref())?;
            if columns.insert(column, grades).is_some() {
                let message = format!("several assignments would go into one column (there are {all_names})");
                return Err(Diagnostic::error(Kind::Assignment, message)
                    .at(grades_file)
                    .with_remedy(Remedy::ChooseAssignment));
            }
        }
        Ok(columns)
    }

    /// What there is to say of a whole column, given one of its grades.
    fn check_column(&self, sheet: &Sheet, layout: Layout, column: usize, grade: &GradebookGrade) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let header = sheet.header.get(column);
        if layout == Layout::Canvas && is_like_canvas_total(header) {
            let message = format!("Canvas takes {} for a total, and the upload ignores it", quoted(header));
            diagnostics.push(Diagnostic::warning(Kind::Gradebook, message).with_advice("rename the assignment"));
        }
        let columns_maximum = sheet.lines.last().and_then(|line| maximum(sheet, line, column));
        if let Some((ours, theirs)) =
            grade.out_of.zip(columns_maximum).filter(|(ours, theirs)| ours != theirs && !self.letters)
        {
            let mismatch = format!("{} is out of {theirs}, but the grades are out of {ours}", quoted(header));
            diagnostics.push(match conversion_factor(ours, theirs) {
                Some(_) if self.convert => {
                    Diagnostic::warning(Kind::Scale, format!("{mismatch}, so they are converted"))
                }
                Some(_) => Diagnostic::warning(Kind::Scale, mismatch).with_remedy(Remedy::ConvertGrades),
                None => Diagnostic::warning(Kind::Scale, format!("{mismatch}, and are written as they are")),
            });
        }
        diagnostics
    }
}

fn is_like_canvas_total(header: &str) -> bool {
    let has_pair =
        |first: &&str| ["Score", "Points", "Grade"].iter().any(|second| header.contains(&format!("{first} {second}")));
    ["Current", "Final", "Override"].iter().any(has_pair)
}

/// Nothing for a column of extra credit, which is out of 0.
fn conversion_factor(from_maximum: f64, to_maximum: f64) -> Option<f64> {
    (from_maximum > 0.0 && to_maximum > 0.0).then(|| to_maximum / from_maximum)
}

/// Collects the cells to be written, and what there is to say of them.
struct Writer<'a> {
    gradebook: &'a Gradebook,
    sheet: &'a Sheet,
    dialect: Dialect,
    people: &'a BTreeMap<Id, Person>,
    edits: Edits,
    changes: Vec<[Cell<'static>; 5]>,
    /// The students whom each remark is about.
    remarks: BTreeMap<&'static str, BTreeSet<&'a str>>,
}

impl<'a> Writer<'a> {
    fn new(gradebook: &'a Gradebook, sheet: &'a Sheet, dialect: Dialect, people: &'a BTreeMap<Id, Person>) -> Self {
        Self { gradebook, sheet, dialect, people, edits: Edits::new(), changes: Vec::new(), remarks: BTreeMap::new() }
    }

    fn name_of(&self, id: &str) -> Option<&'a str> {
        self.people.get(id)?.name.as_deref()
    }

    fn remark(&mut self, id: &'a str, remark: &'static str) {
        let name = self.name_of(id).unwrap_or(id);
        self.remarks.entry(remark).or_default().insert(name);
    }

    fn write(
        &mut self,
        grade: &GradebookGrade,
        id: &'a str,
        line_index: Option<usize>,
        column: usize,
    ) -> Result<(), Diagnostic> {
        let sheet = self.sheet;
        let Some(line_index) = line_index else {
            self.remark(id, "these have a grade but no row, and are left out");
            return Ok(());
        };
        let line = &sheet.lines[line_index];
        if NOT_DUE.iter().any(|word| line.get(column).eq_ignore_ascii_case(word)) {
            self.remark(id, "these are excused or not assigned, and stay so");
            return Ok(());
        }
        if grade.is_flagged {
            self.remark(id, "these essays have a flag, so read them before you upload");
        }
        if line.get(sheet.column("grade_can_be_changed")).eq_ignore_ascii_case("no") {
            self.remark(id, "these are locked, so the upload will drop them");
        }

        let cell = self.cell(grade, id, line, column);
        let text = |text: &str| Cell::from(text.to_owned());
        let name = self.name_of(id).map_or(Cell::Empty, text);
        self.changes.push([text(sheet.header.get(column)), text(id), text(line.get(column)), text(&cell), name]);
        if self.edits.entry(line_index).or_default().insert(column, cell).is_some() {
            let error =
                Diagnostic::error(Kind::Contradiction, format!("{} has two grades in one assignment", quoted(id)));
            return Err(error.at(grade.place.clone()).with_advice("keep one"));
        }
        Ok(())
    }

    fn cell(&mut self, grade: &GradebookGrade, id: &'a str, line: &Line, column: usize) -> String {
        if let Some(letter) = grade.letter.as_ref().filter(|_| self.gradebook.letters) {
            return if cells::needs_guard(letter) { format!("'{letter}") } else { letter.clone() };
        }
        let cells_maximum = maximum(self.sheet, line, column);
        let maxima = grade.out_of.zip(cells_maximum).filter(|_| self.gradebook.convert);
        let factor = maxima.and_then(|(ours, theirs)| conversion_factor(ours, theirs));
        let points = tidy(grade.grade * factor.unwrap_or(1.0));
        if cells_maximum.is_some_and(|maximum| points > maximum) {
            self.remark(id, "these are above the maximum, so the upload may drop them");
        }
        self.dialect.number(points)
    }
}
