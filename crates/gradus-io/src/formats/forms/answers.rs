//! What the answers in a column look like.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::cells::{self, folded};
use crate::labels::Labels;
use crate::times::looks_like_date;

/// A longer answer, in bytes, names no person.
const MAX_NAME_BYTES: usize = 80;
/// A number of this many digits is an id.
const MIN_ID_DIGITS: usize = 4;
/// What may stand between a number and its label.
const SEPARATORS: [char; 9] = ['-', '–', '—', ':', '=', '.', ')', '(', '/'];

/// A number with the words around it.
pub(super) struct Mark<'a> {
    pub points: f64,
    /// Empty for a number alone.
    label: &'a str,
    /// Whether the label comes first, as in `Good 4`.
    is_trailing: bool,
    /// Whether only a space parts it from words in lower case, as in the comment `2 typos`.
    runs_on: bool,
}

/// `3 - Good`, `3. Good`, `3 Good`, `4/5` or `80%`.
fn leading_mark(cell: &str) -> Option<Mark<'_>> {
    let unsigned = cell.strip_prefix(['-', '+', '−']).unwrap_or(cell);
    let after_digits = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let number = cell[..cell.len() - after_digits.len()].trim_end_matches(['.', ',']);
    let rest = &cell[number.len()..];
    let label = rest.trim_start_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    let is_parted = label.len() < rest.len() || rest == "%";
    let is_range = label.starts_with(|c: char| c.is_ascii_digit()) && !rest.trim_start().starts_with('/');
    let runs_on = rest.trim_start() == label && label.starts_with(char::is_lowercase);
    Some(Mark { points: cells::value(number).filter(|_| is_parted && !is_range)?, label, is_trailing: false, runs_on })
}

/// `Good 4`, `Good: 4`, `Good (4)` or `Good (4 points)`.
fn trailing_mark(cell: &str) -> Option<Mark<'_>> {
    let (label, points) = match cell.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '['])) {
        Some((label, inside)) => (label, cells::value(inside.trim()).or_else(|| Some(leading_mark(inside)?.points))?),
        None => {
            let (label, number) = cell.rsplit_once([' ', ':', '='])?;
            (label, cells::value(number)?)
        }
    };
    let label = label.trim_end_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    label.contains(char::is_alphabetic).then_some(Mark { points, label, is_trailing: true, runs_on: false })
}

/// A label's points, a number, or a number at either end of some words. A date is none.
pub(super) fn mark_in<'a>(cell: &'a str, labels: Option<&Labels>) -> Option<Mark<'a>> {
    if let Some(points) = labels.and_then(|labels| labels.points(cell)).or_else(|| cells::value(cell)) {
        return Some(Mark { points, label: "", is_trailing: false, runs_on: false });
    }
    if looks_like_date(cell) || cells::is_address(cell) {
        return None;
    }
    leading_mark(cell).or_else(|| trailing_mark(cell))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum IdKind {
    Address,
    Number,
    Name,
}

impl IdKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Address => "e-mail address",
            Self::Number => "number",
            Self::Name => "name",
        }
    }
}

/// Counts over the answers that are not blank.
#[derive(Default)]
pub(super) struct Answers<'a> {
    pub count: usize,
    pub first: &'a str,
    /// The different ones, folded.
    pub different: HashSet<String>,
    pub marks: usize,
    /// The marks that have no label.
    pub bare_numbers: usize,
    /// The highest mark.
    pub highest: f64,
    dates: usize,
    addresses: usize,
    long_numbers: usize,
    mostly_digits: usize,
    short: usize,
    trailing: usize,
    running_on: usize,
    /// The labels that each number comes with, by its bits.
    labels: BTreeMap<u64, BTreeSet<String>>,
}

impl<'a> Answers<'a> {
    pub fn of(cells: impl Iterator<Item = &'a str>, labels: Option<&Labels>) -> Self {
        let mut answers = Self::default();
        for cell in cells.filter(|cell| !cells::is_blank(cell)) {
            answers.add(cell, labels);
        }
        answers
    }

