//! The staff's own grade of a submission. A grade that gradus wrote is never one.

use gradus_core::diagnostic::Kind;
use gradus_core::records::{Id, StaffGrade};
use gradus_core::rounding::convert;

use super::assemble::Assembler;
use crate::api::{Assessment, Cell, Role, StudentPart};
use crate::feedback;
use crate::json::Key;
use crate::ledger::{Owner, is_same_grade};

impl Assembler<'_> {
    /// The grade in the gradebook or else, converted from the peers' scale, the latest assessment by the staff.
    pub fn staff_grade(
        &mut self,
        id: &Id,
        authors: &[&StudentPart],
        assessments: &[&Assessment],
    ) -> Option<StaffGrade> {
        let assessed = self.assessed_grade(id, assessments);
        let Some(mut entered) = self.entered_grade(id, authors) else { return assessed };
        match assessed {
            Some(assessed) if is_same_grade(assessed.grade, entered.grade) => {
                entered.points = assessed.points;
                entered.comment = entered.comment.or(assessed.comment);
            }
            Some(_) => self.skip(Kind::Superseded, id, None, "the staff's grade replaces their assessment"),
            None => {}
        }
        Some(entered)
    }

    fn assessed_grade(&mut self, id: &Id, assessments: &[&Assessment]) -> Option<StaffGrade> {
        let mut graded = Vec::new();
        for &assessment in assessments.iter().filter(|assessment| assessment.role == Role::Staff) {
            graded.extend(self.checked_grade(id, assessment).map(|grade| (assessment, grade)));
        }
        graded.sort_by_key(|(assessment, _)| assessment.order);
        let (latest, grade) = graded.pop()?;
        for (earlier, _) in graded {
            self.skip(Kind::Superseded, id, Some(&earlier.assessor), "a later assessment by the staff replaces it");
        }

        let grade = convert(grade, self.scales.peer, self.scales.teacher);
        let mut staff_grade = self.given_by(Some(&latest.assessor), grade, &latest.comment);
        staff_grade.points = latest.points.as_slice().into();
        staff_grade.time = latest.time;
        Some(staff_grade)
    }

    fn entered_grade(&mut self, id: &Id, authors: &[&StudentPart]) -> Option<StaffGrade> {
        let cells = || authors.iter().map(|part| &part.cell).filter(|cell| !cell.is_excused);
        let cell = cells().find(|cell| self.ledger.owner(cell).is_some_and(|owner| owner != Owner::Gradus))?;
        let grade = cell.grade?;

        let is_of_all = cells().filter_map(|other| other.grade).all(|other| is_same_grade(other, grade));
        let fault = if is_of_all { self.fault_of(cell, grade) } else { Some("is not every member's".to_owned()) };
        if let Some(fault) = fault {
            let reason =
                format!("the grade {grade} on {} {fault}, so it is not taken for yours", self.activity.platform);
            self.skip(Kind::NoGrade, id, None, &reason);
            return None;
        }
        let comments = cell.graders_comments().map(feedback::before_heading).filter(|comment| !comment.is_empty());
        Some(self.given_by(cell.grader.as_ref(), grade, &comments.collect::<Vec<_>>().join("\n\n")))
    }

    /// Why a grade that gradus does not know as its own is still not the staff's.
    fn fault_of(&self, cell: &Cell, grade: f64) -> Option<String> {
        let has_feedback = cell.graders_comments().any(|comment| comment.contains(feedback::HEADING));
        let fault = if self.ledger.owner(cell) == Some(Owner::Unclear) {
            "appeared in place of one that gradus sent"
        } else if has_feedback && !self.ledger.knows(&cell.user) {
            "came with feedback from another copy of this course"
        } else if cell.grader.as_ref().is_some_and(|grader| !grader.is_person()) {
            "was given by a program"
        } else if !self.scales.teacher.contains(grade) {
            return Some(format!("is outside {}", self.scales.teacher));
        } else {
            return None;
        };
        Some(fault.to_owned())
    }

    /// The token's own grades name no marker, so that they count with those that the teacher types.
    fn given_by(&self, grader: Option<&Key>, grade: f64, comment: &str) -> StaffGrade {
        let other_marker = grader.filter(|&grader| Some(grader) != self.contents.teacher.as_ref());
        let mut staff_grade = StaffGrade::new(grade);
        staff_grade.grader = other_marker.map(|grader| self.ids.person(grader));
        staff_grade.comment = Some(comment.trim()).filter(|comment| !comment.is_empty()).map(Into::into);
        staff_grade
    }
}
