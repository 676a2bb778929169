//! Fitting, and what a fit holds.

use gradus_core::{
    Account, Bias, Class, Estimate, Fit, FitError, FormatVersion, Grades, Hearing, Model, Run, SubmissionId,
};
use serde::{Deserialize, Serialize};

use crate::consensus::Consensus;
use crate::link::Link;
use crate::predictors::predictors;
use crate::{Linked, LinkedSettings};

/// Teachers agree closely with most predictions and far less with a few, about as a t with these degrees of freedom.
const TAIL: f64 = 6.0;
const SHIFTS: [&str; 4] = [
    "a pull toward the class's level, since a few reviews can be lucky",
    "how much the reviewers disagree: disputed work tends to do a little better with teachers",
    "the author's other assignments",
    Account::STANDARD,
];

/// The grades, the graders' biases, and how much each review counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedFit {
    format: FormatVersion<1>,
    settings: LinkedSettings,
    grades: Grades,
    weights: Vec<f64>,
    plain_weight: f64,
    bias_share: f64,
    /// For each submission, in the order of [`SHIFTS`].
    shifts: Vec<[f64; 4]>,
}

impl LinkedFit {
    /// The weight of each review, from 0 to 1, in the order of the class's reviews.
    pub fn review_weights(&self) -> &[f64] {
        &self.weights
    }

    /// The posterior probability that the peers' mean plus an offset is about all there is to it.
    pub fn plain_weight(&self) -> f64 {
        self.plain_weight
    }
}

impl Fit for LinkedFit {
    fn grades(&self) -> &Grades {
        &self.grades
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        let mut weights =
            self.weights.iter().skip(class.reviews().partition_point(|review| review.submission < submission));
        let account = Account::new(class, submission, |review| {
            let weight = weights.next().copied().unwrap_or(1.0);
            let mut hearing = Hearing::less_bias(class, &self.grades, review, self.bias_share).weighing(weight);
            if weight < 0.95 {
                hearing.basis += "; the mark may have been given to all, or as a favour";
            }
            hearing
        });
        let shifts = SHIFTS.into_iter().zip(self.shifts.get(submission.index()).into_iter().flatten());
        shifts.fold(account, |account, (words, &share)| account.then(words, share))
    }
}

impl Model for Linked {
    type Fit = LinkedFit;

    /// Uses no randomness, so the seed does not matter.
    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<LinkedFit, FitError> {
        let consensus = Consensus::fit(class, run)?;
        let (all, skew) = predictors(class, &consensus, self.settings.author_history);
        let anchors: Vec<_> = all.iter().filter_map(|own| Some((own, class.teacher_share(own.id)?))).collect();
        let link = Link::learn(&self.settings, &all, &anchors, skew);
        run.progress(0.95)?;

        let shape = Estimate::student_quantiles(TAIL);
        let mut grades = Grades::new(class, |id, scale| {
            let (mean, variance) = link.predict(&all[all.binary_search_by_key(&id, |own| own.id).ok()?]);
            let (mean, sd) = (scale.share_of(scale.clamp(scale.grade_at(mean))), variance.sqrt());
            Some(Estimate::from_quantiles(scale, mean, sd, shape.map(|quantile| mean + sd * quantile)))
        })
        .with_biases(|grader| {
            Some(Bias::new(consensus.biases[grader.index()], consensus.variance_of_bias(grader.index()).sqrt()))
        });
        let weights: Vec<f64> = consensus.marks.iter().map(|mark| mark.weight).collect();
        let discounted = weights.iter().filter(|&&weight| weight < 0.5).count();
        if discounted > 0 {
            grades = grades.with_note(format!(
                "{discounted} of the reviews count for less than half: the same mark given to everything, or a top mark far \
                 above the others"
            ));
        }
        let mut shifts = vec![[0.0; 4]; class.roster().submissions().len()];
        all.iter().for_each(|own| shifts[own.id.index()] = link.shifts(own));
        let (plain_weight, bias_share) = (link.plain, link.bias_share());
        Ok(LinkedFit {
            format: FormatVersion,
            settings: self.settings,
            grades,
            weights,
            plain_weight,
            bias_share,
            shifts,
        })
    }
}
