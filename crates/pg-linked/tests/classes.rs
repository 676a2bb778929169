//! The model on invented classes, against their truth.

use gradus_core::graders::{Concern, records};
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::Policy;
use gradus_core::{Class, Fit, Grades, Mean, Model, Run, Scale, Scales, stream};
use pg_linked::{Linked, LinkedFit, LinkedSettings};
use sim::{Design, Invented, Pg1Population, Trouble};

fn invented(students: usize, seed: u64) -> Invented {
    Design::new(students, 4).unwrap().pg1(&Pg1Population::default(), &mut stream(seed, 0)).unwrap()
}

fn grade(model: &impl Model, class: &Class) -> Grades {
    model.fit(class, &Run::default()).unwrap().grades().clone()
}

/// For each grade that the teacher has not given: its error, and whether its interval holds the truth.
fn misses(grades: &Grades, truth: impl Fn(gradus_core::SubmissionId) -> f64) -> Vec<(f64, f64)> {
    let estimates = grades.roster().submissions().map(|id| (grades.get(id).unwrap(), truth(id)));
    let miss = |(e, truth): (&gradus_core::Estimate, f64)| {
        (e.grade() - truth, f64::from((e.interval().0..=e.interval().1).contains(&truth)))
    };
    estimates.filter(|(estimate, _)| !estimate.is_teachers()).map(miss).collect()
}

fn error(misses: &[(f64, f64)]) -> f64 {
    rmse(misses.iter().map(|miss| miss.0)).unwrap()
}

fn coverage(misses: &[(f64, f64)]) -> f64 {
    mean(misses.iter().map(|miss| miss.1)).unwrap()
}

#[test]
fn it_beats_the_mean_with_no_teachers_grade_and_with_eight_students() {
    for (students, known) in [(60, 0), (8, 0), (8, 2)] {
        let [mut ours, mut means] = [Vec::new(), Vec::new()];
        for seed in 0..1200 / students as u64 {
            let invented = invented(students, seed);
            let class = invented.revealing(invented.class().roster().submissions().take(known)).unwrap();
            ours.extend(misses(&grade(&Linked::default(), &class), |id| invented.truth(id)));
            means.extend(misses(&grade(&Mean, &class), |id| invented.truth(id)));
        }
        assert!(error(&ours) < error(&means) && coverage(&ours) > 0.87, "{students}, {known}: {}", error(&ours));
    }
}

#[test]
fn it_learns_a_teacher_with_another_scale_and_a_narrow_range() {
    let (invented, scales) = (invented(100, 1), Scales::new(Scale::new(1.0, 5.0).unwrap(), "0..100".parse().unwrap()));
    let (roster, mut class) = (invented.class().roster(), Class::builder(scales));
    let truth = |id| 55.0 + 4.0 * invented.truth(id);
    for review in invented.class().reviews() {
        let (submission, grader) = (roster.label(review.submission), roster.grader_name(review.grader));
        class.review("", &submission, grader, 1.0 + 0.4 * review.grade).unwrap();
    }
    roster.submissions().take(15).for_each(|id| class.teacher_grade("", &roster.label(id), truth(id)).unwrap());
    // The teacher's grades have deviation 8, and the peers' mean is 27 off.
    let misses = misses(&grade(&Linked::default(), &class.build().unwrap()), truth);
    assert!(error(&misses) < 3.5 && coverage(&misses) > 0.87, "{}", error(&misses));
}

#[test]
fn intervals_stay_honest_when_the_queue_picks_the_teachers_grades() {
    let mut all = Vec::new();
    for seed in 0..20 {
        let (invented, mut shown) = (invented(100, seed), Vec::new());
        // A kinder class than its teacher, who is also noisier than any number of reviews could show.
        let truth = |id: gradus_core::SubmissionId| {
            Scale::TEN.clamp(invented.truth(id) - 1.0 + 1.2 * ((id.index() as u64 * (seed + 7)) as f64).sin())
        };
        let mut class = invented.class().clone();
        for _ in 0..4 {
            shown.extend(Policy::Auto.choose(&class, &grade(&Linked::default(), &class), 5, seed));
            shown.iter().for_each(|c| class.set_teacher_grade(c.submission, Some(truth(c.submission))).unwrap());
        }
        all.extend(misses(&grade(&Linked::default(), &class), truth));
    }
    assert!((0.85..0.95).contains(&coverage(&all)), "{}", coverage(&all));
}

