//! The model on invented classes, against their truth.

use gradus_core::graders::{Concern, records};
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::Policy;
use gradus_core::{Class, Fit, Grades, Mean, Model, Run, Scale, Scales, SubmissionId, stream};
use pg_linked::{Linked, LinkedFit, LinkedSettings};
use sim::{Design, Invented, Pg1Population, Trouble};

fn invented(students: usize, seed: u64) -> Invented {
    Design::new(students, 4).unwrap().pg1(&Pg1Population::default(), &mut stream(seed, 0)).unwrap()
}

fn grade(model: &impl Model, class: &Class) -> Grades {
    model.fit(class, &Run::default()).unwrap().grades().clone()
}

/// How one predicted grade compares with the truth.
struct Outcome {
    error: f64,
    interval_holds_truth: bool,
}

/// The outcome of each grade that the teacher has not given.
fn outcomes(grades: &Grades, truth: impl Fn(SubmissionId) -> f64) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for id in grades.roster().submissions() {
        let estimate = grades.get(id).unwrap();
        if !estimate.is_teachers() {
            let (low, high) = estimate.interval();
            let interval_holds_truth = (low..=high).contains(&truth(id));
            outcomes.push(Outcome { error: estimate.grade() - truth(id), interval_holds_truth });
        }
    }
    outcomes
}

fn rmse_of(outcomes: &[Outcome]) -> f64 {
    rmse(outcomes.iter().map(|outcome| outcome.error)).unwrap()
}

fn coverage_of(outcomes: &[Outcome]) -> f64 {
    mean(outcomes.iter().map(|outcome| f64::from(outcome.interval_holds_truth))).unwrap()
}

#[test]
fn it_beats_the_mean_with_no_teachers_grade_and_with_eight_students() {
    for (students, known) in [(60, 0), (8, 0), (8, 2)] {
        let mut linked = Vec::new();
        let mut peer_mean = Vec::new();
        for seed in 0..1200 / students as u64 {
            let invented = invented(students, seed);
            let class = invented.revealing(invented.class().roster().submissions().take(known)).unwrap();
            linked.extend(outcomes(&grade(&Linked::default(), &class), |id| invented.truth(id)));
            peer_mean.extend(outcomes(&grade(&Mean, &class), |id| invented.truth(id)));
        }
        assert!(rmse_of(&linked) < rmse_of(&peer_mean), "{students}, {known}: {}", rmse_of(&linked));
        assert!(coverage_of(&linked) > 0.87, "{students}, {known}: {}", coverage_of(&linked));
    }
}

#[test]
fn it_learns_a_teacher_with_another_scale_and_a_narrow_range() {
    let invented = invented(100, 1);
    let roster = invented.class().roster();
    let truth = |id| 55.0 + 4.0 * invented.truth(id);
    let scales = Scales::new(Scale::new(1.0, 5.0).unwrap(), "0..100".parse().unwrap());
    let mut class = Class::builder(scales);
    for review in invented.class().reviews() {
        let stars = 1.0 + 0.4 * review.grade;
        class.review("", &roster.label(review.submission), roster.grader_name(review.grader), stars).unwrap();
    }
    for id in roster.submissions().take(15) {
        class.teacher_grade("", &roster.label(id), truth(id)).unwrap();
    }

    // The teacher's grades have deviation 8, and the peers' mean is 27 off.
    let outcomes = outcomes(&grade(&Linked::default(), &class.build().unwrap()), truth);
    assert!(rmse_of(&outcomes) < 3.5, "{}", rmse_of(&outcomes));
    assert!(coverage_of(&outcomes) > 0.87, "{}", coverage_of(&outcomes));
}

#[test]
fn intervals_stay_honest_when_the_queue_picks_the_teachers_grades() {
    let mut pooled_outcomes = Vec::new();
    for seed in 0..20 {
        let invented = invented(100, seed);
        // A kinder class than its teacher, who is also noisier than any number of reviews could show.
        let truth = |id: SubmissionId| {
            let teacher_noise = 1.2 * ((id.index() as u64 * (seed + 7)) as f64).sin();
            Scale::TEN.clamp(invented.truth(id) - 1.0 + teacher_noise)
        };
        let mut class = invented.class().clone();
        for _ in 0..4 {
            let grades = grade(&Linked::default(), &class);
            for choice in Policy::Auto.choose(&class, &grades, 5, seed) {
                class.set_teacher_grade(choice.submission, Some(truth(choice.submission))).unwrap();
            }
        }
        pooled_outcomes.extend(outcomes(&grade(&Linked::default(), &class), truth));
    }
    let coverage = coverage_of(&pooled_outcomes);
    assert!((0.85..0.95).contains(&coverage), "{coverage}");
}