    fn add(&mut self, cell: &'a str, labels: Option<&Labels>) {
        if self.count == 0 {
            self.first = cell;
        }
        let digits = cell.bytes().filter(u8::is_ascii_digit).count();
        let mark = mark_in(cell, labels);
        self.count += 1;
        self.different.insert(folded(cell));
        self.dates += usize::from(mark.is_none() && looks_like_date(cell));
        self.addresses += usize::from(cells::is_address(cell));
        self.long_numbers += usize::from(digits == cell.len() && digits >= MIN_ID_DIGITS);
        self.mostly_digits += usize::from(2 * digits > cell.len());
        self.short += usize::from(cell.len() <= MAX_NAME_BYTES);
        let Some(mark) = mark else { return };
        self.marks += 1;
        self.bare_numbers += usize::from(mark.label.is_empty());
        self.highest = self.highest.max(mark.points);
        self.trailing += usize::from(mark.is_trailing);
        self.running_on += usize::from(mark.runs_on);
        if !mark.label.is_empty() {
            self.labels.entry(mark.points.to_bits()).or_default().insert(folded(mark.label));
        }
    }

    fn are_most(&self, count: usize) -> bool {
        2 * count > self.count
    }

    pub fn are_dates(&self) -> bool {
        self.are_most(self.dates)
    }

    pub fn are_long_numbers(&self) -> bool {
        self.are_most(self.long_numbers)
    }

    /// Whether most have a number, and each number has one label. Comments that begin with a digit have many.
    pub fn are_marks(&self) -> bool {
        let labels: usize = self.labels.values().map(BTreeSet::len).sum();
        self.are_most(self.marks) && !self.are_long_numbers() && 2 * labels <= 3 * self.labels.len()
    }

    /// Whether any has a number that is only a word of a sentence.
    pub fn may_be_sentences(&self) -> bool {
        self.running_on > 0 || (self.bare_numbers == 0 && self.different.len() == self.count)
    }

    /// Whether they could as well be comments that happen to begin with a number, since none comes twice.
    pub fn run_on(&self) -> bool {
        self.are_most(self.running_on) && self.different.len() == self.count && self.different_labels() > 1
    }

    fn different_labels(&self) -> usize {
        self.labels.values().flatten().collect::<BTreeSet<_>>().len()
    }

    /// Whether they are one word with several numbers, as `Team 3` and `Team 4` are.
    pub fn are_numbered_things(&self) -> bool {
        self.are_most(self.trailing) && self.different_labels() == 1 && self.labels.len() > 1
    }

    /// The words beside the numbers.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.values().flatten().map(String::as_str)
    }

    pub fn could_be_people(&self) -> bool {
        let are_ratings = self.are_marks() && !self.are_numbered_things();
        self.count > 0 && 5 * self.short >= 4 * self.count && !self.are_dates() && !are_ratings
    }

    pub fn id_kind(&self) -> IdKind {
        if self.are_most(self.addresses) {
            IdKind::Address
        } else if self.are_most(self.mostly_digits) {
            IdKind::Number
        } else {
            IdKind::Name
        }
    }

    /// How many of the different answers are among these.
    pub fn shared_with(&self, others: &HashSet<String>) -> usize {
        self.different.intersection(others).count()
    }
}

#[cfg(test)]
mod tests {
    use super::mark_in;

    #[test]
    fn a_mark_has_its_number_at_either_end_and_a_date_has_none() {
        let points = |cell| mark_in(cell, None).map(|mark| mark.points);
        for cell in
            ["4", "4,0", "4 - Good", "4. Good", "4) Gut", "4/5", "Good 4", "Good: 4", "Good (4)", "Good (4 pts)"]
        {
            assert_eq!(points(cell), Some(4.0), "{cell}");
        }
        assert_eq!([points("-1 = Poor"), points("Poor -1"), points("Poor - 1")], [Some(-1.0), Some(-1.0), Some(1.0)]);
        for cell in
            ["3/10/2025", "2025-05-22 00:00:00", "22-mai", "May-07", "4. Mai", "10:30", "3-4", "4th", "4@a.org", "Good"]
        {
            assert_eq!(points(cell), None, "{cell}");
        }
    }
}
