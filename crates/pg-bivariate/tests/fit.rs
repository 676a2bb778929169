//! What each form makes of a whole class.

use bayes_core::Nuts;
use gradus_core::{Class, Fit, FitError, Model, Run, Scale, stream};
use pg_bivariate::{Bivariate, BivariateFit, BivariateSettings, Form};
use sim::{BivariatePopulation, Design, Invented};

fn model(form: Form) -> Bivariate {
    let mut settings = BivariateSettings::default();
    (settings.form, settings.nuts) = (form, Nuts::new(2, 300, 400));
    settings.check().unwrap()
}

fn invented() -> Invented {
    Design::new(30, 5).unwrap().bivariate(&BivariatePopulation::default(), &mut stream(1, 0)).unwrap()
}

#[test]
fn the_repairs_predict_and_the_papers_form_huddles() {
    let invented = invented();
    let class = invented.revealing(invented.class().roster().submissions().take(6)).unwrap();
    let [paper, repaired, pooled] = [Form::Paper, Form::Repaired, Form::Pooled].map(|form| {
        let fit = model(form).fit(&class, &Run::new(1)).unwrap();
        invented.errors(fit.grades()).unwrap().rmse_unknown.unwrap()
    });
    // The true grades have deviation 2.
    assert!(paper > 1.5 && repaired < 1.2 && pooled < 1.2, "{paper} {repaired} {pooled}");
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
    for (submission, grade) in ["a", "b", "c", "d", "e"].into_iter().zip([2.0, 4.0, 5.0, 7.0, 9.0]) {
        class.review("", submission, "careful", grade).unwrap();
        class.review("", submission, "lazy", 10.0).unwrap();
        class.teacher_grade("", submission, grade.max(3.0)).unwrap();
    }
    let class = class.build().unwrap();
    let draws = model(Form::Repaired).draws(&class, &Run::new(1)).unwrap();
    assert!(draws.posterior().get("sigma[lazy]").unwrap().iter().all(|&sigma| sigma >= 12_f64.sqrt().recip()));
    let predicted = draws.predict_reviews(500, &mut stream(1, 0)).mean_axis(ndarray::Axis(0)).unwrap();
    assert!((predicted[0] - 5.4).abs() < 1.0 && (predicted[1] - 10.0).abs() < 0.2, "{predicted}");
}

#[test]
fn too_many_pairs_are_refused_before_sampling() {
    let mut class = Class::builder(Scale::TEN);
    (0..1500).for_each(|grader| class.review("", "a", &grader.to_string(), 5.0).unwrap());
    assert!(matches!(Bivariate::default().fit(&class.build().unwrap(), &Run::new(1)), Err(FitError::Unsuited(_))));
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: BivariateFit = serde_json::from_str(saved).unwrap();
    assert!(loaded.habits(loaded.grades().roster().grader("s2").unwrap()).unwrap().correlation > 0.0);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}
