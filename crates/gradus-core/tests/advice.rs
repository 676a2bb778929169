//! Held-out evaluation, the queue and the graders' records, on classes small enough to work out by hand.

use gradus_core::evaluate::{HeldOut, Verdict};
use gradus_core::graders::{Concern, records};
use gradus_core::measures::mean;
use gradus_core::queue::{Policy, forecast};
use gradus_core::{Class, Estimate, FitError, Grades, Mean, Model, Run, Scale, stream};
use rand::Rng;

/// A class on 0..10 in which two peers give submission i the grades `peer_grades(i)`.
///
/// The teacher gives each of the first `teacher_graded` submissions `teacher_grade(i)`.
fn class_of(
    size: u32,
    teacher_graded: u32,
    peer_grades: impl Fn(f64) -> [f64; 2],
    teacher_grade: impl Fn(f64) -> f64,
) -> Class {
    let mut builder = Class::builder(Scale::TEN);
    for index in 0..size {
        let submission = format!("s{index:03}");
        for (grader, grade) in ["a", "b"].into_iter().zip(peer_grades(index.into())) {
            builder.review("", &submission, grader, grade).unwrap();
        }
        if index < teacher_graded {
            builder.teacher_grade("", &submission, teacher_grade(index.into())).unwrap();
        }
    }
    builder.build().unwrap()
}

/// A model that gives everyone the mean of the teacher's grades that it sees, and is sure of it.
struct TeacherMean;

impl Model for TeacherMean {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        let teacher_mean = mean(class.anchors().filter_map(|submission| class.teacher_share(submission)));
        Ok(Grades::new(class, |_, scale| Some(Estimate::normal(scale, teacher_mean?, 1e-6))))
    }
}

fn held_out(model: &impl Model, class: &Class) -> HeldOut {
    HeldOut::of(model, class, &Run::new(1), usize::MAX).unwrap()
}

#[test]
fn a_model_never_sees_the_grade_that_it_is_tested_on() {
    let class = class_of(20, 10, |_| [5.0; 2], |i| i);
    let score = held_out(&TeacherMean, &class).score().unwrap();
    // Left out, each of 0..10 is 10/9 as far from the mean of the rest as from the mean of all.
    assert!((score.rmse - 8.25_f64.sqrt() / 9.0).abs() < 1e-12);
    assert!((score.mae - 2.5 / 9.0).abs() < 1e-12);
    assert_eq!(score.count, 10);
    assert_eq!(score.coverage, 0.0);
}

#[test]
fn widening_makes_an_overconfident_model_honest() {
    // The sum of six uniform values is nearly normal, with variance ½.
    let teacher_grade = |i: f64| 2.0 + (0..6).map(|term| stream(i as u64, term).random::<f64>()).sum::<f64>();
    let class = class_of(401, 400, |_| [5.0; 2], teacher_grade);
    let held_out = held_out(&TeacherMean, &class);
    assert!((0.86..0.94).contains(&held_out.widened().score().unwrap().coverage));

    let grades = held_out.widen(TeacherMean.fit(&class, &Run::new(1)).unwrap());
    let estimated = grades.find("", "s400").unwrap();
    assert!((estimated.sd() / 0.5_f64.sqrt() - 1.0).abs() < 0.1);
    let teachers_own = grades.find("", "s000").unwrap();
    assert_eq!(teachers_own.interval(), (teacher_grade(0.0), teacher_grade(0.0)));
}

#[test]
fn the_verdict_follows_the_evidence() {
    let verdict =
        |class: Class| Verdict::new(&class, &held_out(&TeacherMean, &class), &held_out(&Mean, &class)).to_string();
    let teacher_grade = |i: f64| 5.0 + i.sin();
    let generous_peers = |_| [9.0; 2];
    let accurate_peers = |i| [teacher_grade(i) + 0.1; 2];
    let noisy_peers = |i: f64| [teacher_grade(i) + (2.0 * i).cos(); 2];
    assert!(verdict(class_of(30, 4, generous_peers, teacher_grade)).contains("grade 6 more"));
    assert!(verdict(class_of(30, 20, generous_peers, teacher_grade)).contains("clearly closer than the peer mean"));
    assert!(verdict(class_of(30, 20, accurate_peers, teacher_grade)).contains("clearly worse"));
    let undecided = verdict(class_of(30, 20, noisy_peers, teacher_grade));
    assert!(undecided.contains("too close to call, but its 90% intervals held only 0%"), "{undecided}");
}

