//! A fitted scorer: it screens an essay, asks its method for a prediction, and rounds that to a mark.

mod training_set;

use gradus_core::FormatVersion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::training_set::{TrainingSet, check_input, choose_language, in_fixed_order};
use crate::auto::AutoModel;
use crate::document_frequency::Origin;
use crate::marks::Marks;
use crate::material::Material;
use crate::paper::PaperModel;
use crate::prediction::Fitted;
use crate::screen::{Fingerprint, Screen, SharedWordingIndex};
use crate::text::Word;
use crate::{Agreement, Coverage, Error, Essay, Language, Method, Settings, Suggestion};

/// The fitted model of whichever method was chosen.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Model {
    Auto(Box<AutoModel>),
    Paper(Box<PaperModel>),
}

impl Model {
    fn fit(settings: &Settings, material: &Material, training: &TrainingSet<'_>) -> Result<Fitted<Self>, Error> {
        let TrainingSet { essays, grades, .. } = training;
        if settings.method == Method::Auto {
            let Fitted { model, held_out_grades } = AutoModel::fit(settings, material, essays, grades)?;
            Ok(Fitted { model: Self::Auto(Box::new(model)), held_out_grades })
        } else {
            let Fitted { model, held_out_grades } = PaperModel::fit(settings, material, essays, grades)?;
            Ok(Fitted { model: Self::Paper(Box::new(model)), held_out_grades })
        }
    }
}

/// Suggests grades for essays, by what it learned from the course material and from essays that the teacher scored.
///
/// Make one with [`Scorer::fit`]; the [crate's introduction](crate) has an example. It never changes, and it can be
/// saved through serde. The saved form has the material, and the scored essays' ids, grades and hashed wording. Keep it
/// as you keep grades.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorer {
    format: FormatVersion<1>,
    method: Method,
    marks: Marks,
    material: Material,
    agreement: Agreement,
    warnings: Vec<String>,
    screen: Screen,
    model: Model,
    /// The scored essays' wording, for finding copies of them.
    #[serde(rename = "wordings")]
    fingerprints: Vec<Fingerprint>,
}

