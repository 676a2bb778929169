//! The `gradus` command. It turns flags into calls of the libraries, and their results into tables, files and messages.
//!
//! It is a library only so that the Python package can hold the same command. To grade from Rust, depend on
//! `gradus-grade` or `gradus-course`.

mod args;
mod commands;
mod desktop;
mod encoder;
mod failure;
mod files;
mod fit;
mod input;
mod instance;
mod platform;
mod progress;
mod prompt;
mod remedies;
mod stderr;
mod stdout;

use std::ffi::OsString;

use clap::Parser;

use crate::args::Cli;
use crate::failure::Failure;

/// Runs the command as a whole program, and gives its exit status. The first argument is the program's name.
///
/// It prints, and takes over Ctrl-C. With no other argument, it prints its help.
pub fn run(arguments: Vec<OsString>) -> u8 {
    match Cli::try_parse_from(arguments) {
        Ok(cli) => exit_status(run_parsed(&cli)),
        Err(usage) => {
            // A reader that stops early, such as `head`, is no error.
            let _ = usage.print();
            if usage.use_stderr() { 2 } else { 0 }
        }
    }
}

/// The `main` of the program `gradus`: [`run`] on its own arguments, or the start page after a double click.
pub fn main() -> u8 {
    gradus_io::isolate_readers();
    // Windows leaves it to the program to expand `*.csv`.
    let arguments: Vec<OsString> = wild::args_os().collect();
    if arguments.len() == 1 && desktop::is_double_click() {
        let outcome = desktop::open_in_background();
        return exit_status(outcome.map_err(|error| Failure::Other(format!("cannot start the page: {error}"))));
    }
    run(arguments)
}

/// Says why a command failed, if it did.
fn exit_status(outcome: Result<(), Failure>) -> u8 {
    let Err(failure) = outcome else { return 0 };
    for line in failure.message().lines() {
        stderr::labelled("error", line);
    }
    desktop::show_error_if_unseen(failure.message());
    failure.exit_status()
}

fn run_parsed(cli: &Cli) -> Result<(), Failure> {
    if cli.global.verbose {
        let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(std::io::stderr);
        // A program that has a logger already keeps it.
        let _ = logger.try_init();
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
