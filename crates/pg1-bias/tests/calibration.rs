//! Simulation-based calibration: for classes drawn from the prior, the truth's rank among the draws is uniform.

use bayes_core::Nuts;
use bayes_core::distributions::{InverseGamma, Normal};
use gradus_core::{Class, Run, Scale, stream};
use pg1_bias::Pg1Settings;
use rand::Rng;
use sim::Design;

const CLASSES: u64 = 1000;
const STUDENTS: usize = 8;

/// The ranks, from 0 to 9, of a grade, a bias and the noise. The classes' biases have this deviation; the model's, 1.
fn ranks(seed: u64, bias_sd: f64) -> [usize; 3] {
    let mut settings = Pg1Settings::default();
    // The paper's prior on the noise is too wide to draw from.
    (settings.noise_shape, settings.noise_scale, settings.nuts) = (3.0, 2.0, Nuts::new(1, 150, 90));
    let mut rng = stream(seed, 0);
    let noise: f64 = rng.sample(InverseGamma::new(3.0, 2.0).unwrap());
    let s: Vec<f64> = (0..STUDENTS).map(|_| rng.sample(Normal::new(5.0, 10.0).unwrap())).collect();
    let b: Vec<f64> = (0..STUDENTS).map(|_| rng.sample(Normal::new(0.0, bias_sd).unwrap())).collect();
    let mut class = Class::builder(Scale::TEN.open());
    for (u, v) in Design::new(STUDENTS, 3).unwrap().allocate(&mut rng) {
        let grade = rng.sample(Normal::new(s[u] + b[v], noise.sqrt()).unwrap());
        class.review("", &u.to_string(), &v.to_string(), grade).unwrap();
    }
    class.teacher_grade("", "7", s[7]).unwrap();
    let draws = settings.check().unwrap().draws(&class.build().unwrap(), &Run::new(seed)).unwrap();
    [("s[0]", s[0]), ("b[1]", b[1]), ("sigma2", noise)]
        .map(|(name, truth)| draws.posterior().get(name).unwrap().iter().step_by(10).filter(|&&x| x < truth).count())
}

fn chi_squares(bias_sd: f64) -> [f64; 3] {
    let mut counts = [[0.0; 10]; 3];
    for seed in 0..CLASSES {
        counts.iter_mut().zip(ranks(seed, bias_sd)).for_each(|(counts, rank)| counts[rank] += 1.0);
    }
    let expected = CLASSES as f64 / 10.0;
    counts.map(|counts| counts.iter().map(|count| (count - expected).powi(2) / expected).sum())
}

/// χ² with 9 degrees of freedom passes this once in a thousand.
const LIMIT: f64 = 27.9;

#[test]
fn ranks_are_uniform() {
    let statistics = chi_squares(1.0);
    assert!(statistics.iter().all(|&statistic| statistic < LIMIT), "{statistics:?}");
}

#[test]
fn a_wrong_prior_would_be_noticed() {
    assert!(chi_squares(1.5)[1] > LIMIT);
}
