//! Writing files: whole or not at all, and never over an input.

use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gradus_io::{Table, is_portable_name, write_whole};

use crate::failure::Failure;

static WRITING: Mutex<()> = Mutex::new(());

/// Waits until no file is being written, and keeps it so while the guard lives. Ctrl-C thus leaves no half of a file.
pub fn lock_writing() -> MutexGuard<'static, ()> {
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(path).map_err(|error| cannot_write(path, &error))
}

/// Creates or replaces a file with what `write` writes.
pub fn save_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let _write_lock = lock_writing();
    write_whole(path, write).map_err(|error| cannot_write(path, &error))
}

pub fn save_bytes(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    save_with(path, |out| out.write_all(bytes))
}

/// Saves a table as a workbook if the name ends in `.xlsx`, and otherwise as CSV.
pub fn save_table(path: &Path, table: &Table<'_>) -> Result<(), Failure> {
    let is_workbook = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    save_with(path, |out| if is_workbook { table.write_xlsx(out) } else { table.write_csv(out) })
}

/// Fails if `output` is one of `inputs`. The teacher may have typed grades into an earlier result, and given it back.
pub fn refuse_to_overwrite<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> Result<(), Failure> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_target = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == target);
    if inputs.into_iter().any(is_target) {
        let message = format!("{} is an input, and would be overwritten: write elsewhere", output.display());
        return Err(Failure::Input(message));
    }
    Ok(())
}

/// A path that cannot be written to is the caller's mistake; a full disk is not.
pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let message = |cause: &str| format!("cannot write {}: {cause}", path.display());
    let mut names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    if cfg!(windows) && names.any(|name| !is_portable_name(&name.as_os_str().to_string_lossy())) {
        return Failure::Input(message("Windows does not allow this name; choose another"));
    }
    // Windows says only that access is denied.
    let kind = if path.is_dir() { ErrorKind::IsADirectory } else { error.kind() };
    match kind {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory | ErrorKind::AlreadyExists => {
            Failure::Input(message(&format!("{kind}; check the path")))
        }
        _ if cfg!(windows) && kind != ErrorKind::StorageFull && path.is_file() => {
            Failure::Other(message("it is open in another program, or read-only; close it there, and try again"))
        }
        _ => Failure::Other(message(&kind.to_string())),
    }
}
