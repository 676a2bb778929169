//! The `gradus` command, built and measured from outside.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::folder::Folder;

/// Builds the command beside this program.
pub fn build() -> Result<PathBuf> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    ensure!(Command::new(cargo).args(["build", "--release", "-p", "gradus"]).status()?.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name("gradus"))
}

/// Wall seconds and peak MiB.
pub fn measure(command: &mut Command) -> Result<[f64; 2]> {
    let started = Instant::now();
    let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "{command:?} failed");
    Ok([started.elapsed().as_secs_f64(), used.rusage.maxrss as f64 / f64::from(1 << 20)])
}

/// Writes an invented class: five reviews each, and a tenth of the grades known.
pub fn class(gradus: &Path, folder: &Folder, students: usize) -> Result<PathBuf> {
    let (path, known) = (folder.path(&format!("class-{students}")), students / 10);
    let flags = format!("simulate --students {students} --reviews 5 --known {known} --out");
    measure(Command::new(gradus).args(flags.split(' ')).arg(&path))?;
    Ok(path)
}