/// In the first assignment three graders agree on every submission, and `harsh` marks 2 lower. The second has the given
/// reviews, each as (submission, grader, grade).
fn two_assignments(second_reviews: &[(&str, &str, f64)]) -> Class {
    let mut class = Class::builder(Scale::TEN);
    for student in 0..12 {
        for (grader, bias) in [("a", 0.0), ("b", 0.2), ("c", -0.2), ("harsh", -2.0)] {
            class.review("1", &format!("s{student}"), grader, 3.0 + 0.5 * f64::from(student) + bias).unwrap();
        }
    }
    for &(submission, grader, grade) in second_reviews {
        class.review("2", submission, grader, grade).unwrap();
    }
    class.build().unwrap()
}

fn second_grade(grades: &Grades, submission: &str) -> f64 {
    grades.find("2", submission).unwrap().grade()
}

#[test]
fn a_graders_habit_carries_over_and_an_authors_record_only_when_asked() {
    let class = two_assignments(&[("s0", "a", 6.0), ("s11", "a", 6.0), ("s5", "harsh", 6.0), ("s6", "b", 3.0)]);
    let by_default = grade(&Linked::default(), &class);
    assert_eq!(second_grade(&by_default, "s0"), second_grade(&by_default, "s11"));
    assert!(second_grade(&by_default, "s5") > second_grade(&by_default, "s0") + 0.8);

    let mut settings = LinkedSettings::default();
    settings.author_history = true;
    let with_history = grade(&settings.check().unwrap(), &class);
    assert!(second_grade(&with_history, "s11") > second_grade(&with_history, "s0") + 0.2);
}

#[test]
fn a_grader_who_gives_only_zeros_hardly_counts() {
    let mut reviews = Vec::new();
    for (submission, grade) in [("s1", 8.0), ("s2", 6.0), ("s3", 7.0), ("s4", 8.0)] {
        reviews.push((submission, "a", grade));
        reviews.push((submission, "b", grade + 0.3));
    }
    reviews.extend([("s1", "z", 0.0), ("s2", "z", 0.0), ("s3", "z", 0.0)]);
    let grades = grade(&Linked::default(), &two_assignments(&reviews));

    // s1 and s4 differ only in the zero, which takes 2.7 off a mean.
    let cost = second_grade(&grades, "s4") - second_grade(&grades, "s1");
    assert!(cost.abs() < 0.4, "{cost}");
    assert!(grades.notes()[0].starts_with("3 of the reviews"));
}

#[test]
fn colluders_gain_under_half_of_what_the_mean_gives_them_and_the_honest_are_not_flagged() {
    const COALITION: usize = 20;
    let design = Design::new(100, 5).unwrap();
    let class_with = |colluders: usize, seed: u64| {
        design.troubled(&Pg1Population::default(), Trouble::Colluding, colluders, &mut stream(seed, 0)).unwrap()
    };
    let coalition_total = |grades: &Grades| -> f64 {
        grades.roster().submissions().take(COALITION).map(|id| grades.get(id).unwrap().grade()).sum()
    };

    let mut linked_gain = 0.0;
    let mut peer_mean_gain = 0.0;
    let mut colluders_flagged = 0;
    let mut honest_flagged = 0;
    for seed in 0..10 {
        // A gain is the coalition's total when it colludes, less its total when it is honest.
        for (colluders, sign) in [(0, -1.0), (COALITION, 1.0)] {
            let invented = class_with(colluders, seed);
            let class = invented.class();
            let grades = grade(&Linked::default(), class);
            linked_gain += sign * coalition_total(&grades);
            peer_mean_gain += sign * coalition_total(&grade(&Mean, class));
            for (grader, record) in records(class, &grades).iter().enumerate() {
                if grader < colluders {
                    colluders_flagged +=
                        usize::from(record.flags.iter().any(|flag| flag.concern == Concern::FavoursOwn));
                } else {
                    honest_flagged += usize::from(!record.flags.is_empty());
                }
            }
        }
    }
    assert!(peer_mean_gain > 100.0, "{peer_mean_gain}");
    assert!(linked_gain < 0.5 * peer_mean_gain, "{linked_gain} against {peer_mean_gain}");
    assert!(colluders_flagged >= 20, "{colluders_flagged} of 200 colluders");
    assert!(honest_flagged <= 18, "{honest_flagged} of 1,800 honest graders");
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: LinkedFit = serde_json::from_str(saved).unwrap();
    assert!(loaded.grades().find("hw1", "s1").unwrap().is_teachers());
    assert_eq!(loaded.review_weights().len(), 8);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}

#[test]
fn a_saved_fit_of_format_2_loads_whole() {
    let saved = include_str!("fixtures/fit-v2.json");
    let loaded: LinkedFit = serde_json::from_str(saved).unwrap();
    assert!(saved.contains("temperings") && loaded.grades().find("hw1", "s1").unwrap().is_teachers());
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}
