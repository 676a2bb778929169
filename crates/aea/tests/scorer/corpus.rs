//! Invented essays, and scorers that are fitted to them.

use aea::{Concern, Error, Essay, Match, Method, Scorer, Settings, Suggestion};
use rand::prelude::*;

/// Text that has nothing to do with the invented material.
pub const OFF_TOPIC_TEXT: &str = "My cousin repaired a purple telescope before the concert, while the drummer borrowed frozen pizza. \
    A tired dentist photographed two broken laptops during halftime, because tickets were cheap. Every astronaut \
    complained about the chess trophy, and our chemistry club finally sold an enormous aquarium last Tuesday.";

/// An essay with the rater's grade.
#[derive(Clone)]
pub struct RatedEssay {
    pub id: String,
    pub text: String,
    pub grade: f64,
}

impl RatedEssay {
    pub fn as_essay(&self) -> Essay<'_> {
        Essay::new(&self.id, &self.text)
    }
}

/// Invented material, and essays on it that are rated from 0 to 5.
pub struct Corpus {
    pub material: String,
    pub long_material: String,
    pub essays: Vec<RatedEssay>,
}

impl Corpus {
    pub fn new(essay_count: usize, seed: u64) -> Self {
        let sim::Essays { material, long_material, essays, .. } = sim::Essays::new(essay_count, seed);
        let essays = essays.into_iter().map(|(id, text, grade)| RatedEssay { id, text, grade }).collect();
        Self { material, long_material, essays }
    }
}

/// Fits a scorer with the default settings but for the method.
pub fn fit(method: Method, material: &str, essays: &[RatedEssay]) -> Result<Scorer, Error> {
    let mut settings = Settings::default();
    settings.method = method;
    fit_with(&settings, material, essays)
}

pub fn fit_with(settings: &Settings, material: &str, essays: &[RatedEssay]) -> Result<Scorer, Error> {
    let scored: Vec<_> = essays.iter().map(|essay| (essay.as_essay(), essay.grade)).collect();
    Scorer::fit(settings, material, &scored)
}

/// The kappa of a scorer's grades of these essays.
pub fn kappa(scorer: &Scorer, essays: &[RatedEssay]) -> f64 {
    let truth: Vec<f64> = essays.iter().map(|essay| essay.grade).collect();
    let given: Vec<f64> = essays.iter().map(|essay| scorer.grade(&essay.text).grade.unwrap()).collect();
    Match::of(&truth, &given, 1.0).kappa
}

pub const POINTS: [&str; 3] = [
    "The soil should be weighed before planting.",
    "Each pot needs equal sunlight.",
    "Nobody measured the temperature.",
];

/// Exam answers that earn a mark for each of the [`POINTS`], among idle sentences whose number has no bearing on that.
pub fn exam_answers(count: usize, seed: u64) -> Vec<RatedEssay> {
    const WHO: [&str; 6] = ["The group", "My partner", "Our teacher", "The class", "One student", "Everybody"];
    const DID: [&str; 6] = ["looked at", "talked about", "wrote about", "asked about", "drew", "liked"];
    const WHAT: [&str; 7] =
        ["the beans", "the leaves", "a chart", "the results", "the roots", "some seeds", "the labels"];
    const WHEN: [&str; 5] = ["on Monday", "after lunch", "in the morning", "at the end", "all week"];
    let rng = &mut gradus_core::stream(seed, 0);
    let mut answer = |number| {
        let mut sentences: Vec<String> =
            POINTS.iter().filter(|_| rng.random_bool(0.5)).map(|point| point.to_string()).collect();
        let grade = sentences.len() as f64;
        for _ in 0..rng.random_range(4..10) - sentences.len() {
            sentences.push([&WHO[..], &DID, &WHAT, &WHEN].map(|words| *words.choose(rng).unwrap()).join(" ") + ".");
        }
        sentences.shuffle(rng);
        RatedEssay { id: format!("a{number}"), text: sentences.join(" "), grade }
    };
    (0..count).map(&mut answer).collect()
}

pub fn concerns(suggestion: &Suggestion) -> Vec<Concern> {
    suggestion.flags.iter().map(|flag| flag.concern).collect()
}
