//! Which of a form's questions about a person give points, and which are comments.

use std::collections::{BTreeMap, HashMap};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, quoted};

use super::answers::{Answers, mark_in};
use super::guess::Form;
use super::wording::{asks_for_comment, is_total, may_count, without_numbers, words};
use crate::file::column_name;
use crate::mapping::ColumnRole;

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
/// A question with at most this many different answers, each given this often, has a list to choose from.
const MAX_OPTIONS: usize = 7;
const MIN_USES_OF_OPTION: usize = 3;
/// A longer header with a word such as "week" in it is likelier a criterion, if its numbers are like the others.
const MAX_COUNTING_WORDS: usize = 2;
/// A column is found to be the sum of others only in a form with this many rows.
const MIN_ROWS_FOR_SUM: usize = 4;

/// One question, with its column in each block that asks it.
struct Question<'a> {
    columns: Vec<usize>,
    answers: Answers<'a>,
}

/// The columns about each reviewed person.
fn blocks(form: &Form<'_>) -> Vec<Vec<usize>> {
    let mut by_person: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for (column, role) in form.roles.iter().enumerate() {
        match (&form.namings[column], role) {
            (Some(naming), _) => by_person.entry(&naming.person).or_default().push(column),
            (None, Some(ColumnRole::Reviewed)) => blocks.push(Vec::new()),
            (None, _) => blocks.last_mut().into_iter().for_each(|block| block.push(column)),
        }
    }
    blocks.extend(by_person.into_values());
    blocks
}

/// A question is judged by its answers in all blocks, since a late block may have few.
fn questions<'a>(form: &Form<'a>, blocks: &[Vec<usize>]) -> Vec<Question<'a>> {
    let mut columns_by_key: BTreeMap<(String, usize), Vec<usize>> = BTreeMap::new();
    for block in blocks {
        let mut earlier: HashMap<String, usize> = HashMap::new();
        for &column in block {
            let wording = form.namings[column].as_ref().map(|naming| column_name(&naming.criterion));
            let key = without_numbers(wording.as_deref().unwrap_or(form.name(column)));
            let count = earlier.entry(key.clone()).or_default();
            *count += 1;
            columns_by_key.entry((key, *count)).or_default().push(column);
        }
    }
    let sheet = form.sheet;
    let question = |columns: Vec<usize>| {
        let cells = columns.iter().flat_map(|&column| sheet.filled(column));
        Question { answers: Answers::of(cells, form.options.labels.as_ref()), columns }
    };
    let mut questions: Vec<Question<'a>> = columns_by_key.into_values().map(question).collect();
    questions.sort_by_key(|question| question.columns[0]);
    questions
}

