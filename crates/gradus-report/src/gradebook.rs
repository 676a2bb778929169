//! An assignment's grades, as a platform's gradebook takes them.

use gradus_grade::{AssignmentResult, Results, Source};
use gradus_io::GradebookGrade;

use crate::feedback::gradebook_feedback;

/// One entry for each submission that has a grade, with its feedback.
pub fn gradebook_grades(results: &Results, assignment: &AssignmentResult) -> Vec<GradebookGrade> {
    let mut grades = Vec::new();
    for work in assignment.iter() {
        let Some(given) = work.submission.given else { continue };
        let mut grade = GradebookGrade::new(&assignment.name, work.authors().to_vec(), given.value);
        grade.participants = work.work().map(|work| work.participants.clone()).unwrap_or_default();
        grade.out_of = Some(assignment.scale.max());
        grade.letter = work.submission.letter.as_deref().map(str::to_owned);
        grade.is_flagged = given.source != Source::Teacher && !work.submission.flags.is_empty();
        grade.feedback = gradebook_feedback(results, work);
        grades.push(grade);
    }
    grades
}
