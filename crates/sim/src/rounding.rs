//! From a grade as it is drawn to the grade that is written down.

use gradus_core::Scale;

/// Rounds a grade to a multiple of `step`, unless that is 0, and cuts it to the scale.
pub(crate) fn round_onto_scale(grade: f64, scale: Scale, step: f64) -> f64 {
    // Dividing by the reciprocal gives 0.3 for three steps of 0.1, where multiplying gives 0.30000000000000004.
    let rounded = if step > 0.0 { (grade / step).round() / step.recip() } else { grade };
    scale.clamp(rounded)
}
