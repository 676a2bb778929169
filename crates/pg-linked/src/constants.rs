//! Every number of the model that was chosen on data.

use serde::{Deserialize, Serialize};

/// The model's constants. Deviations and offsets are in shares of the scale.
///
/// `cargo xtask study DIR --only priors` chooses them again, for each class on the other classes alone. It reaches them
/// by name, through serde. They are no stable interface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constants {
    /// The deviation that the noise, the qualities and the biases are each pulled toward.
    pub(crate) prior_sd: f64,
    /// How many observations pull an assignment's own variances toward the course's.
    pub(crate) pooling: f64,
    /// A review counts in full up to this many deviations of the noise below the consensus.
    pub(crate) low_limit: f64,
    /// A review counts in full up to this many deviations of the noise above the consensus.
    pub(crate) high_limit: f64,
    /// The share of a review's distance that still counts past its limit.
    pub(crate) tail_slope: f64,
    /// The prior odds that a grader gives the bottom mark to everything, without reading.
    pub(crate) all_bottom_odds: f64,
    /// The prior odds that a grader gives the top mark to everything. The marks between share half as much.
    pub(crate) all_top_odds: f64,
    /// The least probability that an honest grader gives any one mark.
    pub(crate) stray_mark_probability: f64,

    /// The share of the graders' biases that the plain link takes off.
    pub(crate) plain_bias_share: f64,
    /// The share of the pull toward the assignment's level that the plain link applies.
    pub(crate) plain_shrinkage_share: f64,
    /// The share of the graders' biases that the line takes off.
    pub(crate) line_bias_share: f64,
    /// The share of the pull toward the assignment's level that the line applies.
    pub(crate) line_shrinkage_share: f64,
    /// The prior deviation of the line's slope within an assignment.
    pub(crate) slope_sd: f64,
    /// The prior mean of the line's slope between assignments.
    pub(crate) between_slope: f64,
    /// The prior deviation of the line's slope between assignments.
    pub(crate) between_slope_sd: f64,
    /// The deviation of the teacher's offset from the peers, if the two are close.
    pub(crate) near_offset_sd: f64,
    /// The deviation of the teacher's offset from the peers, if the two are far apart.
    pub(crate) far_offset_sd: f64,
    /// The deviation of a further offset, where peers and teacher use different scales.
    pub(crate) other_scale_sd: f64,
    /// The factor on the plain link's probability, where peers and teacher use different scales.
    pub(crate) other_scale_plain_factor: f64,
    /// The deviation of an assignment's own offset, if the teacher's standard is steady.
    pub(crate) steady_sd: f64,
    /// The deviation of an assignment's own offset, if the teacher's standard drifts a little.
    pub(crate) drifting_sd: f64,
    /// The prior odds that it drifts a little, against its being steady.
    pub(crate) drifting_odds: f64,

    /// The prior median of the deviation of the teacher's grades about the link.
    pub(crate) residual_sd: f64,
    /// The scale of the prior on the logarithm of that deviation.
    pub(crate) residual_ln_sd: f64,
    /// The prior odds that the residual is smaller at the end of the scale where marks crowd.
    pub(crate) crowding_odds: f64,
    /// The residual's variance grows with the distance from that end, plus this much.
    pub(crate) room_at_end: f64,
    /// The power of the reviews' spread in the residual's variance.
    pub(crate) disagreement_power: f64,
    /// The share of a quality's posterior variance that is added to the residual's.
    pub(crate) quality_variance_share: f64,
    /// The prior odds that one of the teacher's grades says nothing of the work, as a slip of the hand does not.
    pub(crate) slip_odds: f64,

    /// The factor on the predictive deviation.
    pub(crate) interval_factor: f64,
    /// How many grades' worth the course's residual has in that of one assignment.
    pub(crate) residual_pooling: f64,
}

impl Default for Constants {
    fn default() -> Self {
        Self {
            prior_sd: 0.117,
            pooling: 39.0,
            low_limit: 2.8,
            high_limit: 1.89,
            tail_slope: 0.34,
            all_bottom_odds: 0.0167,
            all_top_odds: 0.0036,
            stray_mark_probability: 0.022,
            plain_bias_share: 0.189,
            plain_shrinkage_share: 0.161,
            line_bias_share: 0.97,
            line_shrinkage_share: 0.3,
            slope_sd: 0.26,
            between_slope: 0.67,
            between_slope_sd: 0.56,
            near_offset_sd: 0.028,
            far_offset_sd: 0.083,
            other_scale_sd: 0.103,
            other_scale_plain_factor: 0.028,
            steady_sd: 0.0115,
            drifting_sd: 0.042,
            drifting_odds: 0.39,
            residual_sd: 0.12,
            residual_ln_sd: 0.34,
            crowding_odds: 3.7,
            room_at_end: 0.13,
            disagreement_power: 0.42,
            quality_variance_share: 0.81,
            slip_odds: 0.00065,
            interval_factor: 1.13,
            residual_pooling: 26.0,
        }
    }
}
