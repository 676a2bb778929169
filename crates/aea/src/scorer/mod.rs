//! A fitted scorer: it screens an essay, asks its method for a prediction, and rounds that to a mark.

mod format;
mod training_set;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::format::Format;
pub(crate) use self::training_set::{Preparation, TrainingSet};
use crate::auto::AutoModel;
use crate::document_frequency::Origin;
use crate::marks::Marks;
use crate::material::Material;
use crate::paper::PaperModel;
use crate::prediction::Fitted;
use crate::screen::{Fingerprint, Screen, SharedWordingIndex};
use crate::text::Word;
use crate::{
    Agreement, Concern, Coverage, Encoder, Error, Essay, Flag, Language, Method, OpinionFit, Settings, Similar,
    Suggestion, auto_v1,
};

/// The fitted model of whichever method was chosen.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Model {
    #[serde(rename = "auto-2")]
    Auto(Box<AutoModel>),
    #[serde(rename = "auto")]
    AutoOfFormat1(Box<auto_v1::AutoModel>),
    #[serde(rename = "paper")]
    Paper(Box<PaperModel>),
}

impl Model {
    fn fit(settings: &Settings, material: &Material, training: &TrainingSet<'_>) -> Result<Fitted<Self>, Error> {
        if settings.method == Method::Auto {
            let Fitted { model, held_out_grades } = AutoModel::fit(settings, material, training)?;
            Ok(Fitted { model: Self::Auto(Box::new(model)), held_out_grades })
        } else {
            let Fitted { model, held_out_grades } =
                PaperModel::fit(settings, material, &training.essays, &training.grades)?;
            Ok(Fitted { model: Self::Paper(Box::new(model)), held_out_grades })
        }
    }

    fn auto(&self) -> Option<&AutoModel> {
        if let Self::Auto(model) = self { Some(model) } else { None }
    }
}

/// Suggests grades for essays, by what it learned from the course material and from essays that the teacher scored.
///
/// Make one with [`Scorer::fit`]; the [crate's introduction](crate) has an example. It never changes, and it can be
/// saved through serde. The saved form has the material, and the scored essays' ids, grades and hashed wording. Keep it
/// as you keep grades.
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
    /// The scored essays' wording, for finding copies of them.
    #[serde(rename = "wordings")]
    fingerprints: Vec<Fingerprint>,
    #[serde(skip)]
    encoder: Option<Arc<dyn Encoder>>,
}

