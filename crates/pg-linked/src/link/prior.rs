//! The priors on the coefficients θ and on the groups' offsets that the link averages over.

use crate::constants::Constants;
use crate::predictors::ClassPredictors;
use crate::settings::LinkedSettings;
use crate::terms::{Terms, Vector};

/// The deviation of a group's own offset, if the teacher's standard jumps there. No real class at hand does that, so
/// it is not fitted: it and the next two let five grades show a jump of a fifth of the scale.
const JUMPING_SD: f64 = 0.35;
/// The prior odds that the standard jumps in every group, against its being steady.
const ALL_JUMP_ODDS: f64 = 0.005;
/// The prior odds that it jumps in one given group, and in no other.
const ONE_JUMPS_ODDS: f64 = 0.25;
/// The prior of the coefficient of an author's other submissions, which counts only if it is asked for.
const HISTORY: Normal = Normal { mean: 0.15, sd: 0.1 };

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

/// The two kinds of link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The teacher's grade is little more than the peers' mean plus an offset.
    Plain,
    /// The teacher's grade is a rising line in the consensus.
    Line,
}

fn coefficients(kind: Kind, offset: Normal, settings: &LinkedSettings, constants: &Constants) -> Terms<Normal> {
    let plain = Terms {
        offset,
        other_scale: Normal { mean: 0.0, sd: constants.other_scale_sd },
        within: Normal::fixed(0.0),
        between: Normal::fixed(0.0),
        bias: Normal::fixed(constants.plain_bias_share),
        shrinkage: Normal::fixed(constants.plain_shrinkage_share),
        history: HISTORY,
    };
    match kind {
        Kind::Plain => plain,
        // The consensus is already in the prediction, with a slope of 1.
        Kind::Line => Terms {
            within: Normal { mean: settings.slope - 1.0, sd: constants.slope_sd },
            between: Normal { mean: constants.between_slope - 1.0, sd: constants.between_slope_sd },
            bias: Normal::fixed(constants.line_bias_share),
            shrinkage: Normal::fixed(constants.line_shrinkage_share),
            ..plain
        },
    }
}

/// One model's prior: independent normal coefficients, and a normal offset for each group.
#[derive(Clone, Copy)]
pub(super) struct Prior {
    pub kind: Kind,
    /// The logarithm of the model's prior probability, up to a constant.
    pub ln_probability: f64,
    /// The coefficients' means.
    pub mean: Vector,
    /// The coefficients' standard deviations. A 0 fixes its coefficient.
    pub sd: Vector,
    /// The variance of a group's offset about 0.
    pub group_variance: f64,
    /// The one group whose offset has the variance of a jump instead.
    pub jumping_group: Option<usize>,
}

impl Prior {
    /// Every prior with a probability above 0.
    pub fn candidates(class: &ClassPredictors, settings: &LinkedSettings, constants: &Constants) -> Vec<Self> {
        let scales_differ = class.submissions.iter().any(|submission| submission.terms.other_scale > 0.0);
        let plain_probability =
            settings.plain_share * if scales_differ { constants.other_scale_plain_factor } else { 1.0 };
        let kinds = [(Kind::Plain, plain_probability), (Kind::Line, 1.0 - plain_probability)];
        let standards =
            [(constants.steady_sd, 1.0), (constants.drifting_sd, constants.drifting_odds), (JUMPING_SD, ALL_JUMP_ODDS)];

        let mut priors = Vec::new();
        for (kind, probability) in kinds.into_iter().filter(|&(_, probability)| probability > 0.0) {
            for offset_sd in [constants.near_offset_sd, constants.far_offset_sd] {
                let offset = Normal { mean: settings.median_pull * class.median_gap, sd: offset_sd };
                let coefficients = coefficients(kind, offset, settings, constants).into_array();
                priors.extend(standards.map(|(group_sd, odds)| Self {
                    kind,
                    ln_probability: (probability * odds).ln(),
                    mean: coefficients.map(|normal| normal.mean).into(),
                    sd: coefficients.map(|normal| normal.sd).into(),
                    group_variance: group_sd * group_sd,
                    jumping_group: None,
                }));
            }
        }
        priors
    }

    /// The variance of one group's offset about 0.
    pub fn variance_of(&self, group: usize) -> f64 {
        if self.jumping_group == Some(group) { JUMPING_SD * JUMPING_SD } else { self.group_variance }
    }

    /// The same prior with a jump in one group. Nothing if it has one in every group.
    pub fn with_jump_in(self, group: usize) -> Option<Self> {
        let ln_probability = self.ln_probability + ONE_JUMPS_ODDS.ln();
        let jumping = Self { jumping_group: Some(group), ln_probability, ..self };
        (self.group_variance < jumping.variance_of(group)).then_some(jumping)
    }
}
