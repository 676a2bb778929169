//! A scorer with an encoder.

use std::sync::Arc;

use aea::{Concern, Encoder, Error, Scorer, Settings};
use ndarray::Array2;
use rand::Rng;

use crate::corpus::{RatedEssay, concerns, exam_answers, fit_with, kappa};

const WIDTH: usize = 32;
const SYNONYMS: [(&str, &str); 9] = [
    ("soil", "earth"),
    ("weighed", "balanced"),
    ("planting", "sowing"),
    ("pot", "tub"),
    ("equal", "matching"),
    ("sunlight", "sunshine"),
    ("Nobody", "Noone"),
    ("measured", "gauged"),
    ("temperature", "heat"),
];

/// It gives each word a random vector, which its synonym shares.
#[derive(Debug)]
pub struct Thesaurus(pub &'static str);

impl Encoder for Thesaurus {
    fn name(&self) -> &str {
        "thesaurus"
    }

    fn fingerprint(&self) -> &str {
        self.0
    }

    fn encode(&self, text: &str) -> Result<Array2<f32>, Error> {
        let text = SYNONYMS.iter().fold(text.to_owned(), |text, (word, synonym)| text.replace(synonym, word));
        let mut values = Vec::new();
        for word in text.split_whitespace() {
            let mut rng = gradus_core::stream(
                word.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131) ^ u64::from(byte)),
                0,
            );
            values.extend((0..WIDTH).map(|_| rng.random_range(-1.0..1.0_f32)));
        }
        Ok(Array2::from_shape_vec((values.len() / WIDTH, WIDTH), values).unwrap())
    }
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.encoder = Some(Arc::new(Thesaurus("1")));
    // Synonyms that no scored answer has would be taken for another topic.
    settings.discount = false;
    settings
}

#[test]
fn a_point_counts_in_other_words() {
    let answers = exam_answers(150, 1);
    let reword = |answer: &RatedEssay| {
        let text = SYNONYMS.iter().fold(answer.text.clone(), |text, (word, synonym)| text.replace(word, synonym));
        RatedEssay { text, ..answer.clone() }
    };
    let reworded: Vec<RatedEssay> = answers[70..].iter().map(reword).collect();
    let mut on_words = settings();
    on_words.encoder = None;
    let [with, without] =
        [settings(), on_words].map(|settings| kappa(&fit_with(&settings, "", &answers[..70]).unwrap(), &reworded));
    assert!(with > without + 0.1, "{with} {without}");
}

#[test]
fn a_saved_scorer_gives_no_grade_until_it_has_its_own_encoder() {
    let answers = exam_answers(21, 1);
    let scorer = fit_with(&settings(), "", &answers[..20]).unwrap();
    let read: Scorer = serde_json::from_str(&serde_json::to_string(&scorer).unwrap()).unwrap();
    assert_eq!(read.encoder_name(), Some("thesaurus"));

    let text = &answers[20].text;
    assert_eq!((read.grade(text).grade, concerns(&read.grade(text))), (None, vec![Concern::NotEncoded]));
    assert!(read.clone().with_encoder(Arc::new(Thesaurus("2"))).unwrap_err().to_string().contains("other weights"));
    let again = read.with_encoder(Arc::new(Thesaurus("1"))).unwrap().grade(text);
    assert!((again.score - scorer.grade(text).score).abs() < 1e-9);
}
