//! R-hat and effective sample size of chains that are already split and transformed.

use ndarray::ArrayView1;
use realfft::RealFftPlanner;

/// From this lag on, one FFT gives all autocovariances. Chosen by hand: most chains need only a few lags, which are
/// cheaper one by one.
const DIRECT_LAGS: usize = 128;

pub(super) fn mean(values: &[f64]) -> f64 {
    ArrayView1::from(values).sum() / values.len() as f64
}

/// Chains of equal length.
pub(super) struct Chains {
    /// The chains one after another, each less its mean.
    centred: Vec<f64>,
    /// The number of draws in each chain.
    len: usize,
    /// The variance of the chains' means.
    between: f64,
}

/// The two estimates of a value's variance that R-hat compares.
struct Variances {
    /// W: the mean variance within a chain.
    within: f64,
    /// var⁺: the estimate that also counts the variance between chains.
    total: f64,
}

impl Chains {
    /// Takes the chains one after another, each of `len` draws.
    pub fn new(mut values: Vec<f64>, len: usize) -> Self {
        let mut means = Vec::new();
        for chain in values.chunks_mut(len) {
            let chain_mean = mean(chain);
            for x in chain {
                *x -= chain_mean;
            }
            means.push(chain_mean);
        }
        let grand_mean = mean(&means);
        let squares: f64 = means.iter().map(|chain_mean| (chain_mean - grand_mean).powi(2)).sum();
        Self { centred: values, len, between: squares / (means.len() - 1) as f64 }
    }

    /// The autocovariance at one lag, averaged over the chains.
    fn autocovariance(&self, lag: usize) -> f64 {
        let product = |chain: &[f64]| ArrayView1::from(&chain[lag..]).dot(&ArrayView1::from(&chain[..self.len - lag]));
        self.centred.chunks(self.len).map(product).sum::<f64>() / self.centred.len() as f64
    }

    /// The autocovariance at every lag, as the inverse transform of the power spectrum.
    fn all_autocovariances(&self) -> Vec<f64> {
        // Padding to twice the length keeps a chain from wrapping round onto itself.
        let size = (2 * self.len).next_power_of_two();
        let mut planner = RealFftPlanner::<f64>::new();
        let forward = planner.plan_fft_forward(size);
        let inverse = planner.plan_fft_inverse(size);
        let mut signal = forward.make_input_vec();
        let mut spectrum = forward.make_output_vec();
        let mut power = forward.make_output_vec();
        // The transforms fail only on buffers of the wrong length, and these are the plans' own.
        for chain in self.centred.chunks(self.len) {
            signal.fill(0.0);
            signal[..self.len].copy_from_slice(chain);
            let _ = forward.process(&mut signal, &mut spectrum);
            for (power, amplitude) in power.iter_mut().zip(&spectrum) {
                power.re += amplitude.norm_sqr();
            }
        }
        let _ = inverse.process(&mut power, &mut signal);
        signal.iter().map(|sum| sum / (size as f64 * self.centred.len() as f64)).collect()
    }

    fn variances(&self) -> Variances {
        let biased_within = self.autocovariance(0);
        Variances {
            within: biased_within * self.len as f64 / (self.len - 1) as f64,
            total: biased_within + self.between,
        }
    }

    /// R-hat: √(var⁺/W).
    pub fn rhat(&self) -> f64 {
        let Variances { within, total } = self.variances();
        (total / within).sqrt()
    }

    /// The effective sample size, by Geyer's initial monotone sequence.
    ///
    /// The autocorrelations are summed in pairs while the pairs are positive, and no pair may exceed the one before.
    pub fn ess(&self) -> f64 {
        let draws = self.centred.len() as f64;
        let Variances { within, total } = self.variances();
        if total == 0.0 {
            return draws;
        }
        let mut by_fft = None;
        let mut autocorrelation = |lag: usize| {
            let autocovariance = if lag < DIRECT_LAGS {
                self.autocovariance(lag)
            } else {
                by_fft.get_or_insert_with(|| self.all_autocovariances())[lag]
            };
            1.0 - (within - autocovariance) / total
        };
        let mut odd_lag = 1;
        let mut even = 1.0;
        let mut odd = autocorrelation(odd_lag);
        let mut least_pair = f64::INFINITY;
        let mut sum_of_pairs = 0.0;
        while odd_lag + 3 < self.len && even + odd > 0.0 {
            least_pair = least_pair.min(even + odd);
            sum_of_pairs += least_pair;
            even = autocorrelation(odd_lag + 1);
            odd = autocorrelation(odd_lag + 2);
            odd_lag += 2;
        }
        let last_even = if even + odd >= 0.0 { even } else { even.max(0.0) };
        let autocorrelation_time = 2.0 * sum_of_pairs - 1.0 + last_even;
        // As in ArviZ, the size of antithetic chains is capped at draws·log₁₀(draws).
        draws / autocorrelation_time.max(1.0 / draws.log10())
    }
}
