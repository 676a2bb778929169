//! How close a model comes to teacher's grades that it was not shown, and intervals that are widened to match.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::SliceRandom;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::measures::{mae, mean, mean_and_sd, rmse};
use crate::{Class, Estimate, Fit, FitError, Grades, Model, Run, SubmissionId, Unit, stream};

const FOLDS: usize = 10;
/// A verdict needs this many teacher's grades of reviewed work.
pub const ENOUGH_GRADES: usize = 10;
/// Before any evidence, a teacher lies about this far from a model's grade, beyond the model's own deviation; and the
/// standard deviation of that figure's logarithm.
const PRIOR_SCATTER: (f64, f64) = (0.1, 0.7);

/// Predictions of the teacher's grades, each from a fit that did not have it.
#[derive(Clone, Debug, Default)]
pub struct HeldOut(Vec<Case>);

#[derive(Clone, Debug)]
struct Case {
    submission: SubmissionId,
    fold: usize,
    teacher: f64,
    estimate: Estimate,
}

impl Case {
    fn error(&self) -> f64 {
        (self.estimate.grade() - self.teacher) / self.estimate.scale().range()
    }
}

/// The errors of held-out predictions, as shares of the teacher's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The share of the 90% intervals that hold the teacher's grade.
    pub coverage: f64,
    /// The number of grades.
    pub count: usize,
}

impl Score {
    /// Two standard errors under 90%.
    fn holds_too_few(self) -> bool {
        self.coverage < 0.9 - 0.6 / (self.count as f64).sqrt()
    }
}

/// How much larger one model's RMSE is than another's on the same grades: −0.2 is a fifth smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// As measured.
    pub estimate: f64,
    /// The ends of a 90% interval, from the paired differences of the squared errors.
    pub interval: (f64, f64),
}

impl HeldOut {
    /// Ten-fold cross-validation with rough fits, stopping at the fold that brings the count to `enough`.
    ///
    /// The folds depend on the class and the seed alone, so models can be compared grade by grade.
    pub fn of(model: &impl Model, class: &Class, run: &Run<'_>, enough: usize) -> Result<Self, FitError> {
        let mut anchors: Vec<SubmissionId> = class.anchors().collect();
        anchors.shuffle(&mut stream(run.seed(), 1));
        // Dealing each assignment out in turn leaves it some grades in every fit.
        anchors.sort_by_key(|&id| class.roster().assignment_of(id));
        let folds = FOLDS.min(anchors.len());
        let wanted = enough.div_ceil((anchors.len() / folds.max(1)).max(1)).min(folds);
        let permille: Vec<AtomicUsize> = (0..wanted).map(|_| AtomicUsize::new(0)).collect();
        let one = |fold: usize| {
            let (hidden, mut shown) = (anchors.iter().skip(fold).step_by(folds), class.clone());
            hidden.clone().for_each(|id| shown.teacher[id.index()] = None);
            let watcher = |done: f64| {
                permille[fold].store((1000.0 * done) as usize, Ordering::Relaxed);
                let all: usize = permille.iter().map(|done| done.load(Ordering::Relaxed)).sum();
                run.progress(all as f64 / (1000 * wanted) as f64).is_ok()
            };
            let fit = model.fit(&shown, &run.rough().watch(&watcher))?;
            let case = |&submission: &SubmissionId| {
                Some(Case {
                    submission,
                    fold,
                    teacher: class.teacher_grade(submission)?,
                    estimate: fit.grades().get(submission)?.clone(),
                })
            };
            Ok(hidden.filter_map(case).collect())
        };
        let folds: Vec<Result<Vec<Case>, FitError>> = (0..wanted).into_par_iter().map(one).collect();
        let mut cases = folds.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        cases.sort_by_key(|case| case.submission);
        Ok(Self(cases))
    }

    /// Each teacher's grade and its prediction, as shares of the scale.
    pub fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0
            .iter()
            .map(|case| [case.teacher, case.estimate.grade()].map(|grade| case.estimate.scale().share_of(grade)).into())
    }

    /// Each submission, with the teacher's grade and its prediction on the teacher's scale.
    pub fn cases(&self) -> impl Iterator<Item = (SubmissionId, f64, f64)> {
        self.0.iter().map(|case| (case.submission, case.teacher, case.estimate.grade()))
    }

    /// Nothing without a held-out grade.
    pub fn score(&self) -> Option<Score> {
        let holds = |case: &Case| f64::from(case.estimate.holds(case.teacher));
        let errors = || self.0.iter().map(Case::error);
        Some(Score {
            rmse: rmse(errors())?,
            mae: mae(errors())?,
            coverage: mean(self.0.iter().map(holds))?,
            count: self.0.len(),
        })
    }

    /// This model against another. Nothing with under two grades in common, or if the other makes no error.
    pub fn change_from(&self, other: &Self) -> Option<Change> {
        let theirs =
            |id| Some(other.0[other.0.binary_search_by_key(&id, |case| case.submission).ok()?].error().powi(2));
        let pairs: Vec<(f64, f64)> =
            self.0.iter().filter_map(|c| Some((c.error().powi(2), theirs(c.submission)?))).collect();
        let base = mean(pairs.iter().map(|pair| pair.1)).filter(|&base| base > 1e-20)?;
        let (ratio, count) = (mean(pairs.iter().map(|pair| pair.0))? / base, pairs.len() as f64);
        // The standard error of a ratio of means, by the delta method; the interval is on its logarithm.
        let (_, sd) = mean_and_sd(pairs.iter().map(|(ours, theirs)| ours - ratio * theirs))?;
        let margin = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.95) * sd
            / count.sqrt()
            / (base * ratio).max(1e-20);
        let change = |shift: f64| (ratio * shift.exp()).sqrt() - 1.0;
        Some(Change { estimate: change(0.0), interval: (change(-margin), change(margin)) })
    }

    /// The same grades, with the scatter of the teacher about the model added to every interval.
    ///
    /// A model's own posterior leaves that out, and on real classes it is the larger part.
    pub fn widen(&self, mut grades: Grades) -> Grades {
        let scatter = Scatter::learn(self.0.iter());
        grades
            .estimates_mut()
            .filter(|estimate| !estimate.is_teachers())
            .for_each(|estimate| *estimate = scatter.widen(estimate));
        grades
    }

    /// The held-out predictions as [`widen`](Self::widen) would give them, each fold by what the others show.
    pub fn widened(&self) -> Self {
        let scatters: Vec<Scatter> =
            (0..FOLDS).map(|fold| Scatter::learn(self.0.iter().filter(|case| case.fold != fold))).collect();
        Self(self.0.iter().map(|case| Case { estimate: scatters[case.fold].widen(&case.estimate), ..*case }).collect())
    }
}

