//! Google Forms and Microsoft Forms: one row a response, with one review or several.

use std::collections::HashMap;

use super::questions::{Block, Questions, Whose, is_blank, points};
use super::shared_name;
use crate::Sources;
use crate::file::{Line, Sheet};
use crate::problem::{Findings, Problem, listed, quoted};
use crate::rows::{Entry, Kind, Rows};

/// One name with two addresses is two people.
fn refuse_shared_names(sheet: &Sheet, grader: usize) -> Result<(), Problem> {
    let (email, mut addresses) =
        (["email", "email_address", "username"].iter().find_map(|name| sheet.place(name)), HashMap::new());
    let mut signed = sheet.lines.iter().filter(|line| line.get(email).contains('@') && !line.get(grader).is_empty());
    let differs = |line: &&Line| {
        let address = line.get(email).to_lowercase();
        *addresses.entry(line.get(grader).to_owned()).or_insert_with(|| address.clone()) != address
    };
    signed.find(differs).map_or(Ok(()), |line| Err(sheet.problem(line, shared_name(line.get(grader)))))
}

fn tell_columns(sheet: &Sheet, Questions { grader, blocks }: &Questions<'_>, findings: &mut Findings) {
    let header = |place: usize| sheet.header.get(place);
    let whose = blocks.iter().map(|block| match block.whose {
        Whose::Column(place) => header(place),
        Whose::Named(name) => name,
    });
    let summed = listed(blocks[0].scored.iter().map(|(place, _)| header(*place)));
    let (grader, whose) = (quoted(header(*grader)), listed(whose));
    findings.note(&sheet.path, format_args!("read as a form: the grader is {grader}, the reviewed are {whose}, and the first grade is the sum of {summed}"));
    if blocks.iter().any(|block| block.scored.len() != blocks[0].scored.len()) {
        findings.warn(
            &sheet.path,
            "its reviews do not all have equally many questions with numbers: remove any column that is no criterion",
        );
    }
}

pub(super) fn read(sheet: &Sheet, sources: &Sources, rows: &mut Rows, findings: &mut Findings) -> Result<(), Problem> {
    let questions = Questions::find(sheet, sources)?;
    refuse_shared_names(sheet, questions.grader)?;
    tell_columns(sheet, &questions, findings);
    let times = [sheet.place("last_modified_time"), sheet.place("completion_time"), Some(0)];
    rows.read_file(&sheet.path, Kind::Export, findings, |rows, findings| {
        for line in &sheet.lines {
            let time = times.iter().map(|&place| line.get(place)).find(|time| !time.is_empty()).unwrap_or_default();
            let mut has_review = false;
            for block in &questions.blocks {
                if let Some(entry) =
                    findings.check(review(sheet, line, block, line.get(questions.grader), sources)).flatten()
                {
                    has_review = true;
                    rows.add(Entry { time, ..entry }, findings);
                }
            }
            findings.skipped.extend((!has_review).then(|| sheet.problem(line, "the response holds no review")));
        }
    });
    Ok(())
}

/// Nothing for a block that is wholly empty.
fn review<'a>(
    sheet: &Sheet,
    line: &'a Line,
    block: &Block<'a>,
    grader: &'a str,
    sources: &Sources,
) -> Result<Option<Entry<'a>>, Problem> {
    let score = |(place, _): &(usize, String)| match line.get(*place) {
        cell if points(cell, sources).is_some() || is_blank(cell) => Ok(points(cell, sources)),
        cell => Err(sheet.problem(
            line,
            format!("{} under {} is not a number: correct it", quoted(cell), quoted(sheet.header.get(*place))),
        )),
    };
    let scores: Vec<Option<f64>> = block.scored.iter().map(score).collect::<Result<_, _>>()?;
    let has_points = scores.iter().any(Option::is_some);
    let author = match block.whose {
        Whose::Column(place) => Some(line.get(place)).filter(|name| !is_blank(name)),
        Whose::Named(name) => Some(name).filter(|_| has_points),
    };
    let grade = match (author, has_points) {
        (None, false) => return Ok(None),
        (None, true) => Err("there are points, but no person that they are for".to_owned()),
        (_, false) => Err("there is a person, but no points".to_owned()),
        _ if grader.is_empty() || grader.eq_ignore_ascii_case("anonymous") => {
            Err("the response is anonymous".to_owned())
        }
        _ => Ok(scores.iter().flatten().sum::<f64>().into()),
    };
    let criteria = block.scored.iter().map(|(_, criterion)| criterion.as_str()).zip(scores);
    Ok(Some(Entry::new(line.row, author.unwrap_or_default(), grader, grade).rubric(criteria)))
}
