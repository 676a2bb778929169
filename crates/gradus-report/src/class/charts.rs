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

/// Each bar's centre and count. Whole marks on a short scale get a bar each.
fn histogram(shares: &[f64], scale: Option<Scale>) -> Vec<(f64, f64)> {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
    let are_marks =
        |&span: &f64| span <= BINS as f64 && is_whole(span) && shares.iter().all(|share| is_whole(share * span));
    if let Some(span) = scale.map(Scale::range).filter(are_marks) {
        let mut bars: Vec<_> = (0..=span.round() as usize).map(|mark| (mark as f64 / span, 0.0)).collect();
        shares.iter().for_each(|share| bars[(share * span).round().min(span.round()) as usize].1 += 1.0);
        bars
    } else {
        let mut bars: Vec<_> = (0..BINS).map(|bin| ((bin as f64 + 0.5) / BINS as f64, 0.0)).collect();
        shares.iter().for_each(|share| bars[((share * BINS as f64) as usize).min(BINS - 1)].1 += 1.0);
        bars
    }
}

/// From shares of the scale. They are drawn in points if there is one scale.
fn of_shares(grades: impl Iterator<Item = f64>, held_out: &[(f64, f64)], scale: Option<Scale>) -> Vec<Panel> {
    let at = |share: f64| scale.map_or(100.0 * share, |scale| scale.grade_at(share));
    let axis = |name: &str| if scale.is_some() { name.to_owned() } else { format!("{name} (% of the scale)") };
    let point = |x: f64, y: f64| [x, y, y, y];

    let bars =
        histogram(&grades.collect::<Vec<_>>(), scale).into_iter().map(|(centre, count)| point(at(centre), count));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_marks_stand_in_the_middle_of_their_bars() {
        let scale = Scale::new(1.0, 3.0).ok();
        assert_eq!(histogram(&[0.0, 1.0, 1.0], scale), [(0.0, 1.0), (0.5, 0.0), (1.0, 2.0)]);
        let fine = histogram(&[0.0, 0.26, 1.0], scale);
        assert_eq!((fine.len(), fine[0], fine[5], fine[19]), (BINS, (0.025, 1.0), (0.275, 1.0), (0.975, 1.0)));
    }
}
