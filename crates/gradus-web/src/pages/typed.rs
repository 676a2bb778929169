//! The grade that a form holds: a total, or points by criterion, with a comment.

use std::sync::Arc;

use gradus_core::records::{Points, StaffGrade};
use gradus_core::rounding::hundredths;
use gradus_course::TypedGrade;
use gradus_grade::{AssignmentResult, Term};
use gradus_io::typed_grade;

use crate::http_error::{HttpError, HttpResult};
use crate::request::Request;

/// Whether the form asks that no model learn from its grade.
pub(super) fn is_exception(request: &Request) -> bool {
    request.optional("exception").is_some()
}

/// `saved` is what the form's boxes started with. Of the total and the points, the one that was changed counts.
pub(super) fn read(
    request: &Request,
    assignment: &AssignmentResult,
    saved: Option<&StaffGrade>,
) -> HttpResult<TypedGrade> {
    let scale = assignment.scale;
    let off_scale =
        || HttpError::invalid(format!("nothing was saved: type a grade from {} to {}", scale.min(), scale.max()));
    let total = request.optional("grade").map(|text| typed_grade(text, scale).ok_or_else(off_scale)).transpose()?;
    let mut points = read_points(request, assignment)?;
    let sum = assignment.criterion_sum().and_then(|sum| sum.total(&points));

    let is_total_new = total.is_some() && total != saved.map(|saved| saved.grade);
    let are_points_new = saved.is_none_or(|saved| Points::summary(&saved.points) != Points::summary(&points));
    let grade = match (total, sum) {
        (Some(total), Some(sum)) if is_total_new && hundredths(total) != hundredths(sum) => {
            if are_points_new {
                let message = format!(
                    "nothing was saved: the criteria come to {}, and not {total}. Empty the total, or the criteria",
                    hundredths(sum)
                );
                return Err(HttpError::invalid(message));
            }
            points.clear();
            total
        }
        (total, sum) => sum.or(total).ok_or_else(off_scale)?,
    };

    let mut typed = TypedGrade::new(grade);
    typed.points = points;
    typed.is_exception = is_exception(request);
    // A form with no such box leaves the comment as it is.
    let saved_comment = saved.and_then(|saved| saved.comment.as_deref());
    typed.comment = request.values("comment").pop().or(saved_comment).unwrap_or_default().trim().replace("\r\n", "\n");
    Ok(typed)
}

/// Empty if every box is.
fn read_points(request: &Request, assignment: &AssignmentResult) -> HttpResult<Vec<Points>> {
    let boxes = request.values("points");
    if boxes.iter().all(|text| text.trim().is_empty()) {
        return Ok(Vec::new());
    }
    let terms = assignment.criterion_sum().map_or(&[][..], |sum| sum.terms());
    if terms.len() != boxes.len() {
        return Err(HttpError::invalid("nothing was saved, since the rubric has changed: give the points again"));
    }
    let read_box = |(term, text): (&Term, &str)| {
        let range =
            if term.is_scale_stated { Some(term.scale) } else { assignment.record().scales.map(|scales| scales.peer) };
        let range = range.unwrap_or(assignment.scale);
        let message = format!(
            "nothing was saved: give {} from {} to {} points, or leave all criteria empty",
            term.name,
            range.min(),
            range.max()
        );
        let points = typed_grade(text, range).ok_or_else(|| HttpError::invalid(message))?;
        Ok(Points::new(Arc::clone(&term.name), Some(points)))
    };
    terms.iter().zip(boxes).map(read_box).collect()
}
