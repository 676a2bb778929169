//! Allocations, invented classes and the reveal loop.

use std::collections::HashSet;

use gradus_core::measures::{mean, mean_and_sd};
use gradus_core::queue::Policy;
use gradus_core::{Mean, Scale, stream};
use proptest::prelude::*;
use sim::{BivariatePopulation, Chooser, Design, Invented, PaasPopulation, Pg1Population, Reading};

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn allocations_are_balanced_with_no_own_work_and_no_repeat(seed: u64, reviews in 1_usize..8, spare in 1_usize..30) {
        let students = reviews + spare;
        let pairs = Design::new(students, reviews).unwrap().allocate(&mut stream(seed, 0));
        prop_assert_eq!(pairs.iter().filter(|(author, grader)| author != grader).collect::<HashSet<_>>().len(), students * reviews);
        for student in 0..students {
            prop_assert_eq!(pairs.iter().filter(|pair| pair.0 == student).count(), reviews);
            prop_assert_eq!(pairs.iter().filter(|pair| pair.1 == student).count(), reviews);
        }
    }
}

#[test]
fn graders_seldom_meet_twice() {
    let pairs = Design::new(500, 5).unwrap().allocate(&mut stream(1, 0));
    let met: HashSet<_> =
        pairs.chunks(5).flat_map(|c| c.iter().flat_map(move |a| c.iter().map(move |b| (a.1, b.1)))).collect();
    // Of 10,000 ordered meetings and 500 with oneself; on a ring there would be 4,500.
    assert!(met.len() > 10_200, "{}", met.len());
    assert!(Design::new(5, 5).is_err() && Design::new(usize::MAX, 2).is_err());
}

fn gaps(invented: &Invented) -> impl Iterator<Item = f64> + Clone {
    invented.class().reviews().iter().map(|review| review.grade - invented.truth(review.submission))
}

#[test]
fn each_population_has_its_moments() {
    let (design, rng) = (Design::new(5000, 5).unwrap(), &mut stream(1, 0));
    let (mut pg1, mut bivariate, mut paas) = <(Pg1Population, BivariatePopulation, PaasPopulation)>::default();
    (pg1.scale, bivariate.scale) = (Scale::TEN.open(), Scale::TEN.open());
    (bivariate.ln_spread_sd, bivariate.correlations, paas.largest_habit) = (0.0, (0.75, 0.75), 0);
    // Variances: bias 1 + noise 1; and means 1 + 2·4·(1 − ρ).
    for (invented, variance) in [(design.pg1(&pg1, rng), 2.0_f64), (design.bivariate(&bivariate, rng), 3.0)] {
        let (centre, sd) = mean_and_sd(gaps(&invented.unwrap())).unwrap();
        assert!(centre.abs() < 0.06 && (sd - variance.sqrt()).abs() < 0.05, "{centre} {sd}");
    }
    let exact = mean(gaps(&design.paas(&paas, rng).unwrap()).map(|gap| f64::from(gap == 0.0))).unwrap();
    assert!((exact - (0.75 + 0.25 / 11.0)).abs() < 0.015);
}

#[test]
fn the_readings_differ_in_who_reviews_whom() {
    for (reading, parts) in [(Reading::Split, 2), (Reading::Mixed, 1)] {
        let invented = Design::new(200, 5).unwrap().half_accurate(reading, 3, &mut stream(1, 0)).unwrap();
        let exact = |accurate: bool| {
            let reviews = invented.class().reviews().iter().zip(gaps(&invented));
            mean(reviews.filter(|(r, _)| (r.grader.index() < 100) == accurate).map(|(_, gap)| f64::from(gap == 0.0)))
                .unwrap()
        };
        assert_eq!((invented.class().parts(), exact(true)), (parts, 1.0));
        assert!((exact(false) - 0.25).abs() < 0.07);
    }
}

#[test]
fn the_oracle_takes_the_largest_errors_and_all_curves_end_at_zero() {
    let invented = Design::new(30, 4).unwrap().pg1(&Pg1Population::default(), &mut stream(1, 0)).unwrap();
    let class = invented.class();
    let error = |id| mean(class.reviews_of(id).iter().map(|review| review.grade)).unwrap() - invented.truth(id);
    let mut squares: Vec<f64> = class.roster().submissions().map(|id| error(id).powi(2)).collect();
    squares.sort_by(f64::total_cmp);
    let least = (squares[..20].iter().sum::<f64>() / 30.0).sqrt();
    for chooser in [Chooser::Oracle, Chooser::Policy(Policy::Random), Chooser::Policy(Policy::Entropy)] {
        let steps = invented.reveal(&Mean, chooser, &[0, 10, 99], 1).unwrap();
        let (middle, last) = (steps[1].errors.unwrap(), steps[2].errors.unwrap());
        assert_eq!((middle.rmse - least).abs() < 1e-9, chooser == Chooser::Oracle);
        assert!((middle.rmse_unknown.unwrap() - middle.rmse * 1.5_f64.sqrt()).abs() < 1e-9);
        assert_eq!((steps[2].known, last.rmse, last.rmse_unknown), (30, 0.0, None));
    }
}
