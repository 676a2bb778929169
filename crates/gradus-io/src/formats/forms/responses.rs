//! Makes reviews of a form's responses, by the roles of its columns.

use std::collections::{BTreeMap, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, Severity, quoted};
use gradus_core::records::{Person, Points};

use super::answers::mark_in;
use super::guess::Roles;
use super::named::split_grid_header;
use super::people::ANONYMOUS;
use crate::cells::{self, is_blank, one_line};
use crate::file::{Line, Sheet};
use crate::findings::Findings;
use crate::formats::shared::{read_as, shared_name};
use crate::labels::Labels;
use crate::mapping::ColumnRole;
use crate::options::ReadOptions;
use crate::rows::{Entry, FileKind, Rows, points_on};

/// The headers under which a form has the respondent's address, and their name.
const ADDRESS: [&str; 3] = ["email", "email_address", "username"];
const NAME: [&str; 3] = ["name", "your_name", "your_full_name"];
/// The note on how a form was read names this many columns of each role.
const MAX_NAMED_COLUMNS: usize = 30;

/// The column that says who a block is about, or that person's name if it stands in the headers.
#[derive(Clone, Copy)]
enum Reviewed<'a> {
    Column(usize),
    Named(&'a str),
}

/// One question about a reviewed person.
#[derive(Clone, Copy)]
struct Question<'a> {
    column: usize,
    role: ColumnRole,
    /// Its header, without the part that names the person or the grid.
    criterion: &'a str,
}

/// The columns about one reviewed person.
struct Block<'a> {
    reviewed: Reviewed<'a>,
    /// The questions whose points add up to the grade.
    scored: Vec<Question<'a>>,
    /// The questions that are answered in words.
    written: Vec<Question<'a>>,
}

impl<'a> Block<'a> {
    fn new(reviewed: Reviewed<'a>, questions: Vec<Question<'a>>) -> Self {
        let (mut scored, written): (Vec<_>, Vec<_>) =
            questions.into_iter().partition(|question| question.role.is_points());
        if scored.iter().any(|question| question.role == ColumnRole::Grade) {
            scored.retain(|question| question.role == ColumnRole::Grade);
        }
        Self { reviewed, scored, written }
    }
}

impl Roles {
    fn columns_with(&self, role: ColumnRole) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// With one column for the reviewed, every question is about them. With several, each is about the one before it.
    fn blocks<'a>(&'a self, sheet: &'a Sheet) -> Result<Vec<Block<'a>>, Diagnostic> {
        let starts: Vec<usize> = self.columns_with(ColumnRole::Reviewed).collect();
        let mut by_start = vec![Vec::new(); starts.len()];
        let mut by_person: BTreeMap<&str, Vec<Question<'a>>> = BTreeMap::new();
        for (column, &role) in
            self.roles.iter().enumerate().filter(|(_, role)| role.is_points() || **role == ColumnRole::Comment)
        {
            if let Some(naming) = &self.namings[column] {
                by_person.entry(&naming.person).or_default().push(Question {
                    column,
                    role,
                    criterion: &naming.criterion,
                });
                continue;
            }
            let header = sheet.header.get(column);
            let before = starts.partition_point(|&start| start < column).checked_sub(1);
            let index = before.or((starts.len() == 1).then_some(0)).filter(|_| role != ColumnRole::PointsForPerson);
            let Some(index) = index else {
                let error = Diagnostic::error(Kind::Column, format!("nothing says whom {} is about", quoted(header)));
                let remedy = Remedy::ChooseRole(header.to_owned());
                return Err(error.at(sheet.place(&sheet.header)).with_remedy(remedy));
            };
            let criterion = split_grid_header(header).map_or(header, |(_, row)| row);
            by_start[index].push(Question { column, role, criterion });
        }
        let in_columns = starts.into_iter().map(Reviewed::Column).zip(by_start);
        let in_headers = by_person.into_iter().map(|(person, questions)| (Reviewed::Named(person), questions));
        Ok(in_columns.chain(in_headers).map(|(reviewed, questions)| Block::new(reviewed, questions)).collect())
    }

