//! A class that has been read, and what can be fitted to it.

use std::sync::Arc;

use gradus_core::{Diagnostic, Records};
use gradus_course::Course;
use gradus_grade::{Comparison, Draws, Evaluation, Verdict, find_marker, grade};
use gradus_io::{Held, Labels, MatrixRows, Sources, Table, read_folds, reviews_table};
use gradus_report::{evaluation_table, predictions_table};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::draws::{NamedDraws, SamplingOptions};
use crate::failure::Failure;
use crate::input::Source;
use crate::message::{Message, messages};
use crate::options::{ModelOptions, choose, parse, parse_optional, scale};
use crate::results::{Results, verdicts_table};
use crate::worker::{in_background, without_gil};

const MATRIX_ROWS: [(MatrixRows, &str); 2] = [(MatrixRows::Graders, "graders"), (MatrixRows::Authors, "authors")];

/// The arguments of `gradus.read`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ReadOptions {
    reviews: Vec<Source>,
    teacher: Vec<Source>,
    scale: Option<[f64; 2]>,
    teacher_scale: Option<[f64; 2]>,
    scales: Option<Source>,
    roster: Option<Source>,
    rubric: Option<Source>,
    allocation: Option<Source>,
    adjustments: Option<Source>,
    published: Option<Source>,
    moderate: Option<String>,
    labels: Option<String>,
    columns: Vec<(String, String)>,
    rows: Option<String>,
    sheet: Option<String>,
    name_by_file: bool,
}

impl ReadOptions {
    fn into_sources(self) -> Result<Sources, Failure> {
        let mut held = Held::default();
        let mut path = |source: Source| source.into_path(&mut held);
        let mut sources = Sources::new(self.reviews.into_iter().map(&mut path));
        sources.teacher = self.teacher.into_iter().map(&mut path).collect();
        sources.scales = self.scales.map(&mut path);
        sources.roster = self.roster.map(&mut path);
        sources.rubric = self.rubric.map(&mut path);
        sources.allocation = self.allocation.map(&mut path);
        sources.adjustments = self.adjustments.map(&mut path);
        sources.published = self.published.map(&mut path);
        sources.held = held;
        sources.scale = scale(self.scale)?;
        sources.teacher_scale = scale(self.teacher_scale)?;
        sources.labels = parse_optional(&self.labels)?;
        sources.columns = self.columns;
        sources.matrix_rows = self.rows.map(|side| choose("rows", &side, &MATRIX_ROWS)).transpose()?;
        sources.sheet = self.sheet;
        sources.name_by_file = self.name_by_file;
        Ok(sources)
    }
}

/// What `gradus.evaluate` returns.
#[derive(IntoPyObject)]
struct Evaluated {
    scores: Columns,
    predictions: Columns,
    verdicts: Columns,
    summary: String,
    messages: Vec<Message>,
}

/// The records of a class, and what reading them had to say.
#[pyclass(frozen, module = "gradus._native")]
pub struct Class {
    records: Arc<Records>,
    diagnostics: Vec<Diagnostic>,
    labels: Option<Labels>,
    /// How many rows gave a grade.
    #[pyo3(get)]
    used: usize,
}

#[pymethods]
impl Class {
    #[new]
    fn read(py: Python<'_>, mut options: ReadOptions) -> PyResult<Self> {
        let standard = options.moderate.take();
        let sources = options.into_sources()?;
        without_gil(py, move || {
            let mut reading = match Course::among(&sources)? {
                Some(course) => course.read_with(&sources)?,
                None => sources.read()?,
            };
            if let Some(name) = standard {
                reading.records.standard = Some(find_marker(&reading.records, &name)?);
            }
            let records = Arc::new(reading.records);
            Ok(Self { records, diagnostics: reading.diagnostics, labels: sources.labels, used: reading.used })
        })
    }

    fn messages(&self) -> Vec<Message> {
        messages(&self.diagnostics)
    }

    fn reviews(&self) -> Columns {
        reviews_table(&self.records).into()
    }

    /// The plain table of scales.
    fn scales(&self) -> Columns {
        let rows = self.records.assignments.iter().filter_map(|(name, assignment)| {
            let scales = assignment.scales?;
            let [min, max] = [scales.peer.min(), scales.peer.max()];
            Some([
                name.as_str().into(),
                min.into(),
                max.into(),
                scales.teacher.min().into(),
                scales.teacher.max().into(),
            ])
        });
        Table::new(["assignment", "min", "max", "teacher_min", "teacher_max"], rows).into()
    }

    fn grade(&self, py: Python<'_>, options: ModelOptions, seed: u64) -> PyResult<Results> {
        let settings = options.settings(self.labels.as_ref())?;
        let records = Arc::clone(&self.records);
        in_background(py, seed, move |run| Ok(Results(grade(&records, &settings, run)?)))
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        options: ModelOptions,
        seed: u64,
        models: Option<Vec<String>>,
        folds: Option<Source>,
    ) -> PyResult<Evaluated> {
        let settings = options.settings(self.labels.as_ref())?;
        let records = Arc::clone(&self.records);
        let mut comparison = Comparison::default();
        comparison.methods = models.map(|names| names.iter().map(|name| parse(name)).collect()).transpose()?;
        let mut held = Held::default();
        let folds_path = folds.map(|source| source.into_path(&mut held));
        in_background(py, seed, move |run| {
            let (folds, about_folds) = folds_path.map(|path| read_folds(&path, &held, &records)).transpose()?.unzip();
            comparison.folds = folds;
            let evaluation = Evaluation::of_comparison(&records, &settings, &comparison, run)?;
            let verdicts = evaluation.checks.iter().map(|(name, check)| (name.as_str(), Verdict::Reviews(*check)));
            Ok(Evaluated {
                scores: evaluation_table(&evaluation).into(),
                predictions: predictions_table(&evaluation).into(),
                verdicts: verdicts_table(verdicts).into(),
                summary: evaluation.verdict.to_string(),
                messages: messages(about_folds.iter().flatten().chain(&evaluation.diagnostics)),
            })
        })
    }

    fn draws<'py>(
        &self,
        py: Python<'py>,
        options: ModelOptions,
        seed: u64,
        sampling: SamplingOptions,
    ) -> PyResult<NamedDraws<'py>> {
        let settings = options.settings(self.labels.as_ref())?;
        let records = Arc::clone(&self.records);
        let draws = in_background(py, seed, move |run| Ok(Draws::new(&records, &settings, sampling.into(), run)?))?;
        NamedDraws::new(py, draws)
    }
}
