//! Agreement between raters: the intraclass correlations and Krippendorff's alpha.
//!
//! ```
//! use gradus_core::agreement::{Measure, Ratings};
//!
//! // Three essays, each marked by raters 0 and 1.
//! let ratings = Ratings::new([[(0, 2.0), (1, 3.0)], [(0, 5.0), (1, 6.0)], [(0, 8.0), (1, 9.0)]]);
//! let value = |measure| ratings.coefficient(measure).map(|coefficient| coefficient.value);
//! assert_eq!(value(Measure::IccConsistency), Some(1.0));
//! assert!(value(Measure::IccAbsolute) < Some(1.0), "the second rater is a point kinder");
//! ```

mod alpha;
mod icc;

/// The quantile at the upper end of a 95% interval, which is the level that papers report.
const UPPER_LEVEL: f64 = 0.975;
/// A narrower interval is rounding noise around a degenerate one, and would claim certainty. Chosen by hand.
const MIN_WIDTH: f64 = 1e-9;

/// A coefficient of agreement. The intraclass correlations (ICC) are named as by McGraw and Wong (1996).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// ICC(1,1): the reliability of one mark, where each submission has raters of its own.
    IccOneWay,
    /// ICC(1,k): the reliability of the mean of a submission's marks, where each has raters of its own.
    IccOneWayMean,
    /// ICC(A,1), Shrout and Fleiss's ICC(2,1): of one mark, where every rater marks every submission.
    IccAbsolute,
    /// ICC(A,k), Shrout and Fleiss's ICC(2,k): of the mean mark, where every rater marks every submission.
    IccAbsoluteMean,
    /// ICC(C,1), Shrout and Fleiss's ICC(3,1): as ICC(A,1), but a rater's constant offset is no disagreement.
    IccConsistency,
    /// ICC(C,k), Shrout and Fleiss's ICC(3,k): as ICC(A,k), but a rater's constant offset is no disagreement.
    IccConsistencyMean,
    /// Krippendorff's alpha, where two marks differ by their squared distance.
    AlphaInterval,
    /// Krippendorff's alpha, where two marks differ by the squared distance of their ranks.
    AlphaOrdinal,
    /// Krippendorff's alpha, where two marks are the same or not.
    AlphaNominal,
}

impl Measure {
    /// Every measure, in the order of a report.
    pub const ALL: &[Self] = &[
        Self::IccOneWay,
        Self::IccOneWayMean,
        Self::IccAbsolute,
        Self::IccAbsoluteMean,
        Self::IccConsistency,
        Self::IccConsistencyMean,
        Self::AlphaInterval,
        Self::AlphaOrdinal,
        Self::AlphaNominal,
    ];

    /// What a table calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::IccOneWay => "ICC(1,1)",
            Self::IccOneWayMean => "ICC(1,k)",
            Self::IccAbsolute => "ICC(A,1)",
            Self::IccAbsoluteMean => "ICC(A,k)",
            Self::IccConsistency => "ICC(C,1)",
            Self::IccConsistencyMean => "ICC(C,k)",
            Self::AlphaInterval => "alpha-interval",
            Self::AlphaOrdinal => "alpha-ordinal",
            Self::AlphaNominal => "alpha-nominal",
        }
    }
}

/// How well raters agree: 1 is perfectly, and 0 is as by chance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coefficient {
    /// The estimate.
    pub value: f64,
    /// The ends of its 95% interval. Nothing where the marks are too few, or never disagree.
    pub interval: Option<(f64, f64)>,
}

impl Coefficient {
    /// Nothing for a value that is undefined. An interval is kept only if it has a finite width and holds the value.
    fn new(value: f64, interval: Option<(f64, f64)>) -> Option<Self> {
        let is_sound = |&(low, high): &(f64, f64)| {
            (MIN_WIDTH..f64::INFINITY).contains(&(high - low)) && (low..=high).contains(&value)
        };
        value.is_finite().then(|| Self { value, interval: interval.filter(is_sound) })
    }
}

/// The marks that raters gave to submissions.
#[derive(Clone, Debug)]
pub struct Ratings {
    /// Each submission's marks, in the order of their raters.
    marks: Vec<Vec<f64>>,
    /// Whether every rater marked every submission once.
    is_crossed: bool,
}

impl Ratings {
    /// From each submission's pairs of a rater's number and a mark.
    ///
    /// A mark that is not finite is missing. A submission with under two marks shows no agreement, and is left out.
    pub fn new(submissions: impl IntoIterator<Item = impl IntoIterator<Item = (usize, f64)>>) -> Self {
        let mut marks = Vec::new();
        let mut first_raters = None;
        let mut is_crossed = true;
        for submission in submissions {
            let mut given: Vec<(usize, f64)> = submission.into_iter().filter(|(_, mark)| mark.is_finite()).collect();
            if given.len() < 2 {
                continue;
            }
            given.sort_by_key(|&(rater, _)| rater);
            let raters: Vec<usize> = given.iter().map(|&(rater, _)| rater).collect();
            is_crossed &= raters.is_sorted_by(|first, second| first < second);
            is_crossed &= *first_raters.get_or_insert_with(|| raters.clone()) == raters;
            // Adding zero turns −0 into 0, which is the same mark.
            marks.push(given.into_iter().map(|(_, mark)| mark + 0.0).collect());
        }
        Self { marks, is_crossed }
    }

    /// The number of submissions that count.
    pub fn submission_count(&self) -> usize {
        self.marks.len()
    }

    /// The number of marks that count.
    pub fn mark_count(&self) -> usize {
        self.marks.iter().map(Vec::len).sum()
    }

    /// One measure of the agreement.
    ///
    /// Nothing with under two submissions, if all marks are the same, or if the measure needs every rater to have marked
    /// every submission and they have not.
    pub fn coefficient(&self, measure: Measure) -> Option<Coefficient> {
        let marks = &self.marks[..];
        if marks.len() < 2 || marks.iter().flatten().all(|&mark| mark == marks[0][0]) {
            return None;
        }
        let two_way = || self.is_crossed.then(|| icc::TwoWay::new(marks));
        match measure {
            Measure::IccOneWay => icc::one_way(marks).of_one_mark(),
            Measure::IccOneWayMean => icc::one_way(marks).of_mean(),
            Measure::IccAbsolute => two_way()?.absolute_of_one_mark(),
            Measure::IccAbsoluteMean => two_way()?.absolute_of_mean(),
            Measure::IccConsistency => two_way()?.consistency.of_one_mark(),
            Measure::IccConsistencyMean => two_way()?.consistency.of_mean(),
            Measure::AlphaInterval => alpha::interval(marks),
            Measure::AlphaOrdinal => alpha::ordinal(marks),
            Measure::AlphaNominal => alpha::nominal(marks),
        }
    }
}

/// The size, the mean and the sum of squared deviations of some marks.
#[derive(Clone, Copy)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn of<'a>(marks: impl IntoIterator<Item = &'a f64, IntoIter: Clone>) -> Self {
        let marks = marks.into_iter();
        let count = marks.clone().count() as f64;
        // Summing from the first mark gives equal marks no deviation at all.
        let first = marks.clone().next().copied().unwrap_or_default();
        let mean = first + marks.clone().map(|mark| mark - first).sum::<f64>() / count;
        Self { count, mean, squares: marks.map(|mark| (mark - mean).powi(2)).sum() }
    }
}
