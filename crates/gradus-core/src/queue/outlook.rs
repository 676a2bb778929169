//! What one more teacher's grade would teach, for any model.
//!
//! Each estimate's error is taken as a shared offset, plus a shared slope on the peer mean, plus its assignment's
//! offset, plus a part of its own. A teacher's grade removes the last, and sharpens the others for everyone.

use crate::baseline::shares;
use crate::measures::mean;
use crate::{AssignmentId, Class, Grades, SubmissionId};

/// The prior deviations of the shared offset, the slope and an assignment's offset, in shares of the scale.
const OFFSET: f64 = 0.08;
const SLOPE: f64 = 0.2;
const ASSIGNMENT: f64 = 0.025;
/// At least this share of an estimate's variance is its own.
const LEAST_OWN: f64 = 0.5;

type Pair = [f64; 2];

/// A symmetric 2×2 matrix.
#[derive(Clone, Copy, Default)]
struct Symmetric(f64, f64, f64);

impl Symmetric {
    fn add_outer(&mut self, weight: f64, [a, b]: Pair) {
        *self = Self(self.0 + weight * a * a, self.1 + weight * a * b, self.2 + weight * b * b);
    }

    fn solve(self, [a, b]: Pair) -> Pair {
        [self.2 * a - self.1 * b, self.0 * b - self.1 * a].map(|x| x / (self.0 * self.2 - self.1 * self.1))
    }

    fn form(self, [a, b]: Pair) -> f64 {
        self.0 * a * a + 2.0 * self.1 * a * b + self.2 * b * b
    }
}

fn dot(a: Pair, b: Pair) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[derive(Clone, Copy)]
struct Open {
    assignment: usize,
    /// The peer mean less the class's.
    x: f64,
    own: f64,
}

/// What is known of an assignment's offset: its precision, and the precision-weighted sum of (1, x) over its anchors.
#[derive(Clone, Copy)]
struct Known {
    precision: f64,
    sum: Pair,
}

pub(super) struct Outlook {
    open: Vec<Option<Open>>,
    graded: usize,
    assignments: Vec<Known>,
    /// Of the shared offset and slope, with the assignments' offsets integrated out.
    precision: Symmetric,
}

impl Outlook {
    pub fn new(class: &Class, grades: &Grades) -> Self {
        let roster = class.roster();
        let peer_mean = |id| mean(shares(class.reviews_of(id)));
        let centre = mean(roster.submissions().filter_map(peer_mean)).unwrap_or_default();
        let place =
            |id, own: f64| Some(Open { assignment: roster.assignment_of(id).index(), x: peer_mean(id)? - centre, own });
        let open = |id| {
            grades
                .get(id)
                .filter(|e| !e.is_teachers())
                .and_then(|e| place(id, (e.sd() / e.scale().range()).powi(2) + 1e-9))
        };
        let mut outlook = Self {
            open: roster.submissions().map(open).collect(),
            graded: roster.submissions().filter(|&id| grades.get(id).is_some()).count(),
            assignments: vec![Known { precision: ASSIGNMENT.powi(-2), sum: [0.0; 2] }; roster.assignments().len()],
            precision: Symmetric(OFFSET.powi(-2), 0.0, SLOPE.powi(-2)),
        };
        let usual = mean(outlook.open.iter().flatten().map(|open| open.own)).unwrap_or(1.0);
        class.anchors().filter_map(|id| place(id, usual)).for_each(|anchor| outlook.learn(anchor));
        for index in 0..outlook.open.len() {
            let own_part =
                |open: Open| Open { own: (open.own - outlook.shared(open)).max(LEAST_OWN * open.own), ..open };
            outlook.open[index] = outlook.open[index].map(own_part);
        }
        // Where the model is surer than these priors allow, scale them down: the forecast starts at the model's own.
        let stated = usual * outlook.open.iter().flatten().count() as f64;
        let (own, shared) = outlook.totals();
        outlook.scale_shared(if shared > 0.0 { ((stated - own) / shared).clamp(1e-9, 1.0) } else { 1.0 });
        outlook
    }

    /// With the error of one assignment alone.
    pub fn within(mut self, grades: &Grades, assignment: AssignmentId) -> Self {
        self.open.iter_mut().for_each(|open| *open = open.filter(|open| open.assignment == assignment.index()));
        let is_graded =
            |&id: &SubmissionId| grades.roster().assignment_of(id) == assignment && grades.get(id).is_some();
        Self { graded: grades.roster().submissions().filter(is_graded).count(), ..self }
    }

