//! Which columns of a form name the reviewed, and which the respondent.
//!
//! The wrong way round would give each student the grades that they gave. So the order of the columns alone never
//! settles it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy};

use super::answers::{Answers, IdKind};
use super::guess::Form;
use super::named::take_grid_rows_for_people;
use super::wording::{
    asks_directly, asks_identity, asks_own_number, is_about_respondent, is_only_naming, may_ask_who, names_no_person,
    names_reviewed, without_numbers, words,
};
use crate::cells::folded;
use crate::mapping::ColumnRole;

/// What Microsoft Forms has for a respondent who did not sign in.
pub(super) const ANONYMOUS: &str = "anonymous";
/// Where Microsoft Forms has the respondent's address and name.
const MICROSOFTS_OWN_COLUMNS: [usize; 2] = [3, 4];
/// A longer header that has a word for a name, as "Name of the project" has, need not ask for a person's.
const MAX_IDENTITY_WORDS: usize = 4;

/// The columns that say who is answering, from left to right.
pub(super) fn own_columns(form: &Form<'_>) -> Vec<usize> {
    let first_marks = form.open_columns().into_iter().find(|&column| form.answers[column].are_marks());
    let is_own = |&column: &usize| {
        let name = form.name(column);
        let answers = &form.answers[column];
        if let Some(role) = form.roles[column] {
            return role == ColumnRole::Grader;
        }
        if !answers.could_be_people() {
            return asks_own_number(name);
        }
        let is_early = first_marks.is_none_or(|first| column < first);
        let is_collected = column == 1 && answers.id_kind() == IdKind::Address && !may_ask_who(name);
        let asks_for_name = asks_identity(name) && words(name).count() <= MAX_IDENTITY_WORDS && !name.contains("_of_");
        (form.is_microsofts() && MICROSOFTS_OWN_COLUMNS.contains(&column))
            || is_collected
            || (is_about_respondent(name) && (is_early || asks_directly(name)))
            || (asks_for_name && is_early)
    };
    (0..form.roles.len()).filter(is_own).collect()
}

/// Whether each respondent has one answer in a column. Nothing if nobody has answered twice.
fn is_fixed_by(form: &Form<'_>, column: usize, respondent: usize) -> Option<bool> {
    let mut answers = HashMap::new();
    let mut repeats = 0;
    let mut changes = 0;
    for line in form.sheet.lines.iter().filter(|line| !line.get(column).is_empty()) {
        let answer = folded(line.get(column));
        if let Some(earlier) = answers.insert(folded(line.get(respondent)), answer.clone()) {
            repeats += 1;
            changes += usize::from(earlier != answer);
        }
    }
    (repeats > 0).then_some(2 * changes <= repeats)
}

/// Whether a column names the people of another, but seldom the same one in a row.
fn names_others_of(form: &Form<'_>, column: usize, own: usize) -> bool {
    let answers = &form.answers[column];
    let respondents = &form.answers[own].different;
    let shared = answers.shared_with(respondents);
    let same = form.sheet.lines.iter().filter(|line| folded(line.get(column)) == folded(line.get(own))).count();
    shared > 0 && 2 * shared >= answers.different.len().min(respondents.len()) && 4 * same < 3 * form.sheet.lines.len()
}

fn reviewed_by_wording(form: &Form<'_>, own_columns: &[usize]) -> Vec<usize> {
    let mut asking = form.open_columns();
    asking.retain(|column| may_ask_who(form.name(*column)) && !own_columns.contains(column));
    let asks_for_people = |&column: &usize| {
        let names_respondents = own_columns.iter().any(|&own| names_others_of(form, column, own));
        let is_before_marks = form.answers.get(column + 1).is_some_and(Answers::are_marks);
        let is_asked = asks_directly(form.name(column)) || names_respondents || is_before_marks;
        form.answers[column].could_be_people() && is_asked
    };
    let mut found: Vec<usize> = asking.iter().copied().filter(asks_for_people).collect();
    // "Student number" beside a column that surely names the reviewed is the respondent's own.
    let is_sure = |&column: &usize| names_reviewed(form.name(column));
    if found.iter().any(is_sure) {
        found.retain(is_sure);
    }
    if found.is_empty() {
        // Groups and pieces of work may go by small numbers.
        found.extend(
            asking.iter().find(|&&column| form.answers[column].are_marks() && is_only_naming(form.name(column))),
        );
    }
    found
}

fn reviewed_by_answers(form: &Form<'_>, own_columns: &[usize]) -> Vec<usize> {
    let is_known = |&&column: &&usize| !form.answers[column].different.contains(ANONYMOUS);
    let says_so = own_columns
        .iter()
        .filter(is_known)
        .find(|&&column| form.roles[column] == Some(ColumnRole::Grader) || is_about_respondent(form.name(column)));
    let is_collected = |&&column: &&usize| form.is_microsofts() || form.answers[column].id_kind() == IdKind::Address;
    let Some(&respondent) = says_so.or(own_columns.first().filter(is_known).filter(is_collected)) else {
        return Vec::new();
    };

    let mut candidates = form.open_columns();
    candidates.retain(|&column| column != respondent && form.answers[column].could_be_people());
    let is_own = |&column: &usize| match is_fixed_by(form, column, respondent) {
        Some(is_fixed) => is_fixed && !names_others_of(form, column, respondent),
        None => own_columns.contains(&column) && !names_others_of(form, column, respondent),
    };
    let (mut own, others): (Vec<usize>, Vec<usize>) = candidates.into_iter().partition(is_own);
    own.push(respondent);

    let names_classmates = |&column: &usize| own.iter().any(|&own| names_others_of(form, column, own));
    let found: Vec<usize> = others.iter().copied().filter(names_classmates).collect();
    if !found.is_empty() {
        return found;
    }
    // The respondent's own name could stand before the marks too, so one of these must be left that is not.
    let first_marks = form.open_columns().into_iter().find(|&column| form.answers[column].are_marks());
    let before_marks: Vec<usize> = others.into_iter().filter(|&column| Some(column) < first_marks).collect();
    if before_marks.len() == 1 { before_marks } else { Vec::new() }
}

