//! The flags.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use gradus_core::Scale;
use gradus_core::queue::Policy;
use gradus_course::Method;
use gradus_io::{Labels, MatrixRows, Sources};

use crate::examples;

/// Grades large classes from peer reviews and a few grades of your own
#[derive(Parser)]
#[command(name = "gradus", version, after_help = examples::ALL)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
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
    /// Test every model on grades of yours that it was not shown
    #[command(after_help = examples::EVALUATE)]
    Evaluate(ClassArgs),
    /// Grade essays from their text
    #[command(subcommand)]
    Essays(crate::essays::Command),
    /// Do all this in a browser, on your own computer
    #[command(after_help = examples::SERVE)]
    Serve(ServeArgs),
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
pub struct InputArgs {
    /// Exports of Moodle, Canvas, Open edX or a form; a matrix; tables of assignment,submission,grader,grade; or the
    /// folder of a course
    #[arg(required = true)]
    pub reviews: Vec<PathBuf>,
    /// Your own grades, which are final: assignment,submission,grade
    #[arg(long, value_name = "FILE")]
    pub teacher: Vec<PathBuf>,
    /// The lowest and the highest grade [default: the export's, or inferred with a warning]
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    pub scale: Option<Scale>,
    /// Scales that differ: assignment,min,max,teacher_min,teacher_max
    #[arg(long, value_name = "FILE")]
    pub scales: Option<PathBuf>,
    /// Everyone in the course, to show who is missing. With a `group` column, each group has one submission
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Grades that are words: bad,good,excellent or A=90,B=80,F=0
    #[arg(long, value_name = "WORDS")]
    pub labels: Option<Labels>,
    /// Which column is which, as in grader=Reviewer; may be repeated
    #[arg(long, value_name = "NAME=HEADER", value_parser = |text: &str| column(text, &Sources::COLUMNS))]
    pub column: Vec<(String, String)>,
    /// Who is down the side of a matrix
    #[arg(long, value_parser = matrix_rows())]
    pub rows: Option<MatrixRows>,
    /// The sheet with the reviews, in a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Take each file that names no assignment for one of its own, called as the file is
    #[arg(long)]
    pub name_by_file: bool,
    /// Write each row that was not used, with the reason
    #[arg(long, value_name = "FILE")]
    pub skipped: Option<PathBuf>,
}

#[derive(Args)]
pub struct ClassArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// How the grades are estimated
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods())]
    pub model: Method,
    /// An earlier grades.csv that students have seen. Those grades stay, unless you have since given your own
    #[arg(long, value_name = "FILE")]
    pub published: Option<PathBuf>,
    /// Round the model's grades to multiples of this
    #[arg(long, value_parser = step)]
    pub step: Option<f64>,
    /// Also give letters, each from its lowest grade: A=90,B=80,F=0 [default: --labels]
    #[arg(long, value_name = "WORDS")]
    pub letters: Option<Labels>,
    /// Let an author's other assignments count, in auto and linked
    #[arg(long)]
    pub author_history: bool,
    /// Count self-reviews as peer reviews
    #[arg(long)]
    pub count_self_reviews: bool,
}

#[derive(Args)]
pub struct GradeArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// Also write grades.csv, graders.csv, next.csv and report.html here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also write the grades as an Excel workbook
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
    /// Also write a text file for each student, which explains their grades and names no grader
    #[arg(long, value_name = "DIR")]
    pub explanations: Option<PathBuf>,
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
    /// Deal them out among these assistants
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub among: Vec<String>,
    /// Also write a sheet (.csv or .xlsx) to fill in and give back as --teacher
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// A submission's or an author's id, or ASSIGNMENT/ID
    pub submission: String,
    #[command(flatten)]
    pub class: ClassArgs,
    /// Name no grader
    #[arg(long)]
    pub for_student: bool,
}

#[derive(Args)]
pub struct ExportArgs {
    /// A grades.csv of `gradus grade`
    #[arg(long, value_name = "FILE")]
    pub grades: PathBuf,
    /// Canvas's gradebook, or Moodle's gradebook or offline grading worksheet, as CSV
    #[arg(long, value_name = "FILE")]
    pub gradebook: PathBuf,
    /// Fill in this assignment alone
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The gradebook's column for it, where that cannot be told
    #[arg(long, value_name = "HEADER")]
    pub column: Option<String>,
    /// Write the letters that `gradus grade --letters` gave, not the points
    #[arg(long)]
    pub letters: bool,
    /// Write the gradebook here, and print the cells that changed [default: print the gradebook]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ServeArgs {
    /// The folder that keeps the course. It is made if need be
    #[arg(value_name = "DIR", default_value = "gradus-course")]
    pub folder: PathBuf,
    /// 0 takes a free one
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub port: u16,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    /// Who the log says made the changes [default: your login]
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Args)]
pub struct AssignArgs {
    /// A table with a column of ids, addresses or names, and optionally `group`; a gradebook will do
    pub roster: PathBuf,
    /// The reviews that each student gives
    #[arg(long, value_name = "K")]
    pub reviews: usize,
    /// Everyone hands in their own work, and groups only keep their members from reviewing each other
    #[arg(long)]
    pub individual: bool,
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

fn matrix_rows() -> impl TypedValueParser<Value = MatrixRows> {
    PossibleValuesParser::new(["graders", "authors"])
        .map(|side| if side == "graders" { MatrixRows::Graders } else { MatrixRows::Authors })
}

pub fn column(text: &str, names: &[&str]) -> Result<(String, String), String> {
    let pair = text.split_once('=').map(|(name, header)| (name.trim().to_lowercase(), header.to_owned()));
    pair.filter(|(name, _)| names.contains(&name.as_str()))
        .ok_or_else(|| format!("give NAME=HEADER, where NAME is one of {}", names.join(", ")))
}

pub fn step(text: &str) -> Result<f64, &'static str> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|step| (1e-9..1e12).contains(step))
        .ok_or("give a positive number, such as 0.5")
}
