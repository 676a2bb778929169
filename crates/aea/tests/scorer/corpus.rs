//! Invented essays, and scorers that are fitted to them.

use aea::{Concern, Error, Essay, Method, Scorer, Settings, Suggestion};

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
    let scored: Vec<_> = essays.iter().map(|essay| (essay.as_essay(), essay.grade)).collect();
    Scorer::fit(&settings, material, &scored)
}

pub fn concerns(suggestion: &Suggestion) -> Vec<Concern> {
    suggestion.flags.iter().map(|flag| flag.concern).collect()
}