struct Scatter {
    variance: f64,
    shape: [f64; Estimate::LEVELS.len()],
}

impl Scatter {
    /// The posterior mean of τ², where a held-out error is normal with variance sd² + τ².
    fn learn<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> Self {
        let ln_posterior = |scatter: f64| {
            let misfit = cases.clone().map(|case| {
                let variance = (case.estimate.sd() / case.estimate.scale().range()).powi(2) + scatter * scatter;
                variance.ln() + case.error().powi(2) / variance
            });
            -0.5 * (((scatter / PRIOR_SCATTER.0).ln() / PRIOR_SCATTER.1).powi(2) + misfit.sum::<f64>())
        };
        let grid: Vec<(f64, f64)> =
            (0..120).map(|step| 0.002 * 1.05_f64.powi(step)).map(|sd| (sd, ln_posterior(sd))).collect();
        let peak = grid.iter().map(|point| point.1).fold(f64::MIN, f64::max);
        let moment = |power: i32| grid.iter().map(|(sd, ln)| sd.powi(power) * (ln - peak).exp()).sum::<f64>();
        Self { variance: moment(2) / moment(0), shape: Estimate::student_quantiles(5.0 + cases.count() as f64) }
    }

    fn widen(&self, estimate: &Estimate) -> Estimate {
        let scale = estimate.scale();
        let (centre, sd) =
            (scale.share_of(estimate.grade()), (estimate.sd() / scale.range()).hypot(self.variance.sqrt()));
        Estimate::from_quantiles(scale, centre, sd, self.shape.map(|quantile| centre + sd * quantile))
    }
}

/// Whether a model can be trusted in one class. It displays as one plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    anchors: usize,
    unit: Unit,
    scores: Option<(Score, Score)>,
    change: Option<Change>,
}

impl Verdict {
    /// From the held-out predictions of a model and of the peers' mean.
    pub fn new(class: &Class, model: &HeldOut, peer_mean: &HeldOut) -> Self {
        let (scores, change) = (model.score().zip(peer_mean.score()), model.change_from(peer_mean));
        Self { anchors: class.anchors().count(), unit: Unit::of(class.roster()), scores, change }
    }

    /// How many more grades the teacher must give before there is a verdict.
    pub fn grades_needed(&self) -> usize {
        ENOUGH_GRADES.saturating_sub(self.anchors)
    }

    /// Whether the model was checked, is not clearly worse than the peer mean, and has intervals that hold.
    pub fn is_sound(&self) -> bool {
        let is_worse = self.change.is_some_and(|change| change.interval.0 > 0.0);
        self.grades_needed() == 0 && !is_worse && self.scores.is_some_and(|(model, _)| !model.holds_too_few())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (model, peers) = match self.scores {
            Some(scores) if self.grades_needed() == 0 => scores,
            _ => {
                let (needed, given) = (self.grades_needed(), self.anchors);
                return write!(
                    f,
                    "These grades are unchecked: grade {needed} more yourself (you have {given}) for a verdict."
                );
            }
        };
        let (ours, theirs) = (self.unit.show(model.rmse), self.unit.show(peers.rmse));
        write!(f, "On {} of your grades that it was not shown, the model was typically {ours} off", model.count)?;
        match self.change.map(|change| change.interval) {
            _ if model.rmse == peers.rmse => write!(f, ", as the peer mean is"),
            Some((_, high)) if high < 0.0 => write!(f, ", clearly closer than the peer mean ({theirs})"),
            Some((low, _)) if low <= 0.0 => write!(f, " and the peer mean {theirs}, which is too close to call"),
            _ => write!(f, ", clearly worse than the peer mean ({theirs})"),
        }?;
        let (but, only) = if model.holds_too_few() { ("but", "only ") } else { ("and", "") };
        write!(f, ", {but} its 90% intervals held {only}{:.0}% of them.", 100.0 * model.coverage)
    }
}
