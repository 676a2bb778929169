//! Odd input: other languages, too little to learn from, and text that is hardly an essay.

use aea::{Concern, Error, Method, score_next};
use gradus_core::stream;
use rand::seq::IndexedRandom;

use crate::corpus::{Corpus, OFF_TOPIC_TEXT, RatedEssay, concerns, fit};

#[test]
fn what_cannot_be_read_gets_no_grade_and_comes_first() {
    let Corpus { material, essays, .. } = Corpus::new(41, 4);
    let scorer = fit(Method::Auto, &material, &essays[..40]).unwrap();

    let ordinary = scorer.grade(&essays[40].text);
    assert!(ordinary.grade.is_some());
    assert_eq!(concerns(&ordinary), []);

    let short = scorer.grade("Puffins.");
    assert!(short.grade.is_some());
    assert_eq!(concerns(&short), [Concern::TooShort]);

    let empty = scorer.grade(" … ");
    assert_eq!(empty.grade, None);
    assert_eq!(concerns(&empty), [Concern::TooShort]);

    let german = scorer.grade(
        "Der Leuchtturm warnt die Schiffe vor dem Riff, und die Fischer bringen jeden Morgen ihren Fang zum Hafen zurück.",
    );
    assert_eq!(german.grade, None);
    assert_eq!(concerns(&german), [Concern::OtherLanguage]);

    let order = score_next(&[("a", &ordinary), ("b", &short), ("c", &empty), ("d", &german)], 1);
    let indices: Vec<usize> = order.iter().map(|&(index, _reason)| index).collect();
    assert_eq!(indices, [2, 3, 1, 0]);
}

#[test]
fn finnish_is_detected_and_its_cases_match_the_material() {
    let material = "Mehiläinen kerää mettä kukasta. Kukka tarvitsee pölytystä. Mehiläinen asuu pesässä. Pesässä syntyy hunajaa. Hunaja on ruokaa talvella.";
    let sentences = [
        "Minun mielestäni se on hyvin tärkeä asia.",
        "Mehiläiset lentävät kukkien luo joka päivä.",
        "Pesään ne tuovat mettä.",
        "Hunajasta ne elävät, kun on kylmä.",
    ];
    let essay = |index: usize| {
        let grade = index % sentences.len();
        RatedEssay { id: format!("o{index}"), text: sentences[..=grade].join(" "), grade: grade as f64 }
    };
    let essays: Vec<_> = (0..12).map(essay).collect();
    let scorer = fit(Method::Lsa, material, &essays).unwrap();
    assert_eq!(scorer.language().code(), "fi");
    assert!(scorer.grade("Mehiläisten pesästä saadaan hunajaa.").score > scorer.grade("Auto on tallissa.").score);
}

#[test]
fn too_little_to_learn_from_is_refused() {
    let Corpus { material, mut essays, .. } = Corpus::new(10, 7);
    assert_eq!(fit(Method::Auto, &material, &essays[..4]).unwrap_err(), Error::TooFewScored(4));
    assert_eq!(fit(Method::Plsa, "One sentence.", &essays).unwrap_err(), Error::TooLittleMaterial);
    essays[0].grade = f64::NAN;
    assert!(matches!(fit(Method::Auto, "", &essays), Err(Error::OffScale { .. })));
    for essay in &mut essays {
        essay.grade = 3.0;
    }
    assert_eq!(fit(Method::Auto, "", &essays).unwrap_err(), Error::TooFewScored(10));
}

#[test]
fn any_text_gets_a_grade_inside_its_interval_or_a_flag() {
    let Corpus { material, essays, .. } = Corpus::new(30, 8);
    let odd_pieces = ["’", "a", "İ", "\u{301}", "字", " ", ". ", "\n\n", "\u{200b}"];
    let plain_pieces = ["the keeper ", OFF_TOPIC_TEXT, &material, &essays[0].text];
    let pieces = [&odd_pieces[..], &plain_pieces].concat();
    for method in [Method::Auto, Method::Lsa, Method::Plsa] {
        let scorer = fit(method, &material, &essays).unwrap();
        let mut rng = stream(1, 0);
        for trial in 0..150 {
            let text: String = (0..trial % 12).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
            let suggestion = scorer.grade(&text);
            match suggestion.grade.zip(suggestion.interval) {
                Some((grade, (low, high))) => {
                    assert!([0.0, low, grade, high, 5.0].is_sorted(), "{text}: {suggestion:?}")
                }
                None => assert!(!suggestion.flags.is_empty(), "{text}: {suggestion:?}"),
            }
        }
    }
}
