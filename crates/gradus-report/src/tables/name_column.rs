//! The last column, `name`, which only a class with names has.

use gradus_core::Records;
use gradus_grade::Results;
use gradus_io::{Cell, Table};

/// A person's name, if it is known.
pub(super) fn name_of<'a>(records: &'a Records, id: &str) -> Cell<'a> {
    records.people.get(id).and_then(|person| person.name.as_deref()).into()
}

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
