//! A class on 0..10, with every two reviews of one submission paired up.

use std::collections::BTreeMap;

use gradus_core::{Class, FitError, GraderId, Scale, SubmissionId};

use crate::{BivariateSettings, Form};

/// A million pairs already take hours to sample.
const MAX_MEETINGS: usize = 1_000_000;
/// The pooled form has no pairs, and takes about as long at this many reviews.
const MAX_REVIEWS: usize = 2_000_000;

pub(crate) struct Layout {
    /// For each review: its mark and its grader.
    pub marks: Vec<f64>,
    pub graders: Vec<usize>,
    /// With the teacher's mark.
    pub known: Vec<(SubmissionId, f64)>,
    /// Reviewed, and with no teacher's mark.
    pub unknown: Vec<SubmissionId>,
    /// Pairs of students with a submission in common, in order.
    pub pairs: Vec<(GraderId, GraderId)>,
    /// For each meeting of a pair on a submission: the two reviews, and the pair.
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    pub pair: Vec<usize>,
    /// The least spread of each student.
    pub floors: Vec<f64>,
}

impl Layout {
    pub fn new(class: &Class, settings: &BivariateSettings) -> Result<Self, FitError> {
        let (roster, reviews) = (class.roster(), class.reviews());
        let paired = settings.form != Form::Pooled;
        let counts = roster.submissions().map(|id| class.reviews_of(id).len());
        let meetings: usize = if paired { counts.map(|n| n * n.saturating_sub(1) / 2).sum() } else { 0 };
        let refusal = if reviews.is_empty() {
            Some("there is no peer review to learn from".to_owned())
        } else if meetings > MAX_MEETINGS || reviews.len() > MAX_REVIEWS {
            Some(format!(
                "PG-bivariate serves at most {MAX_REVIEWS} reviews and {MAX_MEETINGS} pairs of reviews of one submission, \
                 and this class has {} and {meetings}: use another model",
                reviews.len()
            ))
        } else if settings.form == Form::Paper && !has_two_grades(class) {
            Some(
                "the paper's PG-bivariate is improper without two different teacher's grades on reviewed work"
                    .to_owned(),
            )
        } else {
            None
        };
        if let Some(refusal) = refusal {
            return Err(FitError::Unsuited(refusal));
        }

        let (mut left, mut right) = (Vec::with_capacity(meetings), Vec::with_capacity(meetings));
        for a in (0..reviews.len()).filter(|_| paired) {
            for b in (a + 1..reviews.len()).take_while(|&b| reviews[b].submission == reviews[a].submission) {
                left.push(a);
                right.push(b);
            }
        }
        let met = || left.iter().zip(&right).map(|(&a, &b)| (reviews[a].grader, reviews[b].grader));
        let mut numbers: BTreeMap<(GraderId, GraderId), usize> = met().map(|pair| (pair, 0)).collect();
        numbers.values_mut().zip(0..).for_each(|(number, next)| *number = next);

        // Rounding to a step adds noise with standard deviation step/√12.
        let steps = class.peer_steps();
        let rounding = |id| Scale::TEN.range() * steps[roster.assignment_of(id).index()] / 12_f64.sqrt();
        let floor = |grader| {
            class.reviews_by(grader).map(|review| rounding(review.submission)).fold(settings.min_spread, f64::max)
        };
        let reviewed = roster.submissions().filter(|&id| !class.reviews_of(id).is_empty());
        Ok(Self {
            marks: reviews.iter().map(|review| Scale::TEN.grade_at(review.share)).collect(),
            graders: reviews.iter().map(|review| review.grader.index()).collect(),
            known: roster
                .submissions()
                .filter_map(|id| Some((id, Scale::TEN.grade_at(class.teacher_share(id)?))))
                .collect(),
            unknown: reviewed.filter(|&id| class.teacher_grade(id).is_none()).collect(),
            pair: met().map(|pair| numbers[&pair]).collect(),
            pairs: numbers.into_keys().collect(),
            floors: roster.graders().map(floor).collect(),
            left,
            right,
        })
    }
}

/// Whether the teacher's grades of reviewed work show any spread.
pub(crate) fn has_two_grades(class: &Class) -> bool {
    let mut grades = class.anchors().map(|id| class.teacher_share(id));
    grades.next().is_some_and(|first| grades.any(|other| other != first))
}
