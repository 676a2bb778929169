//! What each form makes of a whole class.

use bayes_core::Nuts;
use gradus_core::{Class, Fit, FitError, Model, Run, Scale, stream};
use pg_bivariate::{Bivariate, BivariateFit, BivariateSettings, Form};
use sim::{BivariatePopulation, Design, Invented};

fn model(form: Form) -> Bivariate {
    let mut settings = BivariateSettings::default();
    settings.form = form;
    settings.nuts = Nuts::new(2, 300, 400);
    settings.check().unwrap()
}

fn invented() -> Invented {
    Design::new(30, 5).unwrap().bivariate(&BivariatePopulation::default(), &mut stream(1, 0)).unwrap()
}

#[test]
fn the_repairs_predict_and_the_papers_form_huddles() {
    let invented = invented();
    let class = invented.revealing(invented.class().roster().submissions().take(6)).unwrap();
    let rmse_of = |form| {
        let fit = model(form).fit(&class, &Run::new(1)).unwrap();
        invented.errors(fit.grades()).unwrap().rmse_unknown.unwrap()
    };
    // The true grades have deviation 2.
    let paper_rmse = rmse_of(Form::Paper);
    assert!(paper_rmse > 1.5, "{paper_rmse}");
    for form in [Form::Repaired, Form::Pooled] {
        let rmse = rmse_of(form);
        assert!(rmse < 1.2, "{form:?}: {rmse}");
    }
}

#[test]
fn without_two_different_known_grades_the_papers_form_refuses_and_the_repaired_one_warns() {
    let mut class = invented().class().clone();
    for id in class.roster().submissions().take(3) {
        assert!(matches!(model(Form::Paper).fit(&class, &Run::new(1)), Err(FitError::Unsuited(_))));
        class.set_teacher_grade(id, Some(7.0)).unwrap();
    }
    let fit = model(Form::Repaired).fit(&class, &Run::new(1).rough()).unwrap();
    assert!(fit.grades().warnings().iter().any(|warning| warning.contains("two different")));
}

#[test]
fn rounding_holds_up_the_spread_of_a_grader_who_gives_one_mark() {
    let mut class = Class::builder(Scale::TEN);
    for (submission, grade) in [("a", 2.0), ("b", 4.0), ("c", 5.0), ("d", 7.0), ("e", 9.0_f64)] {
        class.review("", submission, "careful", grade).unwrap();
        class.review("", submission, "lazy", 10.0).unwrap();
        class.teacher_grade("", submission, grade.max(3.0)).unwrap();
    }
    let class = class.build().unwrap();
    let draws = model(Form::Repaired).draws(&class, &Run::new(1)).unwrap();
    let rounding_sd = 12_f64.sqrt().recip();
    assert!(draws.posterior().get("sigma[lazy]").unwrap().iter().all(|&sigma| sigma >= rounding_sd));

    // The first two reviews are the careful grader's, whose mean is 5.4, and the lazy one's.
    let predicted = draws.predict_reviews_of_new_work(500, &mut stream(1, 0)).mean_axis(ndarray::Axis(0)).unwrap();
    assert!((predicted[0] - 5.4).abs() < 1.0, "{predicted}");
    assert!((predicted[1] - 10.0).abs() < 0.2, "{predicted}");
}

#[test]
fn too_many_pairs_are_refused_before_sampling() {
    let mut class = Class::builder(Scale::TEN);
    for grader in 0..1500 {
        class.review("", "a", &grader.to_string(), 5.0).unwrap();
    }
    assert!(matches!(Bivariate::default().fit(&class.build().unwrap(), &Run::new(1)), Err(FitError::Unsuited(_))));
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: BivariateFit = serde_json::from_str(saved).unwrap();
    let grader = loaded.grades().roster().grader("s2").unwrap();
    assert!(loaded.habits(grader).unwrap().correlation > 0.0);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}

/// The mean variance of a submission's reviews, and the slope of the reviews on the true grade.
fn variance_and_slope(invented: &Invented, grades: &[f64]) -> (f64, f64) {
    let grades = ndarray::ArrayView2::from_shape((grades.len() / 5, 5), grades).unwrap();
    let truth: ndarray::Array1<f64> = invented.class().roster().submissions().map(|id| invented.truth(id)).collect();
    let truth = &truth - truth.mean().unwrap();
    let slope = truth.dot(&grades.mean_axis(ndarray::Axis(1)).unwrap()) / truth.dot(&truth);
    (grades.var_axis(ndarray::Axis(1), 1.0).mean().unwrap(), slope)
}

