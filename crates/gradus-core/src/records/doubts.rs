//! Records that are valid, but likelier a slip than meant.

use super::assignment::Assignment;
use crate::Diagnostic;
use crate::diagnostic::{Kind, Remedy, quoted};
use crate::measures::mean;

/// The tops of the scales that a teacher may have used in place of the assignment's.
const OTHER_TOPS: [f64; 8] = [1.0, 4.0, 5.0, 6.0, 10.0, 20.0, 25.0, 50.0];
/// The peers' mean must be this many times the teacher's. Chosen by hand, above what a strict teacher comes to.
const MIN_RATIO: f64 = 1.7;
/// One grade alone is a slip, and not a scale.
const MIN_GRADES: usize = 2;

impl Assignment {
    /// A warning if all the teacher's grades fit a much smaller scale, and the peers' marks of the same work do not.
    pub fn doubt_teachers_scale(&self, name: &str) -> Option<Diagnostic> {
        let scales = self.scales?;
        let mut teachers_grades = Vec::new();
        let mut peer_means = Vec::new();
        for submission in self.submissions.values() {
            let Some(grade) = submission.staff_grade.as_ref().and_then(|staff| staff.teaching_grade()) else {
                continue;
            };
            let Some(peer_mean) = mean(submission.reviews.iter().filter_map(|review| review.grade)) else { continue };
            teachers_grades.push(grade);
            peer_means.push(scales.teacher.grade_at(scales.peer.share_of(peer_mean)));
        }
        let highest = teachers_grades.iter().copied().reduce(f64::max).filter(|&highest| highest > 0.0)?;
        let top = OTHER_TOPS.into_iter().find(|&top| top >= highest && 2.0 * top <= scales.teacher.max())?;
        let peers = mean(peer_means)?;
        if teachers_grades.len() < MIN_GRADES || peers <= top || peers < MIN_RATIO * mean(teachers_grades)? {
            return None;
        }
        let within = if name.is_empty() { String::new() } else { format!(" in {}", quoted(name)) };
        let message = format!(
            "none of your grades{within} is above {top}, where the peers' marks come to {peers:.1} on {}, so yours may be on another scale",
            scales.teacher
        );
        Some(Diagnostic::warning(Kind::Scale, message).with_remedy(Remedy::GiveSeparateScales))
    }
}
