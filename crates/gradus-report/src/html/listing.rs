//! A table of the report as data. The page's script shows a hundred rows at a time, which keeps a large class quick.

use gradus_grade::search_key;
use serde::Serialize;

use crate::error::ReportError;
use crate::explain::Explanation;

#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub title: &'static str,
    /// A column of numbers is set to the right, and sorted by the number that each cell starts with.
    pub is_number: bool,
}

impl Column {
    pub const fn text(title: &'static str) -> Self {
        Self { title, is_number: false }
    }

    pub const fn number(title: &'static str) -> Self {
        Self { title, is_number: true }
    }
}

/// One row, as `report.js` reads it.
#[derive(Default, Serialize)]
pub(crate) struct Row {
    pub cells: Vec<String>,
    /// What a search finds it by, beside its cells.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub keywords: String,
    /// The interval's two ends and the grade, in percent of the scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<[i32; 3]>,
    /// What opens under it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Or the index of an essay that does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub essay: Option<usize>,
}

impl Row {
    pub fn new(cells: impl Into<Vec<String>>) -> Self {
        Self { cells: cells.into(), ..Self::default() }
    }
}

pub(crate) struct Listing {
    /// The id of its heading.
    pub id: &'static str,
    pub columns: Vec<Column>,
    pub has_bars: bool,
    pub count: usize,
    /// JSON in which no `<` is left, so that it cannot end its element.
    pub data: String,
}

impl Listing {
    /// Each row has a cell for each column. Columns that are empty throughout are left out.
    pub fn new(id: &'static str, columns: &[Column], rows: Vec<Row>) -> Result<Self, ReportError> {
        let is_used: Vec<bool> =
            (0..columns.len()).map(|column| rows.iter().any(|row| !row.cells[column].is_empty())).collect();
        let has_bars = rows.iter().any(|row| row.bar.is_some());
        let count = rows.len();
        let mut lines = Vec::with_capacity(count);
        for mut row in rows {
            row.cells = only_used(row.cells, &is_used);
            // A browser can take off accents, but does not know that ø is searched for as o.
            for cell in row.cells.iter().filter(|cell| !cell.is_ascii()) {
                row.keywords += &format!(" {}", search_key(cell));
            }
            lines.push(serde_json::to_string(&row).map_err(ReportError::new)?.replace('<', "\\u003c"));
        }
        let data = format!("[{}]", lines.join(",\n"));
        Ok(Self { id, columns: only_used(columns.to_vec(), &is_used), has_bars, count, data })
    }
}

fn only_used<T>(items: Vec<T>, is_used: &[bool]) -> Vec<T> {
    items.into_iter().zip(is_used).filter_map(|(item, is_used)| is_used.then_some(item)).collect()
}
