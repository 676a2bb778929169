//! Whether the grades of one assignment have been shown to be worth anything.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::folds::Case;
use super::held_out::{HeldOut, Score, score_of};
use super::verdict::{ENOUGH_GRADES, is_overconfident};
use crate::baseline::shares;
use crate::measures::{correlation, mean, mean_and_sd, rmse};
use crate::{Class, Grades, Scale, SubmissionId, Unit};

/// How often a correlation may pass for real by chance. It is under the usual 5%, since a teacher looks at the verdict
/// again after every grade.
const FALSE_ALARM_RATE: f64 = 0.025;
/// The model's error must be at most this share of that of one grade for everyone, which is a correlation of 0.25.
const MAX_ERROR_RATIO: f64 = 0.97;
/// Grades with a deviation under this share of the scale are all but the same.
const MIN_TEACHER_SD: f64 = 0.02;
/// Reviews are taken for noise once a correlation this high with the teacher's grades can be ruled out.
const USEFUL_CORRELATION: f64 = 0.5;
/// The standard normal distribution's 90% point, for that test.
const Z_90: f64 = 1.2816;
/// A typical error of more than this share of the scale is too large to give grades out unread.
const MAX_TRUSTED_ERROR: f64 = 0.18;
/// At most one grade in this many is left out of a check as a likely slip.
const GRADES_PER_SLIP: usize = 10;

/// The verdict on one assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The teacher has graded too little of it to tell.
    Unchecked,
    /// The model is not shown to beat one grade for everyone.
    Uninformative,
    /// The model beats one grade for everyone, on grades of the teacher's that it was not shown.
    Checked,
}

impl Status {
    /// `unchecked`, `uninformative` or `checked`, as in the `verdict` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchecked => "unchecked",
            Self::Uninformative => "uninformative",
            Self::Checked => "checked",
        }
    }
}

/// What an assignment that is [`Uninformative`](Status::Uninformative) looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The teacher has given everything about the same grade.
    SameGrade,
    /// The peers' marks fall as the teacher's grades rise.
    Reversed,
    /// The peers' marks have little to do with the teacher's grades.
    Noise,
    /// More of the teacher's grades could show it either way.
    Undecided,
}

/// How a model did on the teacher's grades in one assignment, each predicted by a fit that did not have it.
///
/// It displays as a few plain sentences, which say what to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The number of the teacher's grades of reviewed work.
    anchor_count: usize,
    unit: Unit,
    /// Nothing with too few grades.
    evidence: Option<Evidence>,
}

/// Errors are RMSEs, as shares of the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Evidence {
    model: Score,
    /// That of the mean of the teacher's other grades.
    constant_error: f64,
    /// What the model expects of the work that the teacher has not graded.
    expected_error: f64,
    slips_left_out: usize,
    /// Nothing if the model has passed.
    cause: Option<Cause>,
}

/// Whether a correlation of this many pairs is above 0 by more than chance: t = r·√((n − 2)/(1 − r²)).
fn is_clearly_positive(correlation: f64, count: usize) -> bool {
    let degrees_of_freedom = count as f64 - 2.0;
    let t = correlation * (degrees_of_freedom / (1.0 - correlation * correlation).max(f64::EPSILON)).sqrt();
    StudentsT::new(0.0, 1.0, degrees_of_freedom).is_ok_and(|student| student.sf(t) < FALSE_ALARM_RATE)
}

/// Whether a correlation of this many pairs is under [`USEFUL_CORRELATION`] by more than chance, by Fisher's z.
fn is_clearly_useless(correlation: f64, count: usize) -> bool {
    correlation.atanh() + Z_90 / (count as f64 - 3.0).sqrt() < USEFUL_CORRELATION.atanh()
}

/// The cases without the few that lie farthest off, if those look like slips. One slip would hide all else.
fn without_slips(cases: &[Case]) -> Vec<&Case> {
    let mut kept: Vec<&Case> = cases.iter().collect();
    kept.sort_by(|a, b| b.error().abs().total_cmp(&a.error().abs()));
    let mut room = cases.len() / GRADES_PER_SLIP;
    kept.retain(|case| {
        let is_left_out = room > 0 && case.estimate.is_surprised_by(case.teacher_grade);
        room -= usize::from(is_left_out);
        !is_left_out
    });
    kept
}

impl Evidence {
    fn new(class: &Class, all_cases: &[Case], expected_error: f64) -> Option<Self> {
        let cases = without_slips(all_cases);
        let count = cases.len();
        let model = score_of(cases.iter().copied())?;
        let teacher = |case: &Case| case.estimate.scale().share_of(case.teacher_grade);
        let (teacher_mean, teacher_sd) = mean_and_sd(cases.iter().map(|case| teacher(case)))?;
        // A grade lies n/(n − 1) times as far from the mean of the others as from the mean of all.
        let constant_error =
            rmse(cases.iter().map(|case| teacher(case) - teacher_mean))? * count as f64 / (count as f64 - 1.0);

        let with_model = correlation(cases.iter().map(|case| (teacher(case), case.estimate.grade()))).unwrap_or(0.0);
        let peer_mean = |case: &Case| mean(shares(class.reviews_of(case.submission))).unwrap_or_default();
        let with_peers = correlation(cases.iter().map(|case| (teacher(case), peer_mean(case)))).unwrap_or(0.0);
        let cause = if teacher_sd < MIN_TEACHER_SD {
            Some(Cause::SameGrade)
        } else if is_clearly_positive(-with_peers, count) {
            Some(Cause::Reversed)
        } else if is_clearly_positive(with_model, count) && model.rmse <= MAX_ERROR_RATIO * constant_error {
            None
        } else if is_clearly_useless(with_peers, count) {
            Some(Cause::Noise)
        } else {
            Some(Cause::Undecided)
        };
        Some(Self { model, constant_error, expected_error, slips_left_out: all_cases.len() - count, cause })
    }

