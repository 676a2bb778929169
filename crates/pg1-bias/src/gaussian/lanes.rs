//! Arithmetic on `N` systems at once. Each system has its own *lane* of an array, and all share a walk over the
//! reviews.

use std::array::from_fn;

/// One number for each of the systems.
pub(super) type Lanes<const N: usize> = [f64; N];

/// total += x
pub(super) fn add<const N: usize>(total: &mut Lanes<N>, x: &Lanes<N>) {
    add_product(total, [1.0; N], x);
}

/// total += factor·x, lane by lane.
pub(super) fn add_product<const N: usize>(total: &mut Lanes<N>, factor: Lanes<N>, x: &Lanes<N>) {
    for lane in 0..N {
        total[lane] += factor[lane] * x[lane];
    }
}

/// The ratio in each lane. It is 0 in a lane that has reached 0/0, which is then left as it is.
pub(super) fn ratio<const N: usize>(numerator: Lanes<N>, denominator: Lanes<N>) -> Lanes<N> {
    from_fn(|lane| numerator[lane] / denominator[lane].max(f64::MIN_POSITIVE))
}

/// The sum of the values at these indices.
pub(super) fn sum_at<const N: usize>(indices: &[u32], values: &[Lanes<N>]) -> Lanes<N> {
    let mut sum = [0.0; N];
    for &index in indices {
        add(&mut sum, &values[index as usize]);
    }
    sum
}

/// Adds factor·x to the total at each of these indices.
pub(super) fn add_at<const N: usize>(indices: &[u32], totals: &mut [Lanes<N>], factor: f64, x: &Lanes<N>) {
    for &index in indices {
        add_product(&mut totals[index as usize], [factor; N], x);
    }
}
