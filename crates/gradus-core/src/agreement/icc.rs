//! Intraclass correlations from an analysis of variance, with the intervals of McGraw and Wong (1996), Table 7.

use statrs::distribution::{ContinuousCDF, FisherSnedecor, Normal};

use super::{Coefficient, Moments, UPPER_LEVEL};

/// From this many degrees of freedom on both sides, a quantile of F is taken from its expansion, which is then right to
/// five digits. The continued fraction of the exact one stops short for the largest classes.
const LARGE_DEGREES_OF_FREEDOM: f64 = 2000.0;

/// A sum of squares over its degrees of freedom.
#[derive(Clone, Copy)]
struct MeanSquare {
    value: f64,
    degrees_of_freedom: f64,
}

impl MeanSquare {
    fn new(squares: f64, degrees_of_freedom: f64) -> Self {
        Self { value: squares / degrees_of_freedom, degrees_of_freedom }
    }
}

/// How much submissions differ, against how much the marks of one submission do.
#[derive(Clone, Copy)]
pub(super) struct VarianceRatio {
    submissions: MeanSquare,
    error: MeanSquare,
    /// k, the number of marks of a submission.
    marks_each: f64,
}

/// The analysis in which raters are not told apart.
///
/// Where the numbers of marks differ, k is Donner's k₀ = (N − Σnᵢ²/N)/(a − 1), for N marks of a submissions.
pub(super) fn one_way(marks: &[Vec<f64>]) -> VarianceRatio {
    let all = Moments::of(marks.iter().flatten());
    let submissions: Vec<Moments> = marks.iter().map(Moments::of).collect();
    let submission_count = marks.len() as f64;
    let between: f64 = submissions.iter().map(|own| own.count * (own.mean - all.mean).powi(2)).sum();
    let within: f64 = submissions.iter().map(|own| own.squares).sum();
    let squared_counts: f64 = submissions.iter().map(|own| own.count.powi(2)).sum();
    VarianceRatio {
        submissions: MeanSquare::new(between, submission_count - 1.0),
        error: MeanSquare::new(within, all.count - submission_count),
        marks_each: (all.count - squared_counts / all.count) / (submission_count - 1.0),
    }
}

impl VarianceRatio {
    /// (F − 1)/(F + k − 1)
    pub fn of_one_mark(self) -> Option<Coefficient> {
        self.coefficient(|ratio| 1.0 - self.marks_each / (ratio + self.marks_each - 1.0))
    }

    /// (F − 1)/F
    pub fn of_mean(self) -> Option<Coefficient> {
        self.coefficient(|ratio| 1.0 - 1.0 / ratio)
    }

    fn coefficient(self, of_ratio: impl Fn(f64) -> f64) -> Option<Coefficient> {
        let ratio = self.submissions.value / self.error.value;
        let factors = interval_factors(self.submissions.degrees_of_freedom, self.error.degrees_of_freedom);
        Coefficient::new(of_ratio(ratio), factors.map(|(low, high)| (of_ratio(ratio * low), of_ratio(ratio * high))))
    }
}

/// The analysis of a table in which every rater has marked every submission.
pub(super) struct TwoWay {
    pub consistency: VarianceRatio,
    raters: MeanSquare,
    submission_count: f64,
}

impl TwoWay {
    pub fn new(marks: &[Vec<f64>]) -> Self {
        let VarianceRatio { submissions, marks_each: rater_count, .. } = one_way(marks);
        let submission_count = marks.len() as f64;
        let centre = |row: &Vec<f64>| -> Vec<f64> {
            let mean = Moments::of(row).mean;
            row.iter().map(|mark| mark - mean).collect()
        };
        let centred: Vec<Vec<f64>> = marks.iter().map(centre).collect();
        let of_rater = |rater: usize| Moments::of(centred.iter().map(|row| &row[rater]));
        let raters: Vec<Moments> = (0..marks[0].len()).map(of_rater).collect();
        let between_raters: f64 = raters.iter().map(|own| own.count * own.mean.powi(2)).sum();
        let residual: f64 = raters.iter().map(|own| own.squares).sum();
        let error = MeanSquare::new(residual, (submission_count - 1.0) * (rater_count - 1.0));
        Self {
            consistency: VarianceRatio { submissions, error, marks_each: rater_count },
            raters: MeanSquare::new(between_raters, rater_count - 1.0),
            submission_count,
        }
    }

