//! The flags.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use gradus_core::Scale;
use gradus_core::queue::Policy;
use gradus_course::Method;

const EXAMPLES: &str = "Examples:
  gradus simulate --students 60 --reviews 5 --known 12 --out class
  gradus grade class/reviews.csv --teacher class/teacher.csv --scale 0..10 --out results
  gradus next class/reviews.csv --teacher class/teacher.csv --scale 0..10 --count 5
  gradus evaluate class/reviews.csv --teacher class/teacher.csv --scale 0..10";

/// Grades large classes from peer reviews and a few grades of your own
#[derive(Parser)]
#[command(name = "gradus", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give every submission the grade that you would, with a 90% interval
    Grade(GradeArgs),
    /// List the submissions that are most worth grading yourself
    Next(NextArgs),
    /// Test every model on grades of yours that it was not shown
    Evaluate(ClassArgs),
    /// Invent a class on 0..10
    Simulate(SimulateArgs),
}

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct Common {
    /// How results are printed
    #[arg(long, global = true, value_enum, ignore_case = true, default_value_t = Format::Table)]
    pub format: Format,
    /// The same input and seed give the same output
    #[arg(long, global = true, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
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

#[derive(Args)]
pub struct ClassArgs {
    /// Tables of assignment,submission,grader,grade, and optionally author, role and time
    #[arg(required = true)]
    pub reviews: Vec<PathBuf>,
    /// Your own grades, which are final: assignment,submission,grade
    #[arg(long, value_name = "FILE")]
    pub teacher: Vec<PathBuf>,
    /// The lowest and the highest grade [default: inferred, with a warning]
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    pub scale: Option<Scale>,
    /// Scales that differ: assignment,min,max,teacher_min,teacher_max
    #[arg(long, value_name = "FILE")]
    pub scales: Option<PathBuf>,
    /// How the grades are estimated
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods())]
    pub model: Method,
    /// Let an author's other assignments count, in auto and linked
    #[arg(long)]
    pub author_history: bool,
    /// Count self-reviews as peer reviews
    #[arg(long)]
    pub count_self_reviews: bool,
    /// Write each row that was not used, with the reason
    #[arg(long, value_name = "FILE")]
    pub skipped: Option<PathBuf>,
}

#[derive(Args)]
pub struct GradeArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// Round the model's grades to multiples of this
    #[arg(long, value_parser = step)]
    pub step: Option<f64>,
    /// Also write grades.csv, graders.csv, next.csv and report.html here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct NextArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// How many to list
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub count: usize,
    /// How they are chosen; auto takes doubtful and disputed work, and every fifth by lot
    #[arg(long, default_value = "auto", value_parser = policies())]
    pub policy: Policy,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Population {
    Pg1,
    Bivariate,
    Paas,
}

#[derive(Args)]
pub struct SimulateArgs {
    /// The size of the class
    #[arg(long, value_name = "N")]
    pub students: usize,
    /// The reviews that each student gives and gets
    #[arg(long, value_name = "K")]
    pub reviews: usize,
    /// Where reviews.csv and teacher.csv go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Put only this many true grades in teacher.csv [default: all]
    #[arg(long, value_name = "N")]
    pub known: Option<usize>,
    /// The model that the class is drawn from
    #[arg(long, value_enum, default_value_t = Population::Pg1)]
    pub from: Population,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    let values = Method::ALL.iter().map(|method| PossibleValue::new(method.name()).help(method.about()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Method>())
}

fn policies() -> impl TypedValueParser<Value = Policy> {
    PossibleValuesParser::new(Policy::ALL.iter().map(|&(_, name)| name)).try_map(|given| {
        Policy::ALL.iter().find(|(_, name)| *name == given).map(|&(policy, _)| policy).ok_or("no such policy")
    })
}

fn step(text: &str) -> Result<f64, &'static str> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|step| (1e-9..1e12).contains(step))
        .ok_or("give a positive number, such as 0.5")
}
