//! Answers that are graded for what they say.

use aea::{Method, Scorer, Settings};

use crate::corpus::{POINTS, exam_answers, fit, fit_with, kappa};

fn with_model_answer() -> Settings {
    let mut settings = Settings::default();
    settings.model_answer = POINTS.map(|point| format!("- {point}\n")).concat();
    settings
}

#[test]
fn length_does_not_count_where_the_teacher_does_not_count_it() {
    let answers = exam_answers(170, 1);
    let scorer = fit(Method::Auto, "", &answers[..70]).unwrap();
    assert!(kappa(&scorer, &answers[70..]) > 0.85);
    let idle =
        answers[70..].iter().filter(|answer| answer.grade == 0.0).max_by_key(|answer| answer.text.len()).unwrap();
    let terse = POINTS.join(" ");
    assert!(terse.len() < idle.text.len());
    assert!(scorer.grade(&terse).grade.unwrap() >= scorer.grade(&idle.text).grade.unwrap() + 2.0);
}

#[test]
fn a_model_answer_makes_a_few_scored_answers_go_further() {
    let total = |settings: &Settings| -> f64 {
        let classes = (0..5).map(|seed| exam_answers(72, seed));
        classes.map(|answers| kappa(&fit_with(settings, "", &answers[..12]).unwrap(), &answers[12..])).sum()
    };
    assert!(total(&with_model_answer()) > total(&Settings::default()) + 0.25);
}

#[test]
fn each_point_that_is_made_has_the_students_sentence_also_after_saving() {
    let scorer = fit_with(&with_model_answer(), "", &exam_answers(30, 1)).unwrap();
    let scorer: Scorer = serde_json::from_str(&serde_json::to_string(&scorer).unwrap()).unwrap();
    assert_eq!(scorer.passages().collect::<Vec<_>>(), POINTS);
    let text = "The class drew the beans. We didn’t weigh the soil! My partner liked the sunlight. What temperature was measured";
    let sentences: Vec<_> =
        scorer.coverage(text).into_iter().map(|point| point.sentence.map(|bytes| &text[bytes])).collect();
    assert_eq!(sentences, [Some("We didn’t weigh the soil!"), None, Some("What temperature was measured")]);
}

#[test]
fn the_most_similar_scored_answer_is_the_one_that_was_reworded() {
    let answers = exam_answers(30, 2);
    let suggestion = fit(Method::Auto, "", &answers).unwrap().grade(&answers[7].text.replacen("the", "our", 1));
    assert_eq!((suggestion.similar[0].id.as_str(), suggestion.similar[0].grade), ("a7", answers[7].grade));
}
