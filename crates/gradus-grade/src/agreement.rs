//! The agreement among the peers, and with the teacher, in each assignment.

use gradus_core::agreement::{Coefficient, Measure, Ratings};
use gradus_core::measures::mean;
use gradus_core::rounding::tidy;
use gradus_core::{Class, SubmissionId};

use crate::peers::PeerFit;

/// Whose marks are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Raters {
    /// The reviews of each submission, with each other.
    Peers,
    /// The teacher's grade with the mean of the reviews, which is put on the teacher's scale.
    TeacherAndPeerMean,
    /// The teacher's grade with the model's, from a fit that did not have it.
    TeacherAndModel,
}

impl Raters {
    /// What a table calls them.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peers => "peers",
            Self::TeacherAndPeerMean => "teacher-mean",
            Self::TeacherAndModel => "teacher-model",
        }
    }

    /// A mean or an estimate hardly ever equals a mark, so exact agreement says nothing of it.
    fn suit(self, measure: Measure) -> bool {
        self == Self::Peers || measure != Measure::AlphaNominal
    }
}

/// One coefficient of agreement in one assignment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaterAgreement<'a> {
    /// The assignment's name.
    pub assignment: &'a str,
    /// Whose marks are compared.
    pub raters: Raters,
    /// Which coefficient it is.
    pub measure: Measure,
    /// Its value and 95% interval.
    pub coefficient: Coefficient,
    /// The number of submissions that it rests on: those with two marks or more.
    pub submissions: usize,
    /// The number of their marks.
    pub marks: usize,
}

impl PeerFit {
    /// Every coefficient of agreement that the marks allow, by assignment.
    ///
    /// Assignments are never pooled, since a difference in their levels would pass for agreement.
    pub fn agreement(&self) -> Vec<RaterAgreement<'_>> {
        let roster = self.class().roster();
        let ids: Vec<SubmissionId> = roster.submissions().collect();
        let mut rows = Vec::new();
        for ids in ids.chunk_by(|&first, &second| roster.assignment_of(first) == roster.assignment_of(second)) {
            let (assignment, _) = roster.submission_name(ids[0]);
            for raters in [Raters::Peers, Raters::TeacherAndPeerMean, Raters::TeacherAndModel] {
                let ratings = Ratings::new(ids.iter().map(|&id| self.marks_of(id, raters)));
                let submissions = ratings.submission_count();
                let marks = ratings.mark_count();
                for &measure in Measure::ALL.iter().filter(|&&measure| raters.suit(measure)) {
                    let row =
                        |coefficient| RaterAgreement { assignment, raters, measure, coefficient, submissions, marks };
                    rows.extend(ratings.coefficient(measure).map(row));
                }
            }
        }
        rows
    }

    /// A submission's marks, each with a number for its rater.
    fn marks_of(&self, id: SubmissionId, raters: Raters) -> Vec<(usize, f64)> {
        let class = self.class();
        let with_teacher = |other: Option<f64>| {
            let marks = [class.teacher_grade(id), other.map(tidy)];
            marks.into_iter().flatten().enumerate().collect()
        };
        match raters {
            Raters::Peers => class.reviews_of(id).iter().map(|review| (review.grader.index(), review.grade)).collect(),
            Raters::TeacherAndPeerMean => with_teacher(peer_mean(class, id)),
            Raters::TeacherAndModel => with_teacher(self.held_out().estimate(id).map(|estimate| estimate.grade())),
        }
    }
}

/// On the teacher's scale.
fn peer_mean(class: &Class, id: SubmissionId) -> Option<f64> {
    let share = mean(class.reviews_of(id).iter().map(|review| review.share))?;
    Some(class.roster().scales(id).teacher.grade_at(share))
}
