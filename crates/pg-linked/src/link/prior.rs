//! The priors on the coefficients θ and on the assignments' offsets that the link averages over.
//!
//! Every number here was chosen by hand, on the real classes of `docs/accuracy.md`. `cargo xtask study DIR --only real`
//! measures the result. Offsets are in shares of the scale, and the other coefficients have no unit.

use crate::settings::LinkedSettings;
use crate::terms::{Terms, Vector};

/// The standard deviations of the teacher's offset from the peers: it is close or well off, with even odds.
const OFFSET_SDS: [f64; 2] = [0.03, 0.1];
/// The standard deviation of an assignment's own offset in the plain link, which is next to none.
const PLAIN_ASSIGNMENT_SD: f64 = 0.001;
/// The standard deviations of an assignment's own offset in the line, with even odds.
const LINE_ASSIGNMENT_SDS: [f64; 2] = [0.015, 0.05];
/// The factor on the plain link's prior probability where peers and teacher use different scales.
const PLAIN_FACTOR_ON_OTHER_SCALES: f64 = 0.03;
/// The line's slope between assignments is expected to lie this many times as far from 1 as that within one.
const BETWEEN_SLOPE_FACTOR: f64 = 2.0;

/// The normal prior of one coefficient.
#[derive(Clone, Copy)]
struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    /// A coefficient that is not learned.
    fn fixed(value: f64) -> Self {
        Self { mean: value, sd: 0.0 }
    }
}

/// The plain link learns little but the offset.
fn plain_coefficients(settings: &LinkedSettings, offset: Normal) -> Terms<Normal> {
    Terms {
        offset,
        other_scale: Normal { mean: 0.0, sd: 0.1 },
        within: Normal { mean: 0.0, sd: 0.05 },
        between: Normal::fixed(0.0),
        bias: Normal::fixed(0.25),
        shrinkage: Normal::fixed(0.2),
        spread: Normal::fixed(settings.spread_weight),
        history: Normal { mean: 0.15, sd: 0.1 },
    }
}

/// The line learns every coefficient.
fn line_coefficients(settings: &LinkedSettings, offset: Normal) -> Terms<Normal> {
    // The weighted mean is already in the prediction, with a slope of 1.
    let extra_slope = settings.slope - 1.0;
    Terms {
        within: Normal { mean: extra_slope, sd: 0.25 },
        between: Normal { mean: BETWEEN_SLOPE_FACTOR * extra_slope, sd: 0.4 },
        bias: Normal { mean: 1.0, sd: 0.2 },
        shrinkage: Normal { mean: 0.4, sd: 0.2 },
        spread: Normal { mean: settings.spread_weight, sd: 0.1 },
        ..plain_coefficients(settings, offset)
    }
}

/// The two kinds of link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The teacher's grade is little more than the peers' mean plus an offset.
    Plain,
    /// The teacher's grade is a line of its own in the terms.
    Line,
}

/// One model's prior: independent normal coefficients, and a normal offset for each assignment.
pub(super) struct Prior {
    pub kind: Kind,
    /// The logarithm of the model's prior probability, up to a constant.
    pub ln_probability: f64,
    /// The coefficients' means.
    pub mean: Vector,
    /// The coefficients' standard deviations. A 0 fixes its coefficient.
    pub sd: Vector,
    /// The variance of an assignment's offset about 0.
    pub assignment_variance: f64,
}

impl Prior {
    fn new(kind: Kind, probability: f64, coefficients: Terms<Normal>, assignment_sd: f64) -> Self {
        let coefficients = coefficients.into_array();
        Self {
            kind,
            ln_probability: probability.ln(),
            mean: coefficients.map(|normal| normal.mean).into(),
            sd: coefficients.map(|normal| normal.sd).into(),
            assignment_variance: assignment_sd * assignment_sd,
        }
    }

    /// Every prior with a probability above 0. `median_gap` is how far the reviews' medians lie above their means.
    pub fn candidates(settings: &LinkedSettings, median_gap: f64, scales_differ: bool) -> Vec<Self> {
        let plain_factor = if scales_differ { PLAIN_FACTOR_ON_OTHER_SCALES } else { 1.0 };
        let plain_probability = settings.plain_share * plain_factor;
        let line_probability = (1.0 - plain_probability) / LINE_ASSIGNMENT_SDS.len() as f64;

        let mut priors = Vec::new();
        for offset_sd in OFFSET_SDS {
            let offset = Normal { mean: settings.median_pull * median_gap, sd: offset_sd };
            if plain_probability > 0.0 {
                let coefficients = plain_coefficients(settings, offset);
                priors.push(Self::new(Kind::Plain, plain_probability, coefficients, PLAIN_ASSIGNMENT_SD));
            }
            if line_probability > 0.0 {
                let coefficients = line_coefficients(settings, offset);
                for assignment_sd in LINE_ASSIGNMENT_SDS {
                    priors.push(Self::new(Kind::Line, line_probability, coefficients, assignment_sd));
                }
            }
        }
        priors
    }
}
