//! The last column, `name`, which only a class with names has.

use gradus_grade::Results;
use gradus_io::{Cell, Table};

/// A table of `ALL` columns if anyone's name is known, and otherwise of the `UNNAMED` before the last.
pub(super) fn table_with_names<'a, const ALL: usize, const UNNAMED: usize>(
    results: &Results,
    columns: [&'a str; ALL],
    rows: impl Iterator<Item = [Cell<'a>; ALL]>,
) -> Table<'a> {
    const { assert!(ALL == UNNAMED + 1) };
    if results.records().people.values().any(|person| person.name.is_some()) {
        return Table::new(columns, rows);
    }
    let without_name = |mut row: [Cell<'a>; ALL]| -> [Cell<'a>; UNNAMED] {
        std::array::from_fn(|column| std::mem::replace(&mut row[column], Cell::Empty))
    };
    Table::new(std::array::from_fn(|column| columns[column]), rows.map(without_name))
}
