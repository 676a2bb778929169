//! Scorers that an earlier release saved.

use std::sync::Arc;

use aea::{Essay, Method, Scorer};

use crate::encoder::Thesaurus;

const FORMAT_1: &str = include_str!("../fixtures/scorers-v1.json");

/// A case of the fixture: a scorer, a new essay, and the grade, the interval's ends and the score that it gave that.
type SavedCase = (Scorer, String, [f64; 4]);

#[test]
fn scorers_of_format_1_grade_as_they_did() {
    let cases: Vec<SavedCase> = serde_json::from_str(FORMAT_1).unwrap();
    let methods: Vec<Method> = cases.iter().map(|(scorer, ..)| scorer.method()).collect();
    assert_eq!(methods, [Method::Auto, Method::Lsa, Method::Plsa]);
    for (scorer, essay, [grade, low, high, score]) in cases {
        let suggestion = scorer.grade(&essay);
        assert_eq!(suggestion.grade, Some(grade));
        assert_eq!(suggestion.interval, Some((low, high)));
        assert!((suggestion.score - score).abs() < 1e-6);
    }
}

#[test]
fn scorers_of_format_1_are_written_as_they_were_read() {
    let cases: Vec<SavedCase> = serde_json::from_str(FORMAT_1).unwrap();
    let written = serde_json::to_string(&cases).unwrap();
    // As values, because the order of a hash map's entries is no part of the format.
    let as_value = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
    assert!(as_value(&written) == as_value(FORMAT_1));
}

#[test]
fn scorers_of_format_2_grade_as_they_did() {
    let cases: Vec<SavedCase> = serde_json::from_str(include_str!("../fixtures/scorers-v2.json")).unwrap();
    assert_eq!(cases.len(), 2);
    for (mut scorer, essay, [grade, low, high, score]) in cases {
        if scorer.encoder_name().is_some() {
            scorer = scorer.with_encoder(Arc::new(Thesaurus("1"))).unwrap();
        }
        let suggestion = scorer.grade_all(&[Essay::new("new", &essay).with_opinion(Some(2.0))]).remove(0);
        assert_eq!((suggestion.grade, suggestion.interval), (Some(grade), Some((low, high))));
        assert!((suggestion.score - score).abs() < 1e-4);
    }
}

#[test]
fn a_later_format_is_refused() {
    let format_3 = FORMAT_1.replace("\"format\":1", "\"format\":3");
    let error = serde_json::from_str::<Vec<SavedCase>>(&format_3).unwrap_err();
    assert!(error.to_string().contains("format 3"));
}