    /// Each role with its columns, under the names that choose them.
    fn description(&self, sheet: &Sheet) -> String {
        let mut parts = Vec::new();
        for &(role, name) in ColumnRole::CHOICES {
            let answered = self.columns_with(role).filter(|&column| sheet.filled(column).next().is_some());
            let headers: Vec<String> = answered.map(|column| quoted(&one_line(sheet.header.get(column)))).collect();
            let more = headers.len().checked_sub(MAX_NAMED_COLUMNS).filter(|&more| more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            if !headers.is_empty() {
                parts.push(format!("{name} = {}{more}", headers[..headers.len().min(MAX_NAMED_COLUMNS)].join(", ")));
            }
        }
        parts.join("; ")
    }
}

/// The column of one of these names, unless it says who is reviewed.
fn respondents_column(sheet: &Sheet, roles: &Roles, names: &[&str]) -> Option<usize> {
    sheet.first_column(names).filter(|&column| roles.roles[column] != ColumnRole::Reviewed)
}

/// One name with two addresses is two people.
fn refuse_shared_names(sheet: &Sheet, grader_column: usize, address_column: Option<usize>) -> Result<(), Diagnostic> {
    let mut addresses = HashMap::new();
    for line in &sheet.lines {
        let grader = line.get(grader_column);
        let address = line.get(address_column).to_lowercase();
        if address.contains('@')
            && !grader.is_empty()
            && *addresses.entry(grader).or_insert_with(|| address.clone()) != address
        {
            return Err(shared_name(&[grader]).at(sheet.place(line)));
        }
    }
    Ok(())
}

pub(crate) fn read(
    sheet: &Sheet,
    options: &ReadOptions,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let roles = Roles::of(sheet, options);
    findings.note_choices(&options.columns, &sheet.names, |_, _| true);
    roles.remarks.iter().for_each(|remark| findings.add(remark.clone()));
    let is_clear = roles.remarks.iter().all(|remark| remark.severity != Severity::Error);
    let Some(grader_column) = roles.columns_with(ColumnRole::Grader).next().filter(|_| is_clear) else { return Ok(()) };
    let blocks = roles.blocks(sheet)?;
    let address_column = respondents_column(sheet, &roles, &ADDRESS);
    let name_column = respondents_column(sheet, &roles, &NAME);
    refuse_shared_names(sheet, grader_column, address_column)?;
    findings.add(read_as(&sheet.path, format_args!("a form: {}", roles.description(sheet))));

    let time_columns: Vec<usize> = roles.columns_with(ColumnRole::Time).rev().collect();
    let round_columns: Vec<usize> = roles.columns_with(ColumnRole::Round).collect();
    rows.read_file(&sheet.path, FileKind::Export, findings, |rows, findings| {
        for line in &sheet.lines {
            let response = Response { sheet, line, grader: line.get(grader_column), labels: options.labels.as_ref() };
            let time =
                time_columns.iter().map(|&column| line.get(column)).find(|time| !time.is_empty()).unwrap_or_default();
            let assignment = &round_columns.iter().map(|&column| line.get(column)).collect::<Vec<_>>().join(" ");
            let mut has_review = false;
            for block in &blocks {
                let Some(Some(review)) = findings.check(response.review(block)) else { continue };
                has_review = true;
                rows.add(Entry { assignment, time, comment: &response.comment(block), ..review }, findings);
            }
            if !has_review {
                findings.add(Diagnostic::skipped(Kind::NoGrade, "the response holds no review").at(sheet.place(line)));
            } else if !response.is_anonymous() {
                rows.describe(response.grader, &response.respondent(name_column, address_column));
            }
        }
    });
    Ok(())
}

struct Response<'a> {
    sheet: &'a Sheet,
    line: &'a Line,
    grader: &'a str,
    labels: Option<&'a Labels>,
}

impl<'a> Response<'a> {
    fn is_anonymous(&self) -> bool {
        self.grader.is_empty() || self.grader.eq_ignore_ascii_case(ANONYMOUS)
    }

    fn respondent(&self, name_column: Option<usize>, address_column: Option<usize>) -> Person {
        let mut person = Person::default();
        person.name = Some(one_line(self.line.get(name_column))).filter(|name| !name.is_empty() && name != self.grader);
        person.address =
            Some(self.line.get(address_column).to_lowercase()).filter(|address| cells::is_address(address));
        person
    }

    fn points(&self, question: &Question<'_>) -> Result<Points, Diagnostic> {
        let cell = self.line.get(question.column);
        let points = mark_in(cell, self.labels).map(|mark| mark.points);
        if points.is_none() && !is_blank(cell) {
            let mut error = cells::not_a_number(cell).at(self.sheet.place(self.line));
            error.message = format!("under {}, {}", quoted(self.sheet.header.get(question.column)), error.message);
            return Err(if cell.starts_with(char::is_alphabetic) {
                error.with_remedy(Remedy::GiveLabels)
            } else {
                error
            });
        }
        Ok(points_on(question.criterion, points, ""))
    }

    /// Nothing for a block that is wholly empty.
    fn review(&self, block: &Block<'a>) -> Result<Option<Entry<'a>>, Diagnostic> {
        let points: Vec<Points> =
            block.scored.iter().map(|question| self.points(question)).collect::<Result<_, _>>()?;
        let has_points = points.iter().any(|points| points.points.is_some());
        let author = match block.reviewed {
            Reviewed::Column(column) => Some(self.line.get(column)).filter(|name| !is_blank(name)),
            Reviewed::Named(name) => Some(name).filter(|_| has_points),
        };
        let grade = match (author, has_points) {
            (None, false) => return Ok(None),
            (None, true) => Err("there are points, but no person that they are for".to_owned()),
            (Some(_), false) => Err("there is a person, but no points".to_owned()),
            (Some(_), true) if self.is_anonymous() => Err("the response is anonymous".to_owned()),
            (Some(_), true) => Ok(points.iter().filter_map(|points| points.points).sum::<f64>().into()),
        };
        Ok(Some(Entry::new(self.line.row, author.unwrap_or_default(), self.grader, grade).with_summed_points(points)))
    }

    /// The answers in words. Where a block has several such questions, each answer stands under its own.
    fn comment(&self, block: &Block<'_>) -> String {
        let mut paragraphs = Vec::new();
        for question in &block.written {
            match self.line.get(question.column) {
                answer if is_blank(answer) => {}
                answer if block.written.len() == 1 => paragraphs.push(answer.to_owned()),
                answer => paragraphs.push(format!("{}\n{answer}", question.criterion)),
            }
        }
        paragraphs.join("\n\n")
    }
}
