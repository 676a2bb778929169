//! The three files of UBC's script for Canvas peer reviews.

use std::collections::HashSet;

use super::{bracketed, require_distinct, shared_name};
use crate::cells;
use crate::file::Sheet;
use crate::problem::{Findings, Problem};
use crate::rows::{Entry, Kind, Role, Rows};

const NO_NAME: &str = "User Not Found";

#[derive(Default)]
pub(super) struct Files {
    pub assessments: Vec<Sheet>,
    pub scores: Vec<Sheet>,
    pub overviews: Vec<Sheet>,
}

fn ids(sheet: &Sheet) -> Option<(usize, usize)> {
    sheet.place("user_id").zip(sheet.place("assessor_id"))
}

impl Files {
    pub fn read(&self, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
        if let (Some(sheet), true) = (self.scores.iter().chain(&self.overviews).next(), self.assessments.is_empty()) {
            return Err(Problem::new(
                &sheet.path,
                None,
                "this names no graders: also give peer_review_assessments.csv",
            ));
        }
        self.overviews.iter().for_each(|sheet| findings.note(&sheet.path, "passed over: it repeats the assessments"));
        self.assessments.iter().try_for_each(|sheet| read_assessments(sheet, rows, findings))?;
        let by_id = self.assessments.iter().all(|sheet| ids(sheet).is_some());
        for sheet in &self.scores {
            let (who, score) = (sheet.place(if by_id { "user_id" } else { "name" }), sheet.place("score"));
            require_distinct(&sheet.path, sheet.lines.iter().map(|line| (line.row, line.get(who))))?;
            rows.read_file(&sheet.path, Kind::Grades, findings, |rows, findings| {
                for line in &sheet.lines {
                    let entry = |grade| Entry { role: Role::Teacher, ..Entry::new(line.row, line.get(who), "", grade) };
                    match findings
                        .check(cells::number(line.get(score)).map_err(|why| sheet.problem(line, why)))
                        .flatten()
                    {
                        Some(score) => rows.add(entry(Ok(score)), findings),
                        None => rows.leave_out(entry(Err(String::new())), "the teacher has not graded it", findings),
                    }
                }
            });
        }
        Ok(())
    }
}

fn read_assessments(sheet: &Sheet, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let names = (sheet.place("assessee"), sheet.place("assessor"));
    let (author, grader) = ids(sheet).map_or(names, |(author, grader)| (Some(author), Some(grader)));
    if ids(sheet).is_none() {
        // Canvas assigns nobody their own work, or anyone's twice.
        let mut pairs = HashSet::new();
        for line in sheet.lines.iter().filter(|line| ![line.get(author), line.get(grader)].contains(&NO_NAME)) {
            let (author, grader) = (line.get(author), line.get(grader));
            if author == grader || !pairs.insert((author, grader)) {
                let either =
                    if author == grader { String::new() } else { format!("{} or ", crate::problem::quoted(grader)) };
                return Err(sheet.problem(line, either + &shared_name(author)));
            }
        }
    }
    let total = sheet.names.iter().position(|name| name.starts_with("total_score")).unwrap_or_default();
    let criterion = |place: usize| Some((place, bracketed(sheet.header.get(place))?.0));
    let criteria = (total + 1..sheet.names.len()).filter_map(criterion);
    let criteria: Vec<_> =
        criteria.filter(|&(place, _)| sheet.filled(place).any(|cell| cells::value(cell).is_some())).collect();
    findings.note(&sheet.path, "read as Canvas peer reviews from UBC's script");
    rows.read_file(&sheet.path, Kind::Reviews, findings, |rows, findings| {
        rows.out_of("", bracketed(sheet.header.get(total)).map(|(_, top)| top));
        for line in &sheet.lines {
            let Some(score) = findings.check(cells::number(line.get(total)).map_err(|why| sheet.problem(line, why)))
            else {
                continue;
            };
            let why =
                if line.get(sheet.place("state")) == "assigned" { "assigned, not done" } else { "it has no points" };
            let entry = Entry::new(line.row, line.get(author), line.get(grader), score.ok_or_else(|| why.to_owned()));
            if [entry.submission, entry.grader].contains(&NO_NAME) {
                rows.leave_out(entry, "Canvas did not find the user", findings);
            } else {
                rows.add(
                    entry.rubric(criteria.iter().map(|&(place, name)| (name, cells::value(line.get(place))))),
                    findings,
                );
            }
        }
    });
    Ok(())
}