    /// (MSR − MSE)/(MSR + (k − 1)·MSE + k·(MSC − MSE)/n), for n submissions in the rows and k raters in the columns.
    pub fn absolute_of_one_mark(&self) -> Option<Coefficient> {
        let VarianceRatio { submissions, error, marks_each: rater_count } = self.consistency;
        let rater_variance = (self.raters.value - error.value) / self.submission_count;
        let of_mean_square = |between: f64| {
            (between - error.value) / (between + (rater_count - 1.0) * error.value + rater_count * rater_variance)
        };
        let value = of_mean_square(submissions.value);
        let factors = interval_factors(submissions.degrees_of_freedom, self.satterthwaite_degrees_of_freedom(value));
        let at_factor = |factor: f64| of_mean_square(submissions.value * factor);
        Coefficient::new(value, factors.map(|(low, high)| (at_factor(low), at_factor(high))))
    }

    /// The coefficient of one mark, stepped up by the Spearman–Brown formula.
    pub fn absolute_of_mean(&self) -> Option<Coefficient> {
        let Coefficient { value, interval } = self.absolute_of_one_mark()?;
        let rater_count = self.consistency.marks_each;
        // Below −1/(k − 1) the formula has passed its pole, and is taken as undefined.
        let step_up = |single: f64| rater_count * single / (1.0 + (rater_count - 1.0) * single).max(0.0);
        Coefficient::new(step_up(value), interval.map(|(low, high)| (step_up(low), step_up(high))))
    }

    /// The degrees of freedom of the mixture of MSC and MSE that MSR is compared with.
    fn satterthwaite_degrees_of_freedom(&self, icc: f64) -> f64 {
        let VarianceRatio { error, marks_each: rater_count, .. } = self.consistency;
        let rater_weight = rater_count * icc / (self.submission_count * (1.0 - icc));
        let of_raters = rater_weight * self.raters.value;
        let of_error = (1.0 + rater_weight * (self.submission_count - 1.0)) * error.value;
        let variance = of_raters.powi(2) / self.raters.degrees_of_freedom + of_error.powi(2) / error.degrees_of_freedom;
        (of_raters + of_error).powi(2) / variance
    }
}

/// What an F ratio with these degrees of freedom is multiplied by, for the two ends of its interval.
fn interval_factors(numerator: f64, denominator: f64) -> Option<(f64, f64)> {
    Some((1.0 / upper_quantile(numerator, denominator)?, upper_quantile(denominator, numerator)?))
}

/// The F distribution's quantile at [`UPPER_LEVEL`]. Nothing under one degree of freedom.
fn upper_quantile(numerator: f64, denominator: f64) -> Option<f64> {
    if !(numerator >= 1.0 && denominator >= 1.0) {
        return None;
    }
    if numerator.min(denominator) < LARGE_DEGREES_OF_FREEDOM {
        return Some(FisherSnedecor::new(numerator, denominator).ok()?.inverse_cdf(UPPER_LEVEL));
    }
    // The Cornish–Fisher expansion of ln F / 2.
    let z = Normal::standard().inverse_cdf(UPPER_LEVEL);
    let variance = (1.0 / numerator + 1.0 / denominator) / 2.0;
    let asymmetry = 1.0 / numerator - 1.0 / denominator;
    let skew_term = asymmetry * (z * z + 2.0) / 6.0;
    let width_term = variance.powf(1.5) * (z.powi(3) + 3.0 * z) / 12.0;
    let squared_skew_term = asymmetry.powi(2) / variance.sqrt() * (z.powi(3) + 11.0 * z) / 144.0;
    Some((2.0 * (z * variance.sqrt() - skew_term + width_term + squared_skew_term)).exp())
}

#[cfg(test)]
mod tests {
    use super::upper_quantile;

    #[test]
    fn quantiles_of_f_are_scipys_from_the_smallest_class_to_the_largest() {
        for (numerator, denominator, expected) in [
            (1.0, 1.0, 647.78901148),
            (5.0, 18.0, 3.38196781),
            (1999.0, 1000000.0, 1.06300502),
            (1000000.0, 1999.0, 1.06507425),
            (2000.0, 2000.0, 1.09163573),
            (2000.0, 1000000.0, 1.06298906),
            (1000000.0, 2000.0, 1.06505723),
            (250000.0, 750000.0, 1.00641653),
            (1.5, 100000.0, 4.18401373),
            (100000.0, 1.5, 114.38982161),
        ] {
            let found = upper_quantile(numerator, denominator).unwrap();
            assert!((found / expected - 1.0).abs() < 1e-5, "F({numerator}, {denominator}): {found}, not {expected}");
        }
    }
}
