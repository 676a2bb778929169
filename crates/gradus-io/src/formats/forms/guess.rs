//! Gives each column of a form a role: the caller's choice, or else a guess.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, Remedy, Severity, quoted};

use super::answers::Answers;
use super::wording::{is_stamp, may_ask_round};
use super::{criteria, named, people};
use crate::cells::one_line;
use crate::file::{Cursor, Sheet};
use crate::mapping::{self, ColumnRole, chosen_roles};
use crate::options::ReadOptions;
use crate::schema::ASSIGNMENT;
use crate::times::looks_like_date;

/// A form's own times are among this many of its first columns.
const MAX_FIXED_COLUMNS: usize = 6;
/// Google Forms has its time first, and Microsoft Forms after a number.
const FIRST_TIME_COLUMNS: usize = 2;

/// Whether the row under a header begins with a time, as a form's responses do in any language.
pub(crate) fn begins_with_time(mut header: Cursor<'_>) -> bool {
    while header.advance() {
        if header.cells().any(|cell| !cell.is_empty()) {
            return header.cells().take(FIRST_TIME_COLUMNS).any(|cell| looks_like_date(cell) && cell.contains(':'));
        }
    }
    false
}

/// The person whom a header names, and what it asks about them.
#[derive(Clone)]
pub(super) struct Naming {
    pub person: String,
    pub criterion: String,
}

impl Naming {
    pub fn new(person: &str, criterion: &str) -> Self {
        Self { person: one_line(person), criterion: criterion.to_owned() }
    }
}

/// The role of each column, and what stands in the way of reading the form by them.
pub(crate) struct Roles {
    pub roles: Vec<ColumnRole>,
    pub is_unsure: Vec<bool>,
    pub(super) namings: Vec<Option<Naming>>,
    /// Errors that ask the caller to choose, and warnings.
    pub(super) remarks: Vec<Diagnostic>,
}

/// A form whose columns are being given their roles.
pub(super) struct Form<'a> {
    pub sheet: &'a Sheet,
    pub options: &'a ReadOptions,
    pub answers: Vec<Answers<'a>>,
    pub chosen: Vec<Option<ColumnRole>>,
    /// Nothing for a column that is still open.
    pub roles: Vec<Option<ColumnRole>>,
    pub namings: Vec<Option<Naming>>,
    keys: Vec<String>,
    is_unsure: Vec<bool>,
    remarks: Vec<Diagnostic>,
}

impl Form<'_> {
    pub fn name(&self, column: usize) -> &str {
        &self.sheet.names[column]
    }

    pub fn header(&self, column: usize) -> String {
        quoted(self.sheet.header.get(column))
    }

    pub fn columns_with(&self, role: ColumnRole) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| self.roles[column] == Some(role)).collect()
    }

    pub fn open_columns(&self) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| self.roles[column].is_none()).collect()
    }

    pub fn remark(&mut self, remark: Diagnostic) {
        self.remarks.push(remark.at(self.sheet.place(&self.sheet.header)));
    }

    pub fn has_error(&self) -> bool {
        self.remarks.iter().any(|remark| remark.severity == Severity::Error)
    }

    /// The remedy of saying what a column holds.
    pub fn choosing(&self, column: usize) -> Remedy {
        Remedy::ChooseRole(self.keys[column].clone())
    }

    /// Refuses the form until the caller says what a column holds.
    pub fn ask(&mut self, column: usize, doubt: Diagnostic) {
        self.roles[column] = Some(ColumnRole::Ignored);
        self.is_unsure[column] = true;
        self.remark(doubt);
    }

    fn find_times_and_round(&mut self) {
        let are_times_chosen = !self.columns_with(ColumnRole::Time).is_empty();
        let is_round_chosen = !self.columns_with(ColumnRole::Round).is_empty();
        let is_microsofts = self.is_microsofts();
        for column in self.open_columns() {
            let are_dates = self.answers[column].are_dates();
            let is_own_time = if is_microsofts { column < MAX_FIXED_COLUMNS } else { column < FIRST_TIME_COLUMNS };
            if (are_dates && is_own_time) || is_stamp(self.name(column)) || self.name(column) == "completion_time" {
                self.roles[column] = Some(if are_times_chosen { ColumnRole::Ignored } else { ColumnRole::Time });
            } else if are_dates || (is_microsofts && column == 0) {
                self.roles[column] = Some(ColumnRole::Ignored);
            } else if !is_round_chosen
                && ASSIGNMENT.contains(&self.name(column))
                && self.answers[column].could_be_people()
            {
                self.roles[column] = Some(ColumnRole::Round);
            }
        }
    }

    /// Whether it begins with a number and two times, after which come the respondent's address and name.
    pub fn is_microsofts(&self) -> bool {
        let has_two_times = self.answers.get(1..3).is_some_and(|times| times.iter().all(Answers::are_dates));
        has_two_times || self.sheet.column("completion_time") == Some(2)
    }

    fn warn_of_rounds(&mut self) {
        if !self.columns_with(ColumnRole::Round).is_empty() {
            return;
        }
        for column in self.open_columns() {
            if may_ask_round(self.name(column)) && self.answers[column].different.len() > 1 {
                let message = format!("{} may tell rounds apart, but all rows count as one", self.header(column));
                let remedy = Remedy::ChooseColumn("assignment".to_owned());
                self.remark(Diagnostic::warning(Kind::Assignment, message).with_remedy(remedy));
            }
        }
    }

    fn refuse_plain_roles(&mut self) {
        for role in [ColumnRole::Authors, ColumnRole::GraderKind, ColumnRole::CriterionName] {
            for column in self.columns_with(role) {
                let message = format!("{} can hold that only in a table with one grade a row", self.header(column));
                self.ask(column, Diagnostic::error(Kind::Column, message).with_remedy(self.choosing(column)));
            }
        }
    }
}

impl Roles {
    pub fn of(sheet: &Sheet, options: &ReadOptions) -> Self {
        let width = sheet.names.len();
        let chosen = chosen_roles(&options.columns, &sheet.names);
        let mut form = Form {
            sheet,
            options,
            answers: (0..width).map(|column| Answers::of(sheet.filled(column), options.labels.as_ref())).collect(),
            roles: chosen.clone(),
            chosen,
            namings: vec![None; width],
            keys: mapping::keys(&sheet.header.cells),
            is_unsure: vec![false; width],
            remarks: Vec::new(),
        };
        form.refuse_plain_roles();
        form.find_times_and_round();
        let own_columns = people::own_columns(&form);
        if !named::find_people_in_headers(&mut form, &own_columns) {
            people::find_reviewed(&mut form, &own_columns);
        }
        people::find_grader(&mut form, &own_columns);
        criteria::sort_questions(&mut form);
        form.warn_of_rounds();

        let roles = form.roles.iter().map(|role| role.unwrap_or(ColumnRole::Ignored)).collect();
        Self { roles, is_unsure: form.is_unsure, namings: form.namings, remarks: form.remarks }
    }
}
