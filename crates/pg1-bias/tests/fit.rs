//! Scales, refits, predictive draws, cancelling and saving.

use gradus_core::{Class, Fit, FitError, Model, Run, Scale, Scales, stream};
use ndarray::Axis;
use pg1_bias::{Pg1, Pg1Fit};
use sim::{Design, Invented, Pg1Population};

fn invented() -> Invented {
    Design::new(40, 5).unwrap().pg1(&Pg1Population::default(), &mut stream(1, 0)).unwrap()
}

fn with_eight_teachers_grades(invented: &Invented) -> Class {
    invented.revealing(invented.class().roster().submissions().take(8)).unwrap()
}

#[test]
fn other_scales_give_the_same_grades_rescaled() {
    let invented = invented();
    let roster = invented.class().roster();
    let scales = Scales::new(Scale::new(1.0, 5.0).unwrap(), Scale::new(0.0, 100.0).unwrap());
    let mut rescaled = Class::builder(scales);
    for review in invented.class().reviews() {
        let stars = 1.0 + 0.4 * review.grade;
        rescaled.review("", &roster.label(review.submission), roster.grader_name(review.grader), stars).unwrap();
    }

    let fit_on_ten = Pg1::default().fit(invented.class(), &Run::new(1)).unwrap();
    let fit_on_hundred = Pg1::default().fit(&rescaled.build().unwrap(), &Run::new(1)).unwrap();
    for id in roster.submissions() {
        let out_of_ten = fit_on_ten.grades().get(id).unwrap().grade();
        let out_of_hundred = fit_on_hundred.grades().get(id).unwrap().grade();
        assert!((10.0 * out_of_ten - out_of_hundred).abs() < 1.0);
    }
    // Biases and the noise are in the peers' stars.
    let in_points = fit_on_ten.grades().find_bias("hw1", "s01").unwrap();
    let in_stars = fit_on_hundred.grades().find_bias("", "s01").unwrap();
    assert!((in_stars.mean - 0.4 * in_points.mean).abs() < 0.03 && (in_stars.sd / in_points.sd - 0.4).abs() < 0.04);
    assert!((fit_on_hundred.noise_sd("").unwrap() - 0.4).abs() < 0.05);
}

#[test]
fn a_refit_agrees_with_a_fresh_fit() {
    let invented = invented();
    let model = Pg1::default();
    let earlier = model.fit(invented.class(), &Run::new(1)).unwrap();
    let class = with_eight_teachers_grades(&invented);
    let refit = model.refit(&class, &earlier, &Run::new(2)).unwrap();
    let fresh_fit = model.fit(&class, &Run::new(3)).unwrap();

    assert!(refit.grades().warnings().is_empty());
    for id in class.roster().submissions() {
        let refitted = refit.grades().get(id).unwrap();
        let fresh = fresh_fit.grades().get(id).unwrap();
        assert!((refitted.grade() - fresh.grade()).abs() <= 0.12 * fresh.sd());
    }
}

#[test]
fn predictive_intervals_hold_the_observed_reviews() {
    let class = with_eight_teachers_grades(&invented());
    let draws = Pg1::default().draws(&class, &Run::new(1)).unwrap();
    let predicted = draws.predict_reviews(400, &mut stream(1, 1));
    let means = predicted.mean_axis(Axis(0)).unwrap();
    let sds = predicted.std_axis(Axis(0), 1.0);
    for (i, review) in class.reviews().iter().enumerate() {
        assert!((review.grade - means[i]).abs() < 3.0 * sds[i]);
    }
    assert!(sds.iter().all(|sd| (0.8..1.5).contains(sd)), "the noise has deviation 1");
}

#[test]
fn leave_one_out_finds_about_the_entropy_of_the_noise() {
    let invented = invented();
    let class = invented.revealing(invented.class().roster().submissions()).unwrap();
    let log_likelihood = Pg1::default().draws(&class, &Run::new(1)).unwrap().log_likelihood();
    let loo = bayes_core::loo::Loo::of(log_likelihood.view()).unwrap();
    // The other four reviews and the prior leave a bias the variance 1/5, so a review's predictive one is 1.2.
    let expected = -0.5 * (1.0 + (std::f64::consts::TAU * 1.2).ln());
    assert!((loo.elpd / 200.0 - expected).abs() < 0.12, "{}", loo.elpd);
}

#[test]
fn a_watcher_cancels_and_a_short_run_warns() {
    let cancelled = Pg1::default().fit(invented().class(), &Run::new(1).watch(&|done| done < 0.1));
    assert_eq!(cancelled, Err(FitError::Cancelled));
    let mut settings = pg1_bias::Pg1Settings::default();
    settings.nuts = bayes_core::Nuts::new(2, 20, 20);
    let fit = settings.check().unwrap().fit(invented().class(), &Run::new(1)).unwrap();
    assert!(fit.grades().warnings()[0].starts_with("poor convergence"));
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: Pg1Fit = serde_json::from_str(saved).unwrap();
    assert!(loaded.grades().find("hw1", "s1").unwrap().is_teachers());
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}
