//! What the peers alone say: review = quality + grader's bias + noise, and quality = assignment's level + own part.
//!
//! Everything is in shares of the scale. Sweeps over the reviews find the effects, and between them empirical Bayes
//! sets the three variances, so time and memory are linear in the reviews.

use gradus_core::{Class, FitError, Run};

use crate::discount::Discounter;

/// Each variance is pulled toward 0.08² by two pseudo-observations, which is what lets a class of eight work.
const PRIOR_VARIANCE: f64 = 0.08 * 0.08;
const PRIOR_COUNT: f64 = 2.0;
const ROUNDS: usize = 20;
/// Reviews are weighed anew in these rounds: after a first consensus, and leaving time to settle.
const WEIGHING: std::ops::Range<usize> = 3..15;
const MAX_FINAL_SWEEPS: usize = 200;
const TOLERANCE: f64 = 1e-6;

/// A review, as the sweeps read it.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub share: f64,
    pub weight: f64,
    pub grader: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Submission {
    pub assignment: usize,
    /// Its marks end here.
    end: usize,
    /// Σ weight, and Σ weight·(share − bias).
    pub weight: f64,
    pub sum: f64,
    pub quality: f64,
}

pub(crate) struct Consensus {
    pub marks: Vec<Mark>,
    pub submissions: Vec<Submission>,
    pub levels: Vec<f64>,
    pub biases: Vec<f64>,
    /// Each grader's weight, less the share of it that the qualities take up.
    pub evidence: Vec<f64>,
    pub noise_variance: f64,
    pub quality_variance: f64,
    pub bias_variance: f64,
}

fn pulled(squares: f64, count: f64) -> f64 {
    (squares + PRIOR_COUNT * PRIOR_VARIANCE) / (count.max(0.0) + PRIOR_COUNT)
}

impl Consensus {
    pub fn fit(class: &Class, run: &Run<'_>) -> Result<Self, FitError> {
        let (mut consensus, mut discounter) = (Self::new(class), Discounter::new(class));
        discounter.start(&mut consensus.marks);
        for round in 0..ROUNDS {
            run.progress(0.8 * round as f64 / ROUNDS as f64)?;
            consensus.sweep();
            consensus.learn_variances();
            if WEIGHING.contains(&round) {
                discounter.weigh(&mut consensus);
            }
        }
        let sweeps = (0..MAX_FINAL_SWEEPS).take_while(|_| consensus.sweep() > TOLERANCE).count();
        consensus.update_qualities();
        tracing::debug!(
            sweeps,
            consensus.noise_variance,
            consensus.quality_variance,
            consensus.bias_variance,
            "consensus"
        );
        Ok(consensus)
    }

    fn new(class: &Class) -> Self {
        let (roster, mut end) = (class.roster(), 0);
        let submission = |id| {
            end += class.reviews_of(id).len();
            Submission { assignment: roster.assignment_of(id).index(), end, ..Submission::default() }
        };
        Self {
            marks: class
                .reviews()
                .iter()
                .map(|r| Mark { share: r.share, weight: 1.0, grader: r.grader.index() as u32 })
                .collect(),
            submissions: roster.submissions().map(submission).collect(),
            levels: vec![0.0; roster.assignments().len()],
            biases: vec![0.0; roster.graders().len()],
            evidence: vec![0.0; roster.graders().len()],
            noise_variance: 0.01,
            quality_variance: 0.01,
            bias_variance: 0.01,
        }
    }

    /// Each submission with its marks.
    pub fn rows(&self) -> impl Iterator<Item = (&Submission, &[Mark])> + Clone {
        self.submissions
            .iter()
            .scan(0, |start, own| Some((own, &self.marks[std::mem::replace(start, own.end)..own.end])))
    }

    /// The priors of a quality and of a bias, in reviews' worth.
    pub fn priors(&self) -> (f64, f64) {
        (self.noise_variance / self.quality_variance, self.noise_variance / self.bias_variance)
    }

    /// The exact levels and qualities, given the biases.
    fn update_qualities(&mut self) {
        let (prior, mut start) = (self.priors().0, 0);
        let mut sums = vec![(0.0, 0.0); self.levels.len()];
        for own in &mut self.submissions {
            (own.weight, own.sum) = (0.0, 0.0);
            for mark in &self.marks[std::mem::replace(&mut start, own.end)..own.end] {
                own.weight += mark.weight;
                own.sum += mark.weight * (mark.share - self.biases[mark.grader as usize]);
            }
            sums[own.assignment].0 += own.sum / (own.weight + prior);
            sums[own.assignment].1 += own.weight / (own.weight + prior);
        }
        self.levels = sums.into_iter().map(|(sum, weight)| if weight > 0.0 { sum / weight } else { 0.0 }).collect();
        for own in &mut self.submissions {
            own.quality = (own.sum + prior * self.levels[own.assignment]) / (own.weight + prior);
        }
    }

