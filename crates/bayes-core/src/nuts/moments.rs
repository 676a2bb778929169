//! Means and variances that are updated draw by draw.

use crate::block::{Block, flat, flat_mut, vectorised, zeros};

/// Welford's running mean and sum of squared deviations, of a vector.
#[derive(Clone, Debug)]
pub(super) struct Moments {
    pub count: f64,
    pub mean: Vec<Block>,
    /// The sum of squared deviations from the mean.
    pub squares: Vec<Block>,
}

impl Moments {
    pub fn new(len: usize) -> Self {
        Self { count: 0.0, mean: zeros(len), squares: zeros(len) }
    }

    pub fn push(&mut self, values: &[Block]) {
        self.count += 1.0;
        let inverse_count = 1.0 / self.count;
        vectorised(
            #[inline(always)]
            || {
                let sums = flat_mut(&mut self.mean).iter_mut().zip(flat_mut(&mut self.squares));
                for ((mean, squares), &x) in sums.zip(flat(values)) {
                    let deviation = x - *mean;
                    *mean += deviation * inverse_count;
                    *squares += deviation * (x - *mean);
                }
            },
        );
    }
}
