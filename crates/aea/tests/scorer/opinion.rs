//! Someone else's marks.

use aea::{Essay, Method, Scorer, Settings};
use rand::Rng;

use crate::corpus::{RatedEssay, exam_answers};

const SCORED: usize = 70;

/// Answers whose grades also depend on something that their text does not show.
fn answers() -> Vec<RatedEssay> {
    let mut rng = gradus_core::stream(1, 1);
    let mut answers = exam_answers(200, 1);
    answers.iter_mut().for_each(|answer| answer.grade += f64::from(rng.random_range(0..4)));
    answers
}

/// The scorer, its root mean squared error, and the share of its intervals that hold.
fn trial(mut opinion: impl FnMut(usize, f64) -> Option<f64>) -> (Scorer, f64, f64) {
    let answers = answers();
    let with_opinion = |(index, answer): (usize, &RatedEssay)| opinion(index, answer.grade);
    let opinions: Vec<_> = answers.iter().enumerate().map(with_opinion).collect();
    let all: Vec<_> = answers
        .iter()
        .zip(opinions)
        .map(|(answer, mark)| (answer.as_essay().with_opinion(mark), answer.grade))
        .collect();
    let scorer = Scorer::fit(&Settings::default(), "", &all[..SCORED]).unwrap();
    let (essays, truth): (Vec<Essay<'_>>, Vec<f64>) = all[SCORED..].iter().copied().unzip();

    let mut squares = 0.0;
    let mut held = 0.0;
    for (suggestion, truth) in scorer.grade_all(&essays).iter().zip(&truth) {
        squares += (suggestion.grade.unwrap() - truth).powi(2);
        held += f64::from(suggestion.interval.is_some_and(|(low, high)| (low..=high).contains(truth)));
    }
    (scorer, (squares / truth.len() as f64).sqrt(), held / truth.len() as f64)
}

#[test]
fn a_good_opinion_helps_on_any_scale_and_a_useless_one_does_no_harm() {
    let (_, alone, _) = trial(|_, _| None);
    let noisy = |index: usize, grade: f64| grade + [-0.5, 0.0, 0.5][index % 3];
    let (scorer, helped, held) = trial(|index, grade| Some(noisy(index, grade)));
    assert!(helped < 0.5 * alone && held > 0.85, "{helped} {alone} {held}");
    assert!(scorer.opinion().unwrap().probability_useful > 0.99);
    assert_eq!(trial(|index, grade| Some(900.0 - 25.0 * noisy(index, grade))).1, helped);

    let mut rng = gradus_core::stream(2, 0);
    assert!(trial(|_, _| Some(rng.random())).1 < 1.03 * alone);
    assert_eq!(trial(|_, _| Some(3.0)).1, alone);
}

#[test]
fn an_essay_with_no_opinion_is_graded_by_its_text() {
    let (_, alone, held) = trial(|_, _| None);
    let (_, error, held_now) = trial(|index, grade| (index < SCORED).then_some(grade));
    assert_eq!((error, held_now), (alone, held));
}

#[test]
fn too_few_opinions_are_not_used_and_that_is_said() {
    let (scorer, error, _) = trial(|index, grade| (index >= SCORED - 3).then_some(grade));
    assert_eq!(error, trial(|_, _| None).1);
    assert!(scorer.warnings().iter().any(|warning| warning.contains("3 scored essays have one")));
}

#[test]
fn the_papers_methods_refuse_an_opinion() {
    let answers = answers();
    let scored: Vec<_> =
        answers.iter().map(|answer| (answer.as_essay().with_opinion(Some(1.0)), answer.grade)).collect();
    let mut settings = Settings::default();
    settings.method = Method::Lsa;
    assert!(Scorer::fit(&settings, &answers[0].text, &scored).unwrap_err().to_string().contains("use auto"));
}