    /// Updates the qualities and then the biases, and returns the largest change of a bias.
    fn sweep(&mut self) -> f64 {
        self.update_qualities();
        let (quality_prior, bias_prior) = self.priors();
        let mut sums = vec![[0.0; 3]; self.biases.len()];
        for (own, marks) in self.rows() {
            let taken = 1.0 / (own.weight + quality_prior);
            for mark in marks {
                let [gap, weight, evidence] = &mut sums[mark.grader as usize];
                *gap += mark.weight * (mark.share - own.quality);
                *weight += mark.weight;
                *evidence += mark.weight * (1.0 - mark.weight * taken);
            }
        }
        // The levels have no prior, so the biases sum to zero at the solution. Sweeps alone would get there slowly.
        let bias = |[gap, weight, _]: &[f64; 3]| gap / (weight + bias_prior);
        let (drift, mut change) = (sums.iter().map(bias).sum::<f64>() / sums.len() as f64, 0.0_f64);
        for ((old, evidence), sums) in self.biases.iter_mut().zip(&mut self.evidence).zip(&sums) {
            change = change.max((bias(sums) - drift - *old).abs());
            (*old, *evidence) = (bias(sums) - drift, sums[2]);
        }
        change
    }

    /// MacKay's update: each sum of squares over the number of effects that the data have pinned down.
    fn learn_variances(&mut self) {
        let (quality_prior, bias_prior) = self.priors();
        let [mut residuals, mut deviations, mut weight, mut qualities] = [0.0; 4];
        for (own, marks) in self.rows() {
            let residual =
                |mark: &Mark| mark.weight * (mark.share - own.quality - self.biases[mark.grader as usize]).powi(2);
            residuals += marks.iter().map(residual).sum::<f64>();
            deviations += (own.quality - self.levels[own.assignment]).powi(2);
            weight += own.weight;
            qualities += own.weight / (own.weight + quality_prior);
        }
        let biases: f64 = self.evidence.iter().map(|evidence| evidence / (evidence + bias_prior)).sum();
        self.quality_variance = pulled(deviations, qualities);
        self.bias_variance = pulled(self.biases.iter().map(|bias| bias * bias).sum(), biases);
        self.noise_variance = pulled(residuals, weight - qualities - biases);
    }

    /// The posterior variance of a bias, taking the reviews' graph for a tree.
    pub fn variance_of_bias(&self, grader: usize) -> f64 {
        self.noise_variance / (self.evidence[grader] + self.priors().1)
    }
}

#[cfg(test)]
mod tests {
    use gradus_core::{Scale, stream};
    use nalgebra::{DMatrix, DVector};
    use sim::{Design, Pg1Population};

    use super::*;

    fn fit(students: usize) -> Consensus {
        let mut population = Pg1Population::default();
        (population.scale, population.grade_sd, population.bias_sd) = (Scale::TEN.open(), 1.5, 0.7);
        let invented = Design::new(students, 4).unwrap().pg1(&population, &mut stream(1, 0)).unwrap();
        Consensus::fit(invented.class(), &Run::default()).unwrap()
    }

    #[test]
    fn the_sweeps_reach_the_dense_solution() {
        let (n, consensus) = (40, fit(40));
        let (quality_prior, bias_prior) = consensus.priors();
        // The unknowns are the level, the submissions' own parts and the biases.
        let prior = DVector::from_fn(2 * n + 1, |i, _| [0.0, quality_prior, bias_prior][i.div_ceil(n)]);
        let (mut precision, mut side) = (DMatrix::from_diagonal(&prior), DVector::zeros(2 * n + 1));
        for (u, mark) in
            consensus.rows().enumerate().flat_map(|(u, (_, marks))| marks.iter().map(move |mark| (u, mark)))
        {
            let row =
                DVector::from_fn(2 * n + 1, |i, _| f64::from([0, 1 + u, 1 + n + mark.grader as usize].contains(&i)));
            precision += &row * row.transpose() * mark.weight;
            side += row * mark.weight * mark.share;
        }
        let inverse = precision.try_inverse().unwrap();
        let exact = &inverse * side;
        for i in 0..n {
            assert!((consensus.submissions[i].quality - exact[0] - exact[1 + i]).abs() < 1e-5);
            assert!((consensus.biases[i] - exact[1 + n + i]).abs() < 1e-5);
            let ratio = consensus.variance_of_bias(i) / (consensus.noise_variance * inverse[(1 + n + i, 1 + n + i)]);
            assert!((0.88..=1.0).contains(&ratio), "{ratio}");
        }
    }

    #[test]
    fn empirical_bayes_finds_the_three_deviations() {
        let Consensus { noise_variance, quality_variance, bias_variance, .. } = fit(5000);
        for (variance, truth) in [(noise_variance, 0.1), (quality_variance, 0.15), (bias_variance, 0.07)] {
            assert!((variance.sqrt() / truth - 1.0).abs() < 0.05, "{} against {truth}", variance.sqrt());
        }
    }
}
