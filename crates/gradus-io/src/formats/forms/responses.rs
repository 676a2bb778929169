//! Makes reviews of a form's responses.

use std::collections::HashMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::records::{Person, Points};

use super::criteria::{Block, Question, Reviewed, points_in};
use super::questions::Questions;
use crate::cells::{self, is_blank, one_line};
use crate::file::{Line, Sheet};
use crate::findings::{Findings, in_file};
use crate::formats::shared::{read_as, shared_name};
use crate::labels::Labels;
use crate::options::ReadOptions;
use crate::rows::{Entry, FileKind, Rows, points_on};

/// The headers under which a form has the respondent's address, and their name.
const ADDRESS: [&str; 3] = ["email", "email_address", "username"];
const NAME: [&str; 3] = ["name", "your_name", "your_full_name"];
/// What Microsoft Forms has for a respondent who did not sign in.
const ANONYMOUS: &str = "anonymous";

/// One name with two addresses is two people.
fn refuse_shared_names(sheet: &Sheet, grader_column: usize) -> Result<(), Diagnostic> {
    let address_column = sheet.first_column(&ADDRESS);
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

fn describe_columns(sheet: &Sheet, Questions { grader, blocks }: &Questions<'_>, findings: &mut Findings) {
    let grader = quoted(sheet.header.get(*grader));
    let reviewed = listed(blocks.iter().map(|block| match block.reviewed {
        Reviewed::Column(column) => sheet.header.get(column),
        Reviewed::Named(name) => name,
    }));
    let summed = listed(blocks[0].scored.iter().map(|question| sheet.header.get(question.column)));
    findings.add(read_as(
        &sheet.path,
        format_args!(
            "a form: the grader is {grader}, the reviewed are {reviewed}, and the first grade is the sum of {summed}"
        ),
    ));
    if blocks.iter().any(|block| block.scored.len() != blocks[0].scored.len()) {
        let warning =
            Diagnostic::warning(Kind::Column, "its reviews do not all have equally many questions with numbers");
        findings.add(warning.at(in_file(&sheet.path)).with_advice("remove any column that is no criterion"));
    }
}

pub(crate) fn read(
    sheet: &Sheet,
    options: &ReadOptions,
    rows: &mut Rows,
    findings: &mut Findings,
) -> Result<(), Diagnostic> {
    let questions = Questions::find(sheet, options)?;
    refuse_shared_names(sheet, questions.grader)?;
    describe_columns(sheet, &questions, findings);
    let time_columns = [sheet.column("last_modified_time"), sheet.column("completion_time"), Some(0)];
    rows.read_file(&sheet.path, FileKind::Export, findings, |rows, findings| {
        for line in &sheet.lines {
            let response =
                Response { sheet, line, grader: line.get(questions.grader), labels: options.labels.as_ref() };
            let time =
                time_columns.iter().map(|&column| line.get(column)).find(|time| !time.is_empty()).unwrap_or_default();
            let mut has_review = false;
            for block in &questions.blocks {
                let Some(Some(review)) = findings.check(response.review(block)) else { continue };
                has_review = true;
                rows.add(Entry { time, comment: &response.comment(block), ..review }, findings);
            }
            if !has_review {
                findings.add(Diagnostic::skipped(Kind::NoGrade, "the response holds no review").at(sheet.place(line)));
            } else if !response.is_anonymous() {
                rows.describe(response.grader, &response.respondent());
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

    fn respondent(&self) -> Person {
        let answer = |headers: &[&str]| self.line.get(self.sheet.first_column(headers));
        let mut person = Person::default();
        person.name = Some(one_line(answer(&NAME))).filter(|name| !name.is_empty() && name != self.grader);
        person.address = Some(answer(&ADDRESS).to_lowercase()).filter(|address| cells::is_address(address));
        person
    }

    fn points(&self, question: &Question<'_>) -> Result<Points, Diagnostic> {
        let cell = self.line.get(question.column);
        let points = points_in(cell, self.labels);
        if points.is_none() && !is_blank(cell) {
            let message =
                format!("{} under {} is not a number", quoted(cell), quoted(self.sheet.header.get(question.column)));
            return Err(Diagnostic::error(Kind::BadValue, message)
                .at(self.sheet.place(self.line))
                .with_advice("correct it"));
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