/// In the first assignment three graders agree on every work, and `harsh` marks 2 lower.
fn two_assignments(second: &[(&str, &str, f64)]) -> Class {
    let mut class = Class::builder(Scale::TEN);
    for work in 0..12 {
        for (grader, bias) in [("a", 0.0), ("b", 0.2), ("c", -0.2), ("harsh", -2.0)] {
            class.review("1", &format!("s{work}"), grader, 3.0 + 0.5 * f64::from(work) + bias).unwrap();
        }
    }
    second.iter().for_each(|&(work, grader, grade)| class.review("2", work, grader, grade).unwrap());
    class.build().unwrap()
}

#[test]
fn a_graders_habit_carries_over_and_an_authors_record_only_when_asked() {
    let class = two_assignments(&[("s0", "a", 6.0), ("s11", "a", 6.0), ("s5", "harsh", 6.0), ("s6", "b", 3.0)]);
    let mut settings = LinkedSettings::default();
    settings.author_history = true;
    let [fair, with_history] = [Linked::default(), settings.check().unwrap()].map(|model| grade(&model, &class));
    let second = |grades: &Grades, work| grades.find("2", work).unwrap().grade();
    assert_eq!(second(&fair, "s0"), second(&fair, "s11"));
    assert!(second(&fair, "s5") > second(&fair, "s0") + 0.8);
    assert!(second(&with_history, "s11") > second(&with_history, "s0") + 0.2);
}

#[test]
fn a_grader_who_gives_only_zeros_hardly_counts() {
    let zeros = [("s1", "z", 0.0), ("s2", "z", 0.0), ("s3", "z", 0.0)];
    let honest = [("s1", 8.0), ("s2", 6.0), ("s3", 7.0), ("s4", 8.0)];
    let honest = honest.into_iter().flat_map(|(work, grade)| [(work, "a", grade), (work, "b", grade + 0.3)]);
    let grades = grade(&Linked::default(), &two_assignments(&honest.chain(zeros).collect::<Vec<_>>()));
    let [struck, spared] = ["s1", "s4"].map(|work| grades.find("2", work).unwrap().grade());
    assert!((struck - spared).abs() < 0.1 && grades.notes()[0].starts_with("3 of the reviews"));
}

#[test]
fn colluders_gain_under_half_of_what_the_mean_gives_them_and_the_honest_are_not_flagged() {
    let ([mut ours, mut means], [mut caught, mut wronged]) = ([0.0; 2], [0; 2]);
    for (seed, members, sign) in (0..10).flat_map(|seed| [(seed, 0, -1.0), (seed, 20, 1.0)]) {
        let (design, population) = (Design::new(100, 5).unwrap(), Pg1Population::default());
        let invented = design.troubled(&population, Trouble::Colluding, members, &mut stream(seed, 0)).unwrap();
        let (class, ids) = (invented.class(), invented.class().roster().submissions().take(20));
        let total = |grades: &Grades| sign * ids.clone().map(|id| grades.get(id).unwrap().grade()).sum::<f64>();
        let grades = grade(&Linked::default(), class);
        (ours, means) = (ours + total(&grades), means + total(&grade(&Mean, class)));
        for (index, record) in records(class, &grades).iter().enumerate() {
            caught += usize::from(index < members && record.flags.iter().any(|f| f.concern == Concern::FavoursOwn));
            wronged += usize::from(index >= members && !record.flags.is_empty());
        }
    }
    assert!(means > 100.0 && ours < 0.5 * means, "{ours} against {means}");
    assert!(caught >= 20 && wronged <= 18, "{caught} of 200 colluders, {wronged} of 1,800 others");
}

#[test]
fn a_saved_fit_of_format_1_loads_whole() {
    let saved = include_str!("fixtures/fit-v1.json");
    let loaded: LinkedFit = serde_json::from_str(saved).unwrap();
    assert!(loaded.grades().find("hw1", "s1").unwrap().is_teachers() && loaded.review_weights().len() == 8);
    assert_eq!(serde_json::to_string(&loaded).unwrap(), saved.trim_end());
}