    fn is_rough(&self) -> bool {
        self.model.rmse.max(self.expected_error) > MAX_TRUSTED_ERROR
    }
}

impl Check {
    /// The check of each assignment, in the order of their ids.
    ///
    /// `grades` are the model's, given all the teacher's. Without them, only the held-out errors are judged.
    pub fn of_each_assignment(class: &Class, held_out: &HeldOut, grades: Option<&Grades>) -> Vec<Self> {
        let roster = class.roster();
        let submissions: Vec<SubmissionId> = roster.submissions().collect();
        let mut checks = vec![Self::without_grades(); roster.assignments().len()];
        for own in submissions.chunk_by(|&a, &b| roster.assignment_of(a) == roster.assignment_of(b)) {
            let assignment = roster.assignment_of(own[0]);
            let scale = roster.scales(own[0]).teacher;
            let estimates = own.iter().filter_map(|&id| grades?.get(id)).filter(|estimate| !estimate.is_teachers());
            let expected_error = rmse(estimates.map(|estimate| estimate.sd() / scale.range())).unwrap_or(0.0);
            let cases = held_out.cases_among(own[0], own[own.len() - 1]);
            checks[assignment.index()] = Self {
                anchor_count: own.iter().filter(|&&id| class.is_anchor(id)).count(),
                unit: Unit::points_of(scale),
                evidence: Evidence::new(class, cases, expected_error).filter(|_| cases.len() >= ENOUGH_GRADES),
            };
        }
        checks
    }

    /// The check of an assignment in which the teacher has graded nothing.
    pub fn without_grades() -> Self {
        Self { anchor_count: 0, unit: Unit::points_of(Scale::TEN), evidence: None }
    }

    /// The verdict.
    pub fn status(&self) -> Status {
        match self.evidence {
            None => Status::Unchecked,
            Some(Evidence { cause: Some(_), .. }) => Status::Uninformative,
            Some(Evidence { cause: None, .. }) => Status::Checked,
        }
    }

    /// What it looks like, if it is uninformative.
    pub fn cause(&self) -> Option<Cause> {
        self.evidence?.cause
    }

    /// The number of the teacher's grades of reviewed work in it.
    pub fn grades_given(&self) -> usize {
        self.anchor_count
    }

    /// Whether the grades can be given out unread: they are checked, their intervals hold, and their typical error is at
    /// most 18% of the scale.
    pub fn is_trusted(&self) -> bool {
        self.evidence.is_some_and(|evidence| {
            evidence.cause.is_none() && !evidence.is_rough() && !is_overconfident(evidence.model)
        })
    }

    fn write_errors(&self, f: &mut fmt::Formatter<'_>, evidence: &Evidence) -> fmt::Result {
        write!(
            f,
            "On {} of your grades that it was not shown, the model was typically {} off, and one grade for \
             everyone {}.",
            evidence.model.count,
            self.unit.show(evidence.model.rmse),
            self.unit.show(evidence.constant_error)
        )?;
        match evidence.slips_left_out {
            0 => Ok(()),
            1 => write!(f, " That leaves out one grade that may be a slip."),
            slips => write!(f, " That leaves out {slips} grades that may be slips."),
        }
    }

    fn write_passed(&self, f: &mut fmt::Formatter<'_>, evidence: &Evidence) -> fmt::Result {
        let percent_held = 100.0 * evidence.model.coverage;
        if is_overconfident(evidence.model) {
            write!(f, " But its 90% intervals held only {percent_held:.0}% of them: take them as too narrow.")?;
        } else {
            write!(f, " Its 90% intervals held {percent_held:.0}% of them.")?;
        }
        if evidence.is_rough() {
            let error = self.unit.show(evidence.model.rmse.max(evidence.expected_error));
            write!(f, " An error of {error} makes these grades only a rough guide: grade yourself any that matters.")?;
        }
        Ok(())
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(evidence) = &self.evidence else {
            let given = self.anchor_count;
            let needed = ENOUGH_GRADES.saturating_sub(given).max(1);
            return write!(f, "Grade {needed} more of this assignment yourself for a verdict (you have {given}).");
        };
        self.write_errors(f, evidence)?;
        f.write_str(match evidence.cause {
            None => return self.write_passed(f, evidence),
            Some(Cause::SameGrade) => {
                " You have given them all about the same grade, so nothing shows what better or worse reviews are worth: \
                 grade some of the weakest and the strongest work."
            }
            Some(Cause::Reversed) => {
                " The peers' marks fall as your grades rise, as if they took the lowest mark for the best: check which \
                 way they marked, and turn their marks round in the file."
            }
            Some(Cause::Noise) => {
                " The reviews have little to do with your grades, and look like noise: check that they are of this work, \
                 and if so, grade it yourself."
            }
            Some(Cause::Undecided) => " That could be chance: grade about ten more to tell whether the reviews are of use.",
        })
    }
}
