//! Standard output, standard error, files, and Ctrl-C.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use comfy_table::{CellAlignment, presets};
use gradus_io::{Cell, Table, write_whole};

use crate::args::Format;
use crate::failure::Failure;

/// Held while a file is written, so that Ctrl-C leaves no half of one behind.
static WRITING: Mutex<()> = Mutex::new(());

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn tell(prefix: &str, text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{prefix}{text}");
}

pub fn stop_on_interrupt() {
    // Without a handler, Ctrl-C still stops the program.
    let _ = ctrlc::set_handler(|| {
        let _no_file_is_open = WRITING.lock();
        tell("\n", "interrupted");
        std::process::exit(1);
    });
}

/// A path that cannot be written to is the caller's mistake; a full disk is not.
fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let message = format!("cannot write {}: {}", path.display(), error.kind());
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory | ErrorKind::AlreadyExists => {
            Failure::Input(format!("{message}; check the path"))
        }
        _ => Failure::Other(message),
    }
}

pub fn make_folder(path: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(path).map_err(|error| unwritable(path, &error))
}

pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    write_whole(path, write).map_err(|error| unwritable(path, &error))
}

/// Prints a result. A reader that stops early, such as `head`, is no error.
pub fn print(table: &Table<'_>, format: Format) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = match format {
        Format::Csv => table.write_csv(out),
        Format::Json => table.write_json(out),
        Format::Table => writeln!(out, "{}", for_people(table).trim_fmt()).and_then(|()| out.flush()),
    };
    match printed {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Two decimals, numbers to the right, and no column that is empty throughout.
fn for_people(table: &Table<'_>) -> comfy_table::Table {
    let text = |cell: &Cell<'_>| match cell {
        Cell::Text(text) => text.to_string(),
        Cell::Number(number) => format!("{number:.2}"),
        Cell::Count(count) => count.to_string(),
        _ => String::new(),
    };
    let is_used = |&column: &usize| table.rows().len() == 0 || table.rows().any(|row| !text(&row[column]).is_empty());
    let used: Vec<usize> = (0..table.columns().len()).filter(is_used).collect();
    let mut shown = comfy_table::Table::new();
    shown.load_style(presets::NOTHING).set_header(used.iter().map(|&column| table.columns()[column]));
    shown.add_rows(table.rows().map(|row| used.iter().map(|&column| text(&row[column])).collect::<Vec<_>>()));
    for (column, &index) in shown.column_iter_mut().zip(&used) {
        column.set_padding((0, 2));
        if table.rows().any(|row| matches!(row[index], Cell::Number(_) | Cell::Count(_))) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    shown
}
