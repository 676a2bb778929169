//! The rules that are the same for peer reviews and for essays.

use std::sync::Arc;

use aea::Strength;
use gradus_core::diagnostic::{Kind, Remedy};
use gradus_core::queue::Policy;
use gradus_core::records::Work;
use gradus_core::{LetterScale, Run};
use gradus_grade::{Basis, Evaluation, GradeError, Method, Settings, Source, Verdict, grade, grade_class};

use crate::invented::{STUDENTS, both_kinds, essays, graded, publish, records, reviewed};

#[test]
fn a_published_grade_stands_in_an_interval_that_holds_it_until_the_teacher_grades() {
    let mut records = both_kinds();
    let before = graded(&records);
    for name in ["essay", "week"] {
        let fresh = before.get(name, "s22").unwrap().submission.fresh.unwrap();
        publish(&mut records, name, "s20", 0.0, Some((4.0, 6.0)));
        publish(&mut records, name, "s21", 10.0, None);
        publish(&mut records, name, "s22", fresh.value, Some(fresh.interval));
        publish(&mut records, name, "s00", 0.0, None);
    }
    for (assignment, unpublished) in graded(&records).assignments().iter().zip(before.assignments()) {
        let of = |id: &str| assignment.submission(id).unwrap();
        let given = of("s20").given.unwrap();
        assert_eq!((given.value, given.interval, given.source), (0.0, (0.0, 6.0), Source::Published));
        assert_eq!(of("s20").would_be, of("s20").fresh.map(|fresh| fresh.value));
        assert_eq!(of("s21").given.unwrap().interval, (of("s21").fresh.unwrap().interval.0, 10.0));
        assert_eq!(of("s22").would_be, None);
        assert!(of("s00").is_teachers() && of("s00").published == Some(0.0) && of("s00").would_be.is_none());
        // The model learns nothing from what was published.
        assert!(assignment.submissions.iter().zip(&unpublished.submissions).all(|(a, b)| a.fresh == b.fresh));
    }
}

#[test]
fn a_small_move_counts_with_a_step_or_across_a_letter_and_not_otherwise() {
    let would_move = |settings: &Settings, name: &str, shift: f64| {
        let mut records = both_kinds();
        let before = grade(&records, settings, &Run::new(1)).unwrap();
        let fresh = before.get(name, "s20").unwrap().submission.fresh.unwrap().value;
        publish(&mut records, name, "s20", fresh + shift, None);
        let after = grade(&records, settings, &Run::new(1)).unwrap();
        after.get(name, "s20").unwrap().submission.would_be.is_some()
    };
    let plain = Settings::default();
    assert!(!would_move(&plain, "week", 0.1) && would_move(&plain, "week", 0.3));

    let mut stepped = Settings::default();
    stepped.step = Some(1.0);
    assert!(would_move(&stepped, "week", 0.1) && would_move(&stepped, "essay", 0.1));

    let fresh = graded(&both_kinds()).get("week", "s20").unwrap().submission.fresh.unwrap().value;
    let mut lettered = Settings::default();
    let letters = vec![("fail".to_owned(), 0.0), ("pass".to_owned(), fresh + 0.05)];
    lettered.letters = LetterScale::with_thresholds(letters).ok();
    assert!(would_move(&lettered, "week", 0.1) && would_move(&lettered, "week", -0.3));
    assert!(!would_move(&lettered, "week", -0.1));
}

#[test]
fn a_step_belongs_to_one_assignment_and_must_fit_its_scale() {
    let mut records = records([("essay", essays(12)), ("first", reviewed(12, 1)), ("second", reviewed(12, 2))]);
    records.assignment_mut("essay").step = Some(2.0);
    records.assignment_mut("second").step = Some(2.0);
    for assignment in graded(&records).assignments() {
        let is_even = |id: usize| assignment.submissions[id].given.unwrap().value % 2.0 == 0.0;
        assert_eq!((12..STUDENTS).all(is_even), assignment.name != "first", "{}", assignment.name);
        assert!(!(0..12).all(is_even), "the teacher's grades are not rounded");
    }
    for name in ["essay", "second"] {
        let mut coarse = records.clone();
        coarse.assignment_mut(name).step = Some(50.0);
        let Err(GradeError::Input(error)) = grade(&coarse, &Settings::default(), &Run::new(1)) else { panic!() };
        assert!(error.kind == Kind::Step && error.message.contains(name), "{error}");
    }
}

#[test]
fn a_given_scorer_is_used_and_follows_the_assignments_step() {
    let fitted = graded(&records([("", essays(12))]));
    let mut settings = Settings::default();
    settings.scorer = fitted.assignments()[0].scorer().cloned().map(Arc::new);
    let unscored = records([("", essays(0))]);
    let results = grade(&unscored, &settings, &Run::new(1)).unwrap();
    assert_eq!(results.assignments()[0].submissions[20].given, fitted.assignments()[0].submissions[20].given);

    settings.step = Some(5.0);
    let rounded = grade(&unscored, &settings, &Run::new(1)).unwrap();
    assert!(rounded.assignments()[0].submissions.iter().all(|essay| essay.given.unwrap().value % 5.0 == 0.0));
}

