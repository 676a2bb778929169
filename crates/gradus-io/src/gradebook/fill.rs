//! Decides which cell gets which grade.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, listed, quoted};
use gradus_core::records::{Id, Person};

use super::feedback;
use super::grade::GradebookGrade;
use super::layout::{self, Layout};
use super::rewrite::Dialect;
use super::students::find_lines;
use super::writer::{Writer, conversion_factor};
use crate::error::InputError;
use crate::file::{Cursor, Held, RawTable, Sheet, Text, column_name, open_table};
use crate::findings::{Findings, in_file};
use crate::output::Table;
use crate::people::{self, PersonColumns};

/// A platform's gradebook file, and where grades go in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gradebook {
    /// The gradebook of Canvas, Moodle, Brightspace or Blackboard, or Moodle's offline grading worksheet, as CSV.
    pub path: PathBuf,
    /// Fill in this assignment alone. Grades that name no assignment are taken to be of this one.
    pub assignment: Option<String>,
    /// The header of its column, where that cannot be told.
    pub column: Option<String>,
    /// Whether to write the grades' letters instead of their points.
    pub letters: bool,
    /// Whether to convert the grades to their column's maximum, where that is not their own.
    pub convert: bool,
    /// Whether to write the grades' feedback too, into the column for that.
    pub feedback: bool,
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
        let sheet = layout::find_header(&table, None).map(|header| Sheet::read(header, &mut Findings::default()));
        match sheet.map(|sheet| (Layout::of(&sheet), sheet)).filter(|(layout, _)| *layout != Layout::Other) {
            Some((layout, sheet)) => layout.grade_headers(&sheet).map(str::to_owned).collect(),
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
        let (source, header) = self.recognise(&table)?;
        let separator = header.separator;
        let sheet = Sheet::read(header, &mut findings);
        findings.stop_at_errors()?;
        let layout = Layout::of(&sheet);

        let columns = self.columns(grades, &sheet, layout)?;
        let group_column = PersonColumns::of(&sheet).group;
        let may_name_students = |&column: &usize| {
            !columns.contains_key(&column) && !layout.takes_grades(&sheet, column) && Some(column) != group_column
        };
        let keys = people::keys(&sheet, (0..sheet.names.len()).filter(may_name_students));
        let all_grades: Vec<&GradebookGrade> = columns.values().flatten().copied().collect();
        let lines = find_lines(&sheet, layout, &keys, &all_grades, people)?;

        let mut writer = Writer::new(self, &sheet, layout, Dialect::of(&sheet, separator), people);
        for (&column, grades) in &columns {
            self.check_words(&sheet, layout, grades)?;
            let feedback_column = self.feedback.then(|| feedback::column(&sheet, layout, column)).transpose()?;
            for grade in grades {
                for id in &grade.authors {
                    let own_lines = lines.get(&**id).map_or(&[][..], Vec::as_slice);
                    writer.write(grade, id, own_lines, column)?;
                    if let Some((text, column)) = grade.feedback.as_deref().zip(feedback_column) {
                        writer.write_feedback(text, id, own_lines, column);
                    }
                }
            }
            let remarks = self.check_column(&sheet, layout, column, grades[0]);
            for diagnostic in remarks.into_iter().chain(writer.overridden_blanks(column)) {
                findings.add(diagnostic.at(in_file(&self.path)));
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

    fn recognise<'a>(&self, table: &'a RawTable) -> Result<(&'a Text, Cursor<'a>), Diagnostic> {
        table.delimited().zip(layout::find_header(table, self.column.as_deref())).ok_or_else(|| {
            let message = "this is no gradebook of Canvas, Moodle, Brightspace or Blackboard as CSV text";
            Diagnostic::error(Kind::UnreadableFile, message)
                .at(in_file(&self.path))
                .with_advice("export it so")
                .with_remedy(Remedy::ChooseGradebookColumn)
        })
    }

    /// The upload of an assignment that is graded in words drops all else, and says nothing.
    fn check_words(&self, sheet: &Sheet, layout: Layout, grades: &[&GradebookGrade]) -> Result<(), Diagnostic> {
        let Layout::Worksheet(worksheet) = layout else { return Ok(()) };
        let Some(words) = worksheet.words(sheet) else { return Ok(()) };
        let is_word = |grade: &&GradebookGrade| {
            self.letters && grade.letter.as_deref().is_some_and(|letter| words.contains(&letter))
        };
        if grades.iter().all(is_word) {
            return Ok(());
        }
        let message =
            format!("this assignment is graded in the words {}, and the upload drops all else", listed(words));
        Err(Diagnostic::error(Kind::Gradebook, message).at(in_file(&self.path)).with_remedy(Remedy::GiveLetters))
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
        let columns_maximum = sheet.lines.last().and_then(|line| layout.maximum(sheet, line, column));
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
