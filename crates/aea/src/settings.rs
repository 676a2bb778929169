//! What the caller chooses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Language};

/// How an essay is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Gaussian processes on length, own wording, content, and likeness to the scored essays.
    #[default]
    Auto,
    /// Latent semantic analysis of the material (section 2.2 of the paper).
    Lsa,
    /// Probabilistic latent semantic analysis, by tempered EM (section 2.3).
    Plsa,
    /// The mean of PLSA models with 16, 32, …, 128 topics (section 3.1).
    PlsaC,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: &[Self] = &[Self::Auto, Self::Lsa, Self::Plsa, Self::PlsaC];

    /// What `from_str` takes.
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

/// The columns of the word-by-context matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contexts {
    /// The material's sentences.
    #[default]
    Sentences,
    /// Its paragraphs.
    Paragraphs,
}

/// How the paper's methods compare an essay with a context.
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
    /// One minus their Jensen-Shannon divergence, in bits. LSA takes it as `Cosine`.
    JensenShannon,
}

/// [`Scorer::fit`](crate::Scorer::fit) checks them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Default: `auto`.
    pub method: Method,
    /// Default: that of the scored essays, or English if it cannot be told.
    pub language: Option<Language>,
    /// Default: sentences.
    pub contexts: Contexts,
    /// Default: the cosine.
    pub measure: Measure,
    /// Of `lsa` and `plsa`. Default: the one that agrees best with the scored essays.
    pub dimension: Option<usize>,
    /// The lowest and the highest grade. Default: those of the scored essays.
    pub scale: Option<(f64, f64)>,
    /// Grades are its multiples. Default: the coarsest usual one that the scored essays keep to.
    pub step: Option<f64>,
    /// Whether pasted, repeated and off-topic text is left out before scoring. Default: yes. The paper does not.
    pub discount: bool,
    /// Whether `auto` also uses LSA and PLSA of the material. Default: yes.
    pub topics: bool,
    /// Starts EM, and draws the held-out essays. Default: 1.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let (method, language, contexts, measure, dimension, scale, step) = Default::default();
        Self { method, language, contexts, measure, dimension, scale, step, discount: true, topics: true, seed: 1 }
    }
}
