//! Standard output: a command's result.

use std::io::{self, BufWriter, ErrorKind, Write};

use comfy_table::{CellAlignment, presets};
use gradus_core::rounding::two_decimals;
use gradus_io::{Cell, Table};

use crate::args::Format;
use crate::failure::Failure;
use crate::stderr::printable;

/// The spaces between two columns of a table for people.
const COLUMN_GAP: u16 = 2;

pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    print_with(|out| out.write_all(bytes))
}

pub fn print_table(table: &Table<'_>, format: Format) -> Result<(), Failure> {
    print_with(|out| match format {
        Format::Csv => table.write_csv(out),
        Format::Json => table.write_json(out),
        Format::Table => write_for_people(out, table, |_| true),
    })
}

/// Prints a table for people, with only the columns whose names pass `is_wanted`.
pub fn print_columns(table: &Table<'_>, is_wanted: impl Fn(&str) -> bool) -> Result<(), Failure> {
    print_with(|out| write_for_people(out, table, is_wanted))
}

fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(()),
        // A reader that stops early, such as `head`, is no error.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(Failure::Other(format!("cannot print the result: {error}"))),
    }
}

/// Aligned, with two decimals, numbers to the right, and no column that is empty throughout.
fn write_for_people(out: &mut dyn Write, table: &Table<'_>, is_wanted: impl Fn(&str) -> bool) -> io::Result<()> {
    let names = table.columns();
    let is_blank = |column: usize| table.rows().len() > 0 && table.rows().all(|row| cell_text(&row[column]).is_empty());
    let columns: Vec<usize> =
        (0..names.len()).filter(|&column| is_wanted(names[column]) && !is_blank(column)).collect();

    let mut layout = comfy_table::Table::new();
    layout.load_style(presets::NOTHING);
    layout.set_header(columns.iter().map(|&column| names[column]));
    for row in table.rows() {
        let cells: Vec<String> = columns.iter().map(|&column| cell_text(&row[column])).collect();
        layout.add_row(cells);
    }
    for (column_layout, &column) in layout.column_iter_mut().zip(&columns) {
        column_layout.set_padding((0, COLUMN_GAP));
        let has_numbers = table.rows().any(|row| matches!(row[column], Cell::Number(_) | Cell::Count(_)));
        if has_numbers {
            column_layout.set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(out, "{}", layout.trim_fmt())
}

fn cell_text(cell: &Cell<'_>) -> String {
    match cell {
        Cell::Text(text) => printable(text),
        Cell::Number(number) => two_decimals(*number),
        Cell::Count(count) => count.to_string(),
        _ => String::new(),
    }
}
