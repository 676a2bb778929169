//! Predictions against the teacher's grades, and the distribution. No user's text goes into either.

use super::ClassReport;
use crate::ReportError;
use crate::plot::{Panel, Series, figure};

const BINS: usize = 20;

pub(super) fn draw(report: &ClassReport<'_>) -> Result<String, ReportError> {
    let (roster, mut counts) = (report.class.roster(), [0.0; BINS]);
    for (id, grade) in roster.submissions().zip(&report.given).filter_map(|(id, given)| Some((id, given.grade?))) {
        counts[((roster.scales(id).teacher.share_of(grade) * BINS as f64) as usize).min(BINS - 1)] += 1.0;
    }
    // In points if the class has one scale.
    let first = roster.submissions().next().map(|id| roster.scales(id).teacher);
    let scale = first.filter(|&first| roster.submissions().all(|id| roster.scales(id).teacher == first));
    let at = |share: f64| scale.map_or(100.0 * share, |scale| scale.grade_at(share));
    let axis = |name: &str| if scale.is_some() { name.to_owned() } else { format!("{name} (% of the scale)") };
    let point = |x: f64, y: f64| [x, y, y, y];

    let bars = counts.iter().enumerate().map(|(bin, &count)| point(at((bin as f64 + 0.5) / BINS as f64), count));
    let mut panels =
        vec![Panel::new("The grades", &axis("grade"), "submissions", vec![Series::line("all grades", 5, bars).bars()])];
    if !report.held_out.is_empty() {
        let pairs = report.held_out.iter().step_by(report.held_out.len().div_ceil(600));
        let series = vec![
            Series::line("exact agreement", 6, [0.0, 1.0].map(|share| point(at(share), at(share)))).dashed(),
            Series::line("work that you graded", 0, pairs.map(|&(teacher, model)| point(at(teacher), at(model))))
                .points(),
        ];
        panels.insert(0, Panel::new("Predicted without your grade", &axis("your grade"), &axis("prediction"), series));
    }
    figure("", "", &panels, panels.len())
}
