//! Collects the cells that get a grade.

use std::collections::{BTreeMap, BTreeSet};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::records::{Id, Person};
use gradus_core::rounding::tidy;

use super::fill::Gradebook;
use super::grade::GradebookGrade;
use super::layout::Layout;
use super::rewrite::{Dialect, Edits};
use crate::cells;
use crate::file::{Line, Sheet};
use crate::output::Cell;

/// What Canvas has for a student who is excused from an assignment, or was not given it.
const NOT_DUE: [&str; 2] = ["EX", "N/A"];

/// Nothing for a column of extra credit, which is out of 0.
pub(super) fn conversion_factor(from_maximum: f64, to_maximum: f64) -> Option<f64> {
    (from_maximum > 0.0 && to_maximum > 0.0).then(|| to_maximum / from_maximum)
}

/// Collects the cells to be written, and what there is to say of them.
pub(super) struct Writer<'a> {
    gradebook: &'a Gradebook,
    sheet: &'a Sheet,
    layout: Layout,
    pub dialect: Dialect,
    people: &'a BTreeMap<Id, Person>,
    pub edits: Edits,
    pub changes: Vec<[Cell<'static>; 5]>,
    /// The students whom each remark is about.
    pub remarks: BTreeMap<&'static str, BTreeSet<&'a str>>,
}

impl<'a> Writer<'a> {
    pub fn new(
        gradebook: &'a Gradebook,
        sheet: &'a Sheet,
        layout: Layout,
        dialect: Dialect,
        people: &'a BTreeMap<Id, Person>,
    ) -> Self {
        Self {
            gradebook,
            sheet,
            layout,
            dialect,
            people,
            edits: Edits::new(),
            changes: Vec::new(),
            remarks: BTreeMap::new(),
        }
    }

    fn name_of(&self, id: &str) -> Option<&'a str> {
        self.people.get(id)?.name.as_deref()
    }

    fn remark(&mut self, id: &'a str, remark: &'static str) {
        let name = self.name_of(id).unwrap_or(id);
        self.remarks.entry(remark).or_default().insert(name);
    }

    /// Moodle's import marks every cell of a column as overridden, also one that stays at `-`.
    pub fn overridden_blanks(&self, column: usize) -> Option<Diagnostic> {
        let is_edited = |index: usize| self.edits.get(&index).is_some_and(|edits| edits.contains_key(&column));
        let lines = self.sheet.lines.iter().enumerate();
        let blanks = lines.filter(|&(index, line)| cells::is_blank(line.get(column)) && !is_edited(index)).count();
        let message = format!(
            "{blanks} students have no grade under {}, and the upload marks their cells as overridden too, so that no later grade of that activity reaches them",
            quoted(self.sheet.header.get(column))
        );
        let warning = Diagnostic::warning(Kind::Gradebook, message).with_advice("delete their rows before you upload");
        (self.layout == Layout::Moodle && blanks > 0).then_some(warning)
    }

    pub fn write(
        &mut self,
        grade: &GradebookGrade,
        id: &'a str,
        lines: &[usize],
        column: usize,
    ) -> Result<(), Diagnostic> {
        if lines.is_empty() {
            self.remark(id, "these have a grade but no row, and are left out");
        }
        lines.iter().try_for_each(|&line_index| self.write_cell(grade, id, line_index, column))
    }

    pub fn write_feedback(&mut self, text: &str, id: &'a str, lines: &[usize], column: usize) {
        let cell = super::feedback::cell(text);
        for &line_index in lines {
            let earlier = self.sheet.lines[line_index].get(column);
            if !cells::is_blank(earlier) && earlier != cell {
                self.remark(id, "these have other feedback, which is replaced");
            }
            self.edits.entry(line_index).or_default().insert(column, cell.clone());
        }
    }

    fn write_cell(
        &mut self,
        grade: &GradebookGrade,
        id: &'a str,
        line_index: usize,
        column: usize,
    ) -> Result<(), Diagnostic> {
        let sheet = self.sheet;
        let line = &sheet.lines[line_index];
        if NOT_DUE.iter().any(|word| line.get(column).eq_ignore_ascii_case(word)) {
            self.remark(id, "these are excused or not assigned, and stay so");
            return Ok(());
        }
        if grade.is_flagged {
            self.remark(id, "these essays have a flag, so read them before you upload");
        }
        if matches!(self.layout, Layout::Worksheet(worksheet) if worksheet.is_locked(line)) {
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
            return cells::guarded(letter);
        }
        let cells_maximum = self.layout.maximum(self.sheet, line, column);
        let maxima = grade.out_of.zip(cells_maximum).filter(|_| self.gradebook.convert);
        let factor = maxima.and_then(|(ours, theirs)| conversion_factor(ours, theirs));
        let points = tidy(grade.grade * factor.unwrap_or(1.0));
        if cells_maximum.is_some_and(|maximum| points > maximum) {
            self.remark(id, "these are above the maximum, so the upload may drop them");
        }
        self.dialect.number(points)
    }
}
