//! The three files of UBC's script for Canvas peer reviews.

use std::collections::HashSet;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;

use crate::cells;
use crate::file::{Line, Sheet, column_name};
use crate::findings::{Findings, in_file};
use crate::formats::shared::{bracketed, incomplete, read_as, require_distinct, shared_name};
use crate::rows::{Entry, FileKind, Role, Rows, criterion_out_of, no_grade, points_on};

/// What the script writes in place of a name.
const UNKNOWN_USER: &str = "User Not Found";

#[derive(Default)]
pub(crate) struct UbcFiles {
    pub assessments: Vec<Sheet>,
    pub scores: Vec<Sheet>,
    pub overviews: Vec<Sheet>,
}

/// The older files have only names.
fn has_ids(assessments: &Sheet) -> bool {
    assessments.column("user_id").is_some() && assessments.column("assessor_id").is_some()
}

impl UbcFiles {
    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
        if let Some(sheet) = self.scores.iter().chain(&self.overviews).next().filter(|_| self.assessments.is_empty()) {
            return Err(incomplete(&sheet.path, "this names no graders", "also give peer_review_assessments.csv"));
        }
        for sheet in &self.overviews {
            let note = Diagnostic::note(Kind::Interpretation, "passed over: it repeats the assessments");
            findings.add(note.at(in_file(&sheet.path)));
        }
        for sheet in &self.assessments {
            read_assessments(sheet, rows, findings)?;
        }
        let id_header = if self.assessments.iter().all(has_ids) { "user_id" } else { "name" };
        for sheet in &self.scores {
            read_teachers_scores(sheet, sheet.column(id_header), rows, findings)?;
        }
        Ok(())
    }
}

fn read_teachers_scores(
    sheet: &Sheet,
    id_column: Option<usize>,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    require_distinct(&sheet.path, sheet.lines.iter().map(|line| (line.row, line.get(id_column))))?;
    let score_column = sheet.column("score");
    rows.read_file(&sheet.path, FileKind::Grades, findings, |rows, findings| {
        for line in &sheet.lines {
            let score = cells::number(line.get(score_column)).map_err(|error| error.at(sheet.place(line)));
            let score = findings.check(score).flatten();
            let entry = Entry::new(line.row, line.get(id_column), "", score.ok_or_else(no_grade));
            let entry = Entry { role: Role::Teacher, ..entry };
            match score {
                Some(_) => rows.add(entry, findings),
                None => rows.leave_out(entry, "the teacher has not graded it", findings),
            }
        }
    });
    Ok(())
}

struct CriterionColumns<'a> {
    name: &'a str,
    top: f64,
    points: usize,
    comment: Option<usize>,
}

/// Where things stand in a table of assessments.
struct Columns<'a> {
    author: Option<usize>,
    grader: Option<usize>,
    authors_name: Option<usize>,
    graders_name: Option<usize>,
    state: Option<usize>,
    total: usize,
    comment: Option<usize>,
    /// Those that have points in some row.
    criteria: Vec<CriterionColumns<'a>>,
}

impl<'a> Columns<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        let total = sheet.names.iter().position(|name| name.starts_with("total_score")).unwrap_or_default();
        let criterion = |points: usize| {
            let (name, top) = bracketed(sheet.header.get(points))?;
            let comment = sheet.column(&column_name(&format!("{name} comment")));
            let is_scored = sheet.filled(points).any(|cell| cells::value(cell).is_some());
            is_scored.then_some(CriterionColumns { name, top, points, comment })
        };
        Self {
            author: sheet.column(if has_ids(sheet) { "user_id" } else { "assessee" }),
            grader: sheet.column(if has_ids(sheet) { "assessor_id" } else { "assessor" }),
            authors_name: sheet.column("assessee"),
            graders_name: sheet.column("assessor"),
            state: sheet.column("state"),
            total,
            comment: sheet.column("submission_comments"),
            criteria: (0..sheet.names.len()).filter(|&column| column != total).filter_map(criterion).collect(),
        }
    }
}

/// Canvas assigns nobody their own work, or anyone's twice. Where it seems to, two people have one name.
fn refuse_shared_names(sheet: &Sheet, columns: &Columns<'_>) -> Result<(), Diagnostic> {
    let mut pairs = HashSet::new();
    for line in &sheet.lines {
        let author = line.get(columns.author);
        let grader = line.get(columns.grader);
        if [author, grader].contains(&UNKNOWN_USER) {
            continue;
        }
        if author == grader {
            return Err(shared_name(&[author]).at(sheet.place(line)));
        }
        if !pairs.insert((author, grader)) {
            return Err(shared_name(&[grader, author]).at(sheet.place(line)));
        }
    }
    Ok(())
}

fn read_assessments(sheet: &Sheet, rows: &mut Rows, findings: &mut Findings) -> Result<(), Diagnostic> {
    let columns = Columns::of(sheet);
    if !has_ids(sheet) {
        refuse_shared_names(sheet, &columns)?;
    }
    findings.add(read_as(&sheet.path, "Canvas peer reviews from UBC's script"));
    rows.read_file(&sheet.path, FileKind::Reviews, findings, |rows, findings| {
        rows.out_of("", bracketed(sheet.header.get(columns.total)).map(|(_, top)| top));
        let rubric = columns.criteria.iter().map(|criterion| criterion_out_of(criterion.name, Some(criterion.top)));
        rows.set_rubric("", rubric.collect());
        for line in &sheet.lines {
            let outcome = read_assessment(line, &columns, rows, findings);
            findings.check(outcome.map_err(|error| error.at(sheet.place(line))));
        }
    });
    Ok(())
}

fn read_assessment(
    line: &Line,
    columns: &Columns<'_>,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let why_blank = if line.get(columns.state) == "assigned" { "assigned, not done" } else { "it has no points" };
    let grade = cells::number(line.get(columns.total))?.ok_or_else(|| why_blank.to_owned());
    let entry = Entry::new(line.row, line.get(columns.author), line.get(columns.grader), grade);
    if [entry.submission, entry.grader].contains(&UNKNOWN_USER) {
        rows.leave_out(entry, "Canvas did not find the user", findings);
        return Ok(());
    }
    for (id, name) in
        [(entry.submission, line.get(columns.authors_name)), (entry.grader, line.get(columns.graders_name))]
    {
        if name != UNKNOWN_USER {
            rows.set_name(id, name);
        }
    }
    let points = columns.criteria.iter().map(|criterion| {
        points_on(criterion.name, cells::value(line.get(criterion.points)), line.get(criterion.comment))
    });
    let comment = without_list_marks(line.get(columns.comment));
    rows.add(Entry { comment: &comment, ..entry }.with_summed_points(points), findings);
    Ok(())
}

/// The script writes comments as Python prints a list: `['Thanks', "It's good"]`. Each gets a line of its own.
fn without_list_marks(cell: &str) -> String {
    let Some(items) = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { return cell.to_owned() };
    let is_quote = |c: char| c == '\'' || c == '"';
    let items = items.strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote)).unwrap_or(items);
    let breaks = ["', '", "', \"", "\", '", "\", \"", "\\n"];
    breaks.iter().fold(items.to_owned(), |text, mark| text.replace(mark, "\n"))
}
