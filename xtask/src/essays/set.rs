//! A set of graded essays, its random splits, and a scorer's trial on one of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aea::{Essay, Language, Match, Scorer, Settings, Suggestion};
use anyhow::{Result, ensure};
use gradus_core::stream;
use gradus_io::EssaySources;
use rand::seq::SliceRandom;
use serde::Deserialize;

use crate::folder::{folders_with, name_of};
use crate::repeats::repeat;

/// The number of essays that a scorer learns from. The paper has 70 to 86 in a set.
pub const SCORED_ESSAYS: usize = 70;
/// The most essays that a scorer is tested on in one split. Chosen by hand, to bound the time.
const MAX_TESTED: usize = 600;
/// The fewest graded essays in a set. Chosen by hand: that leaves ten to learn from and ten to test on.
const MIN_ESSAYS: usize = 20;
/// The size of the invented set.
const INVENTED_ESSAYS: usize = 400;

/// An essay with the teacher's grade, in the form that [`Scorer::fit`] takes.
pub(super) type Example<'a> = (Essay<'a>, f64);

#[derive(Clone)]
pub struct GradedEssay {
    pub id: String,
    pub text: String,
    pub grade: f64,
    /// Another rater's, from the column `grade2`.
    pub second_grade: Option<f64>,
}

/// Graded essays on one subject, with its course material.
#[derive(Clone)]
pub struct EssaySet {
    pub name: String,
    pub material: String,
    pub essays: Vec<GradedEssay>,
    /// Nothing if the scorer is to detect it.
    pub(super) language: Option<Language>,
}

/// A set's essays in two parts.
pub(super) struct Split<'a> {
    /// The essays whose grades the scorer may learn from.
    pub scored: Vec<Example<'a>>,
    /// The essays whose grades it has to predict.
    pub tested: Vec<Example<'a>>,
}

/// The teacher's grades of the tested essays, and a scorer's suggestions for them.
pub(super) struct Trial {
    pub scorer: Scorer,
    pub truth: Vec<f64>,
    pub suggestions: Vec<Suggestion>,
}

impl Trial {
    /// How well the suggestions match the teacher. An essay that got no grade counts as having the lowest.
    pub fn agreement(&self) -> Match {
        let (lowest, _) = self.scorer.scale();
        let suggested: Vec<f64> =
            self.suggestions.iter().map(|suggestion| suggestion.grade.unwrap_or(lowest)).collect();
        Match::of(&self.truth, &suggested, self.scorer.step())
    }
}

impl EssaySet {
    /// The sets in the folders, or the invented one if no folder is given.
    pub fn load_all(folders: &[PathBuf], language: Option<Language>) -> Result<Vec<Self>> {
        if folders.is_empty() {
            return Ok(vec![Self::invented()]);
        }
        folders_with("essays.csv", folders)?.iter().map(|folder| Self::load(folder, language)).collect()
    }

    fn invented() -> Self {
        let corpus = sim::Essays::new(INVENTED_ESSAYS, 1);
        Self {
            name: "invented corpus".to_owned(),
            material: corpus.long_material,
            essays: corpus
                .essays
                .into_iter()
                .map(|(id, text, grade)| GradedEssay { id, text, grade, second_grade: None })
                .collect(),
            language: Some(Language::default()),
        }
    }

    fn load(folder: &Path, language: Option<Language>) -> Result<Self> {
        let mut sources = EssaySources::default();
        sources.scored = vec![folder.join("essays.csv")];
        sources.material = [folder.join("material.txt")].into_iter().filter(|path| path.exists()).collect();
        let second_grades = second_grades(&folder.join("essays.csv"))?;
        let assignment = sources.read()?.records.assignments.into_values().next().unwrap_or_default();
        let mut essays = Vec::new();
        for example in &assignment.examples {
            essays.push(GradedEssay {
                id: example.id.to_string(),
                text: example.text.to_string(),
                grade: example.grade,
                second_grade: second_grades.get(&*example.id).copied(),
            });
        }
        ensure!(essays.len() >= MIN_ESSAYS, "{} has fewer than {MIN_ESSAYS} graded essays", folder.display());
        Ok(Self { name: name_of(folder)?, material: assignment.material.join("\n\n"), essays, language })
    }

    /// The same essays with no course material.
    pub(super) fn without_material(&self) -> Self {
        Self { material: String::new(), ..self.clone() }
    }

    /// All the essays, in the random order of this seed.
    pub(super) fn shuffled(&self, seed: u64) -> Vec<Example<'_>> {
        let mut examples: Vec<Example<'_>> =
            self.essays.iter().map(|essay| (Essay::new(&essay.id, &essay.text), essay.grade)).collect();
        examples.shuffle(&mut stream(seed, 0));
        examples
    }

    /// A random split in which up to half of the essays are tested, and all the others scored.
    pub(super) fn split(&self, seed: u64) -> Split<'_> {
        let mut tested = self.shuffled(seed);
        let scored = tested.split_off(MAX_TESTED.min(tested.len() / 2));
        Split { scored, tested }
    }

    /// The split of this seed, with only the first `scored_count` of its scored essays.
    pub(super) fn split_with(&self, scored_count: usize, seed: u64) -> Split<'_> {
        let mut split = self.split(seed);
        split.scored.truncate(scored_count);
        split
    }

    /// Fits a scorer to the scored essays, and has it grade the tested ones.
    pub(super) fn trial(&self, settings: &Settings, scored: &[Example<'_>], tested: &[Example<'_>]) -> Result<Trial> {
        let mut settings = settings.clone();
        settings.language = self.language;
        let scorer = Scorer::fit(&settings, &self.material, scored)?;
        let (essays, truth): (Vec<_>, Vec<_>) = tested.iter().copied().unzip();
        let suggestions = scorer.grade_all(&essays);
        Ok(Trial { scorer, truth, suggestions })
    }

    /// A trial on the split of this seed, with `scored_count` essays to learn from.
    pub(super) fn trial_on_split(&self, settings: &Settings, scored_count: usize, seed: u64) -> Result<Trial> {
        let Split { scored, tested } = self.split_with(scored_count, seed);
        self.trial(settings, &scored, &tested)
    }
}

fn second_grades(table: &Path) -> Result<HashMap<String, f64>> {
    #[derive(Deserialize)]
    struct Row {
        id: String,
        grade2: Option<f64>,
    }
    let rows: Vec<Row> = csv::Reader::from_path(table)?.deserialize().filter_map(Result::ok).collect();
    Ok(rows.into_iter().filter_map(|row| Some((row.id, row.grade2?))).collect())
}

/// Calls `run` with the index of each set and the seed of each split.
pub(super) fn on_every_split<T: Send>(
    label: &str,
    sets: &[EssaySet],
    splits: u64,
    run: impl Fn(usize, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    repeat(label, sets.len() * splits as usize, |index| run((index / splits) as usize, index % splits))
}
