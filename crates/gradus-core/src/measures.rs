//! Measures of location, spread and error. Each is `None` for no values.

/// The mean, and the sample standard deviation, which divides by n − 1 and is 0 for a single value.
pub fn mean_and_sd(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let mean = mean(values.clone())?;
    let mut count = 0.0;
    let mut sum_of_squares = 0.0;
    for value in values {
        count += 1.0;
        sum_of_squares += (value - mean).powi(2);
    }
    let variance = sum_of_squares / f64::max(count - 1.0, 1.0);
    Some((mean, variance.sqrt()))
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut count = 0.0;
    let mut sum = 0.0;
    for value in values {
        count += 1.0;
        sum += value;
    }
    (count > 0.0).then(|| sum / count)
}

/// The middle value, or the midpoint of the two middle ones.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// The values in ascending order, by [`f64::total_cmp`].
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The quantile at a level from 0 to 1, interpolated linearly between the two nearest values.
pub fn quantile(values: impl IntoIterator<Item = f64>, level: f64) -> Option<f64> {
    let values = sorted(values);
    let rank = fractional_rank(values.len(), level)?;
    let below = values.get(rank.floor() as usize)?;
    let above = values.get(rank.ceil() as usize)?;
    Some(below + rank.fract() * (above - below))
}

/// The quantile at a level from 0 to 1, without interpolation: the lower of the two nearest values.
///
/// ```
/// use gradus_core::measures::{lower_quantile, quantile};
///
/// assert_eq!(lower_quantile([4.0, 1.0, 2.0, 3.0], 0.5), Some(2.0));
/// assert_eq!(quantile([4.0, 1.0, 2.0, 3.0], 0.5), Some(2.5));
/// ```
pub fn lower_quantile(values: impl IntoIterator<Item = f64>, level: f64) -> Option<f64> {
    let values = sorted(values);
    let rank = fractional_rank(values.len(), level)?;
    values.get(rank.floor() as usize).copied()
}

/// Where a level lies among `count` sorted values, from 0 to `count` − 1.
fn fractional_rank(count: usize, level: f64) -> Option<f64> {
    let last_index = count.checked_sub(1)?;
    Some(level * last_index as f64)
}

/// The root of the mean squared error: Eq. 20 of the peer-assessment paper.
pub fn rmse(errors: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(errors.into_iter().map(|error| error * error)).map(f64::sqrt)
}

/// The mean absolute error: Eq. 22 of the peer-assessment paper.
pub fn mae(errors: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(errors.into_iter().map(f64::abs))
}

/// Pearson's correlation of some pairs. `None` unless both sides vary.
pub fn correlation(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Option<f64> {
    let x_mean = mean(pairs.clone().map(|(x, _)| x))?;
    let y_mean = mean(pairs.clone().map(|(_, y)| y))?;
    let centred = pairs.map(|(x, y)| (x - x_mean, y - y_mean));
    let covariance = mean(centred.clone().map(|(x, y)| x * y))?;
    let sds = rmse(centred.clone().map(|(x, _)| x))? * rmse(centred.map(|(_, y)| y))?;
    (sds > f64::EPSILON).then(|| (covariance / sds).clamp(-1.0, 1.0))
}
