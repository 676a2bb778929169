//! Fits the [`Weights`] to many small samples of graded essays, by empirical Bayes.
//!
//! It is EM for a mixture of Gaussian processes, in which each sample comes from one kind of teacher. With r the
//! probability of that kind for a sample, and Kₜ the matrix of one simple kernel, a step is
//!
//! ```text
//! weightₜ ← weightₜ · Σ r αᵀKₜα / s  /  Σ r tr(K⁻¹Kₜ)
//! ```
//!
//! whose fixed points are those of the marginal likelihood, and generalised least squares for the features' weights.

use faer::Mat;
use faer::linalg::solvers::Solve;
use rayon::prelude::*;

use super::comparison::Comparer;
use super::kernel::KernelTerms;
use super::process::{Factorised, Solution, posterior};
use super::stretch;
use super::weights::{TEACHER_KINDS, Teacher, Weights};
use crate::document_frequency::Origin;
use crate::features::Features;
use crate::marks::Marks;
use crate::scorer::Preparation;
use crate::statistics::{Standardiser, ratio_or_zero};
use crate::vector::add_scaled;
use crate::{Error, Essay, Match, Settings};

/// EM stops early, since its last steps fit the sets' own quirks. Chosen by leaving sets out, as are the next two.
const STEPS: usize = 12;
/// How strongly the features' weights are pulled toward their mean, for each set.
const RIDGE: f64 = 6.0;
/// The penalty's diagonal, where 1 would leave the mean weight free and the equations singular.
const RIDGE_DIAGONAL: f64 = 1.01;
/// Each kind of teacher starts with this many sets' worth of probability, which keeps one that these sets do not need.
const PRIOR_SETS_PER_KIND: f64 = 0.5;
/// No kernel's weight falls under this, so that enough scored essays can bring any of them in.
const MIN_KERNEL_WEIGHT: f64 = 0.004;
/// The least noise. Without it, a set in which short answers are sure zeros would have every grade taken as exact.
const MIN_NOISE: f64 = 0.08;
/// The spreads that are tried, as multiples of the teacher's.
const SPREADS: [f64; 6] = [0.94, 0.98, 1.02, 1.06, 1.1, 1.14];
/// The least spread is taken whose kappa is this near the best, since a wider one gives fewer grades exactly right.
const KAPPA_TOLERANCE: f64 = 0.002;

/// A few dozen graded essays of one task, compared with each other as a scorer would compare them.
pub struct Sample {
    z_scores: Vec<Features>,
    /// Each essay's with each essay.
    terms: Vec<Vec<KernelTerms>>,
    grades: Vec<f64>,
    targets: Vec<f64>,
    marks: Marks,
}

/// A sample under each kind of teacher.
struct Explained {
    probabilities: Vec<f64>,
    fits: Vec<Factorised>,
}

/// The sums behind one step, for one kind of teacher.
#[derive(Clone)]
struct Sums {
    probability: f64,
    /// Σ r αᵀKₜα / s
    explained: [f64; KernelTerms::LEN],
    /// Σ r tr(K⁻¹Kₜ)
    expected: [f64; KernelTerms::LEN],
    /// Σ r ZᵀK⁻¹[Z y] / s
    normal_equations: Mat<f64>,
}

