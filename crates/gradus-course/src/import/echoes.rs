//! Grades that gradus has pushed, and that come back in a file as if they were the teacher's.

use std::collections::HashMap;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, listed};
use gradus_core::records::{Assignment, DeliveryStage, Id, StaffGrade};
use gradus_io::Content;

use super::draft::Draft;
use super::target::Target;
use crate::course::Course;
use crate::error::Result;
use crate::platform::source_of;
use crate::state::State;

/// A table of the teacher's grades is a copy of the gradebook if it repeats this many pushed grades, and this share of
/// those that it could repeat. Chosen by hand: a teacher who grades afresh agrees less often than that.
const MIN_REPEATED: usize = 5;
const MIN_SHARE_REPEATED: f64 = 0.8;
/// A workshop's percentages give points that are good to about this.
const TOLERANCE: f64 = 1e-3;

/// Whether a file's grade is a pushed one, perhaps rounded as Moodle's report page rounds it.
fn repeats(grade: f64, pushed: f64) -> bool {
    [1.0, 10.0, 100.0].iter().any(|steps| (grade - (pushed * steps).round() / steps).abs() <= TOLERANCE)
}

impl Course {
    /// Takes out of incoming records each grade of the staff's that is gradus's own, and says whose those are.
    pub(super) fn remove_echoes(
        &self,
        state: &State,
        target: &Target,
        draft: &Draft,
        incoming: &mut Assignment,
    ) -> Result<Option<Diagnostic>> {
        let Some((current, source)) = state.by_key(target.key).zip(source_of(state, target.key)) else {
            return Ok(None);
        };
        let top = incoming.scales.map_or(current.scale(), |scales| scales.teacher).max();
        let mut pushed: HashMap<Id, Vec<f64>> = HashMap::new();
        for delivery in self.store().deliveries(source)? {
            let grades = pushed.entry(delivery.submission).or_default();
            match delivery.stage {
                DeliveryStage::Replaced => grades.clear(),
                _ => grades.extend(delivery.grade.map(|grade| grade * top / delivery.out_of)),
            }
        }

        let exports = draft.paths(&[Content::Reviews]);
        let is_in_export = |grade: &StaffGrade| {
            grade.place.as_ref().is_some_and(|place| exports.iter().any(|path| *path == *place.file))
        };
        let mut comparable = 0;
        let mut repeated = Vec::new();
        for (id, submission) in &incoming.submissions {
            let work = current.imported.groups.get(id).unwrap_or(id);
            let Some((staff_grade, sent)) = submission.staff_grade.as_ref().zip(pushed.get(work)) else { continue };
            comparable += 1;
            if sent.iter().any(|&sent| repeats(staff_grade.grade, sent)) {
                repeated.push((id.clone(), is_in_export(staff_grade)));
            }
        }
        let is_copy =
            repeated.len() >= MIN_REPEATED && repeated.len() as f64 >= MIN_SHARE_REPEATED * f64::from(comparable);
        let echoes: Vec<Id> =
            repeated.into_iter().filter(|&(_, is_in_export)| is_copy || is_in_export).map(|(id, _)| id).collect();
        for id in &echoes {
            incoming.submission_mut(id.clone()).staff_grade = None;
        }
        let message =
            format!("these have the grade that gradus pushed, which is not taken for yours: {}", listed(&echoes));
        Ok((!echoes.is_empty()).then(|| Diagnostic::warning(Kind::Superseded, message)))
    }
}
