//! How far to believe someone else's marks.
//!
//! All is in z-scores. With m the text's prediction of a grade and o the opinion, the *news* in the opinion is
//! u = o − E[o | m], and
//!
//! ```text
//! grade = m + β·u + noise
//! ```
//!
//! β is 0 for a useless opinion and normal for a useful one, and the scored essays weigh the two. Each m is that of an
//! essay left out, so the text gets no credit for having seen the grade.

use serde::{Deserialize, Serialize};

use crate::prediction::Predictive;
use crate::statistics::{Standardiser, ratio_or_zero};

/// The fewest scored essays with an opinion that anything is learnt from. Chosen by hand.
pub(crate) const MIN_CASES: usize = 8;
/// The probability that an opinion is useful, before any is seen. Chosen by hand.
const PRIOR_PROBABILITY_USEFUL: f64 = 0.3;
/// The prior variance of a useful opinion's β. Chosen by hand: a second rater's is about 0.8.
const SLOPE_PRIOR_VARIANCE: f64 = 0.5;
/// An opinion's z-score is cut off here, so that a slip of the pen cannot decide a grade. Chosen by hand.
const MAX_Z_SCORE: f64 = 4.0;
/// The least share of the variance that an opinion leaves. Chosen by hand: no reader agrees with another for ever.
const MIN_VARIANCE_SHARE: f64 = 0.05;

/// A scored essay that has an opinion.
#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub opinion: f64,
    /// The text's prediction, without this essay's grade.
    pub predicted: f64,
    pub target: f64,
}

/// What the scored essays have shown of someone else's marks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpinionFit {
    /// How many scored essays had one.
    pub cases: usize,
    /// The probability that the marks tell something of the teacher's grade that the text does not.
    pub probability_useful: f64,
    /// The share of the squared error that is left with them, from 0 to 1.
    pub variance_share: f64,
    standardiser: Standardiser,
    /// E[o | m]
    opinion_line: Line,
    /// E[grade − m | m]. It is corrected as far as the opinion is believed, so that a perfect opinion gives the grade.
    error_line: Line,
    /// The posterior mean of β.
    slope: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Line {
    intercept: f64,
    slope: f64,
}

impl Line {
    /// By least squares.
    fn through(points: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let count = points.clone().count() as f64;
        let mean_x = points.clone().map(|(x, _)| x).sum::<f64>() / count;
        let mean_y = points.clone().map(|(_, y)| y).sum::<f64>() / count;
        let products: f64 = points.clone().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
        let slope = ratio_or_zero(products, points.map(|(x, _)| (x - mean_x).powi(2)).sum());
        Self { intercept: mean_y - slope * mean_x, slope }
    }

    fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

fn z_score(standardiser: Standardiser, opinion: f64) -> f64 {
    standardiser.z_score(opinion).clamp(-MAX_Z_SCORE, MAX_Z_SCORE)
}

impl OpinionFit {
    pub(crate) fn new(cases: &[Case]) -> Self {
        let standardiser = Standardiser::fit(&cases.iter().map(|case| case.opinion).collect::<Vec<_>>());
        let opinions = cases.iter().map(|case| (case.predicted, z_score(standardiser, case.opinion)));
        let errors = cases.iter().map(|case| (case.predicted, case.target - case.predicted));
        let opinion_line = Line::through(opinions.clone());
        let error_line = Line::through(errors.clone());

        let mut news_squares = 0.0;
        let mut error_squares = 0.0;
        let mut products = 0.0;
        for ((predicted, opinion), (_, error)) in opinions.zip(errors) {
            let news = opinion - opinion_line.at(predicted);
            let error = error - error_line.at(predicted);
            news_squares += news * news;
            error_squares += error * error;
            products += news * error;
        }

        // The Bayes factor of a regression on one variable under Zellner's g-prior, with the noise integrated out.
        let freedom = cases.len() as f64 - 2.0;
        let r_squared = ratio_or_zero(products * products, news_squares * error_squares).min(1.0);
        let g = SLOPE_PRIOR_VARIANCE * ratio_or_zero(news_squares * freedom, error_squares);
        let ln_bayes_factor = 0.5 * (freedom - 1.0) * g.ln_1p() - 0.5 * freedom * (g * (1.0 - r_squared)).ln_1p();
        let odds_useless = (1.0 - PRIOR_PROBABILITY_USEFUL) / PRIOR_PROBABILITY_USEFUL * (-ln_bayes_factor).exp();
        let probability_useful = if g > 0.0 { 1.0 / (1.0 + odds_useless) } else { 0.0 };

        let believed = probability_useful * g / (1.0 + g);
        Self {
            cases: cases.len(),
            probability_useful,
            variance_share: (1.0 - believed * r_squared).max(MIN_VARIANCE_SHARE),
            standardiser,
            opinion_line,
            error_line,
            slope: believed * ratio_or_zero(products, news_squares),
        }
    }

    /// The predicted z-score with an opinion, from that without.
    pub(crate) fn mean(&self, predicted: f64, opinion: f64) -> f64 {
        let news = z_score(self.standardiser, opinion) - self.opinion_line.at(predicted);
        predicted + (1.0 - self.variance_share) * self.error_line.at(predicted) + self.slope * news
    }

    pub(crate) fn update(&self, from_text: Predictive, opinion: f64) -> Predictive {
        Predictive {
            mean: self.mean(from_text.mean, opinion),
            model_variance: self.variance_share * from_text.model_variance,
            noise_variance: self.variance_share * from_text.noise_variance,
        }
    }

    /// Each case's prediction by a fit to the others.
    pub(crate) fn leave_one_out(cases: &[Case]) -> Vec<f64> {
        let without = |index: usize| Self::new(&[&cases[..index], &cases[index + 1..]].concat());
        cases.iter().enumerate().map(|(index, case)| without(index).mean(case.predicted, case.opinion)).collect()
    }
}
