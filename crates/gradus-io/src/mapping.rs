//! What each column of a table of reviews is taken for. A guess proposes it, and the caller's choices outrank the guess.

use std::collections::HashMap;

use crate::file::column_name;

/// What one column of a table of reviews holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnRole {
    /// Who reviews.
    Grader,
    /// Who is reviewed. In a form, the columns from here to the next such one are one review.
    Reviewed,
    /// Points on a criterion, which are added to the review's other points.
    Points,
    /// The review's grade. No column of points counts beside it.
    Grade,
    /// Points for the person whom the header names, as in `Effort [Ada]`.
    PointsForPerson,
    /// What the reviewer wrote.
    Comment,
    /// When the review was given.
    Time,
    /// The assignment or round that the review is of.
    Round,
    /// The members of the group that is reviewed.
    Authors,
    /// `peer`, `self` or `teacher`.
    GraderKind,
    /// The criterion that the row's grade is for, in a table with a row for each.
    CriterionName,
    /// Nothing that is read.
    Ignored,
    /// A person's name or a summary of points, under the header that gradus gives it. It cannot be chosen.
    Detail,
}

impl ColumnRole {
    /// Each role that can be chosen, with its name in [`FileOptions::columns`](crate::FileOptions::columns).
    pub const CHOICES: &[(Self, &str)] = &[
        (Self::Grader, "grader"),
        (Self::Reviewed, "submission"),
        (Self::Points, "points"),
        (Self::Grade, "grade"),
        (Self::PointsForPerson, "person"),
        (Self::Comment, "comment"),
        (Self::Time, "time"),
        (Self::Round, "assignment"),
        (Self::Authors, "author"),
        (Self::GraderKind, "role"),
        (Self::CriterionName, "criterion"),
        (Self::Ignored, "ignore"),
    ];

    /// The role that has this name among the [`CHOICES`](Self::CHOICES).
    pub fn named(name: &str) -> Option<Self> {
        Self::CHOICES.iter().find(|(_, other)| *other == name).map(|&(role, _)| role)
    }

    /// Its name among the [`CHOICES`](Self::CHOICES).
    pub fn name(self) -> Option<&'static str> {
        Self::CHOICES.iter().find(|(other, _)| *other == self).map(|&(_, name)| name)
    }

    pub(crate) fn is_points(self) -> bool {
        matches!(self, Self::Points | Self::Grade | Self::PointsForPerson)
    }
}

/// One column of a [`Mapping`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MappedColumn {
    /// As the file has it.
    pub header: String,
    /// What a choice calls it: its header; `HEADER #2` for the second of that header; or `#7` for a seventh with none.
    pub key: String,
    /// What it is taken for.
    pub role: ColumnRole,
    /// Whether the caller chose that.
    pub is_chosen: bool,
    /// Whether the guess cannot tell, so that the table is refused until the caller chooses.
    pub is_unsure: bool,
    /// Whether any row has something in it.
    pub is_answered: bool,
    /// Its cells in the first few rows.
    pub examples: Vec<String>,
}

/// How a table of reviews is read, column by column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mapping {
    /// From left to right.
    pub columns: Vec<MappedColumn>,
}

impl Mapping {
    /// The number of rows that a column has examples from.
    pub(crate) const EXAMPLE_ROWS: usize = 3;

    /// How many rows the columns have examples from.
    pub fn example_count(&self) -> usize {
        self.columns.first().map_or(0, |column| column.examples.len())
    }

    /// The choices that read another file with these headers in the same way. An empty column is left to the guess.
    pub fn choices(&self) -> Vec<(String, String)> {
        let settled = self.columns.iter().filter(|column| column.is_chosen || column.is_answered);
        settled.filter_map(|column| Some((column.role.name()?.to_owned(), column.key.clone()))).collect()
    }

    /// The positions of the columns that a choice calls by this key.
    pub fn columns_called(&self, key: &str) -> Vec<usize> {
        let names: Vec<String> = self.columns.iter().map(|column| column_name(&column.header)).collect();
        columns_called(key, &names)
    }
}

/// A name with each run of spaces and line breaks as one.
fn comparable(name: &str) -> String {
    name.split(|c: char| c == '_' || c.is_whitespace()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The positions that a choice means, among headers as [`column_name`] spells them.
pub(crate) fn columns_called(key: &str, names: &[String]) -> Vec<usize> {
    let with_header = |header: &str| -> Vec<usize> {
        let wanted = comparable(&column_name(header));
        (0..names.len()).filter(|&column| comparable(&names[column]) == wanted).collect()
    };
    let by_header = with_header(key);
    let numbered =
        key.rsplit_once('#').and_then(|(header, number)| Some((header, number.trim().parse::<usize>().ok()?)));
    match numbered {
        Some((header, number)) if by_header.is_empty() && number > 0 => {
            let among = if header.trim().is_empty() { (0..names.len()).collect() } else { with_header(header) };
            among.get(number - 1).copied().into_iter().collect()
        }
        _ => by_header,
    }
}

/// The [`key`](MappedColumn::key) of each column.
pub(crate) fn keys(headers: &[String]) -> Vec<String> {
    let names: Vec<String> = headers.iter().map(|header| comparable(&column_name(header))).collect();
    let mut totals = HashMap::new();
    for name in &names {
        *totals.entry(name).or_insert(0) += 1;
    }
    let mut seen = HashMap::new();
    let mut keys = Vec::new();
    for (column, (header, name)) in headers.iter().zip(&names).enumerate() {
        let count = seen.entry(name).or_insert(0);
        *count += 1;
        keys.push(match totals[name] {
            _ if name.is_empty() => format!("#{}", column + 1),
            1 => header.clone(),
            _ => format!("{header} #{count}"),
        });
    }
    keys
}

/// The role that the caller chose for each column. Of two choices for one, the later counts.
pub(crate) fn chosen_roles(choices: &[(String, String)], names: &[String]) -> Vec<Option<ColumnRole>> {
    let mut roles = vec![None; names.len()];
    for (role, key) in choices {
        for column in columns_called(key, names) {
            roles[column] = ColumnRole::named(role);
        }
    }
    roles
}