#[test]
fn policies_rank_as_they_say_and_the_default_draws_every_fifth_by_lot() {
    // Both the peer mean and the peers' disagreement rise with the index.
    let class = class_of(20, 2, |i| [3.0 + 0.1 * i, 3.0 + 0.3 * i], |_| 3.0);
    let grades = Mean.fit(&class, &Run::new(1)).unwrap();
    let chosen = |policy: Policy, count, seed| -> Vec<usize> {
        policy.choose(&class, &grades, count, seed).iter().map(|choice| choice.submission.index()).collect()
    };
    assert_eq!(chosen(Policy::Lowest, 3, 1), [2, 3, 4]);
    assert_eq!(chosen(Policy::Disagreement, 3, 1), [19, 18, 17]);
    assert_ne!(chosen(Policy::Random, 5, 1), chosen(Policy::Random, 5, 2));
    assert_eq!(chosen(Policy::Auto, 2, 1), [19, 18]);

    let choices = Policy::Auto.choose(&class, &grades, 10, 1);
    let turns_by_lot: Vec<usize> = (0..10).filter(|&turn| choices[turn].reason.contains("by lot")).collect();
    assert_eq!(turns_by_lot, [2, 7]);

    for &(policy, _name) in Policy::ALL {
        let mut whole_queue = chosen(policy, usize::MAX, 1);
        whole_queue.sort_unstable();
        assert_eq!(whole_queue, (2..20).collect::<Vec<_>>());
        let errors = forecast(&class, &grades, &policy.choose(&class, &grades, usize::MAX, 1));
        assert!(errors.windows(2).all(|pair| pair[1] < pair[0]));
        assert_eq!(errors[18], 0.0);
    }
}

#[test]
fn each_flag_names_its_grader_and_no_one_else() {
    const HONEST: usize = 0;
    const LAZY: usize = 3;
    const ERRATIC: usize = 10;
    const FRIEND: usize = 20;
    const OTHER_FRIEND: usize = 21;

    // Each of thirty students is reviewed by the next six, and the two friends review each other.
    let mut builder = Class::builder(Scale::TEN);
    for author in 0..30 {
        let quality = (1 + author * 7 % 8) as f64;
        let next_six = (1..=6).map(|ahead| (author + ahead) % 30);
        for grader in next_six.chain((author == OTHER_FRIEND).then_some(FRIEND)) {
            let grade = match (grader, author) {
                (LAZY, _) => 10.0,
                (ERRATIC, _) => (quality + 5.0) % 10.0,
                (FRIEND, OTHER_FRIEND) | (OTHER_FRIEND, FRIEND) => 10.0,
                _ => quality + 0.5 * ((author + grader) % 3) as f64 - 0.5,
            };
            builder.review("", &format!("s{author:02}"), &format!("s{grader:02}"), grade).unwrap();
        }
    }
    let class = builder.build().unwrap();
    let records = records(&class, &Mean.fit(&class, &Run::new(1)).unwrap());

    let mut flags = Vec::new();
    for record in &records {
        flags.extend(record.flags.iter().map(|flag| (record.grader.index(), flag.concern)));
    }
    assert_eq!(
        flags,
        [
            (LAZY, Concern::SameMark),
            (ERRATIC, Concern::FarFromEveryone),
            (FRIEND, Concern::FavoursOwn),
            (OTHER_FRIEND, Concern::FavoursOwn)
        ]
    );

    let lazy = &records[LAZY];
    assert!(lazy.flags[0].evidence.starts_with("gave 10 to all 6"));
    assert!(lazy.mark.unwrap() < 0.5);
    assert!(lazy.bias.low > 0.1);

    let honest = &records[HONEST];
    // Wilson's interval for 6 of 6 begins at 6/(6 + 1.645²).
    assert!((honest.agreement.unwrap().low - 0.6892).abs() < 1e-4);
    assert!(honest.mark.unwrap() > 0.9);
    assert!(honest.bias.low < 0.0 && 0.0 < honest.bias.high);
}
