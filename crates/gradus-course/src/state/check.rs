//! What must hold of a course after every change.

use std::collections::BTreeSet;

use gradus_core::diagnostic::{Kind, quoted};
use gradus_core::{Diagnostic, Scale};

use super::contents::AssignmentState;
use super::whole::State;
use crate::error::Result;

/// Fails unless the assignments have different names, every grade is on its scale, and the groups and the rubric fit
/// the reviews.
pub(crate) fn check(state: &State) -> Result<()> {
    let mut names = BTreeSet::new();
    for assignment in state.assignments() {
        let name = &assignment.heading.name;
        if !names.insert(name) {
            let error = Diagnostic::error(Kind::Assignment, format!("another assignment is called {}", quoted(name)));
            return Err(error.with_advice("rename that one first, or join the two").into());
        }
        if let Some(conflict) = &assignment.group_conflict {
            let error = Diagnostic::error(Kind::Group, format!("in {}, {conflict}", quoted(name)));
            return Err(error.with_advice("correct the roster, or give it for another assignment").into());
        }
        if let Some(fault) = &assignment.rubric_fault {
            return Err(fault.clone().into());
        }
        check_scales(assignment)?;
    }
    Ok(())
}

fn check_scales(assignment: &AssignmentState) -> Result<()> {
    let scales = assignment.heading.scales;
    for (id, submission) in &assignment.imported.submissions {
        let check_grade = |grade: f64, scale: Scale| -> Result<()> {
            if scale.contains(grade) {
                return Ok(());
            }
            let name = quoted(&assignment.heading.name);
            let message = format!("{} has the grade {grade} in {name}, which is outside {scale}", quoted(id));
            let error = Diagnostic::error(Kind::OffScale, message);
            Err(error.with_advice("give another scale, or another assignment's name").into())
        };
        for grade in submission.reviews.iter().filter_map(|review| review.grade) {
            check_grade(grade, scales.peer)?;
        }
        if let Some(grade) = assignment.teacher_grade(id) {
            check_grade(grade, scales.teacher)?;
        }
    }
    Ok(())
}
