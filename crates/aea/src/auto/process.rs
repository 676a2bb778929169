//! Regression by Gaussian processes (Rasmussen and Williams, *Gaussian Processes for Machine Learning*, 2006), one for
//! each kind of teacher, averaged by their posterior probabilities.
//!
//! The residuals y from a prior mean have the covariance s·K, where K is the kernel matrix with the noise on its
//! diagonal. The common factor s has a scaled inverse χ² prior, and is integrated out.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Mat, Par};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::weights::Teacher;
use crate::Error;
use crate::prediction::Predictive;
use crate::vector::{add_scaled, dot};

/// The degrees of freedom of the prior of s, whose scale is 1: how many essays it is worth. Chosen by hand.
const FACTOR_PRIOR_ESSAYS: f64 = 4.0;
/// The posterior probability under which a process is left out. Chosen by hand: it would cost time and change little.
const MIN_POSTERIOR_PROBABILITY: f64 = 1e-3;
/// The scored essays are compared this many at a time, since their terms are 16 times the size of a kernel matrix.
const ESSAYS_AT_A_TIME: usize = 32;

/// A kernel matrix that is factorised, with how well it explains the residuals.
pub(super) struct Factorised {
    /// L in its lower triangle, where K = L Lᵀ.
    cholesky: Mat<f64>,
    /// L⁻¹ y
    whitened: Vec<f64>,
    /// yᵀK⁻¹y and the prior's share, over the degrees of freedom.
    pub common_factor: f64,
    /// The logarithm of the marginal likelihood, up to a constant.
    pub ln_evidence: f64,
}

/// What K⁻¹ gives.
pub(super) struct Solution {
    /// L⁻¹, with zeros above its diagonal.
    pub inverse_cholesky: Mat<f64>,
    /// K⁻¹ y
    pub alpha: Vec<f64>,
    /// Each residual less its prediction from the others: αᵢ / (K⁻¹)ᵢᵢ (Eq. 5.12).
    pub leave_one_out_errors: Vec<f64>,
}

impl Factorised {
    /// Only the lower triangle of K is read. Nothing unless it is positive definite.
    pub fn new(mut covariances: Mat<f64>, residuals: &[f64]) -> Option<Self> {
        let count = residuals.len();
        // One thread, so that no sum depends on how many there are.
        let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(count, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        cholesky_in_place(covariances.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
        let cholesky = covariances;

        let mut whitened = Mat::from_fn(count, 1, |row, _| residuals[row]);
        solve_lower_triangular_in_place(cholesky.as_ref(), whitened.as_mut(), Par::Seq);
        let whitened = whitened.col_as_slice(0).to_vec();
        let sum_of_squares = dot(&whitened, &whitened) + FACTOR_PRIOR_ESSAYS;
        let degrees_of_freedom = count as f64 + FACTOR_PRIOR_ESSAYS;
        let half_ln_determinant: f64 = (0..count).map(|index| cholesky[(index, index)].ln()).sum();
        Some(Self {
            cholesky,
            whitened,
            common_factor: sum_of_squares / degrees_of_freedom,
            ln_evidence: -0.5 * degrees_of_freedom * sum_of_squares.ln() - half_ln_determinant,
        })
    }

    pub fn solve(&self) -> Solution {
        let count = self.whitened.len();
        let mut inverse_cholesky = Mat::zeros(count, count);
        invert_lower_triangular(inverse_cholesky.as_mut(), self.cholesky.as_ref(), Par::Seq);
        let column = |index: usize| inverse_cholesky.col_as_slice(index);
        let alpha: Vec<f64> = (0..count).map(|index| dot(column(index), &self.whitened)).collect();
        let leave_one_out_errors = (0..count).map(|index| alpha[index] / dot(column(index), column(index))).collect();
        Solution { inverse_cholesky, alpha, leave_one_out_errors }
    }
}

/// The posterior probability of each kind of teacher.
pub(super) fn posterior(teachers: &[Teacher], ln_evidences: &[f64]) -> Vec<f64> {
    let highest = ln_evidences.iter().copied().fold(f64::MIN, f64::max);
    let odds_of = |(teacher, ln_evidence): (&Teacher, &f64)| teacher.probability * (ln_evidence - highest).exp();
    let odds: Vec<f64> = teachers.iter().zip(ln_evidences).map(odds_of).collect();
    odds.iter().map(|own| own / odds.iter().sum::<f64>()).collect()
}

/// A Gaussian process that is conditioned on the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member {
    /// Its posterior probability among those that are kept.
    weight: f64,
    teacher: Teacher,
    alpha: Vec<f64>,
    /// The columns of L⁻¹ from the diagonal down. A variance needs no more digits than these have.
    inverse_cholesky: Vec<Vec<f32>>,
    common_factor: f64,
}

impl Member {
    fn predict(&self, essay: &Comparison) -> Predictive {
        let kernel = &self.teacher.kernel;
        let covariances: Vec<f64> = essay.with_scored.iter().map(|terms| kernel.covariance(terms)).collect();
        let mut whitened = vec![0.0_f32; covariances.len()];
        for (index, (column, &covariance)) in self.inverse_cholesky.iter().zip(&covariances).enumerate() {
            whitened[index..].iter_mut().zip(column).for_each(|(sum, entry)| *sum += covariance as f32 * entry);
        }
        let explained_variance: f64 = whitened.iter().map(|&value| f64::from(value).powi(2)).sum();
        let noise_variance = kernel.noise_variance(&essay.with_itself);
        let prior_variance = kernel.covariance(&essay.with_itself) - noise_variance;
        Predictive {
            mean: self.teacher.prior_mean(&essay.z_scores) + dot(&self.alpha, &covariances),
            model_variance: self.common_factor * (prior_variance - explained_variance).max(0.0),
            noise_variance: self.common_factor * noise_variance,
        }
    }
}

/// The processes that explain the scored essays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Committee {
    members: Vec<Member>,
}

