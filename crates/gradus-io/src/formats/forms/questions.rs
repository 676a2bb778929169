//! Which columns of a form name the reviewed and the respondent, going by the teacher's wording and by the answers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy};

use super::criteria::{Block, Question, Reviewed, sort_questions};
use super::wording::{asks_directly, asks_respondent, may_ask_respondent, may_ask_who, names_reviewed};
use crate::file::{Sheet, column_name};
use crate::options::ReadOptions;

/// A longer answer, in bytes, names no person.
const MAX_NAME_BYTES: usize = 120;
/// A grid is of people if one in this many of its rows is a respondent's name. Chosen by hand.
const RESPONDENTS_ONE_IN: usize = 4;

/// What a form's columns ask.
pub(super) struct Questions<'a> {
    /// The column that names the respondent.
    pub grader: usize,
    pub blocks: Vec<Block<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum IdKind {
    Address,
    Number,
    Name,
}

impl IdKind {
    /// The kind that most of these ids are.
    fn of<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> Self {
        let are_most = |is_so: fn(&str) -> bool| 2 * ids.clone().filter(|id| is_so(id)).count() > ids.clone().count();
        if are_most(|id| id.contains('@')) {
            Self::Address
        } else if are_most(|id| 2 * id.chars().filter(char::is_ascii_digit).count() > id.len()) {
            Self::Number
        } else {
            Self::Name
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Address => "e-mail address",
            Self::Number => "number",
            Self::Name => "name",
        }
    }
}

/// A grid's header `Content [Ada]`, as its question and its row.
fn split_grid_header(header: &str) -> Option<(&str, &str)> {
    let (question, row) = header.strip_suffix(']')?.rsplit_once('[')?;
    Some((question.trim(), row.trim()))
}

/// A form, with what is asked of its answers again and again.
struct Form<'a, 'o> {
    sheet: &'a Sheet,
    options: &'o ReadOptions,
    /// All but the form's own number and times, which come first.
    columns: Range<usize>,
    /// The different answers in each column, in lower case.
    answers: Vec<HashSet<String>>,
    /// The answers to all questions that may ask who is answering.
    respondents: HashSet<String>,
}

impl<'a, 'o> Form<'a, 'o> {
    fn new(sheet: &'a Sheet, options: &'o ReadOptions) -> Self {
        let width = sheet.names.len();
        let columns = sheet.column("completion_time").map_or(1, |column| column + 1)..width;
        let answers: Vec<HashSet<String>> =
            (0..width).map(|column| sheet.filled(column).map(str::to_lowercase).collect()).collect();
        let about_respondent = columns.clone().filter(|&column| may_ask_respondent(&sheet.names[column]));
        let respondents = about_respondent.flat_map(|column| answers[column].iter().cloned()).collect();
        Self { sheet, options, columns, answers, respondents }
    }

    /// Whether the caller says that this column is ours of this name.
    fn is_chosen_as(&self, ours: &str, column: usize) -> bool {
        let is_it =
            |(name, header): &(String, String)| name == ours && column_name(header.trim()) == self.sheet.names[column];
        self.options.columns.iter().any(is_it)
    }

    fn count_respondents(&self, people: &HashSet<String>) -> usize {
        people.intersection(&self.respondents).count()
    }

    fn asks_who(&self, column: usize) -> bool {
        if self.is_chosen_as("submission", column) {
            return true;
        }
        let name = &self.sheet.names[column];
        let answers = &self.answers[column];
        let are_short = answers.iter().all(|answer| answer.len() <= MAX_NAME_BYTES);
        let are_mostly_respondents = !answers.is_empty() && 2 * self.count_respondents(answers) >= answers.len();
        may_ask_who(name)
            && !self.is_chosen_as("grader", column)
            && ((asks_directly(name) && are_short) || are_mostly_respondents)
    }

    /// The columns that ask who is reviewed. Each opens a block.
    fn block_starts(&self) -> Vec<usize> {
        let mut starts: Vec<usize> = self.columns.clone().filter(|&column| self.asks_who(column)).collect();
        // "Student number" before a column that surely names the reviewed is the respondent's own.
        let is_sure =
            |&column: &usize| names_reviewed(&self.sheet.names[column]) || self.is_chosen_as("submission", column);
        if starts.iter().any(is_sure) {
            starts.retain(is_sure);
        }
        starts
    }

