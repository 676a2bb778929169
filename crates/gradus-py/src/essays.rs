//! Suggested grades for essays.

use std::path::PathBuf;
use std::sync::Arc;

use aea::Encoder;
use aea_encoder::{EncoderError, Hub};
use gradus_core::diagnostic::Kind;
use gradus_core::{Diagnostic, Run};
use gradus_course::EssayRun;
use gradus_grade::Settings;
use gradus_io::{EssaySources, Held, Table, write_whole};
use gradus_report::{essay_tables, scorer_description, verdict};
use pyo3::prelude::*;

use crate::columns::Columns;
use crate::failure::Failure;
use crate::input::Source;
use crate::message::{Message, messages};
use crate::options::{parse, parse_optional, scale};
use crate::worker::in_background;

/// The arguments of `gradus.grade_essays` that say what to read.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct EssayInputs {
    essays: Vec<Source>,
    scored: Vec<Source>,
    material: Vec<Source>,
    model_answer: Option<Source>,
    opinion: Option<Source>,
    scale: Option<[f64; 2]>,
    labels: Option<String>,
    columns: Vec<(String, String)>,
}

impl EssayInputs {
    fn into_sources(self) -> Result<EssaySources, Failure> {
        let mut held = Held::default();
        let mut path = |source: Source| source.into_path(&mut held);
        let mut sources = EssaySources::default();
        sources.essays = self.essays.into_iter().map(&mut path).collect();
        sources.scored = self.scored.into_iter().map(&mut path).collect();
        sources.material = self.material.into_iter().map(&mut path).collect();
        sources.model_answer = self.model_answer.map(&mut path);
        sources.opinion = self.opinion.map(&mut path);
        sources.held = held;
        sources.scale = scale(self.scale)?;
        sources.labels = parse_optional(&self.labels)?;
        sources.columns = self.columns;
        Ok(sources)
    }
}

/// The arguments of `gradus.grade_essays` that say how to score.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ScorerOptions {
    method: String,
    language: Option<String>,
    dimension: Option<usize>,
    step: Option<f64>,
    encoder: Option<String>,
    scorer: Option<PathBuf>,
}

impl ScorerOptions {
    /// It may download the encoder.
    fn settings(&self, sources: &EssaySources) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        settings.essays.method = parse(&self.method)?;
        settings.essays.language = parse_optional(&self.language)?;
        settings.essays.dimension = self.dimension;
        settings.essays.step = self.step;
        settings.essays.scale = sources.scale.map(|scale| (scale.min(), scale.max()));
        EssayRun::check_method(settings.essays.method, self.encoder.is_some() || sources.opinion.is_some())?;
        let encoder = self.encoder.as_deref().map(fetch_encoder).transpose()?;
        match &self.scorer {
            Some(path) => settings.scorer = Some(Arc::new(EssayRun::load_scorer(path, encoder)?)),
            None => settings.essays.encoder = encoder,
        }
        Ok(settings)
    }
}

fn fetch_encoder(name_or_folder: &str) -> Result<Arc<dyn Encoder>, Failure> {
    Hub::from_environment().download(name_or_folder, &|_, _| ()).map_err(|error| match error {
        EncoderError::Download(_) => Failure::other(error),
        _ => Failure::input(error),
    })?;
    aea_encoder::load_once(name_or_folder).map_err(Failure::input)
}

/// Graded essays.
#[pyclass(frozen, module = "gradus._native")]
pub struct Essays {
    run: EssayRun,
    diagnostics: Vec<Diagnostic>,
}

#[pymethods]
impl Essays {
    #[new]
    fn new(py: Python<'_>, inputs: EssayInputs, options: ScorerOptions, seed: u64) -> PyResult<Self> {
        let sources = inputs.into_sources()?;
        in_background(py, seed, move |run| Self::grade(&sources, &options, run))
    }

    fn messages(&self) -> Vec<Message> {
        messages(&self.diagnostics)
    }

    fn verdict(&self) -> String {
        verdict(&self.run.essays().verdict)
    }

    fn grades(&self) -> Columns {
        essay_tables::grades(self.run.essays()).into()
    }

    fn next(&self, count: usize) -> Columns {
        essay_tables::queue(self.run.essays(), count).into()
    }

    /// `id,teacher,grade`
    fn predictions(&self) -> Columns {
        let cases = self.run.essays().held_out.iter();
        let rows = cases.map(|case| [(*case.id).into(), case.teacher.into(), case.predicted.into()]);
        Table::new(["id", "teacher", "grade"], rows).into()
    }

    fn save_scorer(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let scorer = self.run.essays().scorer().ok_or_else(|| Failure::other("there is no scorer"))?;
        Ok(py.detach(|| write_whole(&path, |out| Ok(serde_json::to_writer(out, scorer)?)))?)
    }
}

impl Essays {
    fn grade(sources: &EssaySources, options: &ScorerOptions, run: &Run<'_>) -> Result<Self, Failure> {
        let reading = sources.read()?;
        let run = EssayRun::new(&reading.records, &options.settings(sources)?, sources.opinion.is_some(), run)?;
        let essays = run.essays();
        let mut diagnostics = reading.diagnostics;
        diagnostics.extend(essays.scorer().map(|scorer| Diagnostic::note(Kind::Model, scorer_description(scorer))));
        diagnostics.extend(run.diagnostics());
        if !essays.verdict.is_trusted() {
            diagnostics.push(Diagnostic::warning(Kind::Model, verdict(&essays.verdict)));
        }
        Ok(Self { run, diagnostics })
    }
}
