//! An essay assignment with its grades.

mod report;
mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;

use aea::{Essay, Scorer, Settings, Suggestion, score_next};
use gradus_io::{EssayText, LoadedEssays};

use crate::outcome::{Outcome, Source};

/// Essays, each with the teacher's grade or the scorer's suggestion.
#[derive(Clone, Debug)]
pub struct GradedEssays {
    pub(crate) loaded: LoadedEssays,
    /// Or why there is none.
    pub(crate) scorer: Result<Arc<Scorer>, aea::Error>,
    /// Of `loaded.essays`.
    pub(crate) suggestions: Vec<Suggestion>,
    /// Each grade that students have seen, with its interval.
    pub(crate) published: BTreeMap<String, [f64; 3]>,
    seed: u64,
}

fn essay(essay: &EssayText) -> Essay<'_> {
    Essay::new(&essay.id, &essay.text)
}

impl GradedEssays {
    /// Fits a scorer to the essays that the teacher has scored, and grades the others.
    pub fn new(loaded: LoadedEssays, settings: &Settings) -> Result<Self, aea::Error> {
        let graded = Self::so_far(loaded, settings);
        graded.scorer.clone().map(|_| graded)
    }

    /// The same, with only the teacher's grades if no scorer can be made yet.
    pub(crate) fn so_far(loaded: LoadedEssays, settings: &Settings) -> Self {
        let whole = loaded.essays.iter().chain(&loaded.others).filter(|one| one.unread.is_none());
        let scored: Vec<_> = whole.filter_map(|one| Some((essay(one), one.grade?))).collect();
        let scorer = Scorer::fit(settings, &loaded.material, &scored).map(Arc::new);
        Self::graded_by(loaded, scorer, settings.seed)
    }

    /// Grades with a scorer that was fitted earlier.
    pub fn with_scorer(loaded: LoadedEssays, scorer: Scorer, seed: u64) -> Self {
        Self::graded_by(loaded, Ok(Arc::new(scorer)), seed)
    }

    fn graded_by(loaded: LoadedEssays, scorer: Result<Arc<Scorer>, aea::Error>, seed: u64) -> Self {
        let suggestions = match &scorer {
            Ok(scorer) => scorer.grade_all(&loaded.essays.iter().map(essay).collect::<Vec<_>>()),
            Err(_) => vec![Suggestion::default(); loaded.essays.len()],
        };
        Self { loaded, scorer, suggestions, published: BTreeMap::new(), seed }
    }

    /// Nothing in a course whose teacher has scored too few essays yet.
    pub fn scorer(&self) -> Option<&Scorer> {
        self.scorer.as_deref().ok()
    }

    /// Whether the suggestions can be trusted, in words.
    pub fn verdict(&self) -> String {
        match &self.scorer {
            Ok(scorer) => scorer.agreement().to_string(),
            Err(error) => format!("There are no suggestions yet. {error}."),
        }
    }

    /// How the scorer was made, as a sentence.
    pub fn description(&self) -> Option<String> {
        let scorer = self.scorer()?;
        let ((min, max), dimension) = (scorer.scale(), scorer.dimension().map(|k| format!(" in {k} dimensions")));
        Some(format!(
            "the scorer is {}{}, in {}, with {} passages of material; it gives {min} to {max} in steps of {}",
            scorer.method(),
            dimension.unwrap_or_default(),
            scorer.language(),
            scorer.passages().len(),
            scorer.step()
        ))
    }

    /// What the teacher must know of the scorer.
    pub fn warnings(&self) -> &[String] {
        self.scorer().map_or(&[], Scorer::warnings)
    }

    /// The essays that the teacher has not scored, the most useful first, each with the reason.
    pub fn queue(&self) -> Vec<(&str, &'static str)> {
        let open = self.loaded.essays.iter().zip(&self.suggestions).filter(|(essay, _)| essay.grade.is_none());
        let open: Vec<(&str, &Suggestion)> = open.map(|(essay, suggestion)| (essay.id.as_str(), suggestion)).collect();
        score_next(&open, self.seed).into_iter().map(|(place, reason)| (open[place].0, reason)).collect()
    }

    pub(crate) fn place(&self, id: &str) -> Option<usize> {
        self.loaded.essays.binary_search_by(|essay| essay.id.as_str().cmp(id)).ok()
    }

    /// As if nothing had been published.
    pub(crate) fn fresh_outcome(&self, place: usize) -> Option<Outcome> {
        let suggestion = &self.suggestions[place];
        let (source, grade, interval) = match self.loaded.essays[place].grade {
            Some(grade) => (Source::Teacher, grade, (grade, grade)),
            None => (Source::Model, suggestion.grade?, suggestion.interval?),
        };
        Some(Outcome { source, grade, interval, would_be: None })
    }

    pub(crate) fn outcome(&self, place: usize) -> Option<Outcome> {
        let (essay, now) = (&self.loaded.essays[place], self.fresh_outcome(place));
        let Some(&[grade, low, high]) = self.published.get(&essay.id).filter(|_| essay.grade.is_none()) else {
            return now;
        };
        let would_be = now.map(|now| now.grade).filter(|&now| now != grade);
        Some(Outcome { source: Source::Published, grade, interval: (low, high), would_be })
    }

    /// Each with its evidence.
    pub(crate) fn flags(&self, place: usize) -> Vec<(&str, &str)> {
        let essay = &self.loaded.essays[place];
        let unread = essay.unread.as_deref().map(|why| ("unreadable", why));
        let found = self.suggestions[place].flags.iter().filter(|_| unread.is_none() || !essay.text.is_empty());
        unread.into_iter().chain(found.map(|flag| (flag.concern.name(), flag.evidence.as_str()))).collect()
    }

    pub(crate) fn flag_names(&self, place: usize) -> Vec<&str> {
        let mut names: Vec<&str> = self.flags(place).into_iter().map(|(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
