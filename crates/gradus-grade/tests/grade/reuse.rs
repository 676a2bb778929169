//! Grading again after a change.

use gradus_core::records::{Person, Review, StaffGrade, Work};
use gradus_core::{Records, Run, Scale};
use gradus_grade::{Method, Results, Settings, grade, regrade};

use crate::invented::{both_kinds, graded, publish, reviewed};

fn shares_peer_fit(a: &Results, b: &Results) -> bool {
    std::ptr::eq(a.peers().unwrap(), b.peers().unwrap())
}

fn shares_scorer(a: &Results, b: &Results) -> bool {
    std::ptr::eq(a.assignment("essay").unwrap().scorer().unwrap(), b.assignment("essay").unwrap().scorer().unwrap())
}

type Edit<'a> = dyn Fn(&mut Records, &mut Settings) + 'a;

#[test]
fn regrading_gives_what_grading_gives_and_refits_only_what_changed() {
    let mut base = both_kinds();
    base.assignment_mut("week").submission_mut("s20").set_review(Review::new("s20", Some(10.0)));
    let earlier = graded(&base);
    // Says which of the peers' fit and the scorer were kept.
    let kept_after = |seed: u64, change: &dyn Fn(&mut Records, &mut Settings)| {
        let mut records = base.clone();
        let mut settings = Settings::default();
        change(&mut records, &mut settings);
        let again = regrade(&records, &settings, &earlier, &Run::new(seed)).unwrap();
        let afresh = grade(&records, &settings, &Run::new(seed)).unwrap();
        for (a, b) in again.assignments().iter().zip(afresh.assignments()) {
            assert_eq!((&a.submissions, &a.verdict, a.forecast()), (&b.submissions, &b.verdict, b.forecast()));
        }
        [shares_peer_fit(&again, &earlier), shares_scorer(&again, &earlier)]
    };
    let set_grade = |records: &mut Records, name: &str| {
        records.assignment_mut(name).submission_mut("s20").staff_grade = Some(StaffGrade::new(2.0).into());
    };

    let publish_and_name = |records: &mut Records, _: &mut Settings| {
        publish(records, "week", "s20", 1.0, None);
        publish(records, "essay", "s20", 1.0, None);
        records.assignment_mut("week").step = Some(0.5);
        records.people.insert("s20".into(), Person::named("Ana Lima"));
    };
    assert_eq!(kept_after(1, &publish_and_name), [true, true]);
    assert_eq!(kept_after(2, &|_, _| ()), [false, false]);

    let peer_changes: [&Edit; 7] = [
        &|records, _| set_grade(records, "week"),
        &|records, _| records.assignment_mut("week").submission_mut("s00").staff_grade = None,
        &|records, _| records.assignment_mut("week").submission_mut("s20").set_review(Review::new("s21", None)),
        &|records, _| records.assignment_mut("week").scales = Scale::new(0.0, 20.0).ok().map(Into::into),
        &|records, _| *records.assignment_mut("zoology") = reviewed(0, 2),
        &|_, settings| settings.method = Method::MEAN,
        &|_, settings| settings.count_self_reviews = true,
    ];
    for change in peer_changes {
        assert_eq!(kept_after(1, change), [false, true]);
    }
    let essay_changes: [&Edit; 4] = [
        &|records, _| set_grade(records, "essay"),
        &|records, _| records.assignment_mut("essay").submission_mut("s20").work = Some(Work::new("The rain.")),
        &|records, _| records.assignment_mut("essay").material.push("The river runs to the ocean.".into()),
        &|records, _| records.assignment_mut("essay").step = Some(0.5),
    ];
    for change in essay_changes {
        assert_eq!(kept_after(1, change), [true, false]);
    }
}

#[test]
fn a_warm_start_reaches_the_sampler_and_changes_no_grade_by_more_than_its_noise() {
    let mut records = crate::invented::records([("week", reviewed(10, 1))]);
    let mut settings = Settings::new("pg1".parse().unwrap());
    let earlier = grade(&records, &settings, &Run::new(1)).unwrap();
    records.assignment_mut("week").submission_mut("s20").staff_grade = Some(StaffGrade::new(2.0).into());

    // The sampler reports its progress once an iteration.
    let regrade_counting = |settings: &Settings| {
        let iterations = std::sync::atomic::AtomicUsize::new(0);
        let count = |_| iterations.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < usize::MAX;
        let results = regrade(&records, settings, &earlier, &Run::new(1).watch(&count)).unwrap();
        (results, iterations.into_inner())
    };
    let (cold, cold_iterations) = regrade_counting(&settings);
    settings.warm_start = true;
    let (warm, warm_iterations) = regrade_counting(&settings);
    assert_eq!(cold_iterations - warm_iterations, 4 * 800);
    for (cold, warm) in cold.assignments()[0].submissions.iter().zip(&warm.assignments()[0].submissions) {
        assert!((cold.given.unwrap().value - warm.given.unwrap().value).abs() < 0.1);
    }
}
