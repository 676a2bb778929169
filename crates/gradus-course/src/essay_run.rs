//! Grading one set of essays that no course keeps, with a new scorer or a saved one.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use aea::{Encoder, Method, Scorer};
use gradus_core::diagnostic::{Kind, Remedy};
use gradus_core::{Diagnostic, Records, Run};
use gradus_grade::{AssignmentResult, Results, Settings, Verdict, grade};

use crate::error::{CourseError, Result};

/// 2 GiB. Chosen by hand, so that an endless file cannot fill the memory.
const MAX_SCORER_BYTES: u64 = 2 << 30;

/// The suggested grades of one assignment of essays.
#[derive(Clone, Debug)]
pub struct EssayRun {
    /// It has exactly one assignment, which has a scorer.
    results: Results,
    has_opinion: bool,
}

impl EssayRun {
    /// Grades the one assignment of `records`. `has_opinion` says whether the user gave someone else's marks.
    ///
    /// # Errors
    /// There are no essays, the method takes no encoder or opinion and is given one, or no scorer can be made.
    pub fn new(records: &Records, settings: &Settings, has_opinion: bool, run: &Run<'_>) -> Result<Self> {
        Self::check_method(settings.essays.method, has_opinion || settings.essays.encoder.is_some())?;
        let results = grade(records, settings, run)?;
        match results.assignments() {
            [AssignmentResult { verdict: Verdict::NoScorer(error), .. }] => Err(refused(error)),
            [_] => Ok(Self { results, has_opinion }),
            _ => Err(refused("there are no essays")),
        }
    }

    /// Fails if a method is given an encoder or an opinion, and takes none. Call it before an encoder is downloaded.
    pub fn check_method(method: Method, has_encoder_or_opinion: bool) -> Result<()> {
        if method != Method::Auto && has_encoder_or_opinion {
            let error = Diagnostic::error(Kind::Model, format!("{method} takes no encoder and no opinion"));
            return Err(error.with_remedy(Remedy::ChooseDefaultScorer).into());
        }
        Ok(())
    }

    /// Reads a `scorer.json`, and gives it its encoder: the one that is asked for, or else its own, if that is on this
    /// computer. A name in a file is no request to download anything.
    ///
    /// # Errors
    /// The file is no scorer, or the encoder is missing or not the scorer's.
    pub fn load_scorer(path: &Path, encoder: Option<Arc<dyn Encoder>>) -> Result<Scorer> {
        let scorer = read_scorer(path)?;
        let encoder = match (encoder, scorer.encoder_name()) {
            (Some(_), None) => return Err(refused("the scorer was fitted with no encoder: leave the encoder out")),
            (Some(asked_for), Some(_)) => asked_for,
            (None, Some(own)) => aea_encoder::load_once(own).map_err(|error| {
                let message = format!("the scorer needs its encoder, but {error}");
                Diagnostic::error(Kind::Missing, message).with_remedy(Remedy::GiveEncoder)
            })?,
            (None, None) => return Ok(scorer),
        };
        scorer.with_encoder(encoder).map_err(refused)
    }

    /// All results, for a report.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The one assignment.
    pub fn essays(&self) -> &AssignmentResult {
        &self.results.assignments()[0]
    }

    /// What the teacher should know about the scorer, beside its verdict.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let uses_opinion = self.essays().scorer().is_some_and(|scorer| scorer.opinion().is_some());
        let warning = |message: &str| Diagnostic::warning(Kind::Model, message);
        let about_opinion = match (self.has_opinion, uses_opinion) {
            (true, false) => Some(warning("the opinion is not used: too few of the scored essays have a mark in it")),
            (false, true) => Some(warning("the scorer was fitted with other marks").with_remedy(Remedy::GiveOpinion)),
            _ => None,
        };
        about_opinion.into_iter().chain(self.essays().diagnostics.iter().cloned()).collect()
    }
}

fn refused(reason: impl ToString) -> CourseError {
    CourseError::Refused(reason.to_string())
}

fn read_scorer(path: &Path) -> Result<Scorer> {
    let unusable = |reason: String| refused(format!("{} is no scorer that can be used: {reason}", path.display()));
    let file = File::open(path).map_err(|error| unusable(format!("{error}; check the path")))?;
    let json = BufReader::new(file.take(MAX_SCORER_BYTES));
    serde_json::from_reader(json).map_err(|error| unusable(format!("{error}. Give a scorer.json that gradus wrote")))
}
