//! Checks the teacher's scored essays, and prepares them for a method to learn from.

use crate::document_frequency::Origin;
use crate::material::Material;
use crate::screen::Screen;
use crate::text::Word;
use crate::{Error, Essay, Language, Settings};

/// The fewest scored essays that a scorer is fitted on. The regression behind the intervals of LSA and PLSA needs five.
const MIN_SCORED_ESSAYS: usize = 5;
/// The most scored essays that are taken. Chosen by hand: a Gaussian process costs the cube of their number.
const MAX_SCORED_ESSAYS: usize = 3000;
/// The most words of material that are taken. Chosen by hand, to bound the time and memory of a fit.
const MAX_MATERIAL_WORDS: usize = 300_000;
/// The number of essays whose beginnings the language is detected from. Chosen by hand.
const LANGUAGE_SAMPLE_ESSAYS: usize = 40;
/// The number of characters that are taken from each of those essays. Chosen by hand.
const LANGUAGE_SAMPLE_CHARACTERS: usize = 250;

/// An essay with the teacher's grade.
#[derive(Clone, Copy)]
pub(super) struct ScoredEssay<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub grade: f64,
}

/// Refuses input that is too large, and a grade that is off the scale or not a number.
pub(super) fn check_input(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<(), Error> {
    if scored.len() > MAX_SCORED_ESSAYS {
        return Err(Error::TooLarge { what: "scored essays", limit: MAX_SCORED_ESSAYS });
    }
    let mut material_words =
        material.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    if material_words.nth(MAX_MATERIAL_WORDS).is_some() {
        return Err(Error::TooLarge { what: "words of material", limit: MAX_MATERIAL_WORDS });
    }
    let (min, max) = settings.scale.unwrap_or((f64::MIN, f64::MAX));
    for &(essay, grade) in scored {
        if !(min..=max).contains(&grade) {
            return Err(Error::OffScale { id: essay.id.to_owned(), grade });
        }
    }
    Ok(())
}

/// The essays by id, text and grade, so that no result depends on the order in which they were given.
pub(super) fn in_fixed_order<'a>(scored: &[(Essay<'a>, f64)]) -> Vec<ScoredEssay<'a>> {
    let mut essays: Vec<ScoredEssay<'a>> =
        scored.iter().map(|&(Essay { id, text }, grade)| ScoredEssay { id, text, grade }).collect();
    essays.sort_by(|left, right| {
        left.id.cmp(right.id).then_with(|| left.text.cmp(right.text)).then(left.grade.total_cmp(&right.grade))
    });
    essays
}

/// The language of the settings, or else of the essays, or else English. It warns if the essays seem to be in another.
pub(super) fn choose_language(settings: &Settings, scored: &[ScoredEssay<'_>], warnings: &mut Vec<String>) -> Language {
    let mut sample = String::new();
    for essay in scored.iter().take(LANGUAGE_SAMPLE_ESSAYS) {
        sample.extend(essay.text.chars().take(LANGUAGE_SAMPLE_CHARACTERS));
        sample.push(' ');
    }
    let language = settings.language.or_else(|| Language::detect(&sample)).unwrap_or_default();
    if let Some(detected) = language.other_language_in(&sample) {
        warnings.push(format!("the scored essays seem to be in {detected}, but are read as {language}"));
    }
    language
}

/// The scored essays that can be learned from. All four lists are in the same order.
#[derive(Default)]
pub(super) struct TrainingSet<'a> {
    pub ids: Vec<&'a str>,
    pub grades: Vec<f64>,
    /// Each essay's number of words before screening.
    pub word_counts: Vec<f64>,
    /// Each essay's words that screening left.
    pub essays: Vec<Vec<Word<'a>>>,
}

impl<'a> TrainingSet<'a> {
    /// Screens the scored essays, whose words are `tokenised`. One that cannot be graded is left out, with a warning.
    pub fn new(
        scored: &[ScoredEssay<'a>],
        tokenised: Vec<Vec<Word<'a>>>,
        screen: &Screen,
        material: &Material,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut set = Self::default();
        for (essay, words) in scored.iter().zip(tokenised) {
            let word_count = words.len();
            match screen.apply(material, essay.text, words, Origin::Scored) {
                Ok(screened) => {
                    set.ids.push(essay.id);
                    set.grades.push(essay.grade);
                    set.word_counts.push(word_count as f64);
                    set.essays.push(screened.words);
                }
                Err(refusal) => warnings
                    .push(format!("nothing is learned from the scored essay `{}`: {}", essay.id, refusal.evidence)),
            }
        }
        if set.grades.len() < MIN_SCORED_ESSAYS || set.grades.iter().all(|&grade| grade == set.grades[0]) {
            return Err(Error::TooFewScored(set.grades.len()));
        }
        Ok(set)
    }
}