pub(super) struct CommitteeFit {
    pub committee: Committee,
    /// Each target as it is predicted from the other ones.
    pub leave_one_out: Vec<f64>,
}

/// The scored essays under one kind of teacher.
#[derive(Clone, Default)]
struct Problem {
    /// The columns of K from the diagonal down. With 3,000 essays, whole matrices of `f64` would not fit in memory.
    covariances: Vec<Vec<f32>>,
    residuals: Vec<f64>,
}

impl Problem {
    fn factorise(&self) -> Result<Factorised, Error> {
        let count = self.residuals.len();
        let entry = |row: usize, column: usize| {
            row.checked_sub(column).map_or(0.0, |below| self.covariances[column][below].into())
        };
        Factorised::new(Mat::from_fn(count, count, entry), &self.residuals).ok_or(Error::TooFewScored(count))
    }
}

impl Committee {
    /// `compare` compares the scored essay with this index with itself and those after it.
    pub fn fit(
        teachers: &[Teacher],
        targets: &[f64],
        compare: impl Fn(usize) -> Result<Comparison, Error> + Sync,
    ) -> Result<CommitteeFit, Error> {
        let count = targets.len();
        let mut problems = vec![Problem::default(); teachers.len()];
        for start in (0..count).step_by(ESSAYS_AT_A_TIME) {
            let indices = start..count.min(start + ESSAYS_AT_A_TIME);
            let comparisons: Vec<Comparison> =
                indices.clone().into_par_iter().map(&compare).collect::<Result<_, _>>()?;
            for (index, comparison) in indices.zip(comparisons) {
                let z_scores = comparison.z_scores;
                let row = comparison.into_row(index);
                for (teacher, problem) in teachers.iter().zip(&mut problems) {
                    problem.residuals.push(targets[index] - teacher.prior_mean(&z_scores));
                    problem
                        .covariances
                        .push(row[index..].iter().map(|terms| teacher.kernel.covariance(terms) as f32).collect());
                }
            }
        }
        Self::of_likely(teachers, problems, targets)
    }

