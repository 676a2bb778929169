//! Predictions against the teacher's grades, the distribution of all grades, and one grader's marks. No user's text goes
//! into any.

use gradus_core::Scale;
use gradus_grade::GivenReview;

use crate::error::ReportError;
use crate::plot::{Panel, Series, figure};

/// The bars of a histogram: each is 5% of the scale.
const BINS: usize = 20;
/// More points than this would hide each other, so they are thinned. Chosen by hand.
const MAX_POINTS: usize = 600;
// Among the looks of `Series::line`.
const BLUE: usize = 0;
const ORANGE: usize = 1;
const LIGHT_BLUE: usize = 5;
const GREY: usize = 6;

/// What the charts show, as shares of the scale.
pub(crate) struct Charts {
    pub grades: Vec<f64>,
    /// The teacher's grades, each with its prediction.
    pub held_out: Vec<(f64, f64)>,
    /// The axes are in points if all grades are on one scale, and otherwise in percent.
    pub scale: Option<Scale>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bar {
    centre: f64,
    count: usize,
}

/// The scale that all have, if there is one.
pub(crate) fn common_scale(mut scales: impl Iterator<Item = Scale>) -> Option<Scale> {
    let first = scales.next()?;
    scales.all(|scale| scale == first).then_some(first)
}

impl Charts {
    /// Both charts side by side, as SVG.
    pub fn svg(&self) -> Result<String, ReportError> {
        let panels = self.panels();
        figure("", "", &panels, panels.len())
    }

    fn panels(&self) -> Vec<Panel> {
        self.predictions().into_iter().chain([self.distribution()]).collect()
    }

    fn predictions(&self) -> Option<Panel> {
        if self.held_out.is_empty() {
            return None;
        }
        let place = |teacher: f64, predicted: f64| point(self.on_axis(teacher), self.on_axis(predicted));
        let thinned = self.held_out.iter().step_by(self.held_out.len().div_ceil(MAX_POINTS));
        let cases = thinned.map(|&(teacher, predicted)| place(teacher, predicted));
        let series = vec![
            Series::line("exact agreement", GREY, [place(0.0, 0.0), place(1.0, 1.0)]).dashed(),
            Series::line("work that you graded", BLUE, cases).points(),
        ];
        let title = "Predicted without your grade";
        Some(Panel::new(title, &self.axis_label("your grade"), &self.axis_label("prediction"), series))
    }

    fn distribution(&self) -> Panel {
        let bars = histogram(&self.grades, self.scale);
        let points = bars.iter().map(|bar| point(self.on_axis(bar.centre), bar.count as f64));
        let series = Series::line("all grades", LIGHT_BLUE, points).bars();
        Panel::new("The grades", &self.axis_label("grade"), "submissions", vec![series])
    }

    fn on_axis(&self, share: f64) -> f64 {
        self.scale.map_or(100.0 * share, |scale| scale.grade_at(share))
    }

    fn axis_label(&self, name: &str) -> String {
        if self.scale.is_some() { name.to_owned() } else { format!("{name} (% of the scale)") }
    }
}

/// A point with no band.
fn point(x: f64, y: f64) -> [f64; 4] {
    [x, y, y, y]
}

/// Whole marks on a short scale get a bar each.
fn histogram(shares: &[f64], scale: Option<Scale>) -> Vec<Bar> {
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
    let are_whole_marks =
        |&range: &f64| range <= BINS as f64 && is_whole(range) && shares.iter().all(|share| is_whole(share * range));
    match scale.map(Scale::range).filter(are_whole_marks) {
        Some(range) => {
            let centres = (0..=range.round() as usize).map(|mark| mark as f64 / range);
            count_into(centres, shares.iter().map(|share| (share * range).round() as usize))
        }
        None => {
            let centres = (0..BINS).map(|bin| (bin as f64 + 0.5) / BINS as f64);
            count_into(centres, shares.iter().map(|share| (share * BINS as f64) as usize))
        }
    }
}

/// An index past the last bar counts toward the last.
fn count_into(centres: impl Iterator<Item = f64>, indices: impl Iterator<Item = usize>) -> Vec<Bar> {
    let mut bars: Vec<Bar> = centres.map(|centre| Bar { centre, count: 0 }).collect();
    let last = bars.len() - 1;
    for index in indices {
        bars[index.min(last)].count += 1;
    }
    bars
}

/// The report's plots for one assignment, each as SVG. `held_out` has the teacher's grades, each with its prediction.
///
/// # Errors
/// A plot cannot be drawn.
pub fn grade_plots(grades: &[f64], held_out: &[(f64, f64)], scale: Scale) -> Result<Vec<String>, ReportError> {
    let as_shares = |&(teacher, predicted): &(f64, f64)| (scale.share_of(teacher), scale.share_of(predicted));
    let charts = Charts {
        grades: grades.iter().map(|&grade| scale.share_of(grade)).collect(),
        held_out: held_out.iter().map(as_shares).collect(),
        scale: Some(scale),
    };
    charts.panels().into_iter().map(|panel| figure("", "", &[panel], 1)).collect()
}

/// One grader's marks against the other reviews and the teacher's grades of the same work, as SVG. Nothing if there are
/// none of either.
///
/// # Errors
/// The plot cannot be drawn.
pub fn grader_plot(reviews: &[GivenReview<'_>]) -> Result<Option<String>, ReportError> {
    let scales = reviews.iter().flat_map(|review| [review.work.peer_scale(), review.work.assignment.scale]);
    let axes = Charts { grades: Vec::new(), held_out: Vec::new(), scale: common_scale(scales) };
    let place = |others: f64, mark: f64| point(axes.on_axis(others), axes.on_axis(mark));
    let mut against_peers = Vec::new();
    let mut against_teacher = Vec::new();
    for review in reviews.iter().step_by(reviews.len().div_ceil(MAX_POINTS).max(1)) {
        let peer_scale = review.work.peer_scale();
        let mark = peer_scale.share_of(review.grade);
        against_peers.extend(review.others_median().map(|median| place(peer_scale.share_of(median), mark)));
        against_teacher
            .extend(review.teachers_grade().map(|grade| place(review.work.assignment.scale.share_of(grade), mark)));
    }
    if against_peers.is_empty() && against_teacher.is_empty() {
        return Ok(None);
    }

    let mut series = vec![Series::line("exact agreement", GREY, [place(0.0, 0.0), place(1.0, 1.0)]).dashed()];
    for (label, look, points) in [("the others' median", BLUE, against_peers), ("your grade", ORANGE, against_teacher)]
    {
        if !points.is_empty() {
            series.push(Series::line(label, look, points).points());
        }
    }
    let panel =
        Panel::new("Their marks beside others'", &axes.axis_label("others"), &axes.axis_label("their mark"), series);
    figure("", "", &[panel], 1).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_marks_stand_in_the_middle_of_their_bars() {
        let bar = |centre, count| Bar { centre, count };
        let scale = Scale::new(1.0, 3.0).ok();
        assert_eq!(histogram(&[0.0, 1.0, 1.0], scale), [bar(0.0, 1), bar(0.5, 0), bar(1.0, 2)]);
        let fine = histogram(&[0.0, 0.26, 1.0], scale);
        assert_eq!(fine.len(), BINS);
        assert_eq!([fine[0], fine[5], fine[19]], [bar(0.025, 1), bar(0.275, 1), bar(0.975, 1)]);
    }
}
