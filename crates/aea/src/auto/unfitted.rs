//! Kinds of teacher whom the graded sets at hand do not show, so that their weights are chosen by hand.
//!
//! The scored essays must speak clearly for one of them before it counts.

use super::kernel::KernelTerms;
use super::weights::Teacher;
use crate::features::Features;

const NO_FEATURE: Features = Features::from_array([0.0; Features::LEN]);
const NO_KERNEL: KernelTerms = KernelTerms::from_array([0.0; KernelTerms::LEN]);

/// One who grades by likeness to the material, as LSA and PLSA assume.
const GRADES_BY_THE_MATERIAL: Teacher = Teacher {
    probability: 0.02,
    features: Features { lsa_score: 0.4, plsa_score: 0.3, ..NO_FEATURE },
    kernel: KernelTerms {
        length_linear: 0.1,
        topics_linear: 0.4,
        features_rbf: 0.03,
        word_cosine: 0.03,
        noise: 0.2,
        ..NO_KERNEL
    },
};

/// One who looks for a few words, however much else is written.
const LOOKS_FOR_WORDS: Teacher = Teacher {
    probability: 0.02,
    features: NO_FEATURE,
    kernel: KernelTerms {
        length_linear: 0.02,
        word_cosine: 0.6,
        character_cosine: 0.6,
        shared_ngrams: 0.2,
        noise: 0.05,
        ..NO_KERNEL
    },
};

/// One who gives about the same for each point of their model answer.
const COUNTS_THE_POINTS: Teacher = Teacher {
    probability: 0.3,
    features: Features { material_sentences_covered: 0.75, ..NO_FEATURE },
    kernel: KernelTerms {
        length_linear: 0.02,
        features_rbf: 0.03,
        shared_ngrams: 0.08,
        reference_ngrams: 0.08,
        reference_words: 0.08,
        token_matches: 0.05,
        reference_token_matches: 0.08,
        noise: 0.15,
        ..NO_KERNEL
    },
};

pub(super) fn teachers(has_model_answer: bool) -> Vec<Teacher> {
    let mut teachers = vec![GRADES_BY_THE_MATERIAL, LOOKS_FOR_WORDS];
    teachers.extend(has_model_answer.then_some(COUNTS_THE_POINTS));
    teachers
}
