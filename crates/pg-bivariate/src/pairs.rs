//! A class on 0..10, with every two reviews of one submission paired up.

use std::collections::BTreeMap;

use gradus_core::{Class, FitError, GraderId, Review, Scale, SubmissionId};

use crate::limits;
use crate::settings::{BivariateSettings, Form};

/// A class as the columns that the density reads. Marks are on 0..10.
pub(crate) struct PairedClass {
    /// For each review, its mark.
    pub marks: Vec<f64>,
    /// For each review, the index of its grader.
    pub graders: Vec<usize>,
    /// The submissions that the teacher has graded.
    pub graded: Vec<SubmissionId>,
    /// For each graded submission, the teacher's mark.
    pub teacher_marks: Vec<f64>,
    /// The submissions with a review and no teacher's mark, in the order of their ids.
    pub ungraded: Vec<SubmissionId>,
    /// Empty in the pooled form, which has no term for two students.
    pub meetings: Meetings,
    /// For each student, the least that their σ may be.
    pub min_spreads: Vec<f64>,
}

impl PairedClass {
    /// Fails if this form of the model cannot serve the class.
    pub fn new(class: &Class, settings: &BivariateSettings) -> Result<Self, FitError> {
        limits::check(class, settings.form)?;
        let mut graded = Vec::new();
        let mut teacher_marks = Vec::new();
        let mut ungraded = Vec::new();
        for id in class.roster().submissions() {
            if let Some(share) = class.teacher_share(id) {
                graded.push(id);
                teacher_marks.push(Scale::TEN.grade_at(share));
            } else if !class.reviews_of(id).is_empty() {
                ungraded.push(id);
            }
        }
        Ok(Self {
            marks: class.reviews().iter().map(|review| Scale::TEN.grade_at(review.share)).collect(),
            graders: class.reviews().iter().map(|review| review.grader.index()).collect(),
            graded,
            teacher_marks,
            ungraded,
            meetings: if settings.form == Form::Pooled { Meetings::default() } else { Meetings::find(class) },
            min_spreads: min_spreads(class, settings.min_spread),
        })
    }

    /// The number of students who have given a review.
    pub fn student_count(&self) -> usize {
        self.min_spreads.len()
    }
}

/// A *meeting* is two reviews of one submission. A *pair* is two students who have met at least once.
#[derive(Default)]
pub(crate) struct Meetings {
    /// For each meeting, the index of its first review.
    pub first_reviews: Vec<usize>,
    /// For each meeting, the index of its second review.
    pub second_reviews: Vec<usize>,
    /// For each meeting, the index of its students in `pairs`.
    pub pair_indices: Vec<usize>,
    /// In the order of the students' ids.
    pub pairs: Vec<(GraderId, GraderId)>,
}

impl Meetings {
    fn find(class: &Class) -> Self {
        let reviews = class.reviews();
        let count = limits::count_meetings(class);
        let mut first_reviews = Vec::with_capacity(count);
        let mut second_reviews = Vec::with_capacity(count);
        for (first, review) in reviews.iter().enumerate() {
            let later = first + 1..reviews.len();
            for second in later.take_while(|&second| reviews[second].submission == review.submission) {
                first_reviews.push(first);
                second_reviews.push(second);
            }
        }

        let pair_at =
            |meeting: usize| (reviews[first_reviews[meeting]].grader, reviews[second_reviews[meeting]].grader);
        let mut index_of_pair: BTreeMap<_, usize> = (0..count).map(|meeting| (pair_at(meeting), 0)).collect();
        for (index, slot) in index_of_pair.values_mut().enumerate() {
            *slot = index;
        }
        let pair_indices = (0..count).map(|meeting| index_of_pair[&pair_at(meeting)]).collect();
        Self { first_reviews, second_reviews, pair_indices, pairs: index_of_pair.into_keys().collect() }
    }
}

/// For each student, `min_spread`, or the rounding noise of their coarsest marks if that is more.
fn min_spreads(class: &Class, min_spread: f64) -> Vec<f64> {
    let roster = class.roster();
    let steps = class.peer_steps();
    // A rounding error is uniform over one step, so its standard deviation is step/√12.
    let rounding_sd = |review: &Review| {
        let step = Scale::TEN.range() * steps[roster.assignment_of(review.submission).index()];
        step / 12_f64.sqrt()
    };
    roster.graders().map(|grader| class.reviews_by(grader).map(rounding_sd).fold(min_spread, f64::max)).collect()
}
