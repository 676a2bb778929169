//! Fills grades into a platform's own gradebook file, and leaves every other byte as it is.

mod grade;
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

pub use self::grade::GradebookGrade;
use self::layout::Layout;
use crate::file::{Held, Sheet, Text, open_table};
use crate::problem::{Findings, InputError, Problem, listed, quoted};
use crate::results::{self, Given};
use crate::{Table, cells, people};

/// What to fill in, and where.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// A table of `assignment,submission,grade`, as `gradus grade` writes it.
    pub grades: PathBuf,
    /// Canvas's gradebook, Moodle's gradebook or Moodle's offline grading worksheet, as CSV.
    pub gradebook: PathBuf,
    /// Fill in this assignment alone.
    pub assignment: Option<String>,
    /// The header of its column, where that cannot be told.
    pub column: Option<String>,
    /// Whether to write the grades' `letter` column instead of their points.
    pub letters: bool,
    /// Those of the two files that are in memory.
    pub held: Held,
}

/// A gradebook with the grades in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filled {
    /// The file to upload.
    pub bytes: Vec<u8>,
    /// `column,student,was,now`, for each cell that was written.
    pub changes: Table<'static>,
    /// What was left out, or what the platform will not take.
    pub warnings: Vec<String>,
}

/// The file's way of writing a cell.
struct Style {
    separator: char,
    has_decimal_comma: bool,
}

impl Style {
    fn cell(&self, given: &Given, letters: bool) -> String {
        let number = format!("{:.2}", (100.0 * given.published.grade).round() / 100.0 + 0.0);
        let text = match () {
            () if letters => format!("{}{}", if cells::needs_guard(&given.letter) { "'" } else { "" }, given.letter),
            () if self.has_decimal_comma => number.replace('.', ","),
            () => number,
        };
        if text.contains([self.separator, '"', '\n', '\r']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text
        }
    }

    /// Where each cell of a record stands in it.
    fn spans(&self, record: &str) -> Vec<Range<usize>> {
        let (record, mut spans, mut start, mut is_quoted) =
            (record.trim_end_matches(['\r', '\n']), Vec::new(), 0, false);
        for (place, c) in record.char_indices() {
            if c == '"' && record[start..].starts_with('"') {
                is_quoted = !is_quoted;
            } else if c == self.separator && !is_quoted {
                spans.push(std::mem::replace(&mut start, place + 1)..place);
            }
        }
        spans.push(start..record.len());
        spans
    }
}

impl Export {
    /// These two files, and no choices.
    pub fn new(grades: impl Into<PathBuf>, gradebook: impl Into<PathBuf>) -> Self {
        Self { grades: grades.into(), gradebook: gradebook.into(), ..Self::default() }
    }

    /// Reads both files and fills in the one. It writes nothing.
    pub fn fill(&self) -> Result<Filled, InputError> {
        let mut findings = Findings::reading(&self.held);
        let grades = results::read(&self.grades, &mut findings);
        let text = open_table(&self.gradebook, |_| true, &mut findings)?;
        let unknown = "this is no gradebook of Canvas or Moodle as CSV text: export it so, or name the column with --column HEADER";
        let found =
            text.find(|records| Layout::recognise(records, self.column.as_deref())).filter(|_| text.mark.is_some());
        let (records, layout) = found.ok_or_else(|| text.problem(None, unknown))?;
        let separator = char::from(records.separator);
        let sheet = Sheet::read(records, &mut findings);
        findings.errors.unless_empty()?;

        let columns = self.columns(&grades, &sheet, layout)?;
        let ids: BTreeSet<&str> =
            columns.values().flatten().flat_map(|given| &given.authors).map(String::as_str).collect();
        let naming = (0..sheet.names.len())
            .filter(|place| !columns.contains_key(place) && !layout.takes_grades(sheet.header.get(*place)));
        let (_, lines) = people::best_key(&sheet, people::keys(&sheet, naming), &ids)?;
        let is_decimal_comma = |cell: &String| {
            cell.split_once(',').is_some_and(|(_, rest)| rest.len() != 3) && cells::value(cell).is_some()
        };
        let style = Style {
            separator,
            has_decimal_comma: sheet.lines.iter().flat_map(|line| &line.cells).any(is_decimal_comma),
        };

        let (mut edits, mut changes, mut remarks) =
            (BTreeMap::new(), Vec::new(), BTreeMap::<&str, BTreeSet<&str>>::new());
        for (&column, grades) in &columns {
            self.warn_of_column(&sheet, layout, column, grades, &mut findings);
            for (given, id) in grades.iter().flat_map(|&given| given.authors.iter().map(move |id| (given, id.as_str())))
            {
                let mut remark = |what| remarks.entry(what).or_default().insert(id);
                let Some(&index) = lines.get(id) else {
                    remark("these have a grade but no row, and are left out");
                    continue;
                };
                let (line, cell) = (&sheet.lines[index], style.cell(given, self.letters));
                if ["EX", "N/A"].iter().any(|word| line.get(column).eq_ignore_ascii_case(word)) {
                    remark("these are excused or not assigned, and stay so");
                    continue;
                }
                if !self.letters && layout.top(&sheet, line, column).is_some_and(|top| given.published.grade > top) {
                    remark("these are above the maximum, so the upload may drop them");
                }
                if given.is_flagged {
                    remark("these essays have a flag, so read them before you upload");
                }
                if line.get(sheet.place("grade_can_be_changed")).eq_ignore_ascii_case("no") {
                    remark("these are locked, so the upload will drop them");
                }
                changes.push(
                    [sheet.header.get(column), id, line.get(column), cell.trim_matches('"')]
                        .map(|text| text.to_owned().into()),
                );
                if edits.insert((index, column), cell).is_some() {
                    return Err(Problem::new(
                        &self.grades,
                        given.row,
                        format!("{} has two grades in one assignment: keep one", quoted(id)),
                    )
                    .into());
                }
            }
        }
        remarks
            .into_iter()
            .for_each(|(what, ids)| findings.warn(&self.gradebook, format_args!("{what}: {}", listed(ids))));
        let changes = Table::new(["column", "student", "was", "now"], changes);
        Ok(Filled { bytes: rewrite(&text, &sheet, &style, &edits), changes, warnings: findings.warnings })
    }

