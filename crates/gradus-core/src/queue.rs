//! Which submissions the teacher should grade next.

use rand::seq::SliceRandom;

use crate::{Class, Estimate, Grades, SubmissionId, stream};

/// A rule for choosing. None of them sees a grade that the teacher has not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// By lot.
    Random,
    /// The highest entropy first (Eq. 21).
    Entropy,
    /// The largest posterior standard deviation first.
    #[default]
    Deviation,
}

/// One submission to grade, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// What to grade.
    pub submission: SubmissionId,
    /// In words for the teacher.
    pub reason: String,
}

impl Policy {
    /// Up to `count` submissions without a teacher's grade, most useful first.
    pub fn choose(self, class: &Class, grades: &Grades, count: usize, seed: u64) -> Vec<Choice> {
        let mut open: Vec<SubmissionId> =
            class.roster().submissions().filter(|&id| class.teacher_grade(id).is_none()).collect();
        open.shuffle(&mut stream(seed, 0));
        let score = |e: &Estimate| match self {
            Self::Random => 0.0,
            Self::Entropy => e.entropy(),
            Self::Deviation => e.sd() / e.scale().range(),
        };
        let mut scored: Vec<_> = open.into_iter().map(|id| (grades.get(id).map_or(f64::INFINITY, score), id)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.iter().take(count).map(|&(_, submission)| Choice { submission, reason: String::new() }).collect()
    }
}
