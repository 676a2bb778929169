//! One assignment's result, whether peers reviewed it or it is graded from its text.

mod submission;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use aea::{Scorer, Suggestion, score_next};
use gradus_core::evaluate::Status;
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::{Choice, forecast_within};
use gradus_core::records::{Assignment, Id};
use gradus_core::{Diagnostic, Scale, SubmissionId};

pub use self::submission::{PeerReview, ScoredEssay, SubmissionRef};
use crate::criteria::{CriterionFit, CriterionSum};
use crate::essays::EssayFit;
use crate::outcome::SubmissionResult;
use crate::peers::PeerFit;
use crate::verdict::Verdict;

/// How many more grades of the teacher's a forecast looks ahead. Chosen by hand, as one long sitting.
const FORECAST_LENGTH: usize = 40;
/// More grading buys little once the next few grades would take less than this share off the error. Chosen by hand.
const LITTLE_GAIN: f64 = 0.05;

/// What an assignment's grades come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Peer reviews.
    Reviews,
    /// The text of its essays.
    Text,
}

/// A grade of the teacher's, with its prediction by a fit that did not have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldOutCase {
    /// The submission, or the scored example.
    pub id: Id,
    /// The teacher's grade.
    pub teacher: f64,
    /// The prediction, on the same scale.
    pub predicted: f64,
}

/// The fit that an assignment's grades come from.
#[derive(Clone, Debug)]
pub(crate) enum Fitted {
    Reviews {
        fit: Arc<PeerFit>,
        /// What the fit's class calls each of the assignment's submissions.
        ids: Vec<SubmissionId>,
    },
    Text(Arc<EssayFit>),
}

#[derive(Clone, Debug)]
pub(crate) struct QueueEntry {
    index: usize,
    reason: Cow<'static, str>,
}

/// An assignment's grades, and what to do about them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AssignmentResult {
    /// Empty where the files give none.
    pub name: String,
    /// The teacher's scale. For essays with none stated, it spans the teacher's grades.
    pub scale: Scale,
    /// What the model's grades are rounded to. An essay scorer that is given no step takes that of the teacher's
    /// grades.
    pub step: Option<f64>,
    /// What the grades come from.
    pub basis: Basis,
    /// In the order of their ids.
    pub submissions: Vec<SubmissionResult>,
    /// Whether the grades can be trusted.
    pub verdict: Verdict,
    /// The notes and warnings of its fit.
    pub diagnostics: Vec<Diagnostic>,
    /// The cases that the model was checked on, in the order of their ids.
    pub held_out: Vec<HeldOutCase>,
    pub(crate) record: Arc<Assignment>,
    pub(crate) fitted: Fitted,
    pub(crate) queue: OnceLock<Vec<QueueEntry>>,
    pub(crate) forecast: OnceLock<Vec<f64>>,
    pub(crate) criterion_sum: OnceLock<Option<CriterionSum>>,
    pub(crate) criterion_fit: OnceLock<Option<Arc<CriterionFit>>>,
}

/// A submission that the teacher should grade.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Queued<'a> {
    /// What to grade.
    pub work: SubmissionRef<'a>,
    /// Why, in words. It may tell the peers' marks, so show it only where those may sway the teacher.
    pub reason: Cow<'a, str>,
}

impl AssignmentResult {
    /// How many more grades [`buys_little`](Self::buys_little) looks ahead. Chosen by hand, as one short sitting.
    pub const NEXT_FEW: usize = 10;

    /// The result of the submission with this id.
    pub fn submission(&self, id: &str) -> Option<&SubmissionResult> {
        let index = self.submissions.binary_search_by(|submission| (*submission.id).cmp(id)).ok()?;
        Some(&self.submissions[index])
    }

