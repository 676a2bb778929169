//! Predictions against the teacher's grades, and the distribution. No user's text goes into either.

use gradus_core::Scale;

use super::ClassReport;
use crate::ReportError;
use crate::plot::{Panel, Series, figure};

const BINS: usize = 20;

pub(super) fn panels(report: &ClassReport<'_>) -> Vec<Panel> {
    let roster = report.class.roster();
    let share = |(id, given): (_, &super::Given)| Some(roster.scales(id).teacher.share_of(given.grade?));
    let first = roster.submissions().next().map(|id| roster.scales(id).teacher);
    let scale = first.filter(|&first| roster.submissions().all(|id| roster.scales(id).teacher == first));
    of_shares(roster.submissions().zip(&report.given).filter_map(share), &report.held_out, scale)
}

/// From shares of the scale. They are drawn in points if there is one scale.
fn of_shares(grades: impl Iterator<Item = f64>, held_out: &[(f64, f64)], scale: Option<Scale>) -> Vec<Panel> {
    let mut counts = [0.0; BINS];
    grades.for_each(|share| counts[((share * BINS as f64) as usize).min(BINS - 1)] += 1.0);
    let at = |share: f64| scale.map_or(100.0 * share, |scale| scale.grade_at(share));
    let axis = |name: &str| if scale.is_some() { name.to_owned() } else { format!("{name} (% of the scale)") };
    let point = |x: f64, y: f64| [x, y, y, y];

    let bars = counts.iter().enumerate().map(|(bin, &count)| point(at((bin as f64 + 0.5) / BINS as f64), count));
    let mut panels =
        vec![Panel::new("The grades", &axis("grade"), "submissions", vec![Series::line("all grades", 5, bars).bars()])];
    if !held_out.is_empty() {
        let pairs = held_out.iter().step_by(held_out.len().div_ceil(600));
        let series = vec![
            Series::line("exact agreement", 6, [0.0, 1.0].map(|share| point(at(share), at(share)))).dashed(),
            Series::line("work that you graded", 0, pairs.map(|&(teacher, model)| point(at(teacher), at(model))))
                .points(),
        ];
        panels.insert(0, Panel::new("Predicted without your grade", &axis("your grade"), &axis("prediction"), series));
    }
    panels
}

/// The report's plots for one assignment, each as SVG. `held_out` has the teacher's grades, each with its prediction.
pub fn grade_plots(grades: &[f64], held_out: &[(f64, f64)], scale: Scale) -> Result<Vec<String>, ReportError> {
    let held_out: Vec<_> =
        held_out.iter().map(|&(teacher, model)| (scale.share_of(teacher), scale.share_of(model))).collect();
    let panels = of_shares(grades.iter().map(|&grade| scale.share_of(grade)), &held_out, Some(scale));
    panels.chunks(1).map(|panel| figure("", "", panel, 1)).collect()
}
