//! The `gradus` command. It turns flags into calls of the libraries, and their results into tables, files and messages.

mod args;
mod commands;
mod encoder;
mod failure;
mod files;
mod fit;
mod input;
mod platform;
mod progress;
mod prompt;
mod remedies;
mod stderr;
mod stdout;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::failure::Failure;

fn main() -> ExitCode {
    gradus_io::isolate_readers();
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            for line in failure.message().lines() {
                stderr::labelled("error", line);
            }
            failure.exit_code()
        }
    }
}

fn run(cli: &Cli) -> Result<(), Failure> {
    if cli.global.verbose {
        tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(std::io::stderr).init();
    }
    if let Some(threads) = cli.global.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|error| Failure::Other(format!("cannot start {threads} threads: {error}")))?;
    }
    exit_on_interrupt();
    commands::run(&cli.command, &cli.global)
}

/// On Ctrl-C, finishes the file that is being written and exits.
fn exit_on_interrupt() {
    // If no handler can be set, Ctrl-C still stops the program.
    let _ = ctrlc::set_handler(|| {
        let _write_lock = files::lock_writing();
        stderr::line("\ninterrupted");
        std::process::exit(1);
    });
}
