//! The results as tables.

use gradus_core::graders::{Ranged, Record, records};
use gradus_core::measures::mean;
use gradus_core::queue::Choice;
use gradus_core::{Estimate, SubmissionId};
use gradus_io::{Cell, Table};

use crate::Graded;

/// Takes off the noise of floating point, so that 7.3 is not 7.300000000000001.
pub(crate) fn tidy(value: f64) -> f64 {
    if value.abs() < 1e5 { (value * 1e10).round() / 1e10 } else { value }
}

/// The grade, low and high. A step rounds the grade to the nearest multiple, and the interval outward.
fn ends(estimate: &Estimate, step: Option<f64>) -> [f64; 3] {
    let (grade, (low, high)) = (estimate.grade(), estimate.interval());
    if estimate.is_teachers() {
        return [grade; 3];
    }
    let round = |value: f64, how: fn(f64) -> f64| {
        let stepped = step.map_or(value, |step| how(tidy(value / step)) * step);
        estimate.scale().clamp(tidy(stepped))
    };
    [round(grade, f64::round), round(low, f64::floor), round(high, f64::ceil)]
}

impl Graded {
    /// `assignment,submission,grade,low,high,source,reviews`, then the peers' mean and the author's own mark, which
    /// are on the peers' scale. A `step` that is positive rounds the model's grades, and never the teacher's.
    pub fn grades_table(&self, step: Option<f64>) -> Table<'_> {
        let (class, step) = (&self.class, step.filter(|&step| step.is_normal() && step > 0.0));
        let row = |id: SubmissionId| {
            let ((assignment, name), estimate) = (class.roster().submission_name(id), self.grades.get(id));
            let [grade, low, high] = estimate.map_or([const { Cell::Empty }; 3], |e| ends(e, step).map(Cell::from));
            let source = estimate.map_or("none", |estimate| if estimate.is_teachers() { "teacher" } else { "model" });
            let peers = mean(class.reviews_of(id).iter().map(|review| review.grade)).map(tidy);
            let own = mean(class.self_reviews_of(id).iter().map(|review| review.grade)).map(tidy);
            [
                assignment.into(),
                name.into(),
                grade,
                low,
                high,
                source.into(),
                class.reviews_of(id).len().into(),
                peers.into(),
                own.into(),
            ]
        };
        let columns = ["assignment", "submission", "grade", "low", "high", "source", "reviews", "peer_mean", "self"];
        Table::new(columns, class.roster().submissions().map(row))
    }

    /// `assignment,submission,reason`
    pub fn queue_table<'a>(&'a self, queue: &'a [Choice]) -> Table<'a> {
        let row = |choice: &'a Choice| {
            let (assignment, name) = self.class.roster().submission_name(choice.submission);
            [assignment, name, &choice.reason].map(Cell::from)
        };
        Table::new(["assignment", "submission", "reason"], queue.iter().map(row))
    }

    /// Each grader's record. Bias, agreement and mark are in percent.
    pub fn graders_table(&self) -> Table<'_> {
        let percent = |share: f64| Cell::from((1000.0 * share).round() / 10.0);
        let ranged = |ranged: Option<Ranged>| {
            ranged.map_or([const { Cell::Empty }; 3], |r| [r.value, r.low, r.high].map(percent))
        };
        let row = |record: Record| {
            let ([bias, bias_low, bias_high], [agreement, low, high]) =
                (ranged(Some(record.bias)), ranged(record.agreement));
            let flags = record.flags.iter().map(|flag| flag.concern.name()).collect::<Vec<_>>().join(";").into();
            let evidence = record.flags.iter().map(|flag| flag.evidence.as_str()).collect::<Vec<_>>().join("; ").into();
            let (name, mark) =
                (self.class.roster().grader_name(record.grader).into(), record.mark.map_or(Cell::Empty, percent));
            [name, record.reviews.into(), bias, bias_low, bias_high, agreement, low, high, mark, flags, evidence]
        };
        let columns = [
            "grader",
            "reviews",
            "bias",
            "bias_low",
            "bias_high",
            "agreement",
            "agreement_low",
            "agreement_high",
            "mark",
            "flags",
            "evidence",
        ];
        Table::new(columns, records(&self.class, &self.grades).into_iter().map(row))
    }
}
