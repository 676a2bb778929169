//! The default model's constants as a point that a search can move.

use anyhow::Result;
use pg_linked::{Constants, Linked, LinkedSettings};
use serde_json::{Map, Value};

/// One constant. The search moves it by powers of its `step`, from `start`, within `range`.
pub(super) struct Knob {
    /// Its field in [`Constants`] or in [`LinkedSettings`].
    pub name: &'static str,
    /// A round guess, which the search is also pulled toward.
    start: f64,
    step: f64,
    range: (f64, f64),
}

const fn knob(name: &'static str, start: f64, step: f64, min: f64, max: f64) -> Knob {
    Knob { name, start, step, range: (min, max) }
}

/// The least tail slope keeps a review's own pull above what it does through the class's variances.
pub(super) const KNOBS: &[Knob] = &[
    knob("prior_sd", 0.08, 1.5, 0.01, 0.3),
    knob("pooling", 50.0, 2.0, 1.0, 150.0),
    knob("low_limit", 2.0, 1.4, 0.3, 5.0),
    knob("high_limit", 2.0, 1.4, 0.3, 2.5),
    knob("tail_slope", 0.3, 1.4, 0.25, 0.4),
    knob("all_bottom_odds", 0.02, 2.5, 0.0001, 0.3),
    knob("all_top_odds", 0.01, 2.5, 0.0001, 0.3),
    knob("stray_mark_probability", 0.02, 2.0, 0.001, 0.2),
    knob("plain_share", 0.5, 1.25, 0.05, 0.9),
    knob("plain_bias_share", 0.25, 1.6, 0.0, 1.0),
    knob("plain_shrinkage_share", 0.2, 1.6, 0.0, 1.0),
    knob("line_bias_share", 0.9, 1.15, 0.0, 1.0),
    knob("line_shrinkage_share", 0.5, 1.4, 0.0, 1.0),
    knob("slope", 0.9, 1.1, 0.3, 1.5),
    knob("slope_sd", 0.3, 1.3, 0.05, 1.0),
    knob("between_slope", 0.8, 1.2, 0.1, 1.5),
    knob("between_slope_sd", 0.4, 1.5, 0.05, 1.0),
    knob("median_pull", 0.7, 1.5, 0.0, 2.0),
    knob("near_offset_sd", 0.03, 1.5, 0.005, 0.1),
    knob("far_offset_sd", 0.1, 1.4, 0.05, 0.4),
    knob("other_scale_sd", 0.1, 1.5, 0.02, 0.4),
    knob("other_scale_plain_factor", 0.03, 3.0, 0.001, 1.0),
    knob("steady_sd", 0.01, 1.6, 0.001, 0.05),
    knob("drifting_sd", 0.05, 1.4, 0.02, 0.12),
    knob("drifting_odds", 0.3, 2.0, 0.01, 10.0),
    knob("residual_sd", 0.11, 1.2, 0.02, 0.3),
    knob("residual_ln_sd", 0.45, 1.3, 0.1, 1.5),
    knob("crowding_odds", 5.0, 2.0, 0.1, 100.0),
    knob("room_at_end", 0.15, 1.5, 0.01, 1.0),
    knob("disagreement_power", 0.5, 1.6, 0.0, 3.0),
    knob("quality_variance_share", 0.5, 1.5, 0.05, 1.0),
    knob("slip_odds", 0.002, 3.0, 0.0003, 0.05),
    knob("interval_factor", 1.05, 1.05, 0.8, 1.5),
    knob("residual_pooling", 20.0, 2.0, 5.0, 40.0),
];

impl Knob {
    /// The constant's value after some steps, to two or three significant digits.
    pub fn value(&self, steps: f64) -> f64 {
        let value = (self.start * self.step.powf(steps)).clamp(self.range.0, self.range.1);
        let unit = 10.0_f64.powf((value / 2.0).log10().floor() - 1.0);
        gradus_core::rounding::tidy((value / unit).round() * unit)
    }

    /// The nearest number of steps that stays within the range.
    pub fn within_range(&self, steps: f64) -> f64 {
        let steps_to = |value: f64| (value / self.start).ln() / self.step.ln();
        steps.clamp(steps_to(self.range.0), steps_to(self.range.1))
    }
}

/// The model with each knob at its number of steps.
pub(super) fn model_at(point: &[f64]) -> Result<Linked> {
    let values: Map<String, Value> =
        KNOBS.iter().zip(point).map(|(knob, &steps)| (knob.name.to_owned(), knob.value(steps).into())).collect();
    let settings: LinkedSettings = serde_json::from_value(values.clone().into())?;
    let constants: Constants = serde_json::from_value(values.into())?;
    Ok(settings.check()?.with_constants(constants))
}

/// The value of each knob in the default model.
pub(super) fn defaults() -> Result<Vec<Option<f64>>> {
    let settings = serde_json::to_value(LinkedSettings::default())?;
    let constants = serde_json::to_value(Constants::default())?;
    Ok(KNOBS.iter().map(|knob| constants.get(knob.name).or(settings.get(knob.name))?.as_f64()).collect())
}
