//! The supported languages: their detection, base forms and stop words.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use fnv::FnvHashSet;
use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use whatlang::Lang;

use crate::Error;

/// How one language is named, stemmed and detected.
struct Support {
    code: &'static str,
    stemmer: Algorithm,
    detected_as: Lang,
}

/// The languages of the Snowball stemmers. The first is the default.
const LANGUAGES: &[Support] = &[
    Support { code: "en", stemmer: Algorithm::English, detected_as: Lang::Eng },
    Support { code: "fi", stemmer: Algorithm::Finnish, detected_as: Lang::Fin },
    Support { code: "ar", stemmer: Algorithm::Arabic, detected_as: Lang::Ara },
    Support { code: "da", stemmer: Algorithm::Danish, detected_as: Lang::Dan },
    Support { code: "de", stemmer: Algorithm::German, detected_as: Lang::Deu },
    Support { code: "el", stemmer: Algorithm::Greek, detected_as: Lang::Ell },
    Support { code: "es", stemmer: Algorithm::Spanish, detected_as: Lang::Spa },
    Support { code: "fr", stemmer: Algorithm::French, detected_as: Lang::Fra },
    Support { code: "hu", stemmer: Algorithm::Hungarian, detected_as: Lang::Hun },
    Support { code: "it", stemmer: Algorithm::Italian, detected_as: Lang::Ita },
    Support { code: "nl", stemmer: Algorithm::Dutch, detected_as: Lang::Nld },
    Support { code: "no", stemmer: Algorithm::Norwegian, detected_as: Lang::Nob },
    Support { code: "pt", stemmer: Algorithm::Portuguese, detected_as: Lang::Por },
    Support { code: "ro", stemmer: Algorithm::Romanian, detected_as: Lang::Ron },
    Support { code: "ru", stemmer: Algorithm::Russian, detected_as: Lang::Rus },
    Support { code: "sv", stemmer: Algorithm::Swedish, detected_as: Lang::Swe },
    Support { code: "ta", stemmer: Algorithm::Tamil, detected_as: Lang::Tam },
    Support { code: "tr", stemmer: Algorithm::Turkish, detected_as: Lang::Tur },
    #[cfg(feature = "voikko")]
    Support { code: VOIKKO, stemmer: Algorithm::Finnish, detected_as: Lang::Fin },
];
/// The code of Finnish with lemmas from Voikko in place of stems.
const VOIKKO: &str = "fi-voikko";

/// Each language's stop words, in the order of [`LANGUAGES`], loaded on first use.
static STOP_WORDS: [OnceLock<FnvHashSet<&str>>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];

/// The language of the essays, from its code or its English name. The default is English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Language(usize);

impl Language {
    /// Every supported language.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// The language's ISO 639-1 code, such as `en`. Finnish with Voikko's lemmas is `fi-voikko`.
    pub fn code(self) -> &'static str {
        self.support().code
    }

    fn support(self) -> &'static Support {
        &LANGUAGES[self.0]
    }

    /// The language of a text. `None` if the text is too short to tell, or in a language that has no stemmer here.
    pub(crate) fn detect(text: &str) -> Option<Self> {
        let found = detect_reliably(text)?;
        Self::all().find(|language| language.support().detected_as == found)
    }

    /// The name of the language that the text is clearly in, if it is not this one.
    pub(crate) fn other_language_in(self, text: &str) -> Option<&'static str> {
        detect_reliably(text).filter(|&found| found != self.support().detected_as).map(Lang::eng_name)
    }

    /// Whether a word, given in lower case, is a stop word.
    pub(crate) fn is_stop_word(self, word: &str) -> bool {
        let load = || {
            let iso_code = &self.code()[..2];
            stop_words::lookup(iso_code).unwrap_or_default().iter().copied().collect()
        };
        STOP_WORDS[self.0].get_or_init(load).contains(word)
    }

    /// The stem or lemma of a word that is given in lower case.
    pub(crate) fn base_form(self, word: &str) -> String {
        #[cfg(feature = "voikko")]
        if self.code() == VOIKKO
            && let Some(lemma) = voikko::lemma(word)
        {
            return lemma;
        }
        Stemmer::create(self.support().stemmer).stem(word).into_owned()
    }
}

fn detect_reliably(text: &str) -> Option<Lang> {
    whatlang::detect(text).filter(whatlang::Info::is_reliable).map(|info| info.lang())
}

#[cfg(feature = "voikko")]
mod voikko {
    use voikko_rs::voikko::Voikko;

    thread_local!(static VOIKKO: Option<Voikko> = Voikko::new("fi", None).ok());

    /// The lemma of the first analysis of a word: Voikko does not look at the words around it.
    pub fn lemma(word: &str) -> Option<String> {
        VOIKKO.with(|voikko| {
            let analyses = voikko.as_ref()?.analyze(word);
            let lemma = analyses.first()?.get("BASEFORM")?;
            Some(lemma.to_lowercase())
        })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.support().stemmer)
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim().to_lowercase();
        if name == VOIKKO {
            #[cfg(feature = "voikko")]
            if voikko::lemma("talo").is_some() {
                return Ok(Self(LANGUAGES.len() - 1));
            }
            let remedy = "build with the feature `voikko`, and install libvoikko with its Finnish dictionary";
            return Err(Error::Setting(format!("Voikko is not available: {remedy}")));
        }
        // A region, as in `fi_FI` or `en-GB`, is ignored.
        let code = name.split(['-', '_']).next().unwrap_or_default();
        let is_named = |language: &Self| language.code() == code || language.to_string().to_lowercase() == name;
        Self::all().find(is_named).ok_or_else(|| {
            let codes: Vec<&str> = Self::all().map(Self::code).collect();
            Error::Setting(format!("there is no stemmer for `{name}`: give one of {}", codes.join(", ")))
        })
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
    fn inflected_forms_share_a_base_form() {
        for (code, form, other_form) in
            [("en", "cycling", "cycles"), ("fi", "talossa", "talosta"), ("de", "häuser", "haus")]
        {
            let language: Language = code.parse().unwrap();
            assert_eq!(language.base_form(form), language.base_form(other_form));
        }
    }

    #[cfg(feature = "voikko")]
    #[test]
    fn voikko_joins_forms_that_the_stemmer_keeps_apart() {
        let snowball: Language = "fi".parse().unwrap();
        let voikko: Language = VOIKKO.parse().unwrap();
        assert_ne!(snowball.base_form("veden"), snowball.base_form("vesi"));
        assert_eq!(voikko.base_form("veden"), "vesi");
    }
}
