//! `gradus essays grade`.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use aea::{Contexts, Language, Method, Scorer, Settings, Strength};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use gradus_core::Scale;
use gradus_course::{Course, GradedEssays};
use gradus_io::{EssaySources, Labels, Table};

use crate::args::{Common, Format, column, step};
use crate::console::{make_folder, print, refuse_to_overwrite, save, save_table, tell};
use crate::examples;
use crate::failure::Failure;
use crate::input::{save_skipped, tell_some};

const OUTPUTS: [&str; 5] = ["grades.csv", "reviews.csv", "next.csv", "report.html", "scorer.json"];
const MAX_SCORER_BYTES: u64 = 2 << 30;

#[derive(Subcommand)]
pub enum Command {
    /// Suggest a grade for each essay, from a few dozen that you have scored
    #[command(after_help = examples::ESSAYS)]
    Grade(GradeArgs),
}

#[derive(Args)]
pub struct GradeArgs {
    /// A table of id,text; a folder or zip of txt, md, docx, odt, html and pdf files; or a course of `gradus serve`
    #[arg(required = true)]
    essays: Vec<PathBuf>,
    /// Your own grades: id,text,grade, or id,grade for essays among ESSAYS; may be repeated
    #[arg(long, value_name = "FILE")]
    scored: Vec<PathBuf>,
    /// What the essays are about. All methods but auto need it
    #[arg(long, value_name = "FILE", num_args = 1..)]
    material: Vec<PathBuf>,
    /// auto agrees best with teachers; the others are the paper's
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods())]
    method: Method,
    /// en, fi, ar, da, de, el, es, fr, hu, it, nl, no, pt, ro, ru, sv, ta or tr [default: that of the scored essays]
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Grade with the scorer.json of an earlier run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["material", "method", "language", "step", "paragraphs", "dimension"])]
    scorer: Option<PathBuf>,
    /// The lowest and the highest grade [default: those that you gave]
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    scale: Option<Scale>,
    /// Give multiples of this [default: as you did]
    #[arg(long, value_parser = step)]
    step: Option<f64>,
    /// Grades that are words: bad,good,excellent or A=90,B=80,F=0
    #[arg(long, value_name = "WORDS")]
    labels: Option<Labels>,
    /// Which column is which, as in text=Answer; may be repeated
    #[arg(long, value_name = "NAME=HEADER", value_parser = |text: &str| column(text, &["id", "text", "grade"]))]
    column: Vec<(String, String)>,
    /// Compare essays with the material's paragraphs, and not its sentences
    #[arg(long)]
    paragraphs: bool,
    /// Of lsa and plsa [default: the one that agrees best with you]
    #[arg(long, value_name = "K")]
    dimension: Option<usize>,
    /// The assignment's name, in reviews.csv or in a course
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// How many essays to name for you to score next
    #[arg(long, default_value_t = 10, value_name = "N")]
    next: usize,
    /// Also write grades.csv, reviews.csv, next.csv, report.html and scorer.json here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write each row and file that was not used, with the reason
    #[arg(long, value_name = "FILE")]
    skipped: Option<PathBuf>,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name())).try_map(|name| name.parse::<Method>())
}

fn read_scorer(path: &Path) -> Result<Scorer, Failure> {
    let refuse = |why: &dyn std::fmt::Display| {
        Failure::Input(format!("{} is no scorer that can be used: {why}", path.display()))
    };
    let file = std::fs::File::open(path).map_err(|error| refuse(&format_args!("{error}; check the path")))?;
    let json = BufReader::new(std::io::Read::take(file, MAX_SCORER_BYTES));
    serde_json::from_reader(json)
        .map_err(|error| refuse(&format_args!("{error}. Give the scorer.json that --out wrote")))
}

impl GradeArgs {
    fn settings(&self, seed: u64) -> Settings {
        let mut settings = Settings::default();
        (settings.method, settings.language, settings.dimension) = (self.method, self.language, self.dimension);
        (settings.scale, settings.step, settings.seed) =
            (self.scale.map(|scale| (scale.min(), scale.max())), self.step, seed);
        settings.contexts = if self.paragraphs { Contexts::Paragraphs } else { Contexts::Sentences };
        settings
    }

