//! The three flags on a grader.
//!
//! Each comes with the chance that an honest grader's marks look as odd, and none is raised above one in a thousand.
//! `cargo xtask study --only coalition` measures how many of the honest are flagged in invented classes.

mod favours;
mod outliers;

use self::favours::favour_flags;
use self::outliers::{far_from_everyone_flag, same_mark_flag};
use super::gaps::Gaps;
use crate::Class;

/// Real marks are not normal, so no smaller chance is claimed.
const MIN_CHANCE: f64 = 1e-5;
/// The most that the chance of a flag may be.
const MAX_CHANCE: f64 = 0.001;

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
    /// About how probable it is that an honest grader's marks look as odd. It is at least one in 100,000.
    pub chance: f64,
}

impl Flag {
    fn new(concern: Concern, marks: &str, chance: f64) -> Self {
        let chance = chance.max(MIN_CHANCE);
        // One significant digit is all that the estimate has.
        let unit = 10.0_f64.powf((1.0 / chance + 0.5).log10().floor());
        let one_in = (1.0 / chance / unit).round() * unit;
        Self {
            concern,
            evidence: format!("{marks}; about 1 honest grader in {one_in} would look so by chance"),
            chance,
        }
    }
}

/// Each grader's flags, in the order of their ids.
pub(super) fn flag_graders(class: &Class, gaps: &Gaps<'_>) -> Vec<Vec<Flag>> {
    let mut flags_by_grader = Vec::with_capacity(gaps.by_grader.len());
    for (grader_gaps, favours) in gaps.by_grader.iter().zip(favour_flags(class, gaps)) {
        let is_sure = |flag: &Flag| flag.chance <= MAX_CHANCE;
        let mut flags: Vec<Flag> =
            same_mark_flag(class, grader_gaps, gaps.sd).into_iter().chain(favours).filter(is_sure).collect();
        // Either of those flags already explains marks that lie far off.
        if flags.is_empty() {
            flags.extend(far_from_everyone_flag(grader_gaps, gaps.sd).filter(is_sure));
        }
        flags_by_grader.push(flags);
    }
    flags_by_grader
}
