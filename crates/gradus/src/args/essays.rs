//! The flags of `gradus essays`.

use std::path::PathBuf;

use aea::{Language, Method};
use clap::{Args, Subcommand};
use gradus_core::Scale;
use gradus_io::Labels;

use super::{examples, values};

#[derive(Subcommand)]
pub enum EssayCommand {
    /// Suggest a grade for each essay, from a few dozen that you have scored
    #[command(after_help = examples::ESSAYS)]
    Grade(EssayArgs),
}

#[derive(Args)]
pub struct EssayArgs {
    /// A table of id,text; a folder or zip of txt, md, docx, odt, html and pdf files; or a course of `gradus serve`
    #[arg(required = true)]
    pub essays: Vec<PathBuf>,
    /// Your own grades: id,text,grade, or id,grade for essays among ESSAYS; may be repeated
    #[arg(long, value_name = "FILE")]
    pub scored: Vec<PathBuf>,
    /// What the essays are about. All methods but auto need it
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub material: Vec<PathBuf>,
    /// A model answer, or the points that earn marks, one to a line
    #[arg(long, value_name = "FILE")]
    pub model_answer: Option<PathBuf>,

    /// Someone else's marks, on any scale: id,grade. Your own grades show how far to believe them
    #[arg(long, value_name = "FILE")]
    pub opinion: Option<PathBuf>,

    /// Read meaning with a pretrained model, such as intfloat/e5-small-v2. It is downloaded once, and runs here
    #[arg(long, value_name = "NAME_OR_DIR")]
    pub encoder: Option<String>,

    /// auto agrees best with teachers; the others are the paper's
    #[arg(long, default_value_t, ignore_case = true, value_parser = values::essay_method())]
    pub method: Method,
    /// en, fi, ar, da, de, el, es, fr, hu, it, nl, no, pt, ro, ru, sv, ta or tr [default: that of the scored essays]
    #[arg(long, value_name = "CODE")]
    pub language: Option<Language>,
    /// Grade with the scorer.json of an earlier run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["material", "model_answer", "method", "language", "step", "paragraphs", "dimension"])]
    pub scorer: Option<PathBuf>,
    /// The lowest and the highest grade [default: those that you gave]
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    pub scale: Option<Scale>,
    /// Give multiples of this [default: as you did]
    #[arg(long, value_parser = values::step)]
    pub step: Option<f64>,
    /// Grades that are words: bad,good,excellent or A=90,B=80,F=0
    #[arg(long, value_name = "WORDS")]
    pub labels: Option<Labels>,
    /// Which column is which, as in text=Answer; may be repeated
    #[arg(long, value_name = "NAME=HEADER", value_parser = |text: &str| values::column(text, &["id", "text", "grade", "opinion"]))]
    pub column: Vec<(String, String)>,
    /// The sheet with the essays, in a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Compare essays with the material's paragraphs, and not its sentences
    #[arg(long)]
    pub paragraphs: bool,
    /// Of lsa and plsa [default: the one that agrees best with you]
    #[arg(long, value_name = "K")]
    pub dimension: Option<usize>,
    /// The assignment's name, in reviews.csv or in a course
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// How many essays to name for you to score next
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub next: usize,
    /// Name the essays that are most like this one, to score them one after another
    #[arg(long, value_name = "ID")]
    pub like: Option<String>,

    /// Also write grades.csv, reviews.csv, next.csv, report.html and scorer.json here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write each row and file that was not used, with the reason
    #[arg(long, value_name = "FILE")]
    pub skipped: Option<PathBuf>,
}

impl EssayArgs {
    /// Every file or folder of essays, grades or material.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.essays.iter().chain(&self.scored).chain(&self.material).chain(&self.model_answer).chain(&self.opinion)
    }
}
