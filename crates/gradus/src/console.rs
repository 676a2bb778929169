//! Standard output, standard error, files, and Ctrl-C.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use comfy_table::{CellAlignment, presets};
use gradus_io::{Cell, Table, write_whole};

use crate::args::Format;
use crate::failure::Failure;

/// Held while a file is written, so that Ctrl-C leaves no half of one behind.
static WRITING: Mutex<()> = Mutex::new(());

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn tell(prefix: &str, text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{prefix}{}", harmless(&text.to_string()));
}

/// Without the control characters that a terminal would act on.
pub fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

pub fn stop_on_interrupt() {
    // Without a handler, Ctrl-C still stops the program.
    let _ = ctrlc::set_handler(|| {
        let _no_file_is_open = WRITING.lock();
        tell("\n", "interrupted");
        std::process::exit(1);
    });
}

/// A PDF that its reader gives up on is listed as unreadable, which says enough.
pub fn hush_pdf_reader() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(gradus_io::PDF_THREAD) {
            usual(panic);
        }
    }));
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

/// The same for a table, as a workbook if the name ends in `.xlsx` and otherwise as CSV.
pub fn save_table(path: &Path, table: &Table<'_>) -> Result<(), Failure> {
    let is_workbook = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    save(path, |out| if is_workbook { table.write_xlsx(out) } else { table.write_csv(out) })
}

/// The teacher may have typed grades into an earlier result, and given that as input.
pub fn refuse_to_overwrite<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> Result<(), Failure> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
        return Err(Failure::Input(format!(
            "{} is an input, and would be overwritten: write elsewhere",
            output.display()
        )));
    }
    Ok(())
}

/// A reader that stops early, such as `head`, is no error.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    to_stdout(|out| out.write_all(bytes))
}

pub fn print(table: &Table<'_>, format: Format) -> Result<(), Failure> {
    to_stdout(|out| match format {
        Format::Csv => table.write_csv(out),
        Format::Json => table.write_json(out),
        Format::Table => writeln!(out, "{}", for_people(table).trim_fmt()),
    })
}

/// Two decimals, numbers to the right, and no column that is empty throughout.
fn for_people(table: &Table<'_>) -> comfy_table::Table {
    let text = |cell: &Cell<'_>| match cell {
        Cell::Text(text) => harmless(text),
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
