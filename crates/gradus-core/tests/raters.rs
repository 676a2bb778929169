//! The agreement between raters, and each one's reliability.

use gradus_core::agreement::{Measure, Ratings};
use gradus_core::graders::reliabilities;
use gradus_core::measures::{correlation, mean};
use gradus_core::{Class, Scale, Stream, stream};
use rand::Rng;
use rand::seq::index::sample;
use statrs::distribution::{ContinuousCDF, Normal};

fn normal(rng: &mut Stream) -> f64 {
    Normal::standard().inverse_cdf(rng.random_range(1e-9..1.0))
}

fn ratings(marks: &[Vec<f64>]) -> Ratings {
    Ratings::new(marks.iter().map(|submission| submission.iter().copied().enumerate()))
}

/// Krippendorff's own definition, pair by pair.
fn naive_alpha(marks: &[Vec<f64>], difference: impl Fn(f64, f64) -> f64) -> f64 {
    let disagreement = |marks: &Vec<f64>| {
        let pairs = marks.iter().flat_map(|&first| marks.iter().map(move |&second| (first, second)));
        pairs.map(|(first, second)| difference(first, second)).sum::<f64>() / (marks.len() - 1) as f64
    };
    1.0 - marks.iter().map(disagreement).sum::<f64>() / disagreement(&marks.concat())
}

#[test]
fn alpha_is_the_sum_over_all_pairs() {
    for seed in 0..20 {
        let mut rng = stream(seed, 0);
        let mut marks_of =
            |level: i32| (0..rng.random_range(2..6)).map(|_| f64::from(level % 3 + rng.random_range(0..3))).collect();
        let marks: Vec<Vec<f64>> = (0..12).map(&mut marks_of).collect();
        let all = marks.concat();
        let count_between = |low: f64, high: f64| all.iter().filter(|mark| (low..=high).contains(mark)).count() as f64;
        let ordinal = |a: f64, b: f64| {
            (count_between(a.min(b), a.max(b)) - (count_between(a, a) + count_between(b, b)) / 2.0).powi(2)
        };
        for (measure, expected) in [
            (Measure::AlphaInterval, naive_alpha(&marks, |a, b| (a - b).powi(2))),
            (Measure::AlphaOrdinal, naive_alpha(&marks, ordinal)),
            (Measure::AlphaNominal, naive_alpha(&marks, |a, b| f64::from(a != b))),
        ] {
            assert!((ratings(&marks).coefficient(measure).unwrap().value - expected).abs() < 1e-12, "{measure:?}");
        }
    }
}

#[test]
fn intervals_hold_the_truth_where_the_numbers_of_marks_differ() {
    const REPEATS: u64 = 400;
    // Work and noise vary alike.
    const TRUTH: f64 = 0.5;
    let invent = |seed: u64| {
        let mut rng = stream(seed, 0);
        let mut marks_of = |submission: usize| {
            let quality = normal(&mut rng);
            (0..2 + submission % 5).map(|_| quality + normal(&mut rng)).collect()
        };
        ratings(&(0..40).map(&mut marks_of).collect::<Vec<_>>())
    };
    let classes: Vec<Ratings> = (0..REPEATS).map(invent).collect();
    // The correlation of the ranks of two normal variables.
    let of_ranks = 6.0 / std::f64::consts::PI * (TRUTH / 2.0).asin();
    for (measure, truth) in
        [(Measure::IccOneWay, TRUTH), (Measure::AlphaInterval, TRUTH), (Measure::AlphaOrdinal, of_ranks)]
    {
        let intervals = classes.iter().map(|class| class.coefficient(measure).unwrap().interval.unwrap());
        let coverage = mean(intervals.map(|(low, high)| f64::from((low..high).contains(&truth)))).unwrap();
        assert!((0.92..0.98).contains(&coverage), "{measure:?}: {coverage}");
    }
}

#[test]
fn what_is_undefined_is_not_given() {
    for &measure in Measure::ALL {
        assert_eq!(ratings(&[]).coefficient(measure), None);
        assert_eq!(ratings(&[vec![1.0, 2.0], vec![3.0], vec![4.0, f64::NAN]]).coefficient(measure), None);
        assert_eq!(ratings(&[vec![0.1; 3], vec![0.1; 3]]).coefficient(measure), None);
        let perfect = ratings(&[vec![0.1; 3], vec![0.7; 3], vec![0.3; 3]]).coefficient(measure).unwrap();
        assert_eq!((perfect.value, perfect.interval), (1.0, None), "{measure:?}");
    }
    let two = vec![vec![0.1, 0.3], vec![0.7, 0.6]];
    let mirrored = [0.1, 0.7].repeat(3).iter().map(|&level| vec![level, level + 0.2]).collect();
    for marks in [two, mirrored] {
        assert_eq!(ratings(&marks).coefficient(Measure::AlphaInterval).unwrap().interval, None, "{marks:?}");
    }
}

/// A class in which each grader has a bias and one of these reliabilities, and reviews `count` submissions.
fn class_of(true_reliabilities: &[f64], count: usize, rng: &mut Stream) -> Class {
    let qualities: Vec<f64> = true_reliabilities.iter().map(|_| 50.0 + 5.0 * normal(rng)).collect();
    let mut builder = Class::builder(Scale::new(0.0, 100.0).unwrap());
    for (grader, reliability) in true_reliabilities.iter().enumerate() {
        let bias = 2.0 * normal(rng);
        for submission in sample(rng, qualities.len(), count) {
            let mark = qualities[submission] + bias + 2.0 * normal(rng) / reliability.sqrt();
            builder.review("", &format!("s{submission}"), &format!("g{grader:03}"), mark.clamp(0.0, 100.0)).unwrap();
        }
    }
    builder.build().unwrap()
}

#[test]
fn reliabilities_follow_the_truth_and_their_intervals_hold_it() {
    for (count, ln_sd, least_correlation) in [(4, 0.8, 0.3), (30, 0.8, 0.8), (30, 0.3, 0.5)] {
        let mut rng = stream(1, 0);
        let precisions: Vec<f64> = (0..500).map(|_| (ln_sd * normal(&mut rng)).exp()).collect();
        let mean_variance = mean(precisions.iter().map(|precision| 1.0 / precision)).unwrap();
        let found = reliabilities(&class_of(&precisions, count, &mut rng));
        let pairs =
            || found.iter().zip(&precisions).map(|(found, precision)| (found.unwrap(), precision * mean_variance));
        let coverage = mean(pairs().map(|(found, truth)| f64::from((found.low..found.high).contains(&truth)))).unwrap();
        let agreement = correlation(pairs().map(|(found, truth)| (found.value.ln(), truth.ln()))).unwrap();
        assert!(coverage > 0.87 && agreement > least_correlation, "{count}, {ln_sd}: {coverage}, {agreement}");
    }
}

#[test]
fn one_review_shows_no_reliability() {
    assert!(reliabilities(&class_of(&[1.0; 20], 1, &mut stream(1, 0))).iter().all(Option::is_none));
}
