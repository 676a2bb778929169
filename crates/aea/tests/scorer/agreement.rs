//! How well the methods agree with the rater, and whether they know it.

use aea::{Match, Method, Scorer, Strength};

use crate::corpus::{Corpus, RatedEssay, fit};

/// How a scorer does on essays that it was not fitted to.
struct Performance {
    kappa: f64,
    /// The share of the intervals that hold the rater's grade.
    coverage: f64,
}

fn performance(scorer: &Scorer, essays: &[RatedEssay]) -> Performance {
    let rater_grades: Vec<f64> = essays.iter().map(|essay| essay.grade).collect();
    let mut suggested_grades = Vec::new();
    let mut covered = 0;
    for essay in essays {
        let suggestion = scorer.grade(&essay.text);
        suggested_grades.push(suggestion.grade.unwrap());
        let (low, high) = suggestion.interval.unwrap();
        covered += usize::from((low..=high).contains(&essay.grade));
    }
    Performance {
        kappa: Match::of(&rater_grades, &suggested_grades, 1.0).kappa,
        coverage: covered as f64 / essays.len() as f64,
    }
}

#[test]
fn every_method_agrees_with_the_rater_and_knows_how_well() {
    let Corpus { material, essays, .. } = Corpus::new(360, 1);
    let (scored, unscored) = essays.split_at(60);
    let with_material = Method::ALL.iter().map(|&method| (method, material.as_str()));
    for (method, material) in with_material.chain([(Method::Auto, "")]) {
        let scorer = fit(method, material, scored).unwrap();
        let Performance { kappa, coverage } = performance(&scorer, unscored);
        let min_kappa = if method == Method::Auto { 0.75 } else { 0.55 };
        assert!(kappa > min_kappa, "{method}: {kappa}");
        let claimed_kappa = scorer.agreement().scorer.kappa;
        assert!((kappa - claimed_kappa).abs() < 0.15, "{method}: {kappa} {claimed_kappa}");
        assert!((0.84..0.98).contains(&coverage), "{method}: {coverage}");
    }
}

#[test]
fn auto_keeps_up_with_lsa_where_the_rater_grades_by_the_material() {
    let lead_of_auto = |seed| {
        let Corpus { long_material, essays, .. } = Corpus::new(270, seed);
        let (scored, unscored) = essays.split_at(70);
        let kappa = |method| performance(&fit(method, &long_material, scored).unwrap(), unscored).kappa;
        kappa(Method::Auto) - kappa(Method::Lsa)
    };
    let leads = [1, 2, 3].map(lead_of_auto);
    assert!(leads.iter().sum::<f64>() / 3.0 > -0.01, "{leads:?}");
}

#[test]
fn a_teacher_who_looks_for_a_word_is_followed_and_one_who_grades_by_lot_is_told() {
    let Corpus { material, mut essays, .. } = Corpus::new(260, 2);
    let wrong_and_right = ["It is caused by the moon's magnetism.", "It is caused by gravity, pulling oceans."];
    for (index, essay) in essays.iter_mut().enumerate() {
        essay.grade = (index % 2) as f64;
        essay.text += wrong_and_right[index % 2];
    }
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    assert!(performance(&scorer, &essays[60..]).kappa > 0.8);
    assert!(scorer.agreement().word_count.kappa < 0.3);

    for (index, essay) in essays.iter_mut().enumerate() {
        essay.grade = (index / 2 % 5) as f64;
    }
    let scorer = fit(Method::Auto, &material, &essays[..60]).unwrap();
    assert_eq!(scorer.agreement().strength(), Strength::TooWeak);
    assert!(scorer.agreement().to_string().contains("too weak to use"));
}
