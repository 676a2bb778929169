//! From all the rows of all the files to one row for each assignment, submission and grader.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gradus_core::diagnostic::{Kind, Place, Remedy, quoted};
use gradus_core::{Diagnostic, Scales};

use crate::cells::missing_scale;
use crate::findings::{Findings, in_file};
use crate::rows::{FileKind, NO_NAME, Name, Row, Rows};

/// The rows of one review's criteria are written within this time. It and the next are chosen by hand.
const SECONDS_OF_ONE_REVIEW: u64 = 120;
/// Fewer replaced grades than this are taken for corrections, however small the file.
const MIN_DOUBTFUL_REPLACED: usize = 4;

/// A file that names no assignment speaks of the class's only one. `known` are those of the records that it adds to.
pub(super) fn name_assignments(rows: &mut Rows, known: &[Name], findings: &mut Findings) {
    let mut named: BTreeSet<Name> = rows.rows.iter().map(|row| row.assignment).chain(known.iter().copied()).collect();
    named.remove(&NO_NAME);
    let naming_files: BTreeSet<u32> =
        rows.rows.iter().filter(|row| row.assignment != NO_NAME).map(|row| row.file).collect();
    let is_unclear = |row: &Row| row.assignment == NO_NAME && (named.len() > 1 || naming_files.contains(&row.file));
    for row in rows.rows.iter().filter(|row| is_unclear(row) && row.grade.is_some()) {
        let error = Diagnostic::error(Kind::Assignment, "it names no assignment, though other rows do");
        findings.add(rows.about(row, error.with_advice("fill in `assignment`").with_remedy(Remedy::SeparateFiles)));
    }
    warn_of_merged_files(rows, findings);

    rows.rows.retain(|row| !is_unclear(row));
    let Some(&only) = named.first() else { return };
    for row in rows.rows.iter_mut().filter(|row| row.assignment == NO_NAME) {
        row.assignment = only;
    }
    if let Some(scale) = rows.scales.remove(&NO_NAME) {
        rows.scales.entry(only).or_insert(scale);
    }
    if let Some(rubric) = rows.rubrics.remove(&NO_NAME) {
        rows.rubrics.entry(only).or_insert(rubric);
    }
    let named_works = rows.works.split_off(&(NO_NAME + 1, NO_NAME));
    for ((_, submission), work) in std::mem::replace(&mut rows.works, named_works) {
        rows.works.entry((only, submission)).or_insert(work);
    }
}

fn warn_of_merged_files(rows: &Rows, findings: &mut Findings) {
    let is_graded_review = |row: &&Row| row.grade.is_some() && rows.file_of(row).kind != FileKind::Grades;
    let review_files: BTreeSet<u32> = rows.rows.iter().filter(is_graded_review).map(|row| row.file).collect();
    let unnamed = rows.rows.iter().filter(|row| row.assignment == NO_NAME && review_files.contains(&row.file));
    if let Some(row) = unnamed.min_by_key(|row| row.file).filter(|_| review_files.len() > 1) {
        let warning =
            Diagnostic::warning(Kind::Assignment, "it names no assignment, so it and the other files count as one");
        let place = Place::new(rows.file_of(row).path.clone(), None);
        findings.add(warning.at(place).with_advice("check that they are").with_remedy(Remedy::SeparateFiles));
    }
}

/// Turns percentages, fractions and ordered labels into points.
pub(super) fn apply_shares(rows: &mut Rows, scales: &BTreeMap<Name, Scales>, findings: &mut Findings) {
    for index in 0..rows.rows.len() {
        let row = rows.rows[index];
        let Some(share) = row.grade.filter(|grade| grade.needs_scale()) else { continue };
        let scale = scales.get(&row.assignment).map(|&scales| row.scale(scales));
        rows.rows[index].grade = scale.map(|scale| share.on(scale).into());
        if scale.is_none() {
            findings.add(rows.about(&row, missing_scale()));
        }
    }
}

