//! Scales, refits, predictive draws, cancelling and saving.

use gradus_core::{Class, Fit, FitError, Model, Run, Scale, Scales, stream};
use pg1_bias::{Pg1, Pg1Fit};
use sim::{Design, Invented, Pg1Population};

fn invented() -> Invented {
    Design::new(40, 5).unwrap().pg1(&Pg1Population::default(), &mut stream(1, 0)).unwrap()
}

#[test]
fn other_scales_give_the_same_grades_rescaled() {
    let (invented, scales) = (invented(), Scales::new(Scale::new(1.0, 5.0).unwrap(), Scale::new(0.0, 100.0).unwrap()));
    let (roster, mut class) = (invented.class().roster(), Class::builder(scales));
    for review in invented.class().reviews() {
        let (submission, grader) = (roster.label(review.submission), roster.grader_name(review.grader));
        class.review("", &submission, grader, 1.0 + 0.4 * review.grade).unwrap();
    }
    let [a, b] =
        [invented.class(), &class.build().unwrap()].map(|class| Pg1::default().fit(class, &Run::new(1)).unwrap());
    for id in roster.submissions() {
        assert!((10.0 * a.grades().get(id).unwrap().grade() - b.grades().get(id).unwrap().grade()).abs() < 1.0);
    }
}

#[test]
fn a_refit_agrees_with_a_fresh_fit() {
    let (invented, model) = (invented(), Pg1::default());
    let class = invented.revealing(invented.class().roster().submissions().take(8)).unwrap();
    let earlier = model.fit(invented.class(), &Run::new(1)).unwrap();
    let (warm, cold) = (model.refit(&class, &earlier, &Run::new(2)).unwrap(), model.fit(&class, &Run::new(3)).unwrap());
    assert!(warm.grades().warnings().is_empty());
    for id in class.roster().submissions() {
        let (a, b) = (warm.grades().get(id).unwrap(), cold.grades().get(id).unwrap());
        assert!((a.grade() - b.grade()).abs() <= 0.12 * b.sd());
    }
}

#[test]
fn predictive_intervals_hold_the_observed_reviews() {
    let invented = invented();
    let class = invented.revealing(invented.class().roster().submissions().take(8)).unwrap();
    let predicted = Pg1::default().draws(&class, &Run::new(1)).unwrap().predict_reviews(400, &mut stream(1, 1));
    let (mean, sd) = (predicted.mean_axis(ndarray::Axis(0)).unwrap(), predicted.std_axis(ndarray::Axis(0), 1.0));
    assert!(class.reviews().iter().enumerate().all(|(i, review)| (review.grade - mean[i]).abs() < 3.0 * sd[i]));
    assert!(sd.iter().all(|sd| (0.8..1.5).contains(sd)), "the noise has deviation 1");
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
