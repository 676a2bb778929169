//! The columns of a table, and the order that each gives its rows.

use std::cmp::Ordering;

use gradus_grade::sort_key;

/// What a row is sorted by.
pub(crate) enum SortKey {
    Number(f64),
    /// As [`sort_key`] gives it.
    Text(String),
    Blank,
}

impl From<f64> for SortKey {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// Text that is a number counts as one, so that the id 9 comes before the id 10.
impl From<&str> for SortKey {
    fn from(text: &str) -> Self {
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Self::Number(number),
            _ if text.is_empty() => Self::Blank,
            _ => Self::Text(sort_key(text)),
        }
    }
}

impl<T: Into<SortKey>> From<Option<T>> for SortKey {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    /// The value of `aria-sort`.
    pub fn aria_name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
        }
    }
}

/// A column of a table with rows of type `T`.
pub(crate) struct Column<'a, T> {
    /// How the field `sort` names it.
    pub name: &'static str,
    pub title: &'static str,
    /// The CSS classes of its header.
    pub class: &'static str,
    has_blanks_first: bool,
    key: Box<dyn Fn(&T) -> SortKey + 'a>,
}

impl<'a, T> Column<'a, T> {
    pub fn new(name: &'static str, title: &'static str, key: impl Fn(&T) -> SortKey + 'a) -> Self {
        Self { name, title, class: "", has_blanks_first: false, key: Box::new(key) }
    }

    /// `number` aligns the header to the right, and `wide-only` hides it on a narrow screen. The cells need the same.
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// For a column in which a blank needs the teacher's attention. Blanks come last otherwise, in both directions.
    pub fn blanks_first(self) -> Self {
        Self { has_blanks_first: true, ..self }
    }

    /// Rows that tie keep their order, in both directions.
    pub fn sort(&self, rows: Vec<T>, direction: Direction) -> Vec<T> {
        let mut keyed: Vec<(SortKey, T)> = rows.into_iter().map(|row| ((self.key)(&row), row)).collect();
        keyed.sort_by(|(left, _), (right, _)| self.compare(left, right, direction));
        keyed.into_iter().map(|(_, row)| row).collect()
    }

    fn compare(&self, left: &SortKey, right: &SortKey, direction: Direction) -> Ordering {
        let blank_to_value = if self.has_blanks_first { Ordering::Less } else { Ordering::Greater };
        let ascending = match (left, right) {
            (SortKey::Blank, SortKey::Blank) => return Ordering::Equal,
            (SortKey::Blank, _) => return blank_to_value,
            (_, SortKey::Blank) => return blank_to_value.reverse(),
            (SortKey::Number(left), SortKey::Number(right)) => left.total_cmp(right),
            (SortKey::Text(left), SortKey::Text(right)) => left.cmp(right),
            (SortKey::Number(_), SortKey::Text(_)) => Ordering::Less,
            (SortKey::Text(_), SortKey::Number(_)) => Ordering::Greater,
        };
        match direction {
            Direction::Ascending => ascending,
            Direction::Descending => ascending.reverse(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_text_ignores_case_and_blanks_keep_their_end() {
        let rows = || vec!["Nan", "10", "", "ann", "9", "Ann"];
        let column = Column::new("name", "Name", |row: &&str| (*row).into());
        assert_eq!(column.sort(rows(), Direction::Ascending), ["9", "10", "ann", "Ann", "Nan", ""]);
        assert_eq!(column.sort(rows(), Direction::Descending), ["Nan", "ann", "Ann", "10", "9", ""]);
        assert_eq!(column.blanks_first().sort(rows(), Direction::Descending), ["", "Nan", "ann", "Ann", "10", "9"]);
    }
}
