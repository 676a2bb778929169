//! Checks the teacher's scored essays, and prepares them for a method to learn from.

use rayon::prelude::*;

use crate::document_frequency::Origin;
use crate::marks::Marks;
use crate::material::Material;
use crate::opinion::MIN_CASES;
use crate::screen::{Fingerprint, Screen};
use crate::text::Word;
use crate::{Error, Essay, Language, Method, Settings};

/// The fewest scored essays that a scorer is fitted on. The regression behind the intervals of LSA and PLSA needs five.
const MIN_SCORED_ESSAYS: usize = 5;
/// The most scored essays that are taken. Chosen by hand: a Gaussian process costs the cube of their number.
const MAX_SCORED_ESSAYS: usize = 3000;
/// The most words of material that are taken. Chosen by hand, to bound the time and memory of a fit.
const MAX_MATERIAL_WORDS: usize = 300_000;
/// The most words of a model answer. Chosen by hand: every point is looked for in every essay.
const MAX_MODEL_ANSWER_WORDS: usize = 10_000;
/// The number of essays whose beginnings the language is detected from. Chosen by hand.
const LANGUAGE_SAMPLE_ESSAYS: usize = 40;
/// The number of characters that are taken from each of those essays. Chosen by hand.
const LANGUAGE_SAMPLE_CHARACTERS: usize = 250;

/// All that a scorer learns before its method sees a grade.
pub(crate) struct Preparation<'a> {
    pub material: Material,
    pub screen: Screen,
    pub training: TrainingSet<'a>,
    pub marks: Marks,
    pub fingerprints: Vec<Fingerprint>,
    pub warnings: Vec<String>,
}

impl<'a> Preparation<'a> {
    pub fn new(settings: &Settings, material: &str, scored: &[(Essay<'a>, f64)]) -> Result<Self, Error> {
        check_input(settings, material, scored)?;
        let scored = in_fixed_order(scored);
        let grades: Vec<f64> = scored.iter().map(|essay| essay.grade).collect();
        let mut warnings = Vec::new();

        let language = choose_language(settings, &scored, &mut warnings);
        let material = Material::new(material, language).with_model_answer(&settings.model_answer);
        let tokenised: Vec<Vec<Word<'_>>> =
            scored.par_iter().map(|essay| material.tokenise_essay(essay.text)).collect();
        let screen = Screen::fit(&material, &tokenised, &grades, settings);
        let fingerprints =
            scored.iter().zip(&tokenised).map(|(essay, words)| Fingerprint::new(essay.id, words)).collect();
        let training = TrainingSet::new(&scored, tokenised, &screen, &material, &mut warnings)?;
        let marks = Marks::infer(&grades, settings.scale, settings.step)?;
        warnings.extend(training.doubt_opinions());
        Ok(Self { material, screen, training, marks, fingerprints, warnings })
    }
}

/// An essay with the teacher's grade.
#[derive(Clone, Copy)]
struct ScoredEssay<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub grade: f64,
    pub opinion: Option<f64>,
}

/// Refuses input that is too large, and a grade that is off the scale or not a number.
fn check_input(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<(), Error> {
    if scored.len() > MAX_SCORED_ESSAYS {
        return Err(Error::TooLarge { what: "scored essays", limit: MAX_SCORED_ESSAYS });
    }
    for (text, what, limit) in [
        (material, "words of material", MAX_MATERIAL_WORDS),
        (&settings.model_answer, "words of a model answer", MAX_MODEL_ANSWER_WORDS),
    ] {
        let mut words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        if words.nth(limit).is_some() {
            return Err(Error::TooLarge { what, limit });
        }
    }
    let has_opinions = scored.iter().any(|(essay, _)| essay.opinion().is_some());
    if settings.method != Method::Auto && (has_opinions || settings.encoder.is_some()) {
        return Err(Error::Setting(format!("{} takes no encoder and no other marks: use auto", settings.method)));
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
fn in_fixed_order<'a>(scored: &[(Essay<'a>, f64)]) -> Vec<ScoredEssay<'a>> {
    let mut essays: Vec<ScoredEssay<'a>> = scored
        .iter()
        .map(|&(essay, grade)| ScoredEssay { id: essay.id, text: essay.text, grade, opinion: essay.opinion() })
        .collect();
    essays.sort_by(|left, right| {
        left.id.cmp(right.id).then_with(|| left.text.cmp(right.text)).then(left.grade.total_cmp(&right.grade))
    });
    essays
}

/// The language of the settings, or else of the essays, or else English. It warns if the essays seem to be in another.
fn choose_language(settings: &Settings, scored: &[ScoredEssay<'_>], warnings: &mut Vec<String>) -> Language {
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

/// The scored essays that can be learned from. All lists are in the same order.
#[derive(Default)]
pub(crate) struct TrainingSet<'a> {
    pub ids: Vec<&'a str>,
    pub grades: Vec<f64>,
    pub opinions: Vec<Option<f64>>,
    /// Each essay's number of words before screening.
    pub word_counts: Vec<f64>,
    /// Each essay's words that screening left.
    pub essays: Vec<Vec<Word<'a>>>,
}

impl<'a> TrainingSet<'a> {
    /// A warning if the other marks are too few to weigh, or are the teacher's own.
    fn doubt_opinions(&self) -> Option<String> {
        const MIN_COPIED: usize = 20;
        let count = self.opinions.iter().flatten().count();
        let copied =
            self.opinions.iter().zip(&self.grades).filter(|&(opinion, &grade)| *opinion == Some(grade)).count();
        if (1..MIN_CASES).contains(&count) {
            Some(format!("the other marks are not used: {count} scored essays have one, and {MIN_CASES} must"))
        } else {
            let warning = "the other marks equal yours on every scored essay: if their giver saw yours, they are believed too much";
            (copied == count && count >= MIN_COPIED).then(|| warning.to_owned())
        }
    }

    /// Screens the scored essays, whose words are `tokenised`. One that cannot be graded is left out, with a warning.
    fn new(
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
                    set.opinions.push(essay.opinion);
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
