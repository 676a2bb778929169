//! Base forms and stop words.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use fnv::FnvHashSet;
use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use whatlang::Lang;

use crate::Error;

const TABLE: &[(&str, Algorithm, Lang)] = &[
    ("en", Algorithm::English, Lang::Eng),
    ("fi", Algorithm::Finnish, Lang::Fin),
    ("ar", Algorithm::Arabic, Lang::Ara),
    ("da", Algorithm::Danish, Lang::Dan),
    ("de", Algorithm::German, Lang::Deu),
    ("el", Algorithm::Greek, Lang::Ell),
    ("es", Algorithm::Spanish, Lang::Spa),
    ("fr", Algorithm::French, Lang::Fra),
    ("hu", Algorithm::Hungarian, Lang::Hun),
    ("it", Algorithm::Italian, Lang::Ita),
    ("nl", Algorithm::Dutch, Lang::Nld),
    ("no", Algorithm::Norwegian, Lang::Nob),
    ("pt", Algorithm::Portuguese, Lang::Por),
    ("ro", Algorithm::Romanian, Lang::Ron),
    ("ru", Algorithm::Russian, Lang::Rus),
    ("sv", Algorithm::Swedish, Lang::Swe),
    ("ta", Algorithm::Tamil, Lang::Tam),
    ("tr", Algorithm::Turkish, Lang::Tur),
    #[cfg(feature = "voikko")]
    (VOIKKO, Algorithm::Finnish, Lang::Fin),
];
const VOIKKO: &str = "fi-voikko";

static STOP_WORDS: [OnceLock<FnvHashSet<&str>>; TABLE.len()] = [const { OnceLock::new() }; TABLE.len()];

/// The language of the essays, from its code or its English name. The default is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Language(usize);

impl Language {
    /// Every language.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len()).map(Self)
    }

    /// As in ISO 639-1.
    pub fn code(self) -> &'static str {
        TABLE[self.0].0
    }

    /// Nothing if the text is too short to tell, or in a language that has no stemmer here.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let found = detect(text)?;
        Self::all().find(|language| TABLE[language.0].2 == found)
    }

    /// The name of the language that the text is clearly in, if it is not this one.
    pub(crate) fn other_in(self, text: &str) -> Option<&'static str> {
        detect(text).filter(|&found| found != TABLE[self.0].2).map(Lang::eng_name)
    }

    /// Of a word in lower case.
    pub(crate) fn is_stop(self, word: &str) -> bool {
        let list = || stop_words::lookup(&self.code()[..2]).unwrap_or_default().iter().copied().collect();
        STOP_WORDS[self.0].get_or_init(list).contains(word)
    }

    /// Of a word in lower case.
    pub(crate) fn base_form(self, word: &str) -> String {
        #[cfg(feature = "voikko")]
        if let Some(lemma) = (self.code() == VOIKKO).then(|| voikko::lemma(word)).flatten() {
            return lemma;
        }
        Stemmer::create(TABLE[self.0].1).stem(word).into_owned()
    }
}

fn detect(text: &str) -> Option<Lang> {
    whatlang::detect(text).filter(whatlang::Info::is_reliable).map(|info| info.lang())
}

#[cfg(feature = "voikko")]
mod voikko {
    use voikko_rs::voikko::Voikko;

    thread_local!(static VOIKKO: Option<Voikko> = Voikko::new("fi", None).ok());

    /// The first reading: Voikko does not look at the words around it.
    pub fn lemma(word: &str) -> Option<String> {
        VOIKKO.with(|voikko| Some(voikko.as_ref()?.analyze(word).first()?.get("BASEFORM")?.to_lowercase()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", TABLE[self.0].1)
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim().to_lowercase();
        if name == VOIKKO {
            #[cfg(feature = "voikko")]
            if voikko::lemma("talo").is_some() {
                return Ok(Self(TABLE.len() - 1));
            }
            let remedy = "build with the feature `voikko`, and install libvoikko with its Finnish dictionary";
            return Err(Error::Setting(format!("Voikko is not available: {remedy}")));
        }
        let code = name.split(['-', '_']).next().unwrap_or_default();
        Self::all().find(|language| language.code() == code || language.to_string().to_lowercase() == name).ok_or_else(
            || {
                let codes: Vec<&str> = Self::all().map(Self::code).collect();
                Error::Setting(format!("there is no stemmer for `{name}`: give one of {}", codes.join(", ")))
            },
        )
    }
}

impl From<Language> for &str {
    fn from(language: Language) -> Self {
        language.code()
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(code: String) -> Result<Self, Error> {
        code.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_stop_words_and_reads_back_from_its_code() {
        for language in Language::all() {
            assert!(stop_words::lookup(&language.code()[..2]).is_some_and(|list| list.len() > 40), "{language}");
            assert_eq!(language.code().parse(), Ok(language));
        }
        assert_eq!("Finnish".parse::<Language>(), "fi_FI".parse());
    }

    #[test]
    fn inflected_forms_meet() {
        for (code, a, b) in [("en", "cycling", "cycles"), ("fi", "talossa", "talosta"), ("de", "häuser", "haus")] {
            let language: Language = code.parse().unwrap();
            assert_eq!(language.base_form(a), language.base_form(b));
        }
    }

    #[cfg(feature = "voikko")]
    #[test]
    fn voikko_joins_forms_that_the_stemmer_keeps_apart() {
        let [snowball, voikko] = ["fi", VOIKKO].map(|code| code.parse::<Language>().unwrap());
        assert_ne!(snowball.base_form("veden"), snowball.base_form("vesi"));
        assert_eq!(voikko.base_form("veden"), "vesi");
    }
}
