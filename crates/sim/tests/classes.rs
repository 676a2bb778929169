//! Allocations, invented classes and the reveal loop.

use std::collections::HashSet;

use gradus_core::measures::{mean, mean_and_sd};
use gradus_core::queue::Policy;
use gradus_core::{Mean, Review, Scale, stream};
use proptest::prelude::*;
use sim::{BivariatePopulation, Chooser, Design, Invented, PaasPopulation, Pg1Population, Reading};

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn allocations_are_balanced_with_no_own_work_and_no_repeat(seed: u64, reviews in 1_usize..8, spare in 1_usize..30) {
        let students = reviews + spare;
        let allocation = Design::new(students, reviews).unwrap().allocate(&mut stream(seed, 0));
        let distinct_and_not_own: HashSet<_> = allocation.iter().filter(|(author, grader)| author != grader).collect();
        prop_assert_eq!(distinct_and_not_own.len(), students * reviews);
        for student in 0..students {
            prop_assert_eq!(allocation.iter().filter(|&&(author, _)| author == student).count(), reviews);
            prop_assert_eq!(allocation.iter().filter(|&&(_, grader)| grader == student).count(), reviews);
        }
    }
}

#[test]
fn graders_seldom_meet_twice() {
    let allocation = Design::new(500, 5).unwrap().allocate(&mut stream(1, 0));
    let mut met = HashSet::new();
    for reviews_of_submission in allocation.chunks(5) {
        for (_, first_grader) in reviews_of_submission {
            for (_, second_grader) in reviews_of_submission {
                met.insert((first_grader, second_grader));
            }
        }
    }
    // Of 10,000 ordered meetings and 500 with oneself; on a ring there would be 4,500.
    assert!(met.len() > 10_200, "{}", met.len());
}

#[test]
fn impossible_and_huge_designs_are_refused() {
    assert!(Design::new(5, 5).is_err());
    assert!(Design::new(usize::MAX, 2).is_err());
}

/// The share of these reviews that give exactly the true grade.
fn exact_share<'a>(invented: &Invented, reviews: impl IntoIterator<Item = &'a Review>) -> f64 {
    let is_exact = |review: &Review| review.grade == invented.truth(review.submission);
    mean(reviews.into_iter().map(|review| f64::from(is_exact(review)))).unwrap()
}

fn assert_errors_have_mean_zero_and_variance(invented: &Invented, variance: f64) {
    let errors = invented.class().reviews().iter().map(|review| review.grade - invented.truth(review.submission));
    let (mean_error, sd) = mean_and_sd(errors).unwrap();
    assert!(mean_error.abs() < 0.06, "{mean_error}");
    assert!((sd - variance.sqrt()).abs() < 0.05, "{sd}");
}

#[test]
fn each_population_has_its_moments() {
    let design = Design::new(5000, 5).unwrap();
    let mut rng = stream(1, 0);

    let mut pg1 = Pg1Population::default();
    pg1.scale = Scale::TEN.open();
    // The biases' variance is 1, and so is the noise's.
    assert_errors_have_mean_zero_and_variance(&design.pg1(&pg1, &mut rng).unwrap(), 2.0);

    let mut bivariate = BivariatePopulation::default();
    bivariate.scale = Scale::TEN.open();
    bivariate.ln_spread_sd = 0.0;
    bivariate.correlations = (0.75, 0.75);
    // The means' variance is 1, and the rest is 2·σ²·(1 − ρ) with σ = 2.
    assert_errors_have_mean_zero_and_variance(&design.bivariate(&bivariate, &mut rng).unwrap(), 3.0);

    let mut paas = PaasPopulation::default();
    paas.largest_habit = 0;
    let invented = design.paas(&paas, &mut rng).unwrap();
    // Three reviews in four keep to the habit, and a random one hits one mark in eleven.
    let expected = 0.75 + 0.25 / 11.0;
    assert!((exact_share(&invented, invented.class().reviews()) - expected).abs() < 0.015);
}

#[test]
fn the_readings_differ_in_who_reviews_whom() {
    for (reading, parts) in [(Reading::Split, 2), (Reading::Mixed, 1)] {
        let invented = Design::new(200, 5).unwrap().half_accurate(reading, 3, &mut stream(1, 0)).unwrap();
        assert_eq!(invented.class().parts(), parts);
        let (accurate, random): (Vec<&Review>, Vec<&Review>) =
            invented.class().reviews().iter().partition(|review| review.grader.index() < 100);
        assert_eq!(exact_share(&invented, accurate), 1.0);
        assert!((exact_share(&invented, random) - 0.25).abs() < 0.07);
    }
}

