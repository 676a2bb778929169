//! Divides each grade among the criteria.
//!
//! The grade itself comes from the model of all reviews, so every criterion tells of every other. What is left is the
//! teacher's profile, which is learnt from the grades that they gave by criterion. For each criterion:
//!
//! ```text
//! teacher's profile − class's = level + a · grade + (common slope + b) · submission's profile by the peers + noise
//! ```

use std::fmt;
use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::measures::mean;
use gradus_core::rounding::tidy;

use super::profiles::{Profiles, profile_of};
use super::sum::{CriterionSum, Term};
use crate::assignment::{AssignmentResult, SubmissionRef};
use crate::regression::{Observation, Regression};

/// The priors' standard deviations of the level, a and b, in shares of a criterion's range. All are chosen by hand.
const PRIOR_SDS: [f64; 3] = [0.15, 0.2, 0.15];
/// The index of a among those.
const GRADE_SLOPE: usize = 1;
const COMMON_SLOPE_MEAN: f64 = 0.6;
const COMMON_SLOPE_SD: f64 = 0.4;
const NOISE_SD: f64 = 0.12;
/// A weighted mean of shares that is this near to the grade's share differs from it by rounding alone.
const LEVEL_TOLERANCE: f64 = 1e-9;
/// A normal distribution's 90% interval is this many standard deviations wide.
const INTERVAL_SDS: f64 = 3.29;

/// One submission's grade on one criterion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CriterionGrade {
    /// The criterion's name.
    pub criterion: Arc<str>,
    /// What it adds to the grade before any adjustment: its points times its weight, on the teacher's scale.
    pub part: f64,
    /// The 90% interval of that part. Both ends are the part where the staff gave the points.
    pub interval: (f64, f64),
    /// Its points, on the criterion's own range.
    pub points: f64,
    /// The 90% interval of those.
    pub points_interval: (f64, f64),
    /// That range.
    pub scale: Scale,
    /// Whether the staff gave these points, and no model.
    pub is_given: bool,
}

/// How a class did on one criterion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CriterionSummary {
    /// The criterion's name.
    pub criterion: Arc<str>,
    /// The class's mean, as a share of the criterion's range.
    pub level: f64,
    /// How far the peers' mean lies above the staff's points on the same work, as a share of that range.
    pub peers_above: Option<f64>,
    /// The number of submissions that the peers and the staff were compared on.
    pub compared: usize,
}

pub(crate) struct CriterionFit {
    sum: CriterionSum,
    extent: Scale,
    profiles: Profiles,
    mean_level: f64,
    common_slope: f64,
    /// One for each criterion.
    regressions: Vec<Regression>,
}

/// A submission that the staff graded by criterion.
struct Example {
    index: usize,
    level: f64,
    profile: Vec<f64>,
}

fn given_shares(sum: &CriterionSum, work: SubmissionRef<'_>) -> Option<Vec<f64>> {
    sum.shares(&work.record().staff_grade.as_ref()?.points)
}