#[test]
fn the_parts_of_every_grade_add_up_to_it() {
    let mut records = both_kinds();
    publish(&mut records, "essay", "s20", 1.0, None);
    publish(&mut records, "week", "s20", 1.0, None);
    for method in Method::ALL.iter().filter(|method| !method.samples()) {
        let mut settings = Settings::new(*method);
        settings.step = Some(0.5);
        let results = grade(&records, &settings, &Run::new(1)).unwrap();
        for work in results.assignments().iter().flat_map(|assignment| assignment.iter()) {
            let parts = work.breakdown().parts;
            let given = work.submission.given.unwrap();
            let sum: f64 = parts.iter().map(|part| part.points).sum();
            assert!((sum - given.value).abs() < 1e-9, "{method}: {parts:?}");
            assert!(given.source != Source::Model || parts.last().unwrap().points.abs() <= 0.25 + 1e-9, "{parts:?}");
        }
    }
}

#[test]
fn each_queue_has_all_that_the_teacher_has_not_graded_and_the_forecast_falls_along_it() {
    let mut records = records([("essay", essays(12)), ("first", reviewed(12, 1)), ("second", reviewed(12, 2))]);
    records.assignment_mut("second").submission_mut("unreviewed");
    let results = graded(&records);
    for assignment in results.assignments() {
        let mut queued: Vec<&str> = assignment.queue().map(|entry| &*entry.work.submission.id).collect();
        queued.sort_unstable();
        let open = assignment.submissions.iter().filter(|submission| !submission.is_teachers());
        assert!(open.map(|submission| &*submission.id).eq(queued));
        let forecast = assignment.forecast();
        assert!(forecast[0] > forecast[5] && forecast[forecast.len() - 1] < 1e-6, "{forecast:?}");
        assert_eq!(assignment.held_out.len(), 12);
        let mut advice =
            assignment.diagnostics.iter().filter(|diagnostic| diagnostic.remedy == Some(Remedy::GradeNext));
        let warns = advice.any(|diagnostic| diagnostic.message.contains("unreviewed"));
        assert_eq!(warns, assignment.name == "second");
    }
    assert_eq!(results.label(results.queue(Policy::Auto, 3)[0].work), "second/unreviewed");
}

#[test]
fn essays_with_too_few_scores_keep_the_teachers_grades_and_say_why() {
    let mut few = essays(1);
    few.scales = None;
    let mut unread = Work::default();
    unread.unread = Some("scan.pdf has no text".to_owned());
    few.submission_mut("s05").work = Some(unread);
    let results = graded(&records([("essay", few), ("nothing yet", Default::default())]));
    let assignment = results.assignment("essay").unwrap();
    assert_eq!((assignment.basis, &assignment.verdict), (Basis::Text, &Verdict::NoScorer(aea::Error::TooFewScored(1))));
    assert_eq!(assignment.submissions.iter().filter(|essay| essay.given.is_some()).count(), 1);
    assert_eq!(assignment.submission("s05").unwrap().flag_names(), ["unreadable"]);
    assert!(assignment.queue().len() == STUDENTS - 1 && assignment.forecast().is_empty() && results.peers().is_none());
    assert_eq!(results.assignment("nothing yet").unwrap().queue().len(), 0);
}

#[test]
fn a_scorer_that_is_only_a_rough_guide_is_not_trusted() {
    let results = graded(&records([("", essays(24))]));
    let verdict = &results.assignments()[0].verdict;
    assert!(verdict.is_trusted(), "{verdict:?}");
    let Verdict::Text(mut agreement) = verdict.clone() else { panic!() };
    agreement.scorer.kappa = 0.6;
    agreement.word_count.kappa = 0.6;
    assert_eq!(agreement.strength(), Strength::Rough);
    assert!(!Verdict::Text(agreement).is_trusted());
}

#[test]
fn a_bare_class_gets_the_grades_of_its_records() {
    let records = records([("first", reviewed(12, 1)), ("second", reviewed(0, 2))]);
    let bare = grade_class(&records.class(false).unwrap(), &Settings::default(), &Run::new(1)).unwrap();
    let whole = graded(&records);
    assert_eq!(bare.assignments().len(), 2);
    assert!(bare.assignments().iter().zip(whole.assignments()).all(|(a, b)| a.submissions == b.submissions));
}

#[test]
fn the_evaluation_scores_every_model_on_the_same_grades() {
    let evaluation = Evaluation::new(&records([("", reviewed(3, 1))]), &Settings::default(), &Run::new(1)).unwrap();
    assert!(evaluation.models.iter().map(|model| model.method).eq(Method::ALL.iter().copied()));
    assert!(evaluation.models.iter().all(|model| model.score.unwrap().count == 3));
    assert_eq!(evaluation.verdict.grades_needed(), 7);
}