impl Scorer {
    /// Learns from the course material and from essays with the teacher's grades, and cross-validates itself on those.
    ///
    /// `material` may be empty for `auto`. The result does not depend on the order of `scored`.
    ///
    /// # Errors
    /// There is too little or too much to learn from, a grade is off the scale, or a setting cannot be used.
    pub fn fit(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<Self, Error> {
        check_input(settings, material, scored)?;
        let scored = in_fixed_order(scored);
        let grades: Vec<f64> = scored.iter().map(|essay| essay.grade).collect();
        let mut warnings = Vec::new();
        let language = choose_language(settings, &scored, &mut warnings);
        let material = Material::new(material, language);

        let tokenised: Vec<Vec<Word<'_>>> =
            scored.par_iter().map(|essay| material.tokenise_essay(essay.text)).collect();
        let screen = Screen::fit(&material, &tokenised, &grades, settings.discount);
        let fingerprints =
            scored.iter().zip(&tokenised).map(|(essay, words)| Fingerprint::new(essay.id, words)).collect();
        let training = TrainingSet::new(&scored, tokenised, &screen, &material, &mut warnings)?;

        let marks = Marks::infer(&grades, settings.scale, settings.step)?;
        let Fitted { model, held_out_grades } = Model::fit(settings, &material, &training)?;
        let agreement = measure_agreement(&training, &held_out_grades, marks);
        Ok(Self {
            format: FormatVersion,
            method: settings.method,
            marks,
            material,
            agreement,
            warnings,
            screen,
            model,
            fingerprints,
        })
    }

    /// Suggests a grade for one essay.
    pub fn grade(&self, text: &str) -> Suggestion {
        self.suggest(text, self.material.tokenise_essay(text))
    }

    /// Suggests a grade for each essay, as [`grade`](Self::grade) does, and also flags wording that an essay shares
    /// with another of them or with a scored essay. No grade depends on the other essays.
    pub fn grade_all(&self, essays: &[Essay<'_>]) -> Vec<Suggestion> {
        let suggest_and_fingerprint = |essay: &Essay<'_>| {
            let words = self.material.tokenise_essay(essay.text);
            let fingerprint = Fingerprint::new(essay.id, &words);
            let suggestion = self.suggest(essay.text, words);
            (suggestion, fingerprint)
        };
        let (mut suggestions, fingerprints): (Vec<Suggestion>, Vec<Fingerprint>) =
            essays.par_iter().map(suggest_and_fingerprint).unzip();

        let index = SharedWordingIndex::new(fingerprints.iter().chain(&self.fingerprints));
        suggestions.par_iter_mut().enumerate().for_each(|(essay, suggestion)| {
            let flag = index.flag(&fingerprints[essay], || self.material.tokenise_essay(essays[essay].text));
            suggestion.flags.extend(flag);
        });
        suggestions
    }

    fn suggest(&self, text: &str, words: Vec<Word<'_>>) -> Suggestion {
        let screened = match self.screen.apply(&self.material, text, words, Origin::New) {
            Ok(screened) => screened,
            Err(refusal) => return Suggestion { flags: vec![refusal], ..Suggestion::default() },
        };
        let prediction = match &self.model {
            Model::Auto(model) => model.predict(&self.material, &screened.words, &self.agreement.held_out),
            Model::Paper(model) => model.predict(&screened.words),
        };
        // With nothing left that counts, a model would only be guessing.
        let grade = if screened.words.is_empty() { self.marks.min } else { self.marks.nearest(prediction.grade) };
        Suggestion {
            grade: Some(grade),
            interval: Some(self.marks.interval(grade, prediction.mean, prediction.variance)),
            score: prediction.score,
            doubt: prediction.model_sd,
            words: screened.words.len(),
            discounted: screened.discounted,
            flags: screened.flags,
            reasons: prediction.reasons,
        }
    }

    /// The material's paragraphs, without headings. If it has only one, its sentences.
    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.material.passages()
    }

    /// What an essay has of each of the material's [`passages`](Self::passages). Discounted text covers nothing.
    pub fn coverage(&self, text: &str) -> Vec<Coverage> {
        let words = self.material.tokenise_essay(text);
        let screened = self.screen.apply(&self.material, text, words, Origin::New);
        let counted_words = screened.map(|screened| screened.words).unwrap_or_default();
        self.material.coverage(&counted_words)
    }

    /// How well the scorer agreed with the teacher in cross-validation, and so whether it can be trusted.
    pub fn agreement(&self) -> &Agreement {
        &self.agreement
    }

    /// What the teacher should know about the scored essays, such as one that nothing was learned from.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The method that the scorer was fitted with.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The language that essays are read in: that of the settings, or the one detected in the scored essays.
    pub fn language(&self) -> Language {
        self.material.language
    }

    /// The lowest and the highest grade that the scorer gives.
    pub fn scale(&self) -> (f64, f64) {
        (self.marks.min, self.marks.max)
    }

    /// The distance between neighbouring grades. Suggested grades are its multiples, or an end of the scale.
    pub fn step(&self) -> f64 {
        self.marks.step
    }

    /// The number of dimensions of `lsa`, or of topics of `plsa`. `None` for the other methods.
    pub fn dimension(&self) -> Option<usize> {
        match &self.model {
            Model::Paper(model) => model.dimension,
            Model::Auto(_) => None,
        }
    }
}

/// Compares the teacher's grades with the held-out predictions of them, rounded as suggestions are.
fn measure_agreement(training: &TrainingSet<'_>, held_out_grades: &[f64], marks: Marks) -> Agreement {
    let case = |(essay, &predicted): (usize, &f64)| {
        (training.ids[essay].to_owned(), training.grades[essay], marks.nearest(predicted))
    };
    let cases = held_out_grades.iter().enumerate().map(case).collect();
    Agreement::new(cases, &training.word_counts, marks.step)
}
