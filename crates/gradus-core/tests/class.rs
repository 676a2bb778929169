//! Building a class, and estimates of its grades.

use gradus_core::{Class, ClassError, Estimate, Mean, Median, Model, Run, Scale, Scales, stream};
use proptest::prelude::*;
use rand::Rng;
use rand::seq::SliceRandom;

proptest! {
    #![proptest_config(ProptestConfig { cases: 50, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_row_is_lost_and_their_order_does_not_matter(seed: u64) {
        let mut rng = stream(seed, 0);
        let cells = (0..3 * 6 * 6).map(|n| [n / 36, n / 6 % 6, n % 6].map(|x| format!("{}", x * 7)));
        let mut rows: Vec<_> = cells.filter_map(|cell| rng.random_bool(0.4).then(|| (cell, rng.random_range(0.0..10.0)))).collect();
        let mut build = || {
            rows.shuffle(&mut rng);
            let mut class = Class::builder(Scale::TEN);
            rows.iter().for_each(|([a, s, g], grade)| class.review(a, s, g, *grade).unwrap());
            class.build().unwrap()
        };
        let (class, other) = (build(), build());
        prop_assert_eq!((class.roster(), class.reviews()), (other.roster(), other.reviews()));
        for ([assignment, submission, grader], grade) in &rows {
            let id = class.roster().submission(assignment, submission).unwrap();
            if submission == grader {
                prop_assert_eq!(class.self_reviews_of(id)[0].grade, *grade);
            } else {
                let given = class.reviews_by(class.roster().grader(grader).unwrap()).find(|r| r.submission == id).unwrap();
                prop_assert!(given.grade == *grade && class.reviews_of(id).contains(given));
            }
        }
        prop_assert_eq!(class.reviews().len(), rows.iter().filter(|([_, s, g], _)| s != g).count());
    }
}

#[test]
fn authors_decide_what_is_a_self_review() {
    for count in [false, true] {
        let mut class = Class::builder(Scale::TEN);
        class.count_self_reviews(count);
        for (submission, grader) in [("team", "b"), ("team", "c"), ("7", "7"), ("007", "7")] {
            class.review("", submission, grader, 5.0).unwrap();
        }
        for (submission, author) in [("team", "b"), ("team", "a"), ("7", "z")] {
            class.author("", submission, author).unwrap();
        }
        let class = class.build().unwrap();
        let team = class.roster().submission("", "team").unwrap();
        assert_eq!(class.authors(team).collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!((class.self_reviews_of(team).len(), class.reviews().len()), (1, 3 + usize::from(count)));
        assert_eq!(class.parts(), 2);
    }
}

#[test]
fn bad_rows_and_scales_are_refused() {
    let mut class = Class::builder(Scale::TEN);
    for grade in [-0.1, 10.1, f64::NAN] {
        assert!(matches!(class.review("", "a", "b", grade), Err(ClassError::OffScale { .. })));
    }
    class.teacher_grade("", "a", 1.0).unwrap();
    assert!(matches!(class.teacher_grade("", "a", 2.0), Err(ClassError::Twice { .. })));
    assert!(matches!(class.scales("", Scale::TEN), Err(ClassError::LateScales(_))));
    [1.0, 2.0].into_iter().for_each(|grade| class.review("", "a", "b", grade).unwrap());
    assert!(matches!(class.build(), Err(ClassError::Twice { .. })));
    assert!(["10..0", "5..5", "0...10", "0..inf", "NaN..1", "10"].iter().all(|text| text.parse::<Scale>().is_err()));
    assert_eq!("-1,5 .. 2".parse(), Scale::new(-1.5, 2.0));
}

#[test]
fn baselines_use_the_teachers_scale_and_leave_unseen_work_alone() {
    let mut class = Class::builder(Scales::new(Scale::new(1.0, 5.0).unwrap(), Scale::new(0.0, 100.0).unwrap()));
    [("x", 2.0), ("y", 5.0), ("z", 5.0)]
        .into_iter()
        .for_each(|(grader, grade)| class.review("", "a", grader, grade).unwrap());
    class.submission("", "unseen").unwrap();
    let class = class.build().unwrap();
    let (mean, median) = (Mean.fit(&class, &Run::default()).unwrap(), Median.fit(&class, &Run::default()).unwrap());
    assert_eq!((mean.find("", "a").unwrap().grade(), median.find("", "a").unwrap().grade()), (75.0, 100.0));
    assert_eq!((mean.find("", "unseen"), class.peer_steps()), (None, vec![0.25]));
}

#[test]
fn estimates_have_their_closed_forms() {
    let normal = Estimate::normal(Scale::TEN, 0.9, 0.1);
    assert!((normal.interval().0 - 7.355_146).abs() < 1e-5 && normal.interval().1 == 10.0);
    // The top tenth starts half a deviation above the mean.
    assert!((normal.marks()[10] - 0.308_538).abs() < 1e-5);
    let flat = Estimate::from_marks(Scale::TEN, vec![0.25; 4], 2);
    assert!((flat.entropy() - 4_f64.ln()).abs() < 1e-12 && flat.interval() == (0.0, 10.0));
    let uniform = Estimate::from_draws(Scale::TEN, (0..=1000).map(|i| f64::from(i) / 1000.0)).unwrap();
    assert!((uniform.quantile(0.33) - 3.3).abs() < 1e-9 && (uniform.marks()[4] - 0.1).abs() < 1e-9);
}
