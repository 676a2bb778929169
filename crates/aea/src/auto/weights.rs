//! The constants of `auto` that are fitted to graded essays.

use serde::{Deserialize, Serialize};

use super::fitted::{ON_WORDS, WITH_ENCODER};
use super::kernel::KernelTerms;
use crate::features::Features;
use crate::vector::dot;

pub(super) const TEACHER_KINDS: usize = 3;

/// One kind of teacher. Grades and features are z-scores among the scored essays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Teacher {
    /// How likely a teacher is to be of this kind, before any grade is seen.
    pub probability: f64,
    /// What each feature is worth, before any grade is seen.
    pub features: Features,
    /// How the grades may depart from that.
    pub kernel: KernelTerms,
}

impl Teacher {
    pub fn prior_mean(&self, z_scores: &Features) -> f64 {
        dot(&self.features.to_array(), &z_scores.to_array())
    }
}

/// The constants of `auto` that are fitted to graded essays: the kinds of teacher, and how far grades are spread.
///
/// [`Weights::fit`] makes them. Their `Debug` form is Rust source, which is how this crate's own are written.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The spread that suggestions are stretched to, as a multiple of the teacher's.
    pub(super) spread: f64,
    pub(super) teachers: [Teacher; TEACHER_KINDS],
}

impl Weights {
    pub(super) fn released(has_encoder: bool) -> Self {
        if has_encoder { WITH_ENCODER } else { ON_WORDS }
    }
}
