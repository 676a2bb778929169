//! Held-out evaluation, the queue and the graders' records, on classes small enough to work out by hand.

use gradus_core::evaluate::{HeldOut, Verdict};
use gradus_core::graders::{Concern, records};
use gradus_core::queue::{Policy, forecast};
use gradus_core::{Class, Estimate, FitError, Grades, Mean, Model, Run, Scale, stream};
use rand::Rng;

/// Two peers give work i the marks `peers(i)`, and the teacher grades the first `known` by `teacher(i)`.
fn class(size: u32, known: u32, peers: impl Fn(f64) -> [f64; 2], teacher: impl Fn(f64) -> f64) -> Class {
    let mut class = Class::builder(Scale::TEN);
    for i in 0..size {
        let name = format!("s{i:03}");
        ["a", "b"].into_iter().zip(peers(i.into())).for_each(|(grader, z)| class.review("", &name, grader, z).unwrap());
        (i < known).then(|| class.teacher_grade("", &name, teacher(i.into())).unwrap());
    }
    class.build().unwrap()
}

/// Gives everyone the mean of the teacher's grades that it sees, and is sure of it.
struct Level;

impl Model for Level {
    type Fit = Grades;

    fn fit(&self, class: &Class, _: &Run<'_>) -> Result<Grades, FitError> {
        let level = gradus_core::measures::mean(class.anchors().filter_map(|id| class.teacher_share(id)));
        Ok(Grades::new(class, |_, scale| Some(Estimate::normal(scale, level?, 1e-6))))
    }
}

fn held_out(model: &impl Model, class: &Class) -> HeldOut {
    HeldOut::of(model, class, &Run::new(1), usize::MAX).unwrap()
}

#[test]
fn a_model_never_sees_the_grade_that_it_is_tested_on() {
    // Left out, each of 0..10 is 10/9 as far from the mean of the rest as from the mean of all.
    let score = held_out(&Level, &class(20, 10, |_| [5.0; 2], |i| i)).score().unwrap();
    assert!((score.rmse - 8.25_f64.sqrt() / 9.0).abs() < 1e-12 && (score.mae - 2.5 / 9.0).abs() < 1e-12);
    assert_eq!((score.count, score.coverage), (10, 0.0));
}

#[test]
fn widening_makes_an_overconfident_model_honest() {
    let normal = |i: f64| 2.0 + (0..6).map(|k| stream(i as u64, k).random::<f64>()).sum::<f64>();
    let class = class(401, 400, |_| [5.0; 2], normal);
    let held_out = held_out(&Level, &class);
    assert!((0.86..0.94).contains(&held_out.widened().score().unwrap().coverage));
    let grades = held_out.widen(Level.fit(&class, &Run::new(1)).unwrap());
    // Six uniform values have variance ½.
    assert!((grades.find("", "s400").unwrap().sd() / 0.5_f64.sqrt() - 1.0).abs() < 0.1);
    assert_eq!(grades.find("", "s000").unwrap().interval(), (normal(0.0), normal(0.0)));
}

#[test]
fn the_verdict_follows_the_evidence() {
    let verdict = |class: Class| Verdict::new(&class, &held_out(&Level, &class), &held_out(&Mean, &class)).to_string();
    let wobble = |i: f64| 5.0 + i.sin();
    assert!(verdict(class(30, 4, |_| [9.0; 2], wobble)).contains("grade 6 more"));
    assert!(verdict(class(30, 20, |_| [9.0; 2], wobble)).contains("clearly closer than the peer mean"));
    assert!(verdict(class(30, 20, |i| [wobble(i) + 0.1; 2], wobble)).contains("clearly worse"));
    let level = verdict(class(30, 20, |i| [wobble(i) + (2.0 * i).cos(); 2], wobble));
    assert!(level.contains("too close to call, but its 90% intervals held only 0%"), "{level}");
}

#[test]
fn policies_rank_as_they_say_and_the_default_draws_every_fifth_by_lot() {
    let class = class(20, 2, |i| [3.0 + 0.1 * i, 3.0 + 0.3 * i], |_| 3.0);
    let grades = Mean.fit(&class, &Run::new(1)).unwrap();
    let places = |policy: Policy, count, seed| -> Vec<usize> {
        policy.choose(&class, &grades, count, seed).iter().map(|choice| choice.submission.index()).collect()
    };
    assert_eq!((places(Policy::Lowest, 3, 1), places(Policy::Disagreement, 3, 1)), (vec![2, 3, 4], vec![19, 18, 17]));
    assert_ne!(places(Policy::Random, 5, 1), places(Policy::Random, 5, 2));
    let choices = Policy::Auto.choose(&class, &grades, 10, 1);
    let by_lot: Vec<usize> = (0..10).filter(|&place| choices[place].reason.contains("by lot")).collect();
    assert_eq!((by_lot, &places(Policy::Auto, 2, 1)), (vec![2, 7], &vec![19, 18]));
    for &(policy, _) in Policy::ALL {
        let mut all = places(policy, usize::MAX, 1);
        all.sort_unstable();
        assert_eq!(all, (2..20).collect::<Vec<_>>());
        let errors = forecast(&class, &grades, &policy.choose(&class, &grades, usize::MAX, 1));
        assert!(errors.windows(2).all(|pair| pair[1] < pair[0]) && errors[18] == 0.0);
    }
}

#[test]
fn each_flag_names_its_grader_and_no_one_else() {
    let mut class = Class::builder(Scale::TEN);
    for work in 0..30_u32 {
        let quality = f64::from(1 + work * 7 % 8);
        for grader in (1..=6).map(|ahead| (work + ahead) % 30).chain((work == 21).then_some(20)) {
            let grade = match (grader, work) {
                (3, _) => 10.0,
                (10, _) => (quality + 5.0) % 10.0,
                (20, 21) | (21, 20) => 10.0,
                _ => quality + 0.5 * f64::from((work + grader) % 3) - 0.5,
            };
            class.review("", &format!("s{work:02}"), &format!("s{grader:02}"), grade).unwrap();
        }
    }
    let class = class.build().unwrap();
    let records = records(&class, &Mean.fit(&class, &Run::new(1)).unwrap());
    let flags: Vec<_> = records.iter().flat_map(|r| r.flags.iter().map(|f| (r.grader.index(), f.concern))).collect();
    let own = Concern::FavoursOwn;
    assert_eq!(flags, [(3, Concern::SameMark), (10, Concern::FarFromEveryone), (20, own), (21, own)]);
    assert!(records[3].flags[0].evidence.starts_with("gave 10 to all 6"));
    // Wilson's interval for 6 of 6 begins at 6/(6 + 1.645²).
    let (honest, lazy) = (&records[0], &records[3]);
    assert!((honest.agreement.unwrap().low - 0.6892).abs() < 1e-4 && honest.mark == Some(1.0));
    assert!(lazy.mark.unwrap() < 0.5 && lazy.bias.low > 0.1 && honest.bias.low < 0.0 && honest.bias.high > 0.0);
}
