//! Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024).

use crate::special::ln_sum_exp;

/// The fewest weights that a tail is fitted to.
const MIN_TAIL: usize = 5;
/// The grid of Zhang and Stephens has this many points, plus the root of the tail's length.
const MIN_GRID: usize = 30;
/// The shape is drawn toward ½, as if so many more weights had shown that (Vehtari et al., appendix G).
const PRIOR_COUNT: f64 = 10.0;

/// Replaces the largest weights by the quantiles of a generalised Pareto distribution, and scales all to a sum of 1.
///
/// Returns that distribution's shape k. It is infinite if there are too few weights to tell, and 0 if the largest are
/// all equal.
pub(crate) fn smooth(ln_weights: &mut [f64]) -> f64 {
    let count = ln_weights.len() as f64;
    let tail_len = (0.2 * count).min(3.0 * count.sqrt()).ceil() as usize;
    let shape = if tail_len < MIN_TAIL { f64::INFINITY } else { smooth_tail(ln_weights, tail_len) };
    let ln_total = ln_sum_exp(ln_weights.iter().copied());
    for ln_weight in ln_weights {
        *ln_weight -= ln_total;
    }
    shape
}

fn smooth_tail(ln_weights: &mut [f64], tail_len: usize) -> f64 {
    let mut order: Vec<usize> = (0..ln_weights.len()).collect();
    let by_weight = |a: &usize, b: &usize| ln_weights[*a].total_cmp(&ln_weights[*b]);
    let (_, &mut below_tail, tail) = order.select_nth_unstable_by(ln_weights.len() - tail_len - 1, by_weight);
    tail.sort_unstable_by(by_weight);
    let ln_largest = ln_weights[tail[tail_len - 1]];
    if ln_weights[below_tail] == ln_largest {
        return 0.0;
    }

    // Weights are taken as shares of the largest. Those that tie with the threshold are no part of the tail.
    let threshold = (ln_weights[below_tail] - ln_largest).exp();
    let excess = |index: usize| (ln_weights[index] - ln_largest).exp() - threshold;
    let tail = &tail[tail.partition_point(|&index| excess(index) <= 0.0)..];
    let Some(pareto) = Pareto::fit(&tail.iter().map(|&index| excess(index)).collect::<Vec<f64>>()) else {
        return f64::INFINITY;
    };
    for (rank, &index) in tail.iter().enumerate() {
        let smoothed = threshold + pareto.quantile((rank as f64 + 0.5) / tail.len() as f64);
        ln_weights[index] = ln_largest + smoothed.ln().min(0.0);
    }
    pareto.shape
}

/// The generalised Pareto distribution, with P(X > x) = (1 + shape·x/scale)^(−1/shape).
struct Pareto {
    shape: f64,
    scale: f64,
}

impl Pareto {
    /// The estimate of Zhang and Stephens (2009) from sorted positive values: the posterior mean of θ = −shape/scale
    /// over a grid, with the shape profiled out.
    fn fit(sorted: &[f64]) -> Option<Self> {
        if sorted.len() < MIN_TAIL {
            return None;
        }
        let count = sorted.len() as f64;
        let largest = sorted[sorted.len() - 1];
        let quartile = sorted[(sorted.len() + 2) / 4 - 1];
        let shape_at = |theta: f64| sorted.iter().map(|x| (-theta * x).ln_1p()).sum::<f64>() / count;

        let points = MIN_GRID + sorted.len().isqrt();
        let theta_at = |j: usize| 1.0 / largest + (1.0 - (points as f64 / (j as f64 + 0.5)).sqrt()) / (3.0 * quartile);
        let ln_profile = |theta: f64| {
            let shape = shape_at(theta);
            count * ((-theta / shape).ln() - shape - 1.0)
        };
        let ln_profiles: Vec<f64> = (0..points).map(theta_at).map(ln_profile).collect();
        let ln_total = ln_sum_exp(ln_profiles.iter().copied());
        let theta: f64 = ln_profiles.iter().enumerate().map(|(j, ln)| theta_at(j) * (ln - ln_total).exp()).sum();

        let shape = shape_at(theta);
        let scale = -shape / theta;
        scale.is_finite().then_some(Self { shape: (count * shape + 0.5 * PRIOR_COUNT) / (count + PRIOR_COUNT), scale })
    }

    fn quantile(&self, level: f64) -> f64 {
        let exponential = -(-level).ln_1p();
        self.scale * if self.shape == 0.0 { exponential } else { (self.shape * exponential).exp_m1() / self.shape }
    }
}
