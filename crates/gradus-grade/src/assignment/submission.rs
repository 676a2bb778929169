//! One submission of an assignment's result, with all that is known about it.

use aea::{Coverage, Scorer, Similar, Suggestion, most_alike};
use gradus_core::records::{Id, Submission, Work};
use gradus_core::{Class, Scale, SubmissionId};

use super::{AssignmentResult, Fitted};
use crate::breakdown::{Breakdown, PartKind};
use crate::outcome::SubmissionResult;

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

/// An essay that the teacher has scored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredEssay<'a> {
    /// What to call it.
    pub title: &'a str,
    /// The teacher's grade.
    pub grade: f64,
    /// Empty if a scorer that was fitted earlier knows it, since that keeps no text.
    pub text: &'a str,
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

    /// Its id in [`PeerFit::class`](crate::PeerFit::class). Nothing for an essay.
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

    /// The other scored essays that are most like this one, the nearest first.
    pub fn similar(self) -> Vec<ScoredEssay<'a>> {
        let Fitted::Text(fit) = &self.assignment.fitted else { return Vec::new() };
        let mut essays = Vec::new();
        for Similar { id, grade, .. } in &fit.suggestions[self.submission.index].similar {
            let mut essay = ScoredEssay { title: id, grade: *grade, text: "" };
            if !fit.is_scorer_given {
                if let Some(example) = self.assignment.record.examples.iter().find(|example| *example.id == **id) {
                    essay.text = &example.text;
                } else if let Some(other) = self.assignment.get(id).filter(|_| *self.submission.id != **id) {
                    essay.title = &other.submission.title;
                    essay.text = other.work().map_or("", |work| &work.text);
                } else {
                    continue;
                }
            }
            essays.push(essay);
        }
        essays
    }

    /// The essays that are still to be graded, from the one that is most like this. Scoring them in turn keeps one
    /// standard.
    pub fn ungraded_by_likeness(self) -> Vec<Self> {
        let text_of = |essay: Self| essay.work().map_or("", |work| &work.text);
        let is_open = |other: &Self| !other.submission.is_teachers() && other.submission.id != self.submission.id;
        let others: Vec<Self> = self.assignment.queue().map(|queued| queued.work).filter(is_open).collect();
        let texts: Vec<&str> = others.iter().copied().map(text_of).collect();
        let language = self.assignment.scorer().map(Scorer::language).unwrap_or_default();
        most_alike(text_of(self), &texts, language).into_iter().map(|index| others[index]).collect()
    }

    /// Each point of the model answer or passage of the material, with what the essay has of it. It is worked out at
    /// each call, and is empty unless the scorer could grade the essay.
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