/// Sorts the rows, and puts first the one that counts of each grader's for a submission. The others lose their grades,
/// and stay since they may name an author.
pub(super) fn keep_latest(rows: &mut Rows, findings: &mut Findings) {
    let key = |row: &Row| (row.work(), row.grader);
    let mut sorted = std::mem::take(&mut rows.rows);
    sorted.sort_by_key(key);
    let mut replaced = vec![Replaced::default(); rows.files.len()];
    for row in sorted.iter().filter(|row| row.grade.is_some()) {
        replaced[row.file as usize].graded += 1;
    }
    for rivals in sorted.chunk_by_mut(|a, b| key(a) == key(b)).filter(|rivals| rivals.len() > 1) {
        let rank = |row: &Row| (row.grade.is_some(), row.role, row.time, row.order, Reverse(rows.place(row)));
        rivals.sort_by_cached_key(|row| Reverse(rank(row)));
        let chosen = rivals[0];
        for row in rivals[1..].iter_mut().filter(|row| row.grade.is_some()) {
            findings.add(rows.about(row, why_passed_over(rows, row, &chosen)));
            replaced[row.file as usize].count(row, &chosen);
            row.grade = None;
        }
    }
    rows.rows = sorted;
    for (file, replaced) in rows.files.iter().zip(replaced) {
        replaced.doubt().into_iter().for_each(|doubt| findings.add(doubt.at(in_file(&file.path))));
    }
}

/// How many of a file's grades give way to a later one of the same file.
#[derive(Clone, Copy, Default)]
struct Replaced {
    graded: usize,
    in_all: usize,
    at_once: usize,
}

impl Replaced {
    fn count(&mut self, row: &Row, chosen: &Row) {
        if row.file == chosen.file && is_earlier(row, chosen) {
            let gap = chosen.time.zip(row.time).map_or(chosen.order[0].abs_diff(row.order[0]), |(a, b)| a.abs_diff(b));
            let has_time = row.time.is_some() || row.order[0] != row.order[1];
            self.in_all += 1;
            self.at_once += usize::from(has_time && gap <= SECONDS_OF_ONE_REVIEW);
        }
    }

    /// So many corrections are likelier the criteria of one review, or the reviews of several weeks.
    fn doubt(self) -> Option<Diagnostic> {
        let are_many = |count: usize| count >= MIN_DOUBTFUL_REPLACED && 3 * count >= self.graded;
        let message = format!(
            "{} of its {} grades are followed by another of the same work and grader",
            self.in_all, self.graded
        );
        if are_many(self.at_once) {
            let error = Diagnostic::error(
                Kind::Column,
                format!("{message}, within minutes, as if each were for one criterion"),
            );
            return Some(
                error.with_advice("keep one of each").with_remedy(Remedy::ChooseColumn("criterion".to_owned())),
            );
        }
        let warning = Diagnostic::warning(Kind::Assignment, format!("{message}, as if it held several rounds"));
        are_many(self.in_all).then(|| warning.with_remedy(Remedy::ChooseColumn("assignment".to_owned())))
    }
}

/// It is an error if nothing says which of the two is to count.
fn why_passed_over(rows: &Rows, row: &Row, chosen: &Row) -> Diagnostic {
    let file = rows.file_of(chosen).path.display();
    let there =
        if chosen.row > 0 { format!("row {} of {file}", chosen.row) } else { format!("another entry of {file}") };
    let value = |row: &Row| row.grade.map_or(f64::NAN, |grade| grade.value);
    if value(row) == value(chosen) {
        return Diagnostic::skipped(Kind::Superseded, format!("it repeats {there}"));
    }
    if is_earlier(row, chosen) || (row.role.is_teachers() && row.role < chosen.role) {
        return Diagnostic::skipped(Kind::Superseded, format!("{there} replaces it"));
    }
    let who = if row.role.is_teachers() { "the teacher".to_owned() } else { quoted(rows.name(row.grader)) };
    let whom = quoted(rows.name(row.submission));
    let message = format!("{who} gives {whom} {} here and {} in {there}", value(row), value(chosen));
    Diagnostic::error(Kind::Contradiction, message)
        .with_advice("keep one, or give both a `time` such as 2026-03-14 09:30")
}

fn is_earlier(row: &Row, other: &Row) -> bool {
    match row.time.zip(other.time) {
        Some((time, other_time)) if time != other_time => time < other_time,
        _ => row.order != [0; 2] && row.order[0] < other.order[0] && row.order[1] < other.order[1],
    }
}
