//! PAAS on a whole [`Class`].

use gradus_core::{
    Account, Class, Estimate, Fit, FitError, FormatVersion, GraderId, Grades, Hearing, Model, Review, Run, SubmissionId,
};
use serde::{Deserialize, Serialize};

use crate::direct::TEACHER;
use crate::{Classroom, Paas, PaasSettings, TrustPath};

/// Each pair of graders on a submission costs 2M + 1 numbers. This many are 8 GB.
const MAX_NUMBERS: usize = 1_000_000_000;
const DEFAULT_TOP_MARK: usize = 10;

/// The grades, and the teacher's trust in each grader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaasFit {
    format: FormatVersion<1>,
    settings: PaasSettings,
    top_mark: usize,
    grades: Grades,
    trusts: Vec<Option<TrustPath>>,
}

impl PaasFit {
    /// M: grades were binned to the marks 0..=M.
    pub fn top_mark(&self) -> usize {
        self.top_mark
    }

    /// The teacher's trust in a grader and the path behind it. Nothing if no path says more than ignorance.
    pub fn trust_in(&self, grader: GraderId) -> Option<&TrustPath> {
        self.trusts.get(grader.index())?.as_ref()
    }
}

impl Fit for PaasFit {
    fn grades(&self) -> &Grades {
        &self.grades
    }

    fn account(&self, class: &Class, submission: SubmissionId) -> Account {
        Account::new(class, submission, |review| {
            let Some(TrustPath { trust, via }) = self.trust_in(review.grader) else {
                return Hearing::new(0.0, "has no chain of shared work to the teacher that says anything")
                    .weighing(0.0);
            };
            let top = self.top_mark as f64;
            let expected: f64 =
                trust.probabilities().iter().zip(0..).map(|(p, place)| p * (f64::from(place) - top)).sum();
            let basis = match via.len() {
                0 => "was compared with the teacher on the same work".to_owned(),
                1 => "was compared with the teacher through another student".to_owned(),
                count => format!("was compared with the teacher through {count} other students"),
            };
            Hearing::new(expected / top, basis).weighing(trust.information())
        })
    }
}

/// The class's own marks, if it uses whole ones on a single short scale.
fn own_top_mark(class: &Class) -> Option<usize> {
    let roster = class.roster();
    let range = roster.scales(roster.submissions().next()?).peer.range();
    let fits = |id| {
        let (scales, mut grades) = (roster.scales(id), class.reviews_of(id).iter().map(|review| review.grade));
        let whole = grades.all(|grade| (grade - scales.peer.min()).fract() == 0.0);
        whole && scales.peer.range() == range && scales.teacher.range() == range
    };
    (range.fract() == 0.0 && range <= DEFAULT_TOP_MARK as f64 && roster.submissions().all(fits))
        .then_some(range as usize)
}

impl Paas {
    /// Plays the reviews by time, and those without one first, by id. The teacher marks right after the last peer.
    fn replay(&self, class: &Class, top: usize, run: &Run<'_>) -> Result<Classroom, FitError> {
        let roster = class.roster();
        let mut classroom = self.classroom(top).map_err(|error| FitError::Failed(error.to_string()))?;
        let agents: Vec<_> = roster.graders().map(|grader| classroom.enrol(roster.grader_name(grader))).collect();
        let bin = |share: f64| (share.clamp(0.0, 1.0) * top as f64).round() as usize;
        let mut reviews: Vec<&Review> = class.reviews().iter().collect();
        reviews.sort_by_key(|review| review.time);
        let mut waiting: Vec<usize> = roster.submissions().map(|id| class.reviews_of(id).len()).collect();
        for (done, review) in reviews.iter().enumerate() {
            let submission = review.submission.index();
            classroom.record(submission, agents[review.grader.index()], bin(review.share), review.time);
            waiting[submission] -= 1;
            if let Some(share) = class.teacher_share(review.submission).filter(|_| waiting[submission] == 0) {
                classroom.record(submission, TEACHER, bin(share), review.time);
            }
            if done.is_multiple_of(1024) {
                run.progress(0.6 * done as f64 / reviews.len() as f64)?;
            }
        }
        match reviews.last().and_then(|review| review.time) {
            Some(last) => classroom.advance_to(last),
            None => classroom.settle(),
        }
        run.progress(0.9).map(|()| classroom)
    }
}

impl Model for Paas {
    type Fit = PaasFit;

    fn fit(&self, class: &Class, run: &Run<'_>) -> Result<PaasFit, FitError> {
        let roster = class.roster();
        let top_mark = self.settings.top_mark.or_else(|| own_top_mark(class)).unwrap_or(DEFAULT_TOP_MARK);
        let meetings: usize = roster.submissions().map(|id| class.reviews_of(id).len()).map(|n| n * (n + 1) / 2).sum();
        let (pairs, limit) = (meetings.min((roster.graders().len() + 1).pow(2) / 2), MAX_NUMBERS / (2 * top_mark + 1));
        if pairs > limit || meetings > MAX_NUMBERS {
            return Err(FitError::Unsuited(format!(
                "PAAS compares every two graders of a submission, and {meetings} such pairs are too many: use another model"
            )));
        }
        tracing::debug!(top_mark, meetings, "fitting PAAS");
        let classroom = self.replay(class, top_mark, run)?;

        let mut uninformed = 0;
        let mut grades = Grades::new(class, |submission, scale| {
            let prediction = classroom.predict_at(submission.index());
            uninformed += usize::from(!prediction.informed);
            Some(Estimate::from_marks(scale, prediction.probabilities, prediction.mark))
        });
        if uninformed > 0 {
            grades = grades.with_warning(format!(
                "PAAS has no trust in any grader of {uninformed} of the submissions, so their intervals span the scale: \
                 grade some of them yourself"
            ));
        }
        let trusts = roster.graders().map(|grader| classroom.trust_in(roster.grader_name(grader))).collect();
        Ok(PaasFit { format: FormatVersion, settings: self.settings, top_mark, grades, trusts })
    }
}