#[test]
fn the_oracle_takes_the_largest_errors_and_all_curves_end_at_zero() {
    let invented = Design::new(30, 4).unwrap().pg1(&Pg1Population::default(), &mut stream(1, 0)).unwrap();
    let class = invented.class();
    let error = |id| mean(class.reviews_of(id).iter().map(|review| review.grade)).unwrap() - invented.truth(id);
    let mut squared_errors: Vec<f64> = class.roster().submissions().map(|id| error(id).powi(2)).collect();
    squared_errors.sort_by(f64::total_cmp);
    let least_rmse_with_ten_known = (squared_errors[..20].iter().sum::<f64>() / 30.0).sqrt();

    for chooser in [Chooser::Oracle, Chooser::Policy(Policy::Random), Chooser::Policy(Policy::Entropy)] {
        let steps = invented.reveal(&Mean, chooser, &[0, 10, 99], 1).unwrap();
        let [_, ten_known, all_known] = steps[..] else { panic!("one step for each count") };

        let errors = ten_known.errors.unwrap();
        assert_eq!((errors.rmse - least_rmse_with_ten_known).abs() < 1e-9, chooser == Chooser::Oracle);
        assert!((errors.rmse_unknown.unwrap() - errors.rmse * f64::sqrt(30.0 / 20.0)).abs() < 1e-9);

        let errors = all_known.errors.unwrap();
        assert_eq!(all_known.known, 30);
        assert_eq!(errors.rmse, 0.0);
        assert_eq!(errors.rmse_unknown, None);
    }
}

#[test]
fn settings_that_mean_nothing_are_refused() {
    let design = Design::new(10, 3).unwrap();
    let pg1_faults: [fn(&mut Pg1Population); 5] = [
        |it| it.noise_sd = -1.0,
        |it| it.bias_sd = -1.0,
        |it| it.grade_sd = f64::NAN,
        |it| it.step = -0.5,
        |it| it.step = f64::NAN,
    ];
    for fault in pg1_faults {
        let mut population = Pg1Population::default();
        fault(&mut population);
        assert!(matches!(design.pg1(&population, &mut stream(1, 0)), Err(sim::Error::Setting(_))));
    }
    let mut population = BivariatePopulation::default();
    population.spread = -2.0;
    assert!(design.bivariate(&population, &mut stream(1, 0)).unwrap_err().to_string().contains("spread"));

    let invented = design.pg1(&Pg1Population::default(), &mut stream(1, 0)).unwrap();
    assert!(invented.reveal(&gradus_core::Mean, sim::Chooser::Oracle, &[0, 5, 3], 1).is_err());
}

#[test]
fn another_classs_grades_have_no_errors_here() {
    use gradus_core::{Mean, Model, Run};
    let invent =
        |students, seed| Design::new(students, 3).unwrap().pg1(&Pg1Population::default(), &mut stream(seed, 0));
    let [own, same_names, larger] = [invent(10, 1), invent(10, 2), invent(12, 1)].map(Result::unwrap);
    let errors_of = |other: &sim::Invented| own.errors(&Mean.fit(other.class(), &Run::new(1)).unwrap());
    assert!(errors_of(&own).is_some() && errors_of(&same_names).is_none() && errors_of(&larger).is_none());
    assert!(own.revealing(larger.class().roster().submissions()).is_err());
}

#[test]
fn each_graders_truth_is_what_many_of_their_reviews_show() {
    let design = Design::new(401, 400).unwrap();
    let (mut pg1, mut bivariate, mut paas) =
        (Pg1Population::default(), BivariatePopulation::default(), PaasPopulation::default());
    pg1.scale = pg1.scale.open();
    bivariate.scale = pg1.scale;
    // On a long scale, few marks are cut at an end.
    paas.top_mark = 100;
    let rng = &mut stream(1, 0);
    for invented in [design.pg1(&pg1, rng), design.bivariate(&bivariate, rng), design.paas(&paas, rng)] {
        let invented = invented.unwrap();
        for grader in invented.class().roster().graders().take(10) {
            let reviews = invented.class().reviews_by(grader);
            let marks: ndarray::Array1<f64> = reviews.clone().map(|review| review.grade).collect();
            let grades: ndarray::Array1<f64> = reviews.map(|review| invented.truth(review.submission)).collect();
            let covariance = (&marks * (&grades - grades.mean().unwrap())).mean().unwrap();
            let truth = invented.true_grader(grader).unwrap();
            assert!(((&marks - &grades).mean().unwrap() - truth.bias).abs() < 0.17 * truth.spread, "{truth:?}");
            assert!((marks.std(0.0) / truth.spread - 1.0).abs() < 0.15, "{truth:?}");
            assert!((covariance / (marks.std(0.0) * grades.std(0.0)) - truth.correlation).abs() < 0.15, "{truth:?}");
        }
    }
}
