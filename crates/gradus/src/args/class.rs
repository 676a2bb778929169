//! The flags of the commands that read peer reviews.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use gradus_core::Scale;
use gradus_core::queue::Policy;
use gradus_grade::Method;
use gradus_io::{Labels, MatrixRows};

use super::values;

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
    /// The scale of your own grades, and so of the result, where the peers use another [default: --scale]
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    pub teacher_scale: Option<Scale>,
    /// Scales that differ: assignment,min,max,teacher_min,teacher_max
    #[arg(long, value_name = "FILE")]
    pub scales: Option<PathBuf>,
    /// Everyone in the course, to show who is missing. With a `group` column, each group has one submission
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Criteria whose weighted sum is the grade: criterion,min,max and optionally assignment,weight
    #[arg(long, value_name = "FILE")]
    pub rubric: Option<PathBuf>,
    /// The table of `gradus assign`, for reviews that name the work by its code
    #[arg(long, value_name = "FILE")]
    pub allocation: Option<PathBuf>,
    /// Grades that are words: bad,good,excellent or A=90,B=80,F=0
    #[arg(long, value_name = "WORDS")]
    pub labels: Option<Labels>,
    /// What a column holds, as in grader=Reviewer, submission=Presenter, points=Style, grade=Total, comment=Why or
    /// ignore=Minutes; may be repeated
    #[arg(long, value_name = "NAME=HEADER", value_parser = values::column_of_reviews)]
    pub column: Vec<(String, String)>,
    /// Who is down the side of a matrix
    #[arg(long, value_parser = values::matrix_rows())]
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
    #[arg(long, default_value_t, ignore_case = true, value_parser = values::model())]
    pub model: Method,
    /// An earlier grades.csv that students have seen. Those grades stay, unless you have since given your own
    #[arg(long, value_name = "FILE")]
    pub published: Option<PathBuf>,
    /// Penalties and bonuses, which no model learns from: assignment,submission,change,note
    #[arg(long, value_name = "FILE")]
    pub adjustments: Option<PathBuf>,
    /// Move the other staff's grades to this marker's standard
    #[arg(long, value_name = "NAME")]
    pub moderate: Option<String>,
    /// How many reviews each student was to give, where no allocation says so [default: the class's median]
    #[arg(long, value_name = "K")]
    pub reviews_each: Option<NonZeroUsize>,
    /// A comments.csv with a mark under `hide` beside those that students are not to see
    #[arg(long, value_name = "FILE")]
    pub hide: Option<PathBuf>,
    /// Round the model's grades to multiples of this
    #[arg(long, value_parser = values::step)]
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
    /// Also write grades.csv, graders.csv, next.csv, report.html and the tables of the term here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also write the grades as an Excel workbook
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
    /// Also write a text file for each student, with their grades and comments, which names no grader
    #[arg(long, value_name = "DIR")]
    pub explanations: Option<PathBuf>,
    /// Add a column with the criteria and the comments, for `gradus export --feedback`
    #[arg(long)]
    pub feedback: bool,
}

#[derive(Args)]
pub struct TotalArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// An assignment's weight, as in essay=2; may be repeated [default: 1 each]
    #[arg(long, value_name = "NAME=W", value_parser = values::weight)]
    pub weight: Vec<(String, f64)>,
    /// The share of the total that the marks for reviewing have [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    pub reviewing: Option<f64>,
    /// Also fill the totals into this gradebook
    #[arg(long, value_name = "FILE", requires_all = ["into", "out"])]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for them
    #[arg(long, value_name = "HEADER", requires = "gradebook")]
    pub into: Option<String>,
    /// Write the filled gradebook here
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct EvaluateArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// Your own folds: assignment,submission,fold. A grade in none is shown to every fit [default: ten, by --seed]
    #[arg(long, value_name = "FILE")]
    pub folds: Option<PathBuf>,
    /// Also write each held-out prediction, with its fold
    #[arg(long, value_name = "FILE")]
    pub predictions: Option<PathBuf>,
}

#[derive(Args)]
pub struct NextArgs {
    #[command(flatten)]
    pub class: ClassArgs,
    /// How many to list
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub count: usize,
    /// How they are chosen; auto takes doubtful and disputed work, and every fifth by lot
    #[arg(long, default_value = "auto", value_parser = values::named(&Policy::ALL))]
    pub policy: Policy,
    /// List only this assignment's work
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// Deal them out among these assistants
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub among: Vec<String>,
    /// Also write a sheet (.csv or .xlsx) to fill in and give back as --teacher
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// A submission's id; an author's id, address or name; or ASSIGNMENT/ID
    pub submission: String,
    #[command(flatten)]
    pub class: ClassArgs,
    /// Name no grader
    #[arg(long)]
    pub for_student: bool,
}

impl InputArgs {
    /// Every file or folder that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let tables = [&self.scales, &self.roster, &self.rubric, &self.allocation];
        self.reviews.iter().chain(&self.teacher).chain(tables.into_iter().flatten())
    }
}

impl ClassArgs {
    /// Every file or folder that is read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.inputs().chain(&self.published).chain(&self.adjustments).chain(&self.hide)
    }
}
