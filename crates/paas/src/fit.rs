//! What a fit holds, and how it accounts for a grade.

use gradus_core::{Account, Class, Fit, FormatVersion, GraderId, Grades, Hearing, SubmissionId};
use serde::{Deserialize, Serialize};

use crate::settings::PaasSettings;
use crate::trust::TrustPath;

/// The result of fitting [`Paas`](crate::Paas): the grades, and the teacher's trust in each grader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaasFit {
    pub(crate) format: FormatVersion<1>,
    pub(crate) settings: PaasSettings,
    pub(crate) top_mark: usize,
    pub(crate) grades: Grades,
    /// One for each grader of the class.
    pub(crate) trusts: Vec<Option<TrustPath>>,
}

impl PaasFit {
    /// The top mark M: the class's grades were binned to the marks 0..=M.
    pub fn top_mark(&self) -> usize {
        self.top_mark
    }

    /// The teacher's trust in a grader and the path behind it. Nothing if no path says more than ignorance.
    pub fn trust_in(&self, grader: GraderId) -> Option<&TrustPath> {
        self.trusts.get(grader.index())?.as_ref()
    }

    /// How far above the teacher a grader is expected to mark, by the trust in them. They are found by name, and it is
    /// in points of the scale on which the peers mark an assignment.
    pub fn find_bias(&self, assignment: &str, grader: &str) -> Option<f64> {
        let roster = self.grades.roster();
        let trust = &self.trust_in(roster.grader(grader)?)?.trust;
        let share = -trust.mean_difference(self.top_mark) / self.top_mark as f64;
        Some(share * roster.find_scales(assignment)?.peer.range())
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
            let correction = trust.mean_difference(self.top_mark) / self.top_mark as f64;
            let basis = match via.len() {
                0 => "was compared with the teacher on the same work".to_owned(),
                1 => "was compared with the teacher through another student".to_owned(),
                count => format!("was compared with the teacher through {count} other students"),
            };
            Hearing::new(correction, basis).weighing(trust.information())
        })
    }
}
