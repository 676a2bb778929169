//! From the flags to a class, with every row accounted for on standard error.

use std::path::{Path, PathBuf};

use gradus_course::{Course, Options};
use gradus_io::{Loaded, Problem, Sources, Table};

use crate::args::{ClassArgs, InputArgs};
use crate::console::{refuse_to_overwrite, save_table, tell};
use crate::failure::Failure;

const SHOWN: usize = 5;

/// The first few, and where the rest are.
pub fn tell_some(prefix: &str, lines: &[impl std::fmt::Display], rest: &str) {
    lines.iter().take(SHOWN).for_each(|line| tell(prefix, line));
    if lines.len() > SHOWN {
        tell(prefix, format!("and {} more; {rest}", lines.len() - SHOWN));
    }
}

pub fn save_skipped(path: &Path, skipped: &[Problem]) -> Result<(), Failure> {
    let row = |p: &Problem| {
        [p.file.display().to_string().into(), p.row.map(|row| row as usize).into(), p.message.clone().into()]
    };
    save_table(path, &Table::new(["file", "row", "reason"], skipped.iter().map(row)))
}

impl InputArgs {
    /// The course, if a folder of one is given.
    pub fn course(&self) -> Result<Option<Course>, Failure> {
        match self.reviews.iter().find(|path| Course::is_in(path)) {
            Some(_) if self.reviews.len() > 1 => {
                Err(Failure::Input("give a course alone: add other reviews to it in `gradus serve`".to_owned()))
            }
            folder => Ok(folder.map(|folder| Course::open(folder)).transpose()?),
        }
    }

    pub fn sources(&self) -> Sources {
        let mut sources = Sources::new(&self.reviews);
        (sources.teacher, sources.scales, sources.roster) =
            (self.teacher.clone(), self.scales.clone(), self.roster.clone());
        (sources.labels, sources.columns, sources.sheet) =
            (self.labels.clone(), self.column.clone(), self.sheet.clone());
        (sources.scale, sources.matrix_rows, sources.name_by_file) = (self.scale, self.rows, self.name_by_file);
        sources
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.reviews.iter().chain(&self.teacher).chain(&self.scales).chain(&self.roster)
    }

    pub fn account(
        &self,
        used: usize,
        skipped: &[Problem],
        notes: &[String],
        warnings: &[String],
    ) -> Result<(), Failure> {
        notes.iter().for_each(|note| tell("note: ", note));
        tell("", format!("rows used: {used}, skipped: {}", skipped.len()));
        tell_some("skipped: ", skipped, "--skipped FILE lists them all");
        warnings.iter().for_each(|warning| tell("warning: ", warning));
        let Some(path) = &self.skipped else { return Ok(()) };
        refuse_to_overwrite(self.files(), path)?;
        save_skipped(path, skipped)
    }
}

impl ClassArgs {
    pub fn options(&self) -> Result<Options, Failure> {
        let mut options = Options::new(self.model);
        (options.author_history, options.step) = (self.author_history, self.step);
        options.letters = self.letters.as_ref().or(self.input.labels.as_ref()).cloned();
        if let Some(course) = self.input.course()? {
            options.step = options.step.or(course.step()?);
        }
        Ok(options)
    }

    pub fn refuse_to_overwrite(&self, output: &Path) -> Result<(), Failure> {
        refuse_to_overwrite(self.input.files().chain(&self.published), output)
    }

    pub fn load(&self) -> Result<Loaded, Failure> {
        self.input.skipped.iter().try_for_each(|path| self.refuse_to_overwrite(path))?;
        let mut sources = self.input.sources();
        (sources.published, sources.count_self_reviews) = (self.published.clone(), self.count_self_reviews);
        let loaded = match self.input.course()? {
            Some(course) => course.load(sources)?,
            None => sources.load()?,
        };
        self.input.account(loaded.used, &loaded.skipped, &loaded.notes, &loaded.warnings)?;
        Ok(loaded)
    }

    /// What the report says of the call.
    pub fn describe(&self, loaded: &Loaded) -> Vec<String> {
        // In text order, so that the order of the files changes no byte.
        let mut files: Vec<String> =
            self.input.files().chain(&self.published).map(|path| path.display().to_string()).collect();
        files.sort();
        let (version, own) =
            (env!("CARGO_PKG_VERSION"), if self.count_self_reviews { "count" } else { "do not count" });
        let mut notes = loaded.notes.clone();
        notes.sort();
        notes.insert(
            0,
            format!("gradus {version} read {} rows of {}. Self-reviews {own}.", loaded.used, files.join(", ")),
        );
        notes
    }
}
