//! Simulation-based calibration: for classes drawn from the prior, the truth's rank among the draws is uniform.

use bayes_core::Nuts;
use bayes_core::distributions::{InverseGamma, Normal};
use gradus_core::{Class, Run, Scale, stream};
use pg1_bias::Pg1Settings;
use rand::Rng;
use sim::Design;

const CLASSES: u64 = 1000;
const STUDENTS: usize = 8;
// The paper's prior on the noise's variance is too wide to draw from, so the test has its own.
const NOISE_SHAPE: f64 = 3.0;
const NOISE_SCALE: f64 = 2.0;
/// A truth is ranked among 9 draws, so its rank is from 0 to 9.
const RANKS: usize = 10;
/// One draw in this many is ranked against, so that those are nearly independent.
const THINNING: usize = 10;
/// χ² with 9 degrees of freedom passes this once in a thousand.
const CHI_SQUARED_LIMIT: f64 = 27.9;

/// How many of the draws lie below the truth, for one value of each kind.
struct Ranks {
    grade: usize,
    bias: usize,
    noise: usize,
}

/// Draws one class and fits it. Its biases have this standard deviation, where the model's prior has 1.
fn ranks_in_class(seed: u64, bias_sd: f64) -> Ranks {
    let mut rng = stream(seed, 0);
    let noise_variance: f64 = rng.sample(InverseGamma::new(NOISE_SHAPE, NOISE_SCALE).unwrap());
    let true_grades: Vec<f64> = (0..STUDENTS).map(|_| rng.sample(Normal::new(5.0, 10.0).unwrap())).collect();
    let biases: Vec<f64> = (0..STUDENTS).map(|_| rng.sample(Normal::new(0.0, bias_sd).unwrap())).collect();
    let mut class = Class::builder(Scale::TEN.open());
    for (author, grader) in Design::new(STUDENTS, 3).unwrap().allocate(&mut rng) {
        let grade = rng.sample(Normal::new(true_grades[author] + biases[grader], noise_variance.sqrt()).unwrap());
        class.review("", &author.to_string(), &grader.to_string(), grade).unwrap();
    }
    class.teacher_grade("", "7", true_grades[7]).unwrap();

    let mut settings = Pg1Settings::default();
    settings.noise_shape = NOISE_SHAPE;
    settings.noise_scale = NOISE_SCALE;
    settings.nuts = Nuts::new(1, 150, (RANKS - 1) * THINNING);
    let draws = settings.check().unwrap().draws(&class.build().unwrap(), &Run::new(seed)).unwrap();
    let rank = |name: &str, truth: f64| {
        let values = draws.posterior().get(name).unwrap();
        values.iter().step_by(THINNING).filter(|&&value| value < truth).count()
    };
    Ranks { grade: rank("s[0]", true_grades[0]), bias: rank("b[1]", biases[1]), noise: rank("sigma2", noise_variance) }
}

fn ranks_in_all_classes(bias_sd: f64) -> Vec<Ranks> {
    (0..CLASSES).map(|seed| ranks_in_class(seed, bias_sd)).collect()
}

/// Pearson's χ² of one rank a class, against the uniform distribution.
fn chi_squared(ranks: impl Iterator<Item = usize>) -> f64 {
    let mut counts = [0.0_f64; RANKS];
    for rank in ranks {
        counts[rank] += 1.0;
    }
    let expected = CLASSES as f64 / RANKS as f64;
    counts.iter().map(|count| (count - expected).powi(2) / expected).sum()
}

#[test]
fn ranks_are_uniform() {
    let classes = ranks_in_all_classes(1.0);
    let statistics = [
        chi_squared(classes.iter().map(|ranks| ranks.grade)),
        chi_squared(classes.iter().map(|ranks| ranks.bias)),
        chi_squared(classes.iter().map(|ranks| ranks.noise)),
    ];
    assert!(statistics.iter().all(|&statistic| statistic < CHI_SQUARED_LIMIT), "{statistics:?}");
}

#[test]
fn a_wrong_prior_would_be_noticed() {
    let classes = ranks_in_all_classes(1.5);
    assert!(chi_squared(classes.iter().map(|ranks| ranks.bias)) > CHI_SQUARED_LIMIT);
}