    fn of_course(&self, folder: &Path, seed: u64) -> Result<GradedEssays, Failure> {
        if self.essays.len() + self.scored.len() + self.material.len() > 1 || self.scorer.is_some() {
            return Err(Failure::Input(
                "a course has its own essays, grades and material: add to them in `gradus serve`".to_owned(),
            ));
        }
        Ok(Course::open(folder)?.essays(self.assignment.as_deref(), &self.settings(seed))?)
    }

    fn of_files(&self, seed: u64) -> Result<GradedEssays, Failure> {
        if self.scored.is_empty() && self.scorer.is_none() {
            return Err(Failure::Input(
                "give the essays that you have scored with --scored FILE, or a saved --scorer".to_owned(),
            ));
        }
        let mut sources = EssaySources::default();
        (sources.essays, sources.scored, sources.material) =
            (self.essays.clone(), self.scored.clone(), self.material.clone());
        (sources.columns, sources.scale, sources.labels) = (self.column.clone(), self.scale, self.labels.clone());
        let loaded = sources.load()?;
        loaded.notes.iter().for_each(|note| tell("note: ", note));
        let scored = loaded.essays.iter().chain(&loaded.others).filter(|essay| essay.grade.is_some()).count();
        tell(
            "",
            format!("essays: {}, scored by you: {scored}, skipped: {}", loaded.essays.len(), loaded.skipped.len()),
        );
        tell_some("skipped: ", &loaded.skipped, "--skipped FILE lists them all");
        loaded.warnings.iter().for_each(|warning| tell("warning: ", warning));
        self.skipped.iter().try_for_each(|path| save_skipped(path, &loaded.skipped))?;
        Ok(match &self.scorer {
            Some(path) => GradedEssays::with_scorer(loaded, read_scorer(path)?, seed),
            None => GradedEssays::new(loaded, &self.settings(seed))?,
        })
    }

    fn write(&self, folder: &Path, graded: &GradedEssays) -> Result<(), Failure> {
        let [grades, reviews, next, report, scorer] = OUTPUTS.map(|name| folder.join(name));
        let page = graded.report().map_err(|error| Failure::Other(error.to_string()))?;
        make_folder(folder)?;
        save_table(&grades, &graded.class_table())?;
        save_table(&reviews, &graded.reviews_table(self.assignment.as_deref().unwrap_or_default()))?;
        save_table(&next, &graded.queue_table(self.next))?;
        save(&report, |out| out.write_all(page.as_bytes()))?;
        let fitted = graded.scorer().filter(|_| self.scorer.is_none());
        fitted.into_iter().try_for_each(|fitted| save(&scorer, |out| Ok(serde_json::to_writer(out, fitted)?)))
    }
}

pub fn run(Command::Grade(args): &Command, common: &Common) -> Result<(), Failure> {
    let outputs = args.out.iter().flat_map(|folder| OUTPUTS.map(|name| folder.join(name))).chain(args.skipped.clone());
    for output in outputs {
        refuse_to_overwrite(args.essays.iter().chain(&args.scored).chain(&args.material), &output)?;
    }
    let graded = match args.essays.iter().find(|path| Course::is_in(path)) {
        Some(folder) => args.of_course(folder, common.seed)?,
        None => args.of_files(common.seed)?,
    };
    args.out.iter().try_for_each(|folder| args.write(folder, &graded))?;
    let table = graded.grades_table();
    if common.format == Format::Table {
        let short = |row: &[_]| std::array::from_fn(|column| Clone::clone(&row[column]));
        print(
            &Table::new::<7>(std::array::from_fn(|column| table.columns()[column]), table.rows().map(short)),
            common.format,
        )
    } else {
        print(&table, common.format)
    }?;
    graded.description().into_iter().for_each(|description| tell("note: ", description));
    graded.warnings().iter().for_each(|warning| tell("warning: ", warning));
    let next: Vec<&str> = graded.queue().into_iter().take(args.next).map(|(id, _)| id).collect();
    if !next.is_empty() {
        tell("score next: ", next.join(", "));
    }
    let is_usable =
        graded.scorer().is_some_and(|scorer| matches!(scorer.agreement().strength(), Strength::Rough | Strength::Good));
    tell(if is_usable { "" } else { "warning: " }, graded.verdict());
    Ok(())
}
