//! One assignment's result, whether peers reviewed it or it is graded from its text.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use aea::{Coverage, Scorer, Suggestion, score_next};
use gradus_core::evaluate::Status;
use gradus_core::measures::{mean, rmse};
use gradus_core::queue::{Choice, forecast_within};
use gradus_core::records::{Assignment, Id, Submission, Work};
use gradus_core::{Class, Diagnostic, Scale, SubmissionId};

use crate::breakdown::{Breakdown, PartKind};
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
    /// What the model's grades are rounded to. An essay scorer that is given no step takes that of the teacher's grades.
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

/// A review that the model saw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PeerReview<'a> {
    /// The grader's id.
    pub grader: &'a str,
    /// On the peers' scale.
    pub grade: f64,
    /// Its points by criterion, on one line.
    pub criteria: Option<&'a str>,
}

/// One submission together with its assignment, which is the way to all else that is known about it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SubmissionRef<'a> {
    /// The assignment that it answers.
    pub assignment: &'a AssignmentResult,
    /// What it is given.
    pub submission: &'a SubmissionResult,
}

impl<'a> SubmissionRef<'a> {
    /// The submission as it came in.
    pub fn record(self) -> &'a Submission {
        &self.assignment.record.submissions[&self.submission.id]
    }

    /// What was handed in, where the files have it.
    pub fn work(self) -> Option<&'a Work> {
        self.record().work.as_ref()
    }

    /// The ids of its authors: its own id, unless authors were given.
    pub fn authors(self) -> &'a [Id] {
        self.record().authors_or(&self.submission.id)
    }

    /// The scale of its reviews.
    pub fn peer_scale(self) -> Scale {
        self.assignment.record.scales.map_or(self.assignment.scale, |scales| scales.peer)
    }

    /// Its id in [`PeerFit::class`]. Nothing for an essay.
    pub fn class_id(self) -> Option<SubmissionId> {
        self.in_class().map(|(_, id)| id)
    }

    /// The reviews that count, in the order of the graders' ids.
    pub fn reviews(self) -> impl Iterator<Item = PeerReview<'a>> + Clone {
        self.in_class().into_iter().flat_map(|(class, id)| {
            class.reviews_of(id).iter().map(|review| PeerReview {
                grader: class.roster().grader_name(review.grader),
                grade: review.grade,
                criteria: class.criteria(review),
            })
        })
    }

    /// The grades of the reviews that count, on the peers' scale.
    pub fn peer_grades(self) -> impl ExactSizeIterator<Item = f64> + Clone + 'a {
        let reviews = self.in_class().map_or(&[][..], |(class, id)| class.reviews_of(id));
        reviews.iter().map(|review| review.grade)
    }

    /// The grades that its own authors gave it, on the peers' scale.
    pub fn self_grades(self) -> impl ExactSizeIterator<Item = f64> + Clone + 'a {
        let reviews = self.in_class().map_or(&[][..], |(class, id)| class.self_reviews_of(id));
        reviews.iter().map(|review| review.grade)
    }

    /// What the reviews suggest, if this grade of the teacher's would lie so far from that that it may be a slip.
    pub fn expected_instead_of(self, grade: f64) -> Option<f64> {
        let Fitted::Reviews { fit, ids } = &self.assignment.fitted else { return None };
        let estimate = fit.unaided_estimate(ids[self.submission.index])?;
        estimate.is_surprised_by(grade).then(|| estimate.grade())
    }

    /// What the reviews suggest, if the teacher's grade may be a slip. An exception never is.
    pub fn expected_if_slip(self) -> Option<f64> {
        let staff_grade = self.record().staff_grade.as_ref().filter(|staff_grade| staff_grade.exception.is_none())?;
        self.expected_instead_of(staff_grade.grade)
    }

    /// Whether its grade is the teacher's, and one that no model learns from.
    pub fn is_exception(self) -> bool {
        self.record().staff_grade.as_ref().is_some_and(|staff_grade| staff_grade.exception.is_some())
    }

    /// How its grade came about.
    pub fn breakdown(self) -> Breakdown {
        let index = self.submission.index;
        let mut breakdown = match (self.submission.before, &self.assignment.fitted) {
            (None, _) => Breakdown::default(),
            (Some(before), Fitted::Reviews { fit, ids }) => Breakdown::of_reviews(fit, ids[index], before),
            (Some(before), Fitted::Text(fit)) => Breakdown::of_essay(fit.suggestions[index].grade, before),
        };
        let Some(given) = self.submission.given else { return Breakdown::default() };
        let staff_grade = self.record().staff_grade.as_ref();
        if let Some(unmoderated) = staff_grade.and_then(|staff_grade| staff_grade.unmoderated) {
            breakdown.set_apart_moderation(unmoderated);
        }
        if !self.record().adjustments.is_empty() {
            breakdown.add_up_to(PartKind::Adjustment, given.value);
        }
        breakdown
    }

    /// All that the essay scorer says of it. Nothing for peer-reviewed work.
    pub fn suggestion(self) -> Option<&'a Suggestion> {
        match &self.assignment.fitted {
            Fitted::Text(fit) => Some(&fit.suggestions[self.submission.index]),
            Fitted::Reviews { .. } => None,
        }
    }

    /// Each passage of the material, with what the essay has of it. It is worked out at each call, and is empty unless
    /// the scorer could grade the essay.
    pub fn coverage(self) -> Vec<(&'a str, Coverage)> {
        let is_scored = self.suggestion().is_some_and(|suggestion| suggestion.grade.is_some());
        match self.assignment.scorer().zip(self.work()) {
            Some((scorer, work)) if is_scored => scorer.passages().zip(scorer.coverage(&work.text)).collect(),
            _ => Vec::new(),
        }
    }

    fn in_class(self) -> Option<(&'a Class, SubmissionId)> {
        match &self.assignment.fitted {
            Fitted::Reviews { fit, ids } => Some((fit.class(), ids[self.submission.index])),
            Fitted::Text(_) => None,
        }
    }
}
