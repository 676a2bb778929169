//! Between records and the class that a model sees.

use std::sync::Arc;

use gradus_core::records::{Assignment, Id, StaffGrade, Submission};
use gradus_core::{Class, ClassError, Records};

fn peer_reviewed(records: &Records) -> impl Iterator<Item = (&String, &Arc<Assignment>)> {
    let assignments = records.assignments.iter();
    assignments.filter(|(_, assignment)| !assignment.submissions.is_empty() && !assignment.is_graded_from_text())
}

/// Whether the two differ in nothing that a class holds, but for the teacher's grades.
fn has_same_reviews(first: &Arc<Assignment>, second: &Arc<Assignment>) -> bool {
    let is_same = |(a, b): (&Submission, &Submission)| a.authors == b.authors && a.reviews == b.reviews;
    Arc::ptr_eq(first, second)
        || (first.scales == second.scales
            && first.submissions.keys().eq(second.submissions.keys())
            && first.submissions.values().zip(second.submissions.values()).all(is_same))
}

/// The class of `records`, made from that of earlier records without sorting the reviews again. Nothing if the two
/// differ in more than the teacher's grades.
pub(crate) fn updated_class(
    records: &Records,
    earlier_records: &Records,
    earlier_class: &Class,
) -> Result<Option<Class>, ClassError> {
    let mut pairs = peer_reviewed(records).zip(peer_reviewed(earlier_records));
    let is_same = peer_reviewed(records).count() == peer_reviewed(earlier_records).count()
        && pairs.all(|((name, now), (earlier_name, earlier))| name == earlier_name && has_same_reviews(now, earlier));
    if !is_same {
        return Ok(None);
    }
    let mut class = earlier_class.clone();
    let submissions = peer_reviewed(records).flat_map(|(_, assignment)| assignment.submissions.values());
    for (id, submission) in earlier_class.roster().submissions().zip(submissions) {
        class.set_teacher_grade(id, submission.staff_grade.as_ref().and_then(|staff| staff.teaching_grade()))?;
    }
    Ok(Some(class))
}

/// A class's assignments, submissions, authors and teacher's grades as records. Its reviews are left out.
pub(crate) fn records_of(class: &Class) -> Records {
    let roster = class.roster();
    let mut records = Records::default();
    for id in roster.submissions() {
        let (assignment_name, submission_name) = roster.submission_name(id);
        let assignment = records.assignment_mut(assignment_name);
        assignment.scales = Some(roster.scales(id));
        let submission = assignment.submission_mut(submission_name);
        if !class.authors(id).eq([submission_name]) {
            submission.authors = class.authors(id).map(Id::from).collect();
        }
        submission.staff_grade = class.teacher_grade(id).map(|grade| StaffGrade::new(grade).into());
    }
    records
}