impl Sample {
    /// Takes what [`Scorer::fit`](crate::Scorer::fit) takes.
    ///
    /// # Errors
    /// Those of that.
    pub fn new(settings: &Settings, material: &str, scored: &[(Essay<'_>, f64)]) -> Result<Self, Error> {
        let Preparation { material, training, marks, .. } = Preparation::new(settings, material, scored)?;
        let comparer = Comparer::new(settings, &material, &training.essays)?;
        let mut terms = Vec::new();
        for (index, words) in training.essays.iter().enumerate() {
            terms.push(
                comparer.compare(&material, words, Origin::Scored, 0, settings.encoder.as_deref())?.into_row(index),
            );
        }
        let standardiser = Standardiser::fit(&training.grades);
        let targets = training.grades.iter().map(|&grade| standardiser.z_score(grade)).collect();
        Ok(Self {
            z_scores: comparer.scored_z_scores().copied().collect(),
            terms,
            grades: training.grades,
            targets,
            marks,
        })
    }

    fn explain(&self, teachers: &[Teacher]) -> Option<Explained> {
        let count = self.targets.len();
        let fit = |teacher: &Teacher| {
            let residual = |(target, z_scores): (&f64, &Features)| target - teacher.prior_mean(z_scores);
            let residuals: Vec<f64> = self.targets.iter().zip(&self.z_scores).map(residual).collect();
            Factorised::new(
                Mat::from_fn(count, count, |row, column| teacher.kernel.covariance(&self.terms[column][row])),
                &residuals,
            )
        };
        let fits: Vec<Factorised> = teachers.iter().map(fit).collect::<Option<_>>()?;
        let ln_evidences: Vec<f64> = fits.iter().map(|fit| fit.ln_evidence).collect();
        Some(Explained { probabilities: posterior(teachers, &ln_evidences), fits })
    }

    fn sums(&self, fit: &Factorised, weight: f64) -> Sums {
        let Solution { inverse_cholesky, alpha, .. } = fit.solve();
        let precision = inverse_cholesky.transpose() * &inverse_cholesky;
        let mut sums = Sums { probability: weight, ..Sums::zero() };
        for (row, all_terms) in self.terms.iter().enumerate() {
            for (column, terms) in all_terms.iter().enumerate() {
                add_scaled(
                    &mut sums.explained,
                    weight * alpha[row] * alpha[column] / fit.common_factor,
                    &terms.to_array(),
                );
                add_scaled(&mut sums.expected, weight * precision[(column, row)], &terms.to_array());
            }
        }
        let value =
            |row: usize, column: usize| self.z_scores[row].to_array().get(column).copied().unwrap_or(self.targets[row]);
        let design = Mat::from_fn(self.targets.len(), Features::LEN + 1, value);
        sums.normal_equations =
            design.subcols(0, Features::LEN).transpose() * precision * &design * (weight / fit.common_factor);
        sums
    }

    /// The kappa of the essays when each is left out, for each of the [`SPREADS`].
    fn kappas(&self, explained: &Explained) -> [f64; SPREADS.len()] {
        let mut leave_one_out = self.targets.clone();
        for (fit, probability) in explained.fits.iter().zip(&explained.probabilities) {
            add_scaled(&mut leave_one_out, -probability, &fit.solve().leave_one_out_errors);
        }
        let Standardiser { mean, sd } = Standardiser::fit(&self.grades);
        SPREADS.map(|spread| {
            let factor = sd * stretch(spread, &leave_one_out);
            let given: Vec<f64> =
                leave_one_out.iter().map(|z_score| self.marks.nearest(mean + factor * z_score)).collect();
            Match::of(&self.grades, &given, self.marks.step).kappa
        })
    }
}

impl Sums {
    fn zero() -> Self {
        let zeros = [0.0; KernelTerms::LEN];
        Self {
            probability: 0.0,
            explained: zeros,
            expected: zeros,
            normal_equations: Mat::zeros(Features::LEN, Features::LEN + 1),
        }
    }

    fn add(&mut self, other: &Self) {
        self.probability += other.probability;
        add_scaled(&mut self.explained, 1.0, &other.explained);
        add_scaled(&mut self.expected, 1.0, &other.expected);
        self.normal_equations += &other.normal_equations;
    }

    /// The teacher after one step. The sums give each of `set_count` sets a weight of 1.
    fn step(&self, teacher: &Teacher, set_count: f64) -> Teacher {
        let mut weights = teacher.kernel.to_array();
        for ((weight, &explained), &expected) in weights.iter_mut().zip(&self.explained).zip(&self.expected) {
            // A kernel that is 0 throughout, as an encoder's is without one, gets no weight.
            *weight = if expected > 0.0 {
                (*weight * ratio_or_zero(explained, expected)).max(MIN_KERNEL_WEIGHT)
            } else {
                0.0
            };
        }
        let mut kernel = KernelTerms::from_array(weights);
        kernel.noise = kernel.noise.max(MIN_NOISE);

        // The penalty is on the differences from the mean weight.
        let penalty = |row: usize, column: usize| {
            RIDGE * set_count * (RIDGE_DIAGONAL * f64::from(row == column) - 1.0 / Features::LEN as f64)
        };
        let left =
            self.normal_equations.subcols(0, Features::LEN) + Mat::from_fn(Features::LEN, Features::LEN, penalty);
        let solution = left.partial_piv_lu().solve(self.normal_equations.subcols(Features::LEN, 1));
        let features = Features::from_array(std::array::from_fn(|feature| solution[(feature, 0)]));
        Teacher {
            probability: (self.probability + PRIOR_SETS_PER_KIND)
                / (set_count + PRIOR_SETS_PER_KIND * TEACHER_KINDS as f64),
            features,
            kernel,
        }
    }
}

/// From one who goes by how much is written to one who goes by what is said.
fn first_guess() -> [Teacher; TEACHER_KINDS] {
    [(0.055, 0.008), (0.038, 0.025), (0.02, 0.05)].map(|(feature_weight, kernel_weight)| Teacher {
        probability: 1.0 / TEACHER_KINDS as f64,
        features: Features::from_array([feature_weight; Features::LEN]),
        kernel: KernelTerms { noise: 0.25, ..KernelTerms::from_array([kernel_weight; KernelTerms::LEN]) },
    })
}

impl Weights {
    /// Fits the constants to samples from several sets of graded essays. Each set counts the same.
    ///
    /// # Errors
    /// There is no sample.
    pub fn fit(sets: &[&[Sample]]) -> Result<Self, Error> {
        let samples: Vec<(&Sample, f64)> =
            sets.iter().flat_map(|set| set.iter().map(|sample| (sample, 1.0 / set.len() as f64))).collect();
        let set_count: f64 = samples.iter().map(|&(_, weight)| weight).sum();
        if samples.is_empty() {
            return Err(Error::TooFewScored(0));
        }

        let mut teachers = first_guess();
        for _ in 0..STEPS {
            let sums_of = |&(sample, weight): &(&Sample, f64)| {
                let Explained { probabilities, fits } = sample.explain(&teachers)?;
                Some(
                    fits.iter()
                        .zip(probabilities)
                        .map(|(fit, probability)| sample.sums(fit, weight * probability))
                        .collect(),
                )
            };
            let by_sample: Vec<Vec<Sums>> = samples.par_iter().filter_map(sums_of).collect();
            for (kind, teacher) in teachers.iter_mut().enumerate() {
                let mut total = Sums::zero();
                by_sample.iter().for_each(|sums| total.add(&sums[kind]));
                *teacher = total.step(teacher, set_count);
            }
        }

        let mut kappas = [0.0; SPREADS.len()];
        for &(sample, weight) in &samples {
            sample
                .explain(&teachers)
                .iter()
                .for_each(|explained| add_scaled(&mut kappas, weight, &sample.kappas(explained)));
        }
        let enough = kappas.into_iter().fold(f64::MIN, f64::max) - KAPPA_TOLERANCE * set_count;
        let least_spread = SPREADS.into_iter().zip(kappas).find(|&(_, kappa)| kappa >= enough);
        Ok(Self { spread: least_spread.map_or(1.0, |(spread, _)| spread), teachers })
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    /// Essays of invented words, graded by their length and a little noise.
    fn sample(seed: u64) -> Sample {
        let mut rng = gradus_core::stream(seed, 0);
        let mut essays = Vec::new();
        for number in 0..30 {
            let length = rng.random_range(10..60);
            let text: String = (0..length).map(|_| format!("w{} ", rng.random_range(0..200))).collect();
            essays.push((number.to_string(), text, f64::from((length + rng.random_range(0..20)) / 15)));
        }
        let scored: Vec<_> = essays.iter().map(|(id, text, grade)| (Essay::new(id, text), *grade)).collect();
        Sample::new(&Settings::default(), "", &scored).unwrap()
    }

    #[test]
    fn fitted_weights_explain_new_samples_better_than_the_first_guess() {
        let samples: Vec<Sample> = (0..12).map(sample).collect();
        let fitted = Weights::fit(&[&samples[..8]]).unwrap();
        let ln_evidence = |teachers: &[Teacher]| -> f64 {
            let best = |sample: &Sample| {
                sample.explain(teachers).unwrap().fits.iter().map(|fit| fit.ln_evidence).fold(f64::MIN, f64::max)
            };
            samples[8..].iter().map(best).sum()
        };
        assert!(ln_evidence(&fitted.teachers) > ln_evidence(&first_guess()));
    }
}