impl CriterionFit {
    pub fn new(assignment: &AssignmentResult, sum: &CriterionSum) -> Option<Self> {
        let extent = sum.extent()?;
        let grades = assignment.submissions.iter().filter_map(|submission| submission.before);
        let mut fit = Self {
            sum: sum.clone(),
            extent,
            profiles: Profiles::new(assignment.record(), sum),
            mean_level: extent.share_of(mean(grades.map(|grade| grade.value))?),
            common_slope: COMMON_SLOPE_MEAN,
            regressions: Vec::new(),
        };
        let example = |work: SubmissionRef<'_>| {
            let shares = given_shares(sum, work).filter(|_| !work.is_exception())?;
            Some(Example {
                index: work.submission.index,
                level: sum.weighted_mean(&shares),
                profile: profile_of(sum, &shares),
            })
        };
        let examples: Vec<Example> = assignment.iter().filter_map(example).collect();
        fit.common_slope += fit.change_of_common_slope(&examples)?;
        for criterion in 0..sum.terms().len() {
            let observe = |example: &Example| Observation {
                predictors: fit.predictors(example.index, example.level, criterion).to_vec(),
                outcome: example.profile[criterion] - fit.by_peers(example.index, criterion),
            };
            let observations: Vec<Observation> = examples.iter().map(observe).collect();
            fit.regressions.push(Regression::fit(&observations, &PRIOR_SDS, NOISE_SD)?);
        }
        Some(fit)
    }

    /// One regression over all criteria, each of which is centred on its own level.
    fn change_of_common_slope(&self, examples: &[Example]) -> Option<f64> {
        let mut observations = Vec::new();
        for criterion in 0..self.sum.terms().len() {
            let own = |example: &Example| self.profiles.of_submissions[example.index][criterion];
            let left = |example: &Example| example.profile[criterion] - self.by_peers(example.index, criterion);
            let mean_own = mean(examples.iter().map(own)).unwrap_or_default();
            let mean_left = mean(examples.iter().map(left)).unwrap_or_default();
            for example in examples {
                observations.push(Observation {
                    predictors: vec![own(example) - mean_own],
                    outcome: left(example) - mean_left,
                });
            }
        }
        Some(Regression::fit(&observations, &[COMMON_SLOPE_SD], NOISE_SD)?.coefficient(0))
    }

    fn by_peers(&self, index: usize, criterion: usize) -> f64 {
        self.profiles.of_class[criterion] + self.common_slope * self.profiles.of_submissions[index][criterion]
    }

    fn predictors(&self, index: usize, level: f64, criterion: usize) -> [f64; 3] {
        [1.0, level - self.mean_level, self.profiles.of_submissions[index][criterion]]
    }

    /// They add up to the grade before any adjustment. Empty without one.
    pub fn grades(&self, work: SubmissionRef<'_>) -> Vec<CriterionGrade> {
        let Some(grade) = work.submission.before else { return Vec::new() };
        let level = self.extent.share_of(grade.value);
        let level_sd = (grade.interval.1 - grade.interval.0) / self.extent.range() / INTERVAL_SDS;
        let given = given_shares(&self.sum, work);
        let is_given = given.is_some();

        let mut shares = Vec::new();
        let mut margins = Vec::new();
        for (criterion, regression) in self.regressions.iter().enumerate() {
            let predictors = self.predictors(work.submission.index, level, criterion);
            shares.push(level + self.by_peers(work.submission.index, criterion) + regression.mean(&predictors));
            let from_level = ((1.0 + regression.coefficient(GRADE_SLOPE)) * level_sd).powi(2);
            let variance = regression.noise_variance + regression.variance(&predictors) + from_level;
            margins.push(if is_given { 0.0 } else { regression.reach * variance.sqrt() });
        }
        let shares = self.brought_to(given.unwrap_or(shares), level);

        let grade = |((term, share), margin): ((&Term, f64), f64)| {
            let low = (share - margin).max(0.0).min(share);
            let high = (share + margin).min(1.0).max(share);
            CriterionGrade {
                criterion: Arc::clone(&term.name),
                part: tidy(term.part_at(share)),
                interval: (tidy(term.part_at(low)), tidy(term.part_at(high))),
                points: tidy(term.scale.grade_at(share)),
                points_interval: (tidy(term.scale.grade_at(low)), tidy(term.scale.grade_at(high))),
                scale: term.scale,
                is_given,
            }
        };
        self.sum.terms().iter().zip(shares).zip(margins).map(grade).collect()
    }

    /// Shares whose weighted mean is `level`. Each moves in proportion to the room that it has in its range.
    fn brought_to(&self, mut shares: Vec<f64>, level: f64) -> Vec<f64> {
        if (self.sum.weighted_mean(&shares) - level).abs() < LEVEL_TOLERANCE
            && shares.iter().all(|share| *share >= 0.0 && *share <= 1.0)
        {
            return shares;
        }
        shares.iter_mut().for_each(|share| *share = share.clamp(0.0, 1.0));
        let missing = level - self.sum.weighted_mean(&shares);
        let rooms: Vec<f64> = shares.iter().map(|&share| if missing > 0.0 { 1.0 - share } else { share }).collect();
        let room = self.sum.weighted_mean(&rooms);
        if room <= missing.abs() {
            return vec![level; shares.len()];
        }
        shares.iter().zip(rooms).map(|(share, own_room)| share + missing * own_room / room).collect()
    }

    pub fn summaries(&self, assignment: &AssignmentResult) -> Vec<CriterionSummary> {
        let all_grades: Vec<Vec<CriterionGrade>> = assignment.iter().map(|work| self.grades(work)).collect();
        let mut comparisons = Vec::new();
        for work in assignment.iter() {
            let Some(given) = given_shares(&self.sum, work) else { continue };
            let by_peers = work
                .record()
                .counted_reviews()
                .filter(|review| !work.record().is_self_review(&work.submission.id, review));
            comparisons
                .push((given, by_peers.filter_map(|review| self.sum.shares(&review.points)).collect::<Vec<_>>()));
        }
        let summary = |(criterion, term): (usize, &Term)| {
            let points = all_grades.iter().filter_map(|grades| Some(grades.get(criterion)?.points));
            let gap = |(given, reviews): &(Vec<f64>, Vec<Vec<f64>>)| {
                Some(mean(reviews.iter().map(|shares| shares[criterion]))? - given[criterion])
            };
            CriterionSummary {
                criterion: Arc::clone(&term.name),
                level: term.scale.share_of(mean(points).unwrap_or_default()),
                peers_above: mean(comparisons.iter().filter_map(gap)),
                compared: comparisons.iter().filter_map(gap).count(),
            }
        };
        self.sum.terms().iter().enumerate().map(summary).collect()
    }
}

impl fmt::Debug for CriterionFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CriterionFit").field("common_slope", &self.common_slope).finish_non_exhaustive()
    }
}

impl AssignmentResult {
    /// How its criteria make a grade. Nothing without a rubric, or if the reviews' totals are no sum of their points.
    pub fn criterion_sum(&self) -> Option<&CriterionSum> {
        self.criterion_sum.get_or_init(|| CriterionSum::of(self.record())).as_ref()
    }

    /// How the class did on each criterion, and how the peers differ from the staff on it. Empty without criteria.
    pub fn criteria(&self) -> Vec<CriterionSummary> {
        self.criterion_fit().map(|fit| fit.summaries(self)).unwrap_or_default()
    }

    fn criterion_fit(&self) -> Option<&CriterionFit> {
        self.criterion_fit.get_or_init(|| CriterionFit::new(self, self.criterion_sum()?).map(Arc::new)).as_deref()
    }
}

impl SubmissionRef<'_> {
    /// Its grade on each criterion. The parts add up to the grade before any adjustment. Empty without criteria or a
    /// grade.
    pub fn criteria(self) -> Vec<CriterionGrade> {
        self.assignment.criterion_fit().map(|fit| fit.grades(self)).unwrap_or_default()
    }
}
