//! Measures of error and of spread. Each gives nothing for no values.

/// The mean, and the standard deviation with n − 1, which is 0 for a single value.
pub fn mean_and_sd(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let centre = mean(values.clone())?;
    let (count, squares) = values.fold((0.0, 0.0), |(count, sum), x| (count + 1.0, sum + (x - centre).powi(2)));
    Some((centre, (squares / f64::max(count - 1.0, 1.0)).sqrt()))
}

/// The mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), x| (count + 1.0, sum + x));
    (count > 0.0).then(|| sum / count)
}

/// The median.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// The quantile at a level from 0 to 1, interpolated linearly.
pub fn quantile(values: impl IntoIterator<Item = f64>, level: f64) -> Option<f64> {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let place = level * sorted.len().checked_sub(1)? as f64;
    let (low, high) = (sorted.get(place.floor() as usize)?, sorted.get(place.ceil() as usize)?);
    Some(low + place.fract() * (high - low))
}

/// The root of the mean squared error: Eq. 20 of the peer-assessment paper.
pub fn rmse(errors: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(errors.into_iter().map(|error| error * error)).map(f64::sqrt)
}

/// The mean absolute error: Eq. 22.
pub fn mae(errors: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(errors.into_iter().map(f64::abs))
}
