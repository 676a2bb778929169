//! The `gradus` command: a thin front on `gradus-course`.

mod args;
mod commands;
mod console;
mod essays;
mod examples;
mod failure;
mod input;
mod platform;
mod progress;
mod serve;
mod simulate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};
use crate::failure::Failure;

fn run(Cli { command, common }: &Cli) -> Result<(), Failure> {
    if common.verbose {
        tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(std::io::stderr).init();
    }
    if let Some(threads) = common.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|error| Failure::Other(format!("cannot start {threads} threads: {error}")))?;
    }
    console::stop_on_interrupt();
    console::hush_pdf_reader();
    match command {
        Command::Grade(args) => commands::grade(args, common),
        Command::Next(args) => commands::next(args, common),
        Command::Evaluate(args) => commands::evaluate(args, common),
        Command::Explain(args) => commands::explain(args, common),
        Command::Essays(command) => essays::run(command, common),
        Command::Serve(args) => serve::run(args, common),
        Command::Import(args) => platform::import(args, common),
        Command::Export(args) => platform::export(args, common),
        Command::Assign(args) => platform::assign(args, common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "gradus", &mut script);
            console::print_bytes(&script)
        }
        Command::Simulate(args) => simulate::run(args, common),
    }
}

fn main() -> ExitCode {
    run(&Cli::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
