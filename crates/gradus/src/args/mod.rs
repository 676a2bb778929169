//! The command line. clap shows the doc comments of commands and flags as their help.

mod class;
mod connection;
mod essays;
mod examples;
mod platform;
mod serve;
mod simulate;
mod values;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use self::class::{ClassArgs, EvaluateArgs, ExplainArgs, GradeArgs, InputArgs, NextArgs, TotalArgs};
pub use self::connection::{ConnectArgs, DisconnectArgs, PullArgs, PushArgs};
pub use self::essays::{EssayArgs, EssayCommand};
pub use self::platform::{AssignArgs, ExportArgs};
pub use self::serve::{OpenArgs, ServeArgs};
pub use self::simulate::SimulateArgs;

/// Chosen by hand: more than any one machine has cores for, so a larger number is a slip.
const MAX_THREADS: i64 = 1024;

/// Grades large classes from peer reviews and a few grades of your own
#[derive(Parser)]
#[command(name = "gradus", bin_name = "gradus", version, after_help = examples::ALL)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give every submission the grade that you would, with a 90% interval
    #[command(after_help = examples::GRADE)]
    Grade(GradeArgs),
    /// List the submissions that are most worth grading yourself
    #[command(after_help = examples::NEXT)]
    Next(NextArgs),
    /// Tell how a grade came about
    #[command(after_help = examples::EXPLAIN)]
    Explain(ExplainArgs),
    /// Add up each student's assignments and reviewing
    #[command(after_help = examples::TOTAL)]
    Total(TotalArgs),
    /// Test every model on grades of yours that it was not shown
    #[command(after_help = examples::EVALUATE)]
    Evaluate(EvaluateArgs),
    /// Measure how well the raters agree: ICC and Krippendorff's alpha
    #[command(after_help = examples::AGREEMENT)]
    Agreement(ClassArgs),
    /// Grade essays from their text
    #[command(subcommand)]
    Essays(EssayCommand),
    /// Do all this in a browser: make or open a course, as a double click does
    #[command(after_help = examples::OPEN)]
    Open(OpenArgs),
    /// Show one course in a browser, on your own computer
    #[command(after_help = examples::SERVE)]
    Serve(ServeArgs),
    /// Tie a course to Canvas or Moodle
    #[command(after_help = examples::CONNECT)]
    Connect(ConnectArgs),
    /// Bring the work, the reviews and your grades from the platform
    #[command(after_help = examples::PULL)]
    Pull(PullArgs),
    /// Send the published grades to the platform
    #[command(after_help = examples::PUSH)]
    Push(PushArgs),
    /// End the tie to the platform, and forget its token
    #[command(after_help = examples::DISCONNECT)]
    Disconnect(DisconnectArgs),
    /// Print the reviews that some files hold, as a plain table
    #[command(after_help = examples::IMPORT)]
    Import(InputArgs),
    /// Fill the grades into your platform's gradebook file, ready to upload
    #[command(after_help = examples::EXPORT)]
    Export(ExportArgs),
    /// Decide who reviews whose work
    #[command(after_help = examples::ASSIGN)]
    Assign(AssignArgs),
    /// Invent a class on 0..10
    #[command(after_help = examples::SIMULATE)]
    Simulate(SimulateArgs),
    /// Print a script that completes these commands in your shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// Your shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct GlobalArgs {
    /// How results are printed
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Table)]
    pub format: Format,
    /// The same input and seed give the same output
    #[arg(long, global = true, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,
    /// Log what the models do
    #[arg(long, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}