    /// Now, and after each of these.
    pub fn path(mut self, choices: &[super::Choice]) -> Vec<f64> {
        let now = self.rmse();
        let after = choices.iter().map(|choice| {
            self.reveal(choice.submission);
            self.rmse()
        });
        [now].into_iter().chain(after).collect()
    }

    fn scale_shared(&mut self, factor: f64) {
        let Symmetric(a, b, c) = self.precision;
        self.precision = Symmetric(a / factor, b / factor, c / factor);
        self.assignments.iter_mut().for_each(|known| {
            *known = Known { precision: known.precision / factor, sum: known.sum.map(|x| x / factor) }
        });
    }

    /// How an error depends on the shared offset and slope, and the variance of its assignment's offset given those.
    fn exposure(&self, open: Open) -> (Pair, f64) {
        let Known { precision, sum } = self.assignments[open.assignment];
        ([1.0 - sum[0] / precision, open.x - sum[1] / precision], 1.0 / precision)
    }

    fn shared(&self, open: Open) -> f64 {
        let (exposure, variance) = self.exposure(open);
        dot(exposure, self.precision.solve(exposure)) + variance
    }

    fn learn(&mut self, anchor: Open) {
        let (exposure, variance) = self.exposure(anchor);
        self.precision.add_outer(1.0 / (anchor.own + variance), exposure);
        let Known { precision, sum } = &mut self.assignments[anchor.assignment];
        (*precision, *sum) =
            (*precision + 1.0 / anchor.own, [sum[0] + 1.0 / anchor.own, sum[1] + anchor.x / anchor.own]);
    }

    pub fn reveal(&mut self, submission: SubmissionId) {
        if let Some(open) = self.open.get_mut(submission.index()).and_then(Option::take) {
            self.learn(open);
        }
    }

    fn totals(&self) -> (f64, f64) {
        self.open.iter().flatten().fold((0.0, 0.0), |(own, shared), &open| (own + open.own, shared + self.shared(open)))
    }

    pub fn rmse(&self) -> f64 {
        let (own, shared) = self.totals();
        ((own + shared) / self.graded.max(1) as f64).sqrt()
    }

    /// For any submission, how much its grade would take off the sum of the class's variances.
    pub fn gains(&self) -> impl Fn(SubmissionId) -> f64 {
        let (mut all, mut by_assignment) = (Symmetric::default(), vec![(0.0, [0.0; 2]); self.assignments.len()]);
        for &open in self.open.iter().flatten() {
            let ((exposure, _), (count, sum)) = (self.exposure(open), &mut by_assignment[open.assignment]);
            all.add_outer(1.0, exposure);
            (*count, *sum) = (*count + 1.0, [sum[0] + exposure[0], sum[1] + exposure[1]]);
        }
        move |submission| {
            let Some(open) = self.open[submission.index()] else { return 0.0 };
            let ((exposure, variance), (count, sum)) = (self.exposure(open), by_assignment[open.assignment]);
            let (pull, shared) = (self.precision.solve(exposure), self.shared(open));
            let covariances = all.form(pull) + 2.0 * variance * dot(pull, sum) + count * variance * variance;
            open.own + shared + (covariances - shared * shared) / (open.own + shared)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mean, Model, Run, Scale};

    #[test]
    fn a_gain_is_the_fall_in_total_variance_when_the_grade_is_revealed() {
        let mut class = Class::builder(Scale::TEN);
        for n in 0..40_u32 {
            let (assignment, submission) = ((n % 3).to_string(), (n % 17).to_string());
            class.review(&assignment, &submission, "g", f64::from(n * 7 % 11)).unwrap();
            (n < 4).then(|| class.teacher_grade(&assignment, &submission, 5.0).unwrap());
        }
        let class = class.build().unwrap();
        let grades = Mean.fit(&class, &Run::default()).unwrap();
        let total = |outlook: &Outlook| 40.0 * outlook.rmse().powi(2);
        let before = Outlook::new(&class, &grades);
        assert!((total(&before) - 36.0 * 0.15_f64.powi(2)).abs() < 1e-6, "it starts at the model's own variances");
        for id in class.roster().submissions() {
            let mut after = Outlook::new(&class, &grades);
            after.reveal(id);
            assert!((before.gains()(id) - (total(&before) - total(&after))).abs() < 1e-12);
        }
    }
}
