//! The settings of a scorer.
//!
//! "The paper" is Kakkonen, Myller, Timonen and Sutinen (2005), as cited in the crate's introduction.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Encoder, Error, Language, Weights};

/// How an essay is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Gaussian processes on what an essay says, its wording and its length.
    #[default]
    Auto,
    /// Latent semantic analysis of the material (Kakkonen et al., 2005, section 2.2).
    Lsa,
    /// Probabilistic latent semantic analysis, by tempered EM (Kakkonen et al., 2005, section 2.3).
    Plsa,
    /// The mean of PLSA models with 16, 32, …, 128 topics (Kakkonen et al., 2005, section 3.1).
    PlsaC,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: &[Self] = &[Self::Auto, Self::Lsa, Self::Plsa, Self::PlsaC];

    /// The name that the method is displayed and parsed by, such as `plsa-c`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Lsa => "lsa",
            Self::Plsa => "plsa",
            Self::PlsaC => "plsa-c",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|method| method.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Error::Setting(format!("`{name}` is no method: give auto, lsa, plsa or plsa-c")))
    }
}

/// The pieces of the material that LSA and PLSA compare an essay with: the columns of the word-by-context matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contexts {
    /// The material's sentences.
    #[default]
    Sentences,
    /// The material's paragraphs.
    Paragraphs,
}

/// How LSA and PLSA measure the similarity of an essay to a sentence or paragraph of the material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// The cosine. LSA first scales both vectors by the singular values, as in the rank-k matrix.
    #[default]
    Cosine,
    /// The cosine of LSA's vectors as they are folded in, which is how the paper prints it. PLSA takes it as `Cosine`.
    FoldedCosine,
    /// One minus the squared Hellinger distance of PLSA's distributions. LSA takes it as `Cosine`.
    Hellinger,
    /// One minus the Jensen-Shannon divergence of PLSA's distributions, in bits. LSA takes it as `Cosine`.
    JensenShannon,
}

/// How a scorer is fitted. Start from the default and set fields; [`Scorer::fit`](crate::Scorer::fit) checks them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How essays are scored. Default: `auto`.
    pub method: Method,
    /// The language of the essays and the material. Default: that of the scored essays, or English if it cannot be
    /// told.
    pub language: Option<Language>,
    /// The pieces that LSA and PLSA cut the material into. Default: sentences.
    pub contexts: Contexts,
    /// The measure of similarity for `lsa`, `plsa` and `plsa-c`. Default: the cosine.
    pub measure: Measure,
    /// The number of dimensions of `lsa`, or of topics of `plsa`.
    /// Default: the one that agrees best with the scored essays.
    pub dimension: Option<usize>,
    /// The lowest and the highest grade. Default: those of the scored essays.
    pub scale: Option<(f64, f64)>,
    /// The distance between neighbouring grades. Default: the coarsest usual one that the scored essays keep to.
    pub step: Option<f64>,
    /// Whether pasted, repeated and off-topic text is left out before scoring, and by `auto` also text that is not
    /// sentences. Default: yes. The paper does not.
    pub discount: bool,
    /// Whether `auto` also uses LSA and PLSA of the material. Default: yes.
    pub topics: bool,
    /// The seed of PLSA's random start, and of the draw of the essays that stop its EM. Default: 1.
    pub seed: u64,
    /// A model answer, or the points that earn marks, one to a line. `auto` looks for them. Default: none.
    pub model_answer: String,
    /// What `auto` reads the essays' meaning with. Default: none, and it goes by their words.
    pub encoder: Option<Arc<dyn Encoder>>,
    /// The constants of `auto`, for one who fits them anew. Default: those that this release has.
    pub weights: Option<Weights>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            language: None,
            contexts: Contexts::default(),
            measure: Measure::default(),
            dimension: None,
            scale: None,
            step: None,
            discount: true,
            topics: true,
            seed: 1,
            model_answer: String::new(),
            encoder: None,
            weights: None,
        }
    }
}
