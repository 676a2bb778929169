//! Criteria and the staff's offsets, on invented records whose truth is known.

use gradus_core::records::{Criterion, Points, Review, StaffGrade};
use gradus_core::{Records, Run, Scale, stream};
use gradus_grade::{Results, Settings, grade};
use rand::Rng;

fn graded(records: &Records) -> Results {
    grade(records, &Settings::default(), &Run::new(1)).unwrap()
}

/// Points on two criteria, of 1..3 and 0..10, from which `total` makes each review's grade on 0..80.
fn by_criterion(total: fn(f64, f64) -> f64) -> Records {
    let mut rng = stream(2, 0);
    let mut records = Records::default();
    let week = records.assignment_mut("week");
    week.scales = Some(Scale::new(0.0, 80.0).unwrap().into());
    for (name, range) in [("Aim", "1..3"), ("Style", "0..10")] {
        week.rubric.push(Criterion::new(name));
        week.rubric.last_mut().unwrap().scale = range.parse().ok();
    }
    for (student, gap) in (0..30).flat_map(|student| [(student, 1), (student, 4)]) {
        let aim = f64::from(rng.random_range(1..=3));
        let style = f64::from(rng.random_range(0..=10));
        let mut review = Review::new(format!("s{}", (student + gap) % 30), Some(total(aim, style)));
        review.points = [Points::new("Aim", Some(aim)), Points::new("Style", Some(style))].into();
        week.submission_mut(format!("s{student}")).set_review(review);
    }
    records
}

#[test]
fn a_platforms_way_of_adding_up_is_found_and_the_parts_make_the_grade() {
    let totals: [fn(f64, f64) -> f64; 3] = [
        |aim, style| aim + style,
        |aim, style| 80.0 * (aim + style - 1.0) / 12.0,
        |aim, style| 20.0 * (aim - 1.0) + 4.0 * style,
    ];
    for total in totals {
        let results = graded(&by_criterion(total));
        for work in results.assignments()[0].iter() {
            let [aim, style] = &work.criteria()[..] else { panic!("there are two criteria") };
            let given = work.submission.given.unwrap().value;
            assert!(
                (aim.part + style.part - given).abs() < 1e-6 && (total(aim.points, style.points) - given).abs() < 1e-6
            );
            assert!(aim.interval.0 <= aim.part && aim.part <= aim.interval.1);
        }
    }
    assert!(graded(&by_criterion(|aim, style| aim * style)).assignments()[0].criteria().is_empty());
}

#[test]
fn nine_in_ten_of_the_offsets_intervals_hold() {
    let offsets = [("a", -0.08), ("b", 0.02), ("c", 0.06)];
    let mut held = 0;
    for seed in 0..60 {
        let mut rng = stream(seed, 0);
        let mut records = Records::default();
        let week = records.assignment_mut("week");
        week.scales = Some(Scale::TEN.into());
        for (student, (marker, offset)) in offsets.into_iter().cycle().take(45).enumerate() {
            let worth = rng.random_range(3.0..7.0);
            let work = week.submission_mut(format!("s{student}"));
            work.set_review(Review::new(format!("s{}", student + 1), Some(worth + rng.random_range(-1.5..1.5))));
            let mut staff_grade = StaffGrade::new(worth + 10.0 * offset + rng.random_range(-1.0..1.0));
            staff_grade.grader = Some(marker.into());
            work.staff_grade = Some(staff_grade.into());
        }
        let results = graded(&records);
        let pairs = results.markers().iter().zip(offsets);
        held += pairs.filter(|(marker, (_, offset))| (marker.interval.0..marker.interval.1).contains(offset)).count();
    }
    assert!((150..=174).contains(&held), "{held} of 180");
}