enum Finding {
    Role(ColumnRole),
    /// Why it may or may not be a criterion.
    Unsure(&'static str),
    /// Marks in words, such as `good`.
    Verdicts,
    /// Other words from a short list.
    Options,
}

/// A quiz adds `Points - Style` and `Feedback - Style` after each question.
fn is_added_by_quiz(form: &Form<'_>, column: usize) -> bool {
    let header = form.sheet.header.get(column);
    let question = header.split_once(" - ").map(|(_, question)| question);
    (column.saturating_sub(2)..column).any(|earlier| Some(form.sheet.header.get(earlier)) == question)
}

/// `usual_top` is the highest mark under the questions that surely ask for one.
fn judge(form: &Form<'_>, Question { columns, answers }: &Question<'_>, usual_top: f64) -> Finding {
    let name = form.name(columns[0]);
    if answers.count == 0 || answers.are_long_numbers() || is_added_by_quiz(form, columns[0]) {
        return Finding::Role(ColumnRole::Ignored);
    }
    if asks_for_comment(name) {
        // "Quality of feedback" is a criterion, if everyone answers it with a mark.
        let is_criterion = answers.are_marks() && answers.marks == answers.count && !answers.may_be_sentences();
        let is_answered_by_most = 2 * answers.count >= form.sheet.lines.len();
        return Finding::Role(if is_criterion && is_answered_by_most {
            ColumnRole::Points
        } else {
            ColumnRole::Comment
        });
    }
    if answers.are_marks() {
        let is_unlike_others = words(name).count() <= MAX_COUNTING_WORDS || answers.highest > usual_top;
        return if (may_count(name) && is_unlike_others) || answers.labels().any(may_count) {
            Finding::Unsure("has numbers that may be no marks")
        } else if answers.run_on() || answers.are_numbered_things() {
            Finding::Unsure("has words with numbers that may be no marks")
        } else {
            Finding::Role(ColumnRole::Points)
        };
    }
    if 3 * answers.bare_numbers >= answers.count {
        return Finding::Unsure("has numbers among other answers");
    }
    let verdicts = answers.different.iter().filter(|answer| VERDICTS.contains(&answer.as_str())).count();
    let options = answers.different.len();
    if name.ends_with(']') || 2 * verdicts > options {
        Finding::Verdicts
    } else if (2..=MAX_OPTIONS).contains(&options) && answers.count >= MIN_USES_OF_OPTION * options {
        Finding::Options
    } else {
        Finding::Role(ColumnRole::Comment)
    }
}

fn in_words(form: &Form<'_>, question: &Question<'_>) -> String {
    let header = form.header(question.columns[0]);
    format!("{header} is answered in words without numbers, such as {}", quoted(question.answers.first))
}

fn settle(form: &mut Form<'_>, question: &Question<'_>, finding: Finding) {
    let open: Vec<usize> = question.columns.iter().copied().filter(|&column| form.roles[column].is_none()).collect();
    let Some(&first) = open.first() else { return };
    let role = match finding {
        Finding::Role(role) => role,
        Finding::Unsure(why) => {
            let message = format!("{} {why}, such as {}", form.header(first), quoted(question.answers.first));
            form.ask(first, Diagnostic::error(Kind::Column, message).with_remedy(form.choosing(first)));
            ColumnRole::Ignored
        }
        Finding::Verdicts => {
            form.ask(
                first,
                Diagnostic::error(Kind::BadValue, in_words(form, question)).with_remedy(Remedy::GiveLabels),
            );
            ColumnRole::Ignored
        }
        Finding::Options => {
            let message = format!("{}, so it is kept as a comment and gives no points", in_words(form, question));
            form.remark(Diagnostic::warning(Kind::Column, message).with_remedy(Remedy::GiveLabels));
            ColumnRole::Comment
        }
    };
    for column in open {
        let is_named = role == ColumnRole::Points && form.namings[column].is_some();
        form.roles[column] = Some(if is_named { ColumnRole::PointsForPerson } else { role });
    }
}

fn scored(form: &Form<'_>, block: &[usize]) -> Vec<usize> {
    block.iter().copied().filter(|&column| form.roles[column].is_some_and(ColumnRole::is_points)).collect()
}

/// Whether a column is the sum of two or more others in every row.
fn is_sum_of(form: &Form<'_>, total: usize, columns: &[usize]) -> bool {
    let labels = form.options.labels.as_ref();
    let mut rows = 0;
    for line in &form.sheet.lines {
        let points = |column: usize| mark_in(line.get(column), labels).map(|mark| mark.points);
        let Some(stated) = points(total) else { continue };
        let sum: f64 = columns.iter().filter(|&&column| column != total).filter_map(|&column| points(column)).sum();
        if (stated - sum).abs() > f64::from(f32::EPSILON) {
            return false;
        }
        rows += 1;
    }
    columns.len() > 2 && rows >= MIN_ROWS_FOR_SUM
}

/// Beside a total, the block's other points do not count.
fn keep_totals(form: &mut Form<'_>, block: &[usize]) {
    let columns = scored(form, block);
    let guessed = || columns.iter().copied().filter(|&column| form.chosen[column].is_none());
    let by_sum =
        || columns.last().copied().filter(|&last| form.chosen[last].is_none() && is_sum_of(form, last, &columns));
    let Some(total) = guessed().find(|&column| is_total(form.name(column))).or_else(by_sum) else { return };
    let has_chosen_points = guessed().count() < columns.len();
    for column in guessed().collect::<Vec<_>>() {
        form.roles[column] = match (column == total, has_chosen_points) {
            (true, false) => Some(ColumnRole::Grade),
            (false, true) => form.roles[column],
            _ => Some(ColumnRole::Ignored),
        };
    }
}

/// A question that only the last block has is likelier about the course than about that person.
fn check_blocks_alike(form: &mut Form<'_>, blocks: &[Vec<usize>], questions: &[Question<'_>]) {
    let counts: Vec<usize> = blocks.iter().map(|block| scored(form, block).len()).filter(|&count| count > 0).collect();
    if counts.iter().all(|&count| count == counts[0]) {
        return;
    }
    let is_guessed_points =
        |column: usize| form.chosen[column].is_none() && form.roles[column].is_some_and(ColumnRole::is_points);
    let rare = questions.iter().filter(|question| question.columns.len() < counts.len());
    let message = "its reviews do not all have equally many criteria";
    match rare.map(|question| question.columns[0]).rfind(|&column| is_guessed_points(column)) {
        Some(column) => {
            let message = format!("{message}, and {} may be none", form.header(column));
            form.ask(column, Diagnostic::error(Kind::Column, message).with_remedy(form.choosing(column)));
        }
        None => form.remark(Diagnostic::warning(Kind::Column, message).with_advice("check the columns")),
    }
}

/// Gives a role to each open column in a block.
pub(super) fn sort_questions(form: &mut Form<'_>) {
    let blocks = blocks(form);
    let questions = questions(form, &blocks);
    let is_grade_chosen = !form.columns_with(ColumnRole::Grade).is_empty();
    let sure =
        questions.iter().filter(|question| question.answers.are_marks() && !may_count(form.name(question.columns[0])));
    let usual_top = sure.map(|question| question.answers.highest).reduce(f64::max).unwrap_or(f64::INFINITY);
    for question in &questions {
        // What is chosen for a question in one block holds in the others.
        let chosen = question.columns.iter().find_map(|&column| form.chosen[column]);
        let finding = match (chosen, judge(form, question, usual_top)) {
            (Some(role), _) if role.is_points() || [ColumnRole::Comment, ColumnRole::Ignored].contains(&role) => {
                Finding::Role(role)
            }
            (_, Finding::Role(ColumnRole::Comment)) => Finding::Role(ColumnRole::Comment),
            _ if is_grade_chosen => Finding::Role(ColumnRole::Ignored),
            (_, finding) => finding,
        };
        settle(form, question, finding);
    }
    for block in &blocks {
        keep_totals(form, block);
    }
    check_blocks_alike(form, &blocks, &questions);

    let has_points = form.roles.iter().flatten().any(|role| role.is_points());
    if has_points || blocks.is_empty() || form.has_error() {
        return;
    }
    let error = match questions.iter().find(|question| form.roles[question.columns[0]] == Some(ColumnRole::Comment)) {
        Some(question) => Diagnostic::error(Kind::BadValue, in_words(form, question)).with_remedy(Remedy::GiveLabels),
        None => Diagnostic::error(Kind::Column, "no column after that of the reviewed has marks")
            .with_remedy(Remedy::ChooseColumn("points".to_owned())),
    };
    form.remark(error);
}
