//! Building a class, and estimates of its grades.

use gradus_core::{Class, ClassError, Estimate, Mean, Median, Model, Run, Scale, Scales, Stream, stream};
use proptest::prelude::*;
use rand::Rng;
use rand::seq::SliceRandom;

struct Row {
    assignment: String,
    submission: String,
    grader: String,
    grade: f64,
}

/// About two fifths of all reviews that six people could give each other and themselves in three assignments.
fn random_rows(rng: &mut Stream) -> Vec<Row> {
    // The text order of these names is not their order as numbers.
    let name = |index: u32| (index * 7).to_string();
    let mut rows = Vec::new();
    for assignment in 0..3 {
        for submission in 0..6 {
            for grader in 0..6 {
                if rng.random_bool(0.4) {
                    let grade = rng.random_range(0.0..10.0);
                    rows.push(Row {
                        assignment: name(assignment),
                        submission: name(submission),
                        grader: name(grader),
                        grade,
                    });
                }
            }
        }
    }
    rows
}

fn build_shuffled(rows: &mut [Row], rng: &mut Stream) -> Class {
    rows.shuffle(rng);
    let mut builder = Class::builder(Scale::TEN);
    for row in rows {
        builder.review(&row.assignment, &row.submission, &row.grader, row.grade).unwrap();
    }
    builder.build().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 50, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_row_is_lost_and_their_order_does_not_matter(seed: u64) {
        let mut rng = stream(seed, 0);
        let mut rows = random_rows(&mut rng);
        let class = build_shuffled(&mut rows, &mut rng);
        let reshuffled = build_shuffled(&mut rows, &mut rng);
        prop_assert_eq!(class.roster(), reshuffled.roster());
        prop_assert_eq!(class.reviews(), reshuffled.reviews());

        for row in &rows {
            let submission = class.roster().submission(&row.assignment, &row.submission).unwrap();
            if row.submission == row.grader {
                prop_assert_eq!(class.self_reviews_of(submission)[0].grade, row.grade);
            } else {
                let grader = class.roster().grader(&row.grader).unwrap();
                let review = class.reviews_by(grader).find(|review| review.submission == submission).unwrap();
                prop_assert_eq!(review.grade, row.grade);
                prop_assert!(class.reviews_of(submission).contains(review));
            }
        }
        let peer_rows = rows.iter().filter(|row| row.submission != row.grader);
        prop_assert_eq!(class.reviews().len(), peer_rows.count());
    }
}

#[test]
fn authors_decide_what_is_a_self_review() {
    for count_self_reviews in [false, true] {
        let mut builder = Class::builder(Scale::TEN);
        builder.count_self_reviews(count_self_reviews);
        for (submission, grader) in [("team", "b"), ("team", "c"), ("7", "7"), ("007", "7")] {
            builder.review("", submission, grader, 5.0).unwrap();
        }
        for (submission, author) in [("team", "b"), ("team", "a"), ("7", "z")] {
            builder.author("", submission, author).unwrap();
        }
        let class = builder.build().unwrap();
        let team = class.roster().submission("", "team").unwrap();
        assert_eq!(class.authors(team).collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!(class.self_reviews_of(team).len(), 1);
        assert_eq!(class.reviews().len(), 3 + usize::from(count_self_reviews));
        assert_eq!(class.parts(), 2);
    }
}

#[test]
fn bad_rows_are_refused() {
    let mut builder = Class::builder(Scale::TEN);
    for grade in [-0.1, 10.1, f64::NAN] {
        assert!(matches!(builder.review("", "a", "b", grade), Err(ClassError::OffScale { .. })));
    }
    builder.teacher_grade("", "a", 1.0).unwrap();
    assert!(matches!(builder.teacher_grade("", "a", 2.0), Err(ClassError::Twice { .. })));
    assert!(matches!(builder.scales("", Scale::TEN), Err(ClassError::LateScales(_))));
    builder.review("", "a", "b", 1.0).unwrap();
    builder.review("", "a", "b", 2.0).unwrap();
    assert!(matches!(builder.build(), Err(ClassError::Twice { .. })));
}

#[test]
fn scales_are_parsed_or_refused() {
    for text in ["10..0", "5..5", "0...10", "0..inf", "NaN..1", "10"] {
        assert!(text.parse::<Scale>().is_err(), "{text}");
    }
    assert_eq!("-1,5 .. 2".parse(), Scale::new(-1.5, 2.0));
}

#[test]
fn baselines_use_the_teachers_scale_and_leave_unseen_work_alone() {
    let peer_scale = Scale::new(1.0, 5.0).unwrap();
    let teacher_scale = Scale::new(0.0, 100.0).unwrap();
    let mut builder = Class::builder(Scales::new(peer_scale, teacher_scale));
    for (grader, grade) in [("x", 2.0), ("y", 5.0), ("z", 5.0)] {
        builder.review("", "a", grader, grade).unwrap();
    }
    builder.submission("", "unseen").unwrap();
    let class = builder.build().unwrap();
    assert_eq!(class.peer_steps(), [0.25]);

    let by_mean = Mean.fit(&class, &Run::default()).unwrap();
    assert_eq!(by_mean.find("", "a").unwrap().grade(), 75.0);
    assert_eq!(by_mean.find("", "unseen"), None);
    let by_median = Median.fit(&class, &Run::default()).unwrap();
    assert_eq!(by_median.find("", "a").unwrap().grade(), 100.0);
}

#[test]
fn estimates_have_their_closed_forms() {
    let normal = Estimate::normal(Scale::TEN, 0.9, 0.1);
    let (low, high) = normal.interval();
    assert!((low - 7.355_146).abs() < 1e-5);
    assert_eq!(high, 10.0);
    // The top mark starts half a deviation above the mean.
    assert!((normal.marks()[10] - 0.308_538).abs() < 1e-5);

    let flat = Estimate::from_marks(Scale::TEN, vec![0.25; 4], 2);
    assert!((flat.entropy() - 4_f64.ln()).abs() < 1e-12);
    assert_eq!(flat.interval(), (0.0, 10.0));

    let uniform = Estimate::from_draws(Scale::TEN, (0..=1000).map(|draw| f64::from(draw) / 1000.0)).unwrap();
    assert!((uniform.quantile(0.33) - 3.3).abs() < 1e-9);
    assert!((uniform.marks()[4] - 0.1).abs() < 1e-9);
}
