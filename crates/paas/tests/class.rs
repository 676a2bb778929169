//! PAAS on a whole class.

use gradus_core::{Class, Fit, Model, Run, Scale};
use paas::{Error, Grader, Labels, Paas, PaasFit, PaasSettings, Ties, TrustPath};

const SECONDS_PER_DAY: i64 = 24 * 3600;

/// s1 marks 20 above the teacher, and s2 as s1 does. Nobody else has met s9, who marks on `last_day`.
fn class(last_day: i64) -> Class {
    let mut class = Class::builder(Scale::new(0.0, 100.0).unwrap());
    for (submission, teacher) in [("a", 30.0), ("b", 50.0), ("c", 60.0), ("d", 20.0)] {
        class.teacher_grade("", submission, teacher).unwrap();
        class.timed_review("", submission, "s1", teacher + 20.0, Some(0)).unwrap();
    }
    for (submission, grade) in [("e", 40.0), ("f", 70.0), ("g", 90.0), ("h", 60.0)] {
        class.timed_review("", submission, "s1", grade, Some(0)).unwrap();
        class.timed_review("", submission, "s2", grade, Some(0)).unwrap();
    }
    class.timed_review("", "y", "s2", 81.0, Some(0)).unwrap();
    class.timed_review("", "z", "s9", 90.0, Some(last_day * SECONDS_PER_DAY)).unwrap();
    class.build().unwrap()
}

fn fit(class: &Class) -> PaasFit {
    Paas::default().fit(class, &Run::default()).unwrap()
}

fn trust_in(fit: &PaasFit, student: &str) -> TrustPath {
    let grader = fit.grades().roster().grader(student).unwrap();
    fit.trust_in(grader).unwrap().clone()
}

#[test]
fn a_bias_is_corrected_through_a_path() {
    let fit = fit(&class(0));
    assert_eq!(fit.grades().find("", "y").unwrap().grade(), 60.0);
    assert_eq!(trust_in(&fit, "s2").via, ["s1"]);
}

#[test]
fn with_no_trust_the_interval_is_the_scale_and_a_warning_says_so() {
    let fit = fit(&class(0));
    let stranger = fit.grades().find("", "z").unwrap();
    assert_eq!(stranger.grade(), 90.0);
    assert_eq!(stranger.interval(), (0.0, 100.0));
    assert!(fit.grades().warnings()[0].contains("1 of the submissions"));

    let mut settings = PaasSettings::default();
    settings.ties = Ties::Middle;
    let middle = settings.check().unwrap().fit(&class(0), &Run::default()).unwrap();
    assert_eq!(middle.grades().find("", "z").unwrap().grade(), 50.0);
}

#[test]
fn trust_fades_only_after_the_grace_period() {
    let information = |day| trust_in(&fit(&class(day)), "s1").trust.information();
    assert_eq!(information(7), information(0));
    // After ten grace periods, Δ = 11.
    assert!((information(70) / information(0) - 0.98_f64.powi(11)).abs() < 1e-12);
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: PaasFit = serde_json::from_str(saved).unwrap();
    assert_eq!(loaded.grades().find("", "y").unwrap().grade(), 60.0);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
    let newer = serde_json::from_str::<PaasFit>(&saved.replacen("\"format\":1", "\"format\":2", 1));
    assert!(newer.unwrap_err().to_string().contains("upgrade"));
}

#[test]
fn bad_marks_labels_and_settings_are_refused() {
    let mut classroom = Paas::default().classroom(3).unwrap();
    assert_eq!(classroom.add("a", "s1", 4, None), Err(Error::OffScale(4)));
    classroom.add("a", Grader::Teacher, 3, None).unwrap();
    assert_eq!(classroom.add("a", Grader::Teacher, 2, None), Err(Error::Twice("a".to_owned())));
    assert!(Paas::default().classroom(0).is_err());
    assert!(Labels::new(["good", "Good"]).is_err());
    let mut settings = PaasSettings::default();
    settings.learning_rate = f64::NAN;
    assert!(settings.check().is_err());
}