    /// The submission with this id, with all that is known about it.
    pub fn get(&self, id: &str) -> Option<SubmissionRef<'_>> {
        self.submission(id).map(|submission| SubmissionRef { assignment: self, submission })
    }

    /// Every submission with all that is known about it, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = SubmissionRef<'_>> + Clone {
        self.submissions.iter().map(|submission| SubmissionRef { assignment: self, submission })
    }

    /// The assignment as it came in.
    pub fn record(&self) -> &Assignment {
        &self.record
    }

    /// The essay scorer. Nothing for peer reviews, or while none can be made.
    pub fn scorer(&self) -> Option<&Scorer> {
        match &self.fitted {
            Fitted::Text(fit) => fit.scorer(),
            Fitted::Reviews { .. } => None,
        }
    }

    /// All that the teacher has not graded, the most useful first. It is worked out on first use.
    pub fn queue(&self) -> impl ExactSizeIterator<Item = Queued<'_>> + Clone {
        self.queue_entries().iter().map(|entry| Queued {
            work: SubmissionRef { assignment: self, submission: &self.submissions[entry.index] },
            reason: Cow::Borrowed(&entry.reason),
        })
    }

    /// The expected error of a grade, in points: now, and after each of up to 40 more grades from the queue. It is
    /// worked out on first use, and is empty where there is nothing to go by.
    pub fn forecast(&self) -> &[f64] {
        self.forecast.get_or_init(|| match &self.fitted {
            Fitted::Reviews { fit, ids } => self.forecast_of_reviews(fit, ids).unwrap_or_default(),
            Fitted::Text(fit) => self.forecast_of_essays(fit).unwrap_or_default(),
        })
    }

    /// The expected error of a grade, in points. Nothing until the grades are checked, since it rests on the model.
    pub fn expected_error(&self) -> Option<f64> {
        self.forecast().first().copied().filter(|_| self.verdict.status() == Status::Checked)
    }

    /// Whether the grades are trusted, all that needs the teacher is done, and ten more grades would lower the expected
    /// error by under 5%.
    pub fn buys_little(&self) -> bool {
        let needs_teacher = |submission: &SubmissionResult| {
            submission.is_open() && (submission.given.is_none() || !submission.flags.is_empty())
        };
        if !self.verdict.is_trusted() || self.submissions.iter().any(needs_teacher) {
            return false;
        }
        let forecast = self.forecast();
        forecast.get(Self::NEXT_FEW).is_some_and(|&later| later > (1.0 - LITTLE_GAIN) * forecast[0])
    }

    fn queue_entries(&self) -> &[QueueEntry] {
        self.queue.get_or_init(|| match &self.fitted {
            Fitted::Reviews { fit, ids } => {
                let entry =
                    |(index, choice): (usize, &Choice)| QueueEntry { index, reason: choice.reason.clone().into() };
                self.open_choices(fit, ids).map(entry).collect()
            }
            Fitted::Text(fit) => self.queue_of_essays(fit),
        })
    }

    fn queue_of_essays(&self, fit: &EssayFit) -> Vec<QueueEntry> {
        let open: Vec<&SubmissionResult> = self.submissions.iter().filter(|essay| essay.is_open()).collect();
        let suggestions: Vec<(&str, &Suggestion)> =
            open.iter().map(|essay| (&*essay.id, &fit.suggestions[essay.index])).collect();
        let order = score_next(&suggestions, fit.settings.seed);
        order
            .into_iter()
            .map(|(place, reason)| QueueEntry { index: open[place].index, reason: reason.into() })
            .collect()
    }

    fn forecast_of_reviews(&self, fit: &PeerFit, ids: &[SubmissionId]) -> Option<Vec<f64>> {
        let assignment = fit.class().roster().assignment_of(*ids.first()?);
        let choices: Vec<Choice> =
            self.open_choices(fit, ids).take(FORECAST_LENGTH).map(|(_, choice)| choice.clone()).collect();
        let shares = forecast_within(fit.class(), fit.grades(), &choices, assignment);
        Some(shares.into_iter().map(|share| share * self.scale.range()).collect())
    }

    /// The cross-validated variance has a part that comes from having few scored essays, and falls as 1/n. That part is
    /// taken as at most half. The teacher's own grades count as exact.
    fn forecast_of_essays(&self, fit: &EssayFit) -> Option<Vec<f64>> {
        let queue = self.queue_entries();
        let variance = rmse(self.held_out.iter().map(|case| case.teacher - case.predicted))?.powi(2);
        let scorers_variance = mean(queue.iter().map(|entry| fit.suggestions[entry.index].doubt.powi(2)))?;
        let reducible = scorers_variance.min(variance / 2.0);
        let scored = self.held_out.len() as f64;
        let open = queue.len() as f64;
        let error_after = |more: f64| {
            let variance_after = variance - reducible * more / (scored + more);
            (variance_after * (open - more) / self.submissions.len() as f64).sqrt()
        };
        Some((0..=FORECAST_LENGTH.min(queue.len())).map(|more| error_after(more as f64)).collect())
    }

    /// The whole class's queue as far as it is this assignment's ungraded work, each choice with its index among `ids`.
    fn open_choices<'a>(
        &'a self,
        fit: &'a PeerFit,
        ids: &'a [SubmissionId],
    ) -> impl Iterator<Item = (usize, &'a Choice)> {
        let own = fit.whole_queue().iter().filter_map(|choice| Some((index_among(ids, choice.submission)?, choice)));
        own.filter(|&(index, _)| self.submissions[index].is_open())
    }
}

/// An assignment's ids follow each other without a gap.
pub(crate) fn index_among(ids: &[SubmissionId], id: SubmissionId) -> Option<usize> {
    id.index().checked_sub(ids.first()?.index()).filter(|&index| index < ids.len())
}
