//! R-hat and effective sample size of chains that are already split and transformed.

use ndarray::ArrayView1;
use realfft::RealFftPlanner;

/// Most chains forget within a few lags, which are cheaper one by one. Past this, one FFT gives all the rest.
const DIRECT_LAGS: usize = 128;

pub(super) fn mean(values: &[f64]) -> f64 {
    ArrayView1::from(values).sum() / values.len() as f64
}

pub(super) struct Chains {
    /// The chains one after another, each less its mean.
    centred: Vec<f64>,
    len: usize,
    /// The variance of the chains' means.
    between: f64,
}

impl Chains {
    pub fn new(mut values: Vec<f64>, len: usize) -> Self {
        let centre = |chain: &mut [f64]| {
            let centre = mean(chain);
            chain.iter_mut().for_each(|x| *x -= centre);
            centre
        };
        let means: Vec<f64> = values.chunks_mut(len).map(centre).collect();
        let grand = mean(&means);
        let between = means.iter().map(|m| (m - grand).powi(2)).sum::<f64>() / (means.len() - 1) as f64;
        Self { centred: values, len, between }
    }

    fn autocovariance(&self, lag: usize) -> f64 {
        let product = |chain: &[f64]| ArrayView1::from(&chain[lag..]).dot(&ArrayView1::from(&chain[..self.len - lag]));
        self.centred.chunks(self.len).map(product).sum::<f64>() / self.centred.len() as f64
    }

    fn all_autocovariances(&self) -> Vec<f64> {
        let size = (2 * self.len).next_power_of_two();
        let mut planner = RealFftPlanner::<f64>::new();
        let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
        let (mut signal, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
        let mut power = forward.make_output_vec();
        // The transforms fail only on buffers of the wrong length, and these are the plans' own.
        for chain in self.centred.chunks(self.len) {
            signal.fill(0.0);
            signal[..self.len].copy_from_slice(chain);
            let _ = forward.process(&mut signal, &mut spectrum);
            power.iter_mut().zip(&spectrum).for_each(|(power, wave)| power.re += wave.norm_sqr());
        }
        let _ = inverse.process(&mut power, &mut signal);
        signal.iter().map(|sum| sum / (size as f64 * self.centred.len() as f64)).collect()
    }

    /// The mean variance within a chain, and the estimate of the posterior's variance.
    fn variances(&self) -> (f64, f64) {
        let biased = self.autocovariance(0);
        (biased * self.len as f64 / (self.len - 1) as f64, biased + self.between)
    }

    pub fn rhat(&self) -> f64 {
        let (within, total) = self.variances();
        (total / within).sqrt()
    }

    /// Sums the autocorrelations in pairs while the pairs are positive, and keeps them from rising (Geyer).
    pub fn ess(&self) -> f64 {
        let (count, (within, total)) = (self.centred.len() as f64, self.variances());
        if total == 0.0 {
            return count;
        }
        let mut far = None;
        let mut correlation = |lag: usize| {
            let covariance = if lag < DIRECT_LAGS {
                self.autocovariance(lag)
            } else {
                far.get_or_insert_with(|| self.all_autocovariances())[lag]
            };
            1.0 - (within - covariance) / total
        };
        let (mut even, mut odd) = (1.0, correlation(1));
        let (mut lag, mut sum, mut ceiling) = (1, 0.0, f64::INFINITY);
        while lag + 3 < self.len && even + odd > 0.0 {
            ceiling = ceiling.min(even + odd);
            sum += ceiling;
            (even, odd) = (correlation(lag + 1), correlation(lag + 2));
            lag += 2;
        }
        let last = if even + odd >= 0.0 { even } else { even.max(0.0) };
        count / (2.0 * sum - 1.0 + last).max(1.0 / count.log10())
    }
}
