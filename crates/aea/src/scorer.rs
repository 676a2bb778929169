//! A fitted scorer.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::auto::Auto;
use crate::marks::Marks;
use crate::material::Material;
use crate::paper::Paper;
use crate::screen::{Among, Screen, Screened, Twins, Wording};
use crate::text::Word;
use crate::{Agreement, Coverage, Error, Language, Method, Settings, Suggestion};

const MIN_SCORED: usize = 5;
const MAX_SCORED: usize = 3000;
const MAX_MATERIAL_WORDS: usize = 300_000;
/// The language is told from the beginnings of this many essays.
const LANGUAGE_SAMPLE: (usize, usize) = (40, 250);

/// An essay and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Essay<'a> {
    /// It names the essay in reasons and flags.
    pub id: &'a str,
    /// As plain text.
    pub text: &'a str,
}

impl<'a> Essay<'a> {
    /// Borrows both.
    pub fn new(id: &'a str, text: &'a str) -> Self {
        Self { id, text }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Format(u32);

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        if found == 1 {
            Ok(Self(found))
        } else {
            Err(format!("saved in format {found}, but this release reads 1: upgrade"))
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Model {
    Auto(Box<Auto>),
    Paper(Box<Paper>),
}

/// What was learned from the material and the scored essays. It never changes, and it can be saved through serde.
///
/// The saved form has the material, and the scored essays' ids, grades and hashed wording. Keep it as you keep grades.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorer {
    format: Format,
    method: Method,
    marks: Marks,
    material: Material,
    agreement: Agreement,
    warnings: Vec<String>,
    screen: Screen,
    model: Model,
    wordings: Vec<Wording>,
}

fn check(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<(), Error> {
    if scored.len() > MAX_SCORED {
        return Err(Error::TooLarge { what: "scored essays", limit: MAX_SCORED });
    }
    if material.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).nth(MAX_MATERIAL_WORDS).is_some()
    {
        return Err(Error::TooLarge { what: "words of material", limit: MAX_MATERIAL_WORDS });
    }
    let (min, max) = settings.scale.unwrap_or((f64::MIN, f64::MAX));
    let stray = scored.iter().find(|(_, grade)| !(min..=max).contains(grade));
    stray.map_or(Ok(()), |(essay, grade)| Err(Error::OffScale { id: essay.id.to_owned(), grade: *grade }))
}

fn language(settings: &Settings, scored: &[(Essay<'_>, f64)], warnings: &mut Vec<String>) -> Language {
    let beginnings = scored.iter().take(LANGUAGE_SAMPLE.0).map(|(essay, _)| essay.text.chars().take(LANGUAGE_SAMPLE.1));
    let sample: String = beginnings.flat_map(|text| text.chain([' '])).collect();
    let language = settings.language.or_else(|| Language::of(&sample)).unwrap_or_default();
    let other = language.other_in(&sample);
    warnings.extend(other.map(|other| format!("the scored essays seem to be in {other}, but are read as {language}")));
    language
}

impl Scorer {
    /// `material` may be empty for `auto`. The result does not depend on the order of `scored`.
    pub fn fit(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<Self, Error> {
        check(settings, material, scored)?;
        let (mut scored, mut warnings) = (scored.to_vec(), Vec::new());
        scored.sort_by(|a, b| (a.0.id, a.0.text).cmp(&(b.0.id, b.0.text)).then(a.1.total_cmp(&b.1)));
        let material = Material::new(material, language(settings, &scored, &mut warnings));
        let marked: Vec<Vec<Word<'_>>> = scored.par_iter().map(|(essay, _)| material.mark(essay.text)).collect();
        let given: Vec<f64> = scored.iter().map(|essay| essay.1).collect();
        let screen = Screen::new(&material, &marked, &given, settings.discount);
        let wordings = scored.iter().zip(&marked).map(|((essay, _), words)| Wording::new(essay.id, words)).collect();

        let (mut ids, mut grades, mut lengths, mut essays) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for ((essay, grade), words) in scored.iter().zip(marked) {
            let (length, screened) = (words.len(), screen.read(&material, essay.text, words, Among::Scored));
            if let Some(flag) = screened.flags.first().filter(|_| !screened.can_be_graded) {
                warnings.push(format!("nothing is learned from the scored essay `{}`: {}", essay.id, flag.evidence));
                continue;
            }
            ids.push(essay.id.to_owned());
            grades.push(*grade);
            lengths.push(length as f64);
            essays.push(screened.words);
        }
        if grades.len() < MIN_SCORED || grades.iter().all(|&grade| grade == grades[0]) {
            return Err(Error::TooFewScored(grades.len()));
        }
        let marks = Marks::new(&given, settings.scale, settings.step)?;
        let (model, held_out) = if settings.method == Method::Auto {
            Auto::fit(settings, &material, &essays, &grades)
                .map(|(auto, held_out)| (Model::Auto(auto.into()), held_out))?
        } else {
            Paper::fit(settings, &material, &essays, &grades)
                .map(|(paper, held_out)| (Model::Paper(paper.into()), held_out))?
        };
        let cases =
            ids.into_iter().zip(grades).zip(held_out).map(|((id, grade), given)| (id, grade, marks.nearest(given)));
        let (agreement, method) = (Agreement::new(cases.collect(), &lengths, marks.step), settings.method);
        Ok(Self { format: Format(1), method, marks, material, agreement, warnings, screen, model, wordings })
    }

    /// Advice on one essay.
    pub fn grade(&self, text: &str) -> Suggestion {
        self.suggest(self.screen.read(&self.material, text, self.material.mark(text), Among::New))
    }

    /// The same for each essay, with one more kind of flag: for wording shared with another of them or with a scored
    /// essay. No grade depends on the others.
    pub fn grade_all(&self, essays: &[Essay<'_>]) -> Vec<Suggestion> {
        let one = |essay: &Essay<'_>| {
            let words = self.material.mark(essay.text);
            let wording = Wording::new(essay.id, &words);
            (self.suggest(self.screen.read(&self.material, essay.text, words, Among::New)), wording)
        };
        let (mut suggestions, wordings): (Vec<Suggestion>, Vec<Wording>) = essays.par_iter().map(one).unzip();
        let twins = Twins::new(wordings.iter().chain(&self.wordings));
        (&mut suggestions, &wordings, essays).into_par_iter().for_each(|(suggestion, wording, essay)| {
            suggestion.flags.extend(twins.flag(wording, || self.material.mark(essay.text)));
        });
        suggestions
    }

    fn suggest(&self, Screened { words, flags, discounted, can_be_graded }: Screened<'_>) -> Suggestion {
        if !can_be_graded {
            return Suggestion { flags, ..Suggestion::default() };
        }
        let prediction = match &self.model {
            Model::Auto(auto) => auto.predict(&self.material, &words, &self.agreement.held_out),
            Model::Paper(paper) => paper.predict(&words),
        };
        // With nothing left that counts, a model would only be guessing.
        let grade = if words.is_empty() { self.marks.min } else { self.marks.nearest(prediction.grade) };
        Suggestion {
            grade: Some(grade),
            interval: Some(self.marks.interval(grade, prediction.mean, prediction.variance)),
            score: prediction.score,
            doubt: prediction.doubt,
            words: words.len(),
            discounted,
            flags,
            reasons: prediction.reasons,
        }
    }

    /// The material's paragraphs, without headings. If it has only one, its sentences.
    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.material.passages()
    }

    /// What the text that counts has of each of those passages.
    pub fn coverage(&self, text: &str) -> Vec<Coverage> {
        self.material.coverage(&self.screen.read(&self.material, text, self.material.mark(text), Among::New).words)
    }

    /// Whether it can be trusted.
    pub fn agreement(&self) -> &Agreement {
        &self.agreement
    }

    /// What was odd about the scored essays.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// As it was fitted.
    pub fn method(&self) -> Method {
        self.method
    }

    /// As given, or as told from the scored essays.
    pub fn language(&self) -> Language {
        self.material.language
    }

    /// The lowest and the highest grade that it gives.
    pub fn scale(&self) -> (f64, f64) {
        (self.marks.min, self.marks.max)
    }

    /// Its grades are multiples of this.
    pub fn step(&self) -> f64 {
        self.marks.step
    }

    /// The dimension of `lsa` or `plsa`.
    pub fn dimension(&self) -> Option<usize> {
        match &self.model {
            Model::Paper(paper) => paper.dimension,
            Model::Auto(_) => None,
        }
    }
}
