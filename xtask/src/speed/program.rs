//! The `gradus` command, built and measured from outside.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gradus_core::measures::median;
use wait4::Wait4;

use crate::folder::Folder;

/// Reviews of each submission in the classes that are timed, as in the paper's experiments.
pub const REVIEWS: usize = 5;
const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;

/// What a run of a program took.
pub struct Usage {
    /// The time on the clock.
    pub seconds: f64,
    pub peak_mib: f64,
}

impl Usage {
    /// The median time and the median memory of several runs.
    pub fn median(runs: &[Self]) -> Result<Self> {
        Ok(Self {
            seconds: median(runs.iter().map(|run| run.seconds)).context("no run")?,
            peak_mib: median(runs.iter().map(|run| run.peak_mib)).context("no run")?,
        })
    }
}

/// Builds the `gradus` command beside this program, and returns its path.
pub fn build() -> Result<PathBuf> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let status = Command::new(cargo).args(["build", "--release", "-p", "gradus"]).status()?;
    ensure!(status.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name("gradus"))
}

/// Runs a command to its end, with its output dropped.
pub fn measure(command: &mut Command) -> Result<Usage> {
    let started = Instant::now();
    let finished = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(finished.status.success(), "{command:?} failed");
    Ok(Usage { seconds: started.elapsed().as_secs_f64(), peak_mib: finished.rusage.maxrss as f64 / BYTES_PER_MIB })
}

/// Writes an invented class with a tenth of the grades known, and returns its folder.
pub fn simulate_class(gradus: &Path, folder: &Folder, students: usize) -> Result<PathBuf> {
    let path = folder.path(&format!("class-{students}"));
    let known = students / 10;
    let flags = format!("simulate --students {students} --reviews {REVIEWS} --known {known} --out");
    measure(Command::new(gradus).args(flags.split(' ')).arg(&path))?;
    Ok(path)
}
