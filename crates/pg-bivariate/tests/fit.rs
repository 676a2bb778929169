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
    let predicted = draws.predict_reviews(500, &mut stream(1, 0)).mean_axis(ndarray::Axis(0)).unwrap();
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