#[test]
fn predicted_reviews_follow_their_submission_unless_they_are_of_new_work() {
    let invented = Design::new(40, 5).unwrap().bivariate(&BivariatePopulation::default(), &mut stream(1, 0)).unwrap();
    let class = invented.revealing(invented.class().roster().submissions().step_by(2)).unwrap();
    let observed: Vec<f64> = class.reviews().iter().map(|review| review.grade).collect();
    let (variance, slope) = variance_and_slope(&invented, &observed);
    let mean_over_sets = |predicted: ndarray::Array2<f64>| {
        let each = predicted.rows().into_iter().map(|set| variance_and_slope(&invented, set.as_slice().unwrap()));
        each.fold((0.0, 0.0), |sum, (variance, slope)| (sum.0 + variance / 100.0, sum.1 + slope / 100.0))
    };
    for form in [Form::Repaired, Form::Pooled] {
        let draws = model(form).draws(&class, &Run::new(1)).unwrap();
        let same_work = mean_over_sets(draws.predict_reviews(100, &mut stream(1, 0)));
        assert!((same_work.1 - slope).abs() < 0.25, "{form:?}: {same_work:?} against {slope}");
        let new_work = mean_over_sets(draws.predict_reviews_of_new_work(100, &mut stream(1, 0)));
        assert!(new_work.0 > 1.2 * same_work.0 && new_work.1 < 0.3, "{form:?}: {new_work:?}");
        // The repaired form learns each correlation from five reviews, so its flat prior holds them too low.
        assert!(form == Form::Repaired || (same_work.0 / variance - 1.0).abs() < 0.25, "{same_work:?}, not {variance}");
    }
}

/// Four graders of eight submissions, on 0..100. The last never meets the first.
fn percent_class(names: [&str; 4]) -> Class {
    let mut class = Class::builder(Scale::new(0.0, 100.0).unwrap());
    for (index, grade) in [20.0, 75.0, 42.0, 61.0, 33.0, 80.0, 55.0, 47.0_f64].into_iter().enumerate() {
        let submission = format!("e{index}");
        class.teacher_grade("", &submission, grade).unwrap();
        for (grader, bias) in [(if index < 4 { 0 } else { 3 }, 0.0), (1, 15.0), (2, -15.0)] {
            let noise = 4.0 * ((3 * index + grader) as f64).sin();
            class.review("", &submission, names[grader], grade + bias + noise).unwrap();
        }
    }
    class.build().unwrap()
}

#[test]
fn graders_come_with_intervals_in_the_classs_units_and_a_labelled_matrix() {
    let fit = model(Form::Repaired).fit(&percent_class(["a", "kind", "harsh", "d"]), &Run::new(1)).unwrap();
    let kind = fit.find_grader("", "kind").unwrap();
    // The teacher's grades have the mean 51.6 and the deviation 20.5.
    assert!(kind.mean.holds(66.6) && kind.bias.holds(15.0) && kind.bias.low > 0.0, "{kind:?}");
    assert!((12.0..30.0).contains(&kind.spread.mean) && kind.correlation.low > 0.7, "{kind:?}");
    assert!(fit.find_grader("", "nobody").is_none() && fit.find_grader("week 9", "kind").is_none());

    let correlations = fit.correlations().unwrap();
    assert_eq!(correlations.labels, ["a", "d", "harsh", "kind", "teacher"]);
    assert_eq!(correlations.get("teacher", "kind"), Some(kind.correlation.mean));
    assert!(correlations.get("harsh", "kind") > Some(0.8) && correlations.get("a", "d").is_none());
    let loaded: BivariateFit = serde_json::from_str(&serde_json::to_string(&fit).unwrap()).unwrap();
    assert_eq!(loaded, fit);
}

#[test]
fn no_students_name_hides_another_value() {
    let class = percent_class(["a:b", "teacher", "a", "b:teacher"]);
    let draws = model(Form::Repaired).draws(&class, &Run::new(1)).unwrap();
    let mean = |name: &str| draws.posterior().summary(name).unwrap().mean;
    assert!((mean("mu[teacher (2)]") - mean("mu[teacher]") - 1.5).abs() < 0.5);
}

#[test]
fn a_refit_converges_whether_it_has_a_few_more_grades_or_the_first_ones() {
    let steps = invented().reveal(&model(Form::Repaired), sim::Chooser::Oracle, &[0, 2, 10, 12], 1).unwrap();
    assert!(steps.iter().all(|step| step.convergence.unwrap().max_rhat < 1.06), "{steps:?}");
}

#[test]
fn a_saved_fit_with_intervals_and_directions_loads_whole() {
    let saved = include_str!("fixtures/fit-v1-intervals.json");
    let loaded: BivariateFit = serde_json::from_str(saved).unwrap();
    assert!(loaded.find_grader("", "kind").unwrap().bias.low > 0.0);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}