    /// One matrix is factorised at a time, and those that are kept a second time, which saves more memory than it costs
    /// time.
    fn of_likely(teachers: &[Teacher], problems: Vec<Problem>, targets: &[f64]) -> Result<CommitteeFit, Error> {
        let ln_evidences: Vec<f64> =
            problems.iter().map(|problem| Ok(problem.factorise()?.ln_evidence)).collect::<Result<_, Error>>()?;
        let probabilities = posterior(teachers, &ln_evidences);
        tracing::debug!(?probabilities, "the kinds of teacher");
        let all = teachers.iter().zip(problems).zip(probabilities);
        let kept: Vec<_> = all.filter(|&(_, probability)| probability >= MIN_POSTERIOR_PROBABILITY).collect();
        let kept_probability: f64 = kept.iter().map(|&(_, probability)| probability).sum();

        let mut members = Vec::new();
        let mut leave_one_out = targets.to_vec();
        for ((&teacher, problem), probability) in kept {
            let weight = probability / kept_probability;
            let fit = problem.factorise()?;
            let Solution { inverse_cholesky, alpha, leave_one_out_errors } = fit.solve();
            add_scaled(&mut leave_one_out, -weight, &leave_one_out_errors);
            let column = |index: usize| {
                inverse_cholesky.col_as_slice(index)[index..].iter().map(|&entry| entry as f32).collect()
            };
            let inverse_cholesky = (0..targets.len()).map(column).collect();
            members.push(Member { weight, teacher, alpha, inverse_cholesky, common_factor: fit.common_factor });
        }
        Ok(CommitteeFit { committee: Self { members }, leave_one_out })
    }

    pub fn predict(&self, essay: &Comparison) -> Predictive {
        Predictive::mixture(
            &self.members.iter().map(|member| (member.weight, member.predict(essay))).collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::auto::kernel::KernelTerms;
    use crate::features::Features;

    const SLOPE_VARIANCE: f64 = 2.0;
    const NOISE_VARIANCE: f64 = 0.5;
    const INPUTS: [f64; 5] = [0.3, -1.0, 2.0, 0.7, -0.2];
    const TARGETS: [f64; 5] = [0.1, -0.8, 1.1, 0.9, 0.4];

    fn compare(input: f64, scored: &[f64]) -> Comparison {
        let linear = |other: &f64| KernelTerms { length_linear: input * other, ..KernelTerms::default() };
        Comparison {
            z_scores: Features::from_array([0.0; Features::LEN]),
            with_scored: scored.iter().map(linear).collect(),
            with_itself: KernelTerms { noise: 1.0, ..linear(&input) },
        }
    }

    /// A line, fitted to the first few inputs.
    fn fit_first(count: usize) -> CommitteeFit {
        let kernel = KernelTerms { length_linear: SLOPE_VARIANCE, noise: NOISE_VARIANCE, ..KernelTerms::default() };
        let teacher = Teacher { probability: 1.0, features: Features::from_array([0.0; Features::LEN]), kernel };
        Committee::fit(&[teacher], &TARGETS[..count], |index| Ok(compare(INPUTS[index], &INPUTS[..count]))).unwrap()
    }

    #[test]
    fn a_linear_kernel_gives_the_posterior_of_a_line() {
        let design = DMatrix::from_fn(5, 2, |row, column| if column == 0 { 1.0 } else { INPUTS[row] });
        let prior_precision = DMatrix::from_row_slice(2, 2, &[1.0, 0.0, 0.0, 1.0 / SLOPE_VARIANCE]);
        let covariance = (design.transpose() * &design / NOISE_VARIANCE + prior_precision).try_inverse().unwrap();
        let line = &covariance * design.transpose() * DVector::from_row_slice(&TARGETS) / NOISE_VARIANCE;

        let at = DVector::from_row_slice(&[1.0, 1.5]);
        let predictive = fit_first(5).committee.predict(&compare(1.5, &INPUTS));
        assert!((predictive.mean - line.dot(&at)).abs() < 1e-5);
        // The common factor cancels in the ratio of the variances.
        let expected_ratio = (&covariance * &at).dot(&at) / NOISE_VARIANCE;
        assert!((predictive.model_variance / predictive.noise_variance - expected_ratio).abs() < 1e-4);
    }

    #[test]
    fn leaving_one_out_is_fitting_without_it() {
        let refitted = fit_first(4).committee.predict(&compare(INPUTS[4], &INPUTS[..4]));
        assert!((fit_first(5).leave_one_out[4] - refitted.mean).abs() < 1e-5);
    }
}
