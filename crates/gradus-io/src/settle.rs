//! From all the rows of all the files to one row for each assignment, submission and grader.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gradus_core::Scales;

use crate::problem::{Findings, Problem, quoted};
use crate::rows::{Kind, Name, Row, Rows};

/// A file with no assignments speaks of the class's only one.
pub(crate) fn name_assignments(rows: &mut Rows, findings: &mut Findings) {
    let named: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).filter(|&name| name != 0).collect();
    let files = |is_named: bool| -> BTreeSet<u32> {
        rows.rows.iter().filter(|row| (row.assignment != 0) == is_named).map(|row| row.file).collect()
    };
    let (naming, silent) = (files(true), files(false));
    let is_unclear = |row: &Row| row.assignment == 0 && (named.len() > 1 || naming.contains(&row.file));
    for row in rows.rows.iter().filter(|row| is_unclear(row) && row.grade.is_some()) {
        let message = "it names no assignment, though other rows do: fill in `assignment`, or give --name-by-file";
        findings.errors.push(rows.problem(row, message));
    }
    let has_reviews = |file: &u32| rows.files[*file as usize].1 != Kind::Grades;
    let with_grades: BTreeSet<u32> =
        rows.rows.iter().filter(|row| row.grade.is_some()).map(|row| row.file).filter(has_reviews).collect();
    if let (Some(&file), true) = (silent.intersection(&with_grades).next(), with_grades.len() > 1) {
        let message =
            "it names no assignment, so it and the other files count as one: if they are not, give --name-by-file";
        findings.warn(&rows.files[file as usize].0, message);
    }
    rows.rows.retain(|row| !is_unclear(row));
    let only = named.first().copied().unwrap_or(0);
    rows.rows.iter_mut().filter(|row| row.assignment == 0).for_each(|row| row.assignment = only);
    if let Some(scale) = rows.scales.remove(&0) {
        rows.scales.entry(only).or_insert(scale);
    }
}

/// Turns percentages, fractions and ordered labels into points.
pub(crate) fn apply_shares(rows: &mut Rows, scales: &BTreeMap<Name, Scales>, findings: &mut Findings) {
    for index in 0..rows.rows.len() {
        let row = rows.rows[index];
        let Some(share) = row.grade.filter(|grade| grade.is_share) else { continue };
        let scale = scales.get(&row.assignment).map(|&scales| row.scale(scales));
        rows.rows[index].grade = scale.map(|scale| share.on(scale).into());
        if scale.is_none() {
            findings
                .errors
                .push(rows.problem(&row, "a percentage or a fraction needs the scale: give --scale MIN..MAX"));
        }
    }
}

/// Sorts the rows, and leaves a grade in only the one that counts of each grader's for a submission.
/// The others stay without one, since they may name an author.
pub(crate) fn keep_latest(rows: &mut Rows, findings: &mut Findings) {
    let key = |row: &Row| (row.assignment, row.submission, row.grader);
    let mut all = std::mem::take(&mut rows.rows);
    all.sort_by_key(key);
    for group in all.chunk_by_mut(|a, b| key(a) == key(b)).filter(|group| group.len() > 1) {
        let rank = |row: &Row| {
            (row.grade.is_some(), row.role, row.time, row.order, Reverse((&rows.files[row.file as usize].0, row.row)))
        };
        group.sort_by(|a, b| rank(b).cmp(&rank(a)));
        let chosen = group[0];
        for row in group[1..].iter_mut().filter(|row| row.grade.is_some()) {
            let reason = passed_over(rows, row, &chosen);
            let reason = findings.check(reason);
            findings.skipped.extend(reason);
            row.grade = None;
        }
    }
    rows.rows = all;
}

fn passed_over(rows: &Rows, row: &Row, chosen: &Row) -> Result<Problem, Problem> {
    let file = rows.files[chosen.file as usize].0.display();
    let place =
        if chosen.row > 0 { format!("row {} of {file}", chosen.row) } else { format!("another entry of {file}") };
    let [a, b] = [row, chosen].map(|row| row.grade.map_or(f64::NAN, |grade| grade.value));
    let is_earlier = match row.time.zip(chosen.time) {
        Some((own, other)) if own != other => own < other,
        _ => row.order != [0; 2] && row.order[0] < chosen.order[0] && row.order[1] < chosen.order[1],
    };
    if a == b {
        Ok(rows.problem(row, format!("it repeats {place}")))
    } else if is_earlier || (row.is_teachers() && row.role < chosen.role) {
        Ok(rows.problem(row, format!("{place} replaces it")))
    } else {
        let who = if row.is_teachers() { "the teacher".to_owned() } else { quoted(rows.name(row.grader)) };
        let name = quoted(rows.name(row.submission));
        Err(rows.problem(row, format!("{who} gives {name} {a} here and {b} in {place}: keep one, or give both a `time` such as 2026-03-14 09:30")))
    }
}
