//! What the staff have decided about one submission, beside publishing its grade.

use std::collections::BTreeSet;
use std::sync::Arc;

use gradus_core::Scale;
use gradus_core::records::{Adjustment, Change, Exception, Id, SecondMark, StaffGrade, Submission};
use gradus_core::rounding::{convert, tidy};
use gradus_store::{Decision, GradeDetails};

/// A grade that was typed.
#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub grade: f64,
    pub details: Arc<GradeDetails>,
    is_exception: bool,
    /// The ordinary typed grade that an exception stands in place of.
    replaced: Option<f64>,
}

/// Every grade in it is on the teacher's present scale.
#[derive(Clone, Debug, Default)]
pub(super) struct Decided {
    pub typed: Option<Typed>,
    /// The graders whose reviews are struck out.
    pub struck: BTreeSet<Id>,
    pub adjustments: Vec<Adjustment>,
    second_marks: Vec<SecondMark>,
    hidden_comments: BTreeSet<Id>,
}

/// An adjustment on another scale: its points keep their share of the range.
pub(super) fn converted(adjustment: &Adjustment, from: Scale, to: Scale) -> Adjustment {
    let mut converted = adjustment.clone();
    if let Change::Points(points) = &mut converted.change {
        *points = tidy(*points * to.range() / from.range());
    }
    converted
}

impl Decided {
    /// Takes on a decision about this submission. `scale` is the teacher's present one.
    pub fn follow(&mut self, decision: &Decision, scale: Scale) {
        match decision {
            Decision::Grade { grade, is_exception, details, .. } => {
                let ordinary =
                    |earlier: Typed| if earlier.is_exception { earlier.replaced } else { Some(earlier.grade) };
                self.typed = Some(Typed {
                    replaced: self.typed.take().and_then(ordinary),
                    grade: convert(grade.value, grade.scale, scale),
                    details: Arc::clone(details),
                    is_exception: *is_exception,
                });
            }
            Decision::SecondMark { grade, assistant, .. } => {
                self.second_marks.retain(|earlier| earlier.marker != *assistant);
                self.second_marks
                    .push(SecondMark::new(Arc::clone(assistant), convert(grade.value, grade.scale, scale)));
            }
            Decision::Adjust { adjustment, scale: given_on, .. } => {
                self.adjustments.push(converted(adjustment, *given_on, scale))
            }
            Decision::HideComment { grader, is_hidden, .. } => {
                self.hidden_comments.remove(grader);
                self.hidden_comments.extend(is_hidden.then(|| Arc::clone(grader)));
            }
            _ => {}
        }
    }

    /// Lays the decisions over what the files say.
    pub fn apply_to(&self, submission: &mut Submission) {
        if let Some(typed) = &self.typed {
            let imported = submission.staff_grade.as_ref().map(|staff_grade| staff_grade.grade);
            // To save the same grade again as an exception says that it was one all along.
            let ordinary = [typed.replaced, imported].into_iter().flatten().find(|&grade| grade != typed.grade);
            let mut staff_grade = StaffGrade::new(typed.grade);
            staff_grade.exception = typed.is_exception.then(|| Exception::replacing(ordinary));
            staff_grade.grader.clone_from(&typed.details.assistant);
            staff_grade.comment.clone_from(&typed.details.comment);
            staff_grade.points = typed.details.points.as_slice().into();
            submission.staff_grade = Some(Box::new(staff_grade));
        }
        if let Some(staff_grade) = &mut submission.staff_grade {
            staff_grade.second_marks.clone_from(&self.second_marks);
        }
        for grader in &self.struck {
            submission.strike_out(grader);
        }
        submission.adjustments = [&submission.adjustments[..], &self.adjustments].concat().into();
        submission.hidden_comments = self.hidden_comments.iter().cloned().collect();
    }
}