impl Scorer {
    /// Learns from the course material and from essays with the teacher's grades, and cross-validates itself on those.
    ///
    /// `material` may be empty for `auto`. The result does not depend on the order of `scored`.
    ///
    /// # Errors
    /// There is too little or too much to learn from, a grade is off the scale, or a setting cannot be used.
    pub fn fit(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<Self, Error> {
        let Preparation { material, screen, training, marks, fingerprints, warnings } =
            Preparation::new(settings, material, scored)?;
        let Fitted { model, held_out_grades } = Model::fit(settings, &material, &training)?;
        let agreement = measure_agreement(&training, &held_out_grades, marks);
        Ok(Self {
            format: Format::LATEST,
            method: settings.method,
            marks,
            material,
            agreement,
            warnings,
            screen,
            model,
            fingerprints,
            encoder: settings.encoder.clone(),
        })
    }

    /// The [name](Encoder::name) of the encoder that it was fitted with. A scorer that has been saved and read again
    /// gives no grade until it has that one, by [`with_encoder`](Self::with_encoder).
    pub fn encoder_name(&self) -> Option<&str> {
        self.model.auto()?.encoder().map(|(name, _fingerprint)| name)
    }

    /// The same scorer with its encoder, which may have been loaded from another place.
    ///
    /// # Errors
    /// It was fitted with another encoder, or with none.
    pub fn with_encoder(self, encoder: Arc<dyn Encoder>) -> Result<Self, Error> {
        let fault = match self.model.auto().and_then(AutoModel::encoder) {
            Some((_, fingerprint)) if fingerprint == encoder.fingerprint() => {
                return Ok(Self { encoder: Some(encoder), ..self });
            }
            Some((name, _)) => format!("with `{name}`, and `{}` has other weights", encoder.name()),
            None => "with no encoder".to_owned(),
        };
        Err(Error::Encoder(format!("the scorer was fitted {fault}: fit it again")))
    }

    /// What the scored essays have shown of someone else's marks. Nothing if too few had one, and then none is used.
    pub fn opinion(&self) -> Option<&OpinionFit> {
        self.model.auto()?.opinion.as_ref()
    }

    /// Suggests a grade for one essay.
    pub fn grade(&self, text: &str) -> Suggestion {
        self.suggest(&Essay::new("", text), self.material.tokenise_essay(text))
    }

    /// Suggests a grade for each essay, as [`grade`](Self::grade) does, and also flags wording that an essay shares
    /// with another of them or with a scored essay. An essay's [opinion](Essay::with_opinion) counts here. No grade
    /// depends on the other essays.
    pub fn grade_all(&self, essays: &[Essay<'_>]) -> Vec<Suggestion> {
        let suggest_and_fingerprint = |essay: &Essay<'_>| {
            let words = self.material.tokenise_essay(essay.text);
            let fingerprint = Fingerprint::new(essay.id, &words);
            let suggestion = self.suggest(essay, words);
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

    fn suggest(&self, essay: &Essay<'_>, words: Vec<Word<'_>>) -> Suggestion {
        self.try_to_suggest(essay, words)
            .unwrap_or_else(|refusal| Suggestion { flags: vec![refusal], ..Suggestion::default() })
    }

    /// The error is the flag that says why the essay gets no grade.
    fn try_to_suggest(&self, essay: &Essay<'_>, words: Vec<Word<'_>>) -> Result<Suggestion, Flag> {
        let screened = self.screen.apply(&self.material, essay.text, words, Origin::New)?;
        let prediction = match &self.model {
            Model::Auto(model) => model
                .predict(&self.material, &screened.words, essay.opinion(), self.encoder.as_deref())
                .map_err(|error| Flag { concern: Concern::NotEncoded, evidence: error.to_string() })?,
            Model::AutoOfFormat1(model) => model.predict(&self.material, &screened.words),
            Model::Paper(model) => model.predict(&screened.words),
        };
        // With nothing left that counts, a model would only be guessing.
        let grade = if screened.words.is_empty() { self.marks.min } else { self.marks.nearest(prediction.grade) };
        let scored_cases = prediction.similar.iter().filter_map(|&index| self.agreement.held_out.get(index));
        let similar: Vec<Similar> =
            scored_cases.map(|(id, grade, _predicted)| Similar { id: id.clone(), grade: *grade }).collect();
        let named: Vec<String> = similar.iter().map(|Similar { id, grade }| format!("{id} ({grade})")).collect();
        let mut reasons = prediction.reasons;
        reasons.extend((!named.is_empty()).then(|| format!("it is most like {}", named.join(", "))));

        Ok(Suggestion {
            grade: Some(grade),
            interval: Some(self.marks.interval(grade, prediction.mean, prediction.variance)),
            score: prediction.score,
            doubt: prediction.model_sd,
            words: screened.words.len(),
            discounted: screened.discounted,
            flags: screened.flags,
            reasons,
            similar,
        })
    }

    /// Whether the [`passages`](Self::passages) are the points of a model answer.
    pub fn has_model_answer(&self) -> bool {
        self.material.has_model_answer()
    }

    /// The model answer's points. With none, the material's paragraphs without headings or, if it has only one, its
    /// sentences.
    pub fn passages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.material.passages()
    }

    /// What an essay has of each of the [`passages`](Self::passages). Discounted text covers nothing.
    pub fn coverage(&self, text: &str) -> Vec<Coverage> {
        let words = self.material.tokenise_essay(text);
        let screened = self.screen.apply(&self.material, text, words, Origin::New);
        let counted_words = screened.map(|screened| screened.words).unwrap_or_default();
        self.material.coverage(text, &counted_words)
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
            Model::Auto(_) | Model::AutoOfFormat1(_) => None,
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