    /// A block for each row of the grids, and those people. Nothing unless the rows are people.
    fn grid_blocks(&self) -> Option<(Vec<Block<'a>>, HashSet<String>)> {
        let mut grid: BTreeMap<&str, Vec<Question<'a>>> = BTreeMap::new();
        for column in self.columns.clone() {
            if let Some((criterion, person)) = split_grid_header(self.sheet.header.get(column)) {
                grid.entry(person).or_default().push(Question { column, criterion });
            }
        }
        let people: HashSet<String> = grid.keys().map(|person| person.to_lowercase()).collect();
        if self.count_respondents(&people) < people.len().div_ceil(RESPONDENTS_ONE_IN).max(1) {
            return None;
        }
        let block = |(person, scored)| Block { reviewed: Reviewed::Named(person), scored, written: Vec::new() };
        Some((grid.into_iter().map(block).collect(), people))
    }

    /// A block from each start to the next, and the people whom the starts name.
    fn column_blocks(&self, starts: &[usize]) -> (Vec<Block<'a>>, HashSet<String>) {
        let question = |column: usize| {
            let header = self.sheet.header.get(column);
            Question { column, criterion: split_grid_header(header).map_or(header, |(_, row)| row) }
        };
        let is_about_reviewed =
            |&column: &usize| !self.is_chosen_as("grader", column) && !asks_respondent(&self.sheet.names[column]);
        let ends = starts.iter().skip(1).copied().chain([self.columns.end]);
        let block = |(&start, end): (&usize, usize)| Block {
            reviewed: Reviewed::Column(start),
            scored: (start + 1..end).filter(is_about_reviewed).map(question).collect(),
            written: Vec::new(),
        };
        let people = starts.iter().flat_map(|&start| self.answers[start].iter().cloned()).collect();
        (starts.iter().zip(ends).map(block).collect(), people)
    }

    /// The column that names the respondents by the kind of id that the reviewed go by, and has the most of them.
    fn grader_column(
        &self,
        starts: &[usize],
        blocks: &[Block<'_>],
        reviewed: &HashSet<String>,
    ) -> Result<usize, Diagnostic> {
        let wanted = IdKind::of(reviewed.iter().map(String::as_str));
        let count_reviewed = |column: usize| self.answers[column].intersection(reviewed).count();
        let could_be = |&column: &usize| {
            let has_ids = self.answers[column].iter().any(|id| id != "anonymous")
                && IdKind::of(self.sheet.filled(column)) == wanted;
            let is_scored = blocks.iter().flat_map(|block| &block.scored).any(|question| question.column == column);
            let is_before_blocks = starts.first().is_none_or(|&start| column < start);
            let is_about_respondent =
                may_ask_respondent(&self.sheet.names[column]) || (is_before_blocks && count_reviewed(column) > 0);
            self.is_chosen_as("grader", column)
                || (has_ids && !starts.contains(&column) && !is_scored && is_about_respondent)
        };
        let rank = |&column: &usize| (self.is_chosen_as("grader", column), count_reviewed(column), Reverse(column));
        self.columns.clone().filter(could_be).max_by_key(rank).ok_or_else(|| {
            let message =
                format!("no column gives the respondent's {}, so the reviews are anonymous", wanted.description());
            Diagnostic::error(Kind::Column, message)
                .at(self.sheet.place(&self.sheet.header))
                .with_advice("collect it")
                .with_remedy(Remedy::ChooseColumn("grader".to_owned()))
        })
    }
}

impl<'a> Questions<'a> {
    pub fn find(sheet: &'a Sheet, options: &ReadOptions) -> Result<Self, Diagnostic> {
        let form = Form::new(sheet, options);
        let starts = form.block_starts();
        let (mut blocks, reviewed) = form.grid_blocks().unwrap_or_else(|| form.column_blocks(&starts));
        if blocks.is_empty() {
            return Err(Diagnostic::error(Kind::Column, "no column of this form asks who is reviewed")
                .at(sheet.place(&sheet.header))
                .with_remedy(Remedy::ChooseColumn("submission".to_owned())));
        }
        sort_questions(sheet, options.labels.as_ref(), &mut blocks)?;
        let grader = form.grader_column(&starts, &blocks, &reviewed)?;
        for block in &mut blocks {
            block.written.retain(|question| question.column != grader);
        }
        Ok(Self { grader, blocks })
    }
}