    /// The grades for each column.
    fn columns<'a>(
        &self,
        grades: &'a [Given],
        sheet: &Sheet,
        layout: Layout,
    ) -> Result<BTreeMap<usize, Vec<&'a Given>>, Problem> {
        let mut assignments: BTreeMap<&str, Vec<&Given>> = BTreeMap::new();
        grades.iter().for_each(|given| assignments.entry(&given.assignment).or_default().push(given));
        let names = listed(assignments.keys());
        let only = self.assignment.as_deref();
        assignments.retain(|name, _| name.is_empty() || only.is_none_or(|only| only == *name));
        let refuse = |message: String| Err(Problem::new(&self.grades, None, message));
        if assignments.is_empty() {
            return refuse(format!("it has no grade to fill in; its assignments with grades are [{names}]"));
        }
        if let Some(given) = assignments.values().flatten().find(|given| self.letters && given.letter.is_empty()) {
            return Err(Problem::new(&self.grades, given.row, "it has no `letter`: run `gradus grade` with --letters"));
        }
        let mut columns = BTreeMap::new();
        for (name, grades) in assignments {
            let name = only.unwrap_or(name);
            if columns.insert(layout.column(sheet, name, self.column.as_deref())?, grades).is_some() {
                return refuse(format!(
                    "several assignments would go into one column: choose one of {names} with --assignment"
                ));
            }
        }
        Ok(columns)
    }

    fn warn_of_column(&self, sheet: &Sheet, layout: Layout, column: usize, grades: &[&Given], findings: &mut Findings) {
        let header = sheet.header.get(column);
        let reserved = |first: &&str| {
            ["Score", "Points", "Grade"].iter().any(|second| header.contains(&format!("{first} {second}")))
        };
        if layout == Layout::Canvas && ["Current", "Final", "Override"].iter().any(reserved) {
            findings.warn(
                &self.gradebook,
                format_args!(
                    "Canvas takes {} for a total, and the upload ignores it: rename the assignment",
                    quoted(header)
                ),
            );
        }
        let top = sheet.lines.last().and_then(|line| layout.top(sheet, line, column));
        if let Some((ours, theirs)) = grades
            .first()
            .and_then(|given| given.out_of)
            .zip(top)
            .filter(|(ours, theirs)| ours != theirs && !self.letters)
        {
            findings.warn(
                &self.gradebook,
                format_args!(
                    "{} is out of {theirs}, but the grades are out of {ours}: set teacher_max with --scales",
                    quoted(header)
                ),
            );
        }
    }
}

/// The file with the cells at these lines and columns replaced, in the encoding that it came in.
fn rewrite(source: &Text, sheet: &Sheet, style: &Style, edits: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
    let (mut text, mut copied, mut last) = (String::new(), 0, (usize::MAX, 0));
    for (&(index, column), cell) in edits {
        let record = sheet.lines[index].span.clone();
        let spans = style.spans(&source.text[record.clone()]);
        // A record that ends before the column is lengthened.
        let end = spans[spans.len() - 1].end;
        let span = spans.get(column).cloned().unwrap_or(end..end);
        let present = (spans.len() - 1).max(if last.0 == index { last.1 } else { 0 });
        text.push_str(&source.text[copied..record.start + span.start]);
        text.extend((present..column).map(|_| style.separator));
        text.push_str(cell);
        (copied, last) = (record.start + span.end, (index, column));
    }
    text.push_str(&source.text[copied..]);
    let mut bytes = source.mark.clone().unwrap_or_default();
    match bytes[..] {
        [0xff, 0xfe] => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        [0xfe, 0xff] => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.bytes()),
    }
    bytes
}
