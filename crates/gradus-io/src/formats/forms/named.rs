//! Forms whose questions name the people, as `Effort [Ada]` and `How much did Ada contribute?` do.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::guess::{Form, Naming};
use crate::cells::folded;
use crate::mapping::ColumnRole;

/// The most words in a name.
const MAX_NAME_WORDS: usize = 6;
/// A name is looked for among this many of a header's first words.
const MAX_HEADER_WORDS: usize = 80;
/// The questions are about people if one in this many of those is a respondent. Chosen by hand.
const RESPONDENTS_ONE_IN: usize = 4;

/// A grid's header `Content [Ada]`, as its question and its row.
pub(super) fn split_grid_header(header: &str) -> Option<(&str, &str)> {
    let (question, row) = header.strip_suffix(']')?.rsplit_once('[')?;
    Some((question.trim(), row.trim()))
}

/// Where each run of a few words stands in a header, the longest first.
fn phrases(header: &str) -> Vec<Range<usize>> {
    let words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let span_of = |word: &str| {
        let start = word.as_ptr().addr() - header.as_ptr().addr();
        start..start + word.len()
    };
    let spans: Vec<Range<usize>> = words.take(MAX_HEADER_WORDS).map(span_of).collect();
    let runs = (1..=MAX_NAME_WORDS).rev().flat_map(|length| spans.windows(length));
    runs.map(|run| run[0].start..run[run.len() - 1].end).collect()
}

/// A header with a gap for the name.
fn template(header: &str, name: &Range<usize>) -> String {
    format!("{}…{}", &header[..name.start], &header[name.end..])
}

fn naming(header: &str, name: &Range<usize>) -> Naming {
    match split_grid_header(header).filter(|(_, row)| row.contains(&header[name.clone()])) {
        Some((question, row)) => Naming::new(row, question),
        None => Naming::new(&header[name.clone()], &template(header, name)),
    }
}

/// Where a name could stand, in a header that differs from another in that place alone.
fn name_by_template(header: &str, is_known: impl Fn(&str) -> bool) -> Option<Range<usize>> {
    let is_name = |name: &Range<usize>| !header[name.clone()].starts_with(char::is_lowercase);
    phrases(header).into_iter().find(|name| is_name(name) && is_known(&template(header, name)))
}

/// The names in the columns that the caller says are points for a person: in brackets, or where their headers differ.
fn name_chosen_columns(form: &mut Form<'_>) {
    let mut columns = form.columns_with(ColumnRole::PointsForPerson);
    columns.retain(|&column| form.namings[column].is_none());
    let headers = &form.sheet.header;
    let mut uses: HashMap<String, usize> = HashMap::new();
    for header in columns.iter().map(|&column| headers.get(column)) {
        for name in phrases(header) {
            *uses.entry(template(header, &name)).or_default() += 1;
        }
    }
    for column in columns {
        let header = headers.get(column);
        let is_capitalised =
            |name: &Range<usize>| header[name.clone()].split(' ').all(|word| !word.starts_with(char::is_lowercase));
        let mut names = phrases(header).into_iter().filter(is_capitalised);
        let name = names.find(|name| name.start > 0 && uses[&template(header, name)] > 1);
        form.namings[column] = Some(match split_grid_header(header) {
            Some((question, row)) => Naming::new(row, question),
            None => naming(header, &name.unwrap_or(0..header.len())),
        });
    }
}

/// Notes the person whom each header names. Says whether the form is of this kind.
pub(super) fn find_people_in_headers(form: &mut Form<'_>, own_columns: &[usize]) -> bool {
    if !form.columns_with(ColumnRole::Reviewed).is_empty() {
        return false;
    }
    let respondents: HashSet<&String> = own_columns.iter().flat_map(|&own| &form.answers[own].different).collect();
    let is_question = |&column: &usize| {
        !own_columns.contains(&column)
            && form.roles[column].is_none_or(|role| role.is_points() || role == ColumnRole::Comment)
    };
    let questions: Vec<usize> = (0..form.roles.len()).filter(is_question).collect();
    let headers = &form.sheet.header;

    let mut namings: Vec<Option<Naming>> = vec![None; form.roles.len()];
    let mut templates = HashSet::new();
    let mut known_people = HashSet::new();
    for &column in &questions {
        let header = headers.get(column);
        let Some(name) = phrases(header).into_iter().find(|name| respondents.contains(&folded(&header[name.clone()])))
        else {
            continue;
        };
        templates.insert(template(header, &name));
        known_people.insert(folded(&header[name.clone()]));
        namings[column] = Some(naming(header, &name));
    }
    // Those who did not answer are asked about in the same words. A name alone leaves no words to go by but the marks.
    let grid_questions: HashSet<String> = namings.iter().flatten().map(|naming| naming.criterion.clone()).collect();
    for &column in &questions {
        let header = headers.get(column);
        let is_known =
            |template: &str| templates.contains(template) && (template != "…" || form.answers[column].are_marks());
        let in_grid = split_grid_header(header).filter(|(question, _)| grid_questions.contains(*question));
        let by_grid = in_grid.map(|(question, row)| Naming::new(row, question));
        let by_template = || name_by_template(header, is_known).map(|name| naming(header, &name));
        namings[column] = namings[column].take().or(by_grid).or_else(by_template);
    }

    let people: HashSet<&String> = namings.iter().flatten().map(|naming| &naming.person).collect();
    let is_chosen = !form.columns_with(ColumnRole::PointsForPerson).is_empty();
    let is_named = is_chosen || (people.len() > 1 && RESPONDENTS_ONE_IN * known_people.len() >= people.len());
    if is_named {
        form.namings = namings;
        name_chosen_columns(form);
    }
    is_named
}

/// In a form with no column for the reviewed, the rows of a grid are taken for people if a roster can confirm them.
pub(super) fn take_grid_rows_for_people(form: &mut Form<'_>) -> bool {
    for column in form.open_columns() {
        let naming = split_grid_header(form.sheet.header.get(column)).map(|(question, row)| Naming::new(row, question));
        form.namings[column] = naming.filter(|_| form.options.has_roster);
    }
    form.namings.iter().any(Option::is_some)
}
