//! The three flags on a grader.
//!
//! Their thresholds were chosen by hand, so that well under one honest grader in a hundred gets a flag. No command fits
//! them; `cargo xtask study` measures them on invented classes.

mod favours;
mod outliers;

use self::favours::favour_evidence;
use self::outliers::{far_from_everyone_evidence, same_mark_evidence};
use super::gaps::Gaps;
use crate::Class;

/// The kind of problem that a [`Flag`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concern {
    /// The grader gave one mark to work that other graders tell apart.
    SameMark,
    /// The grader's marks lie far from everyone else's.
    FarFromEveryone,
    /// The grader is in a group whose members mark each other far above the rest of the class's view.
    FavoursOwn,
}

impl Concern {
    /// The name of the concern in tables: `same-mark`, `far-from-everyone` or `favours-own`.
    pub fn name(self) -> &'static str {
        match self {
            Self::SameMark => "same-mark",
            Self::FarFromEveryone => "far-from-everyone",
            Self::FavoursOwn => "favours-own",
        }
    }
}

/// Advice to look at a grader's reviews. It is no proof.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flag {
    /// The kind of problem.
    pub concern: Concern,
    /// The marks behind the flag, in words.
    pub evidence: String,
}

/// Each grader's flags, in the order of their ids.
pub(super) fn flag_graders(class: &Class, gaps: &Gaps<'_>) -> Vec<Vec<Flag>> {
    let mut flags_by_grader = Vec::with_capacity(gaps.by_grader.len());
    for (grader_gaps, favours) in gaps.by_grader.iter().zip(favour_evidence(class, gaps)) {
        let mut flags = Vec::new();
        if let Some(evidence) = same_mark_evidence(class, grader_gaps, gaps.sd) {
            flags.push(Flag { concern: Concern::SameMark, evidence });
        }
        if let Some(evidence) = favours {
            flags.push(Flag { concern: Concern::FavoursOwn, evidence });
        }
        // Either of those flags already explains marks that lie far off.
        if flags.is_empty()
            && let Some(evidence) = far_from_everyone_evidence(grader_gaps, gaps.sd)
        {
            flags.push(Flag { concern: Concern::FarFromEveryone, evidence });
        }
        flags_by_grader.push(flags);
    }
    flags_by_grader
}
