//! Which of a form's questions about a person give points.

use std::collections::{BTreeMap, HashSet};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};

use super::wording::{asks_for_comment, words};
use crate::cells;
use crate::file::{Sheet, column_name};
use crate::labels::Labels;

/// Answers that are marks, though they have no number.
const VERDICTS: [&str; 10] = [
    "poor",
    "fair",
    "good",
    "very good",
    "excellent",
    "agree",
    "disagree",
    "neutral",
    "strongly agree",
    "satisfactory",
];

/// The column that says who a block is about, or that person's name if it stands in a grid's headers.
#[derive(Clone, Copy)]
pub(super) enum Reviewed<'a> {
    Column(usize),
    Named(&'a str),
}

/// One question about a reviewed person.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub column: usize,
    /// Its header, without the part that names the person or the grid.
    pub criterion: &'a str,
}

impl Question<'_> {
    /// The same for a criterion in every block, whatever number its header carries.
    fn key(self) -> String {
        words(&column_name(self.criterion)).collect::<Vec<_>>().join("_")
    }
}

/// The columns about one reviewed person.
pub(super) struct Block<'a> {
    pub reviewed: Reviewed<'a>,
    /// The questions whose points add up to the grade.
    pub scored: Vec<Question<'a>>,
    /// The questions that are answered in words.
    pub written: Vec<Question<'a>>,
}

/// A number, one that an answer begins with as in `3 - Good`, or a label's points.
pub(super) fn points_in(cell: &str, labels: Option<&Labels>) -> Option<f64> {
    let leading_number = || {
        let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
        let is_part_of_word = rest.starts_with(|c: char| c.is_alphabetic() || c == '@');
        cells::value(cell[..cell.len() - rest.len()].trim_end_matches(['.', ','])).filter(|_| !is_part_of_word)
    };
    labels.and_then(|labels| labels.points(cell)).or_else(|| cells::value(cell)).or_else(leading_number)
}

/// All the answers to one criterion, in all blocks.
struct Answers<'a> {
    /// The first that has an answer.
    column: usize,
    cells: Vec<&'a str>,
}

enum AnswerKind {
    Points,
    /// Marks in words, such as `good`.
    Verdicts,
    Comments,
    OtherWords,
}

fn kind_of(key: &str, answers: &Answers<'_>, sheet: &Sheet, labels: Option<&Labels>) -> AnswerKind {
    let count = answers.cells.len();
    let numeric = answers.cells.iter().filter(|cell| points_in(cell, labels).is_some()).count();
    let is_in_grid = sheet.header.get(answers.column).ends_with(']');
    if asks_for_comment(key) {
        // "Quality of feedback" is a criterion, if everyone answers it with a number.
        let is_criterion =
            numeric == count && 2 * numeric >= sheet.lines.len() && (is_in_grid || !key.contains("comment"));
        return if is_criterion { AnswerKind::Points } else { AnswerKind::Comments };
    }
    if 2 * numeric > count {
        return AnswerKind::Points;
    }
    let verdicts = answers.cells.iter().filter(|cell| VERDICTS.contains(&cell.to_lowercase().as_str())).count();
    if is_in_grid || 2 * verdicts > count { AnswerKind::Verdicts } else { AnswerKind::OtherWords }
}

/// Takes blocks with all their questions under `scored`, and moves those that give no points to `written`. A criterion
/// counts in all blocks if it has points in any.
pub(super) fn sort_questions(
    sheet: &Sheet,
    labels: Option<&Labels>,
    blocks: &mut [Block<'_>],
) -> Result<(), Diagnostic> {
    let mut all_answers: BTreeMap<String, Answers<'_>> = BTreeMap::new();
    for &question in blocks.iter().flat_map(|block| &block.scored) {
        let cells: Vec<&str> = sheet.filled(question.column).filter(|cell| !cells::is_blank(cell)).collect();
        if !cells.is_empty() {
            let none_yet = Answers { column: question.column, cells: Vec::new() };
            all_answers.entry(question.key()).or_insert(none_yet).cells.extend(cells);
        }
    }
    let kinds: Vec<AnswerKind> =
        all_answers.iter().map(|(key, answers)| kind_of(key, answers, sheet, labels)).collect();
    let with_points = all_answers.keys().zip(&kinds).filter(|(_, kind)| matches!(kind, AnswerKind::Points));
    let scored_keys: HashSet<&String> = with_points.map(|(key, _)| key).collect();
    for (answers, kind) in all_answers.values().zip(&kinds) {
        if matches!(kind, AnswerKind::Verdicts) || (matches!(kind, AnswerKind::OtherWords) && scored_keys.is_empty()) {
            let header = quoted(sheet.header.get(answers.column));
            let message =
                format!("{header} is answered in words without numbers, such as {}", quoted(answers.cells[0]));
            return Err(Diagnostic::error(Kind::BadValue, message)
                .at(sheet.place(&sheet.header))
                .with_remedy(Remedy::GiveLabels));
        }
    }

    for block in blocks {
        (block.scored, block.written) = block.scored.iter().partition(|question| scored_keys.contains(&question.key()));
        if let Some(&total) = block.scored.iter().find(|question| question.key().starts_with("total")) {
            block.scored = vec![total];
        }
    }
    Ok(())
}