/// Opens a block at each column that names who is reviewed.
pub(super) fn find_reviewed(form: &mut Form<'_>, own_columns: &[usize]) {
    let mut reviewed = form.columns_with(ColumnRole::Reviewed);
    if reviewed.is_empty() {
        reviewed = reviewed_by_wording(form, own_columns);
    }
    if reviewed.is_empty() {
        reviewed = reviewed_by_answers(form, own_columns);
    }
    let Some(&first) = reviewed.first() else {
        if take_grid_rows_for_people(form) {
            return;
        }
        let error = Diagnostic::error(Kind::Column, "it is not clear which column of this form says who is reviewed");
        return form.remark(error.with_remedy(Remedy::ChooseColumn("submission".to_owned())));
    };

    // A later block may be empty, or have the first one's header with another number.
    let questions: HashSet<String> = reviewed.iter().map(|&column| without_numbers(form.name(column))).collect();
    let people: HashSet<String> = reviewed.iter().flat_map(|&column| form.answers[column].different.clone()).collect();
    let are_numbers = form.answers[first].are_marks();
    for column in form.open_columns().into_iter().filter(|&column| column > first && !own_columns.contains(&column)) {
        let answers = &form.answers[column];
        let name = form.name(column);
        let is_same_question = questions.contains(&without_numbers(name));
        let has_same_people = 2 * answers.shared_with(&people) > answers.different.len();
        let opens_block = match answers.count {
            0 => (is_same_question && may_ask_who(name)) || (may_ask_who(name) && is_only_naming(name)),
            _ if answers.could_be_people() => has_same_people || (is_same_question && may_ask_who(name)),
            _ => are_numbers && is_same_question && is_only_naming(name),
        };
        reviewed.extend(opens_block.then_some(column));
    }
    for column in reviewed {
        form.roles[column] = Some(ColumnRole::Reviewed);
    }
}

/// Takes the column that names the respondents as the reviewed are named, or else one that a roster can join to those.
pub(super) fn find_grader(form: &mut Form<'_>, own_columns: &[usize]) {
    let starts = form.columns_with(ColumnRole::Reviewed);
    let in_columns = starts.iter().flat_map(|&column| form.sheet.filled(column));
    let in_headers: Vec<String> = form.namings.iter().flatten().map(|naming| naming.person.clone()).collect();
    let reviewed = Answers::of(in_columns.chain(in_headers.iter().map(String::as_str)), None);
    let count_reviewed = |column: usize| form.answers[column].shared_with(&reviewed.different);
    let is_same_kind = |column: usize| form.answers[column].id_kind() == reviewed.id_kind();

    let could_be = |&column: &usize| {
        let answers = &form.answers[column];
        let is_before_blocks = starts.first().is_none_or(|&start| column < start);
        let is_own = own_columns.contains(&column) || (is_before_blocks && count_reviewed(column) > 0);
        is_own && answers.could_be_people() && answers.different.iter().any(|id| id != ANONYMOUS)
    };
    let rank = |&column: &usize| (count_reviewed(column), is_same_kind(column), Reverse(column));
    let guessed = form.open_columns().into_iter().filter(could_be).max_by_key(rank);
    let chosen = form.columns_with(ColumnRole::Grader);
    let grader = chosen.first().copied().or(guessed);
    let needs_no_join = form.options.has_roster || starts.iter().any(|&start| names_no_person(form.name(start)));
    let is_joined = grader.is_some_and(|grader| is_same_kind(grader) || needs_no_join || reviewed.count == 0);

    for &column in own_columns {
        form.roles[column].get_or_insert(ColumnRole::Ignored);
    }
    let choosing = Remedy::ChooseColumn("grader".to_owned());
    let Some(grader) = grader else {
        let error = Diagnostic::error(Kind::Column, "no column names the respondents, so the reviews are anonymous");
        return form.remark(error.with_advice("collect their names or addresses").with_remedy(choosing));
    };
    form.roles[grader] = Some(ColumnRole::Grader);
    if let Some(&second) = chosen.get(1) {
        let message = format!("both {} and {} are to say who reviews", form.header(grader), form.header(second));
        form.remark(Diagnostic::error(Kind::Column, message).with_advice("choose one"));
    }
    if !is_joined {
        let message = format!(
            "the respondents go by {} and the reviewed by {}, so a review of one's own work cannot be told",
            form.answers[grader].id_kind().description(),
            reviewed.id_kind().description()
        );
        let remark = if chosen.is_empty() { Diagnostic::error } else { Diagnostic::warning };
        form.remark(remark(Kind::Identity, message).with_remedy(Remedy::GiveRoster));
    }
}
