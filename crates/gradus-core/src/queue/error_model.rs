//! What one more teacher's grade would teach, for any model.
//!
//! The error of each estimate, as a share of the scale, is taken as a sum of independent normal parts:
//!
//! ```text
//! error = offset + slope · (peer mean − the class's peer mean) + the assignment's offset + an individual part
//! ```
//!
//! The first three are *shared* among submissions, and the first two are the class's *line*. A teacher's grade removes
//! one submission's error, and narrows the shared parts for everyone. Only variances are followed, since those do not
//! depend on which grade the teacher gives.

use super::line::{LineMatrix, LineVector};
use crate::baseline::shares;
use crate::measures::mean;
use crate::{AssignmentId, Class, Grades, SubmissionId};

/// The prior standard deviation of the class's offset, as a share of the scale. Chosen by hand, as are the next two;
/// `cargo xtask study` compares the forecast with real errors.
const PRIOR_OFFSET_SD: f64 = 0.08;
/// The prior standard deviation of the slope, which has no unit.
const PRIOR_SLOPE_SD: f64 = 0.2;
/// The prior standard deviation of an assignment's offset, as a share of the scale.
const PRIOR_ASSIGNMENT_SD: f64 = 0.025;
/// The least share of an estimate's variance that is individual. Chosen by hand.
const MIN_INDIVIDUAL_SHARE: f64 = 0.5;
/// The variance that is added to every estimate's, in squared shares of the scale. Chosen by hand: it is divided by.
const VARIANCE_FLOOR: f64 = 1e-9;
/// The least factor that the shared variances are shrunk by. Chosen by hand: it is divided by.
const MIN_SHRINK_FACTOR: f64 = 1e-9;

/// What the error of one reviewed submission depends on.
#[derive(Clone, Copy)]
struct SubmissionError {
    assignment: AssignmentId,
    /// The peer mean less the class's.
    centred_peer_mean: f64,
    individual_variance: f64,
}

/// What is known of one assignment's offset, given the class's line.
#[derive(Clone, Copy)]
struct AssignmentPosterior {
    precision: f64,
    /// The sum of (1, centred peer mean) / individual variance, over the assignment's work that the teacher graded.
    weighted_sum: LineVector,
}

/// How one submission's error depends on the shared parts.
struct Loading {
    /// Its coefficients on the line's offset and slope, with the assignment's offset integrated out.
    on_line: LineVector,
    /// The variance of its assignment's offset, given the line.
    assignment_variance: f64,
}

/// The two kinds of variance, each summed over the ungraded submissions.
struct TotalVariance {
    individual: f64,
    shared: f64,
}

/// The joint distribution of the errors of a class's estimates.
pub(super) struct ErrorModel {
    /// For each submission, its error if it has an estimate and the teacher has not graded it.
    ungraded: Vec<Option<SubmissionError>>,
    /// The number of submissions that the RMSE is over: those with an estimate or a teacher's grade.
    submission_count: usize,
    assignments: Vec<AssignmentPosterior>,
    /// The precision of the line's offset and slope, with the assignments' offsets integrated out.
    line_precision: LineMatrix,
}

impl ErrorModel {
    /// The model given the teacher's grades so far, with the variances that `grades` state.
    pub fn new(class: &Class, grades: &Grades) -> Self {
        let roster = class.roster();
        let peer_mean = |submission| mean(shares(class.reviews_of(submission)));
        let class_peer_mean = mean(roster.submissions().filter_map(peer_mean)).unwrap_or_default();
        let error_with_variance = |submission, individual_variance: f64| {
            let centred_peer_mean = peer_mean(submission)? - class_peer_mean;
            Some(SubmissionError {
                assignment: roster.assignment_of(submission),
                centred_peer_mean,
                individual_variance,
            })
        };
        // At first, all of an estimate's stated variance is put down as individual.
        let stated_error = |submission| {
            let estimate = grades.get(submission).filter(|estimate| !estimate.is_teachers())?;
            let sd = estimate.sd() / estimate.scale().range();
            error_with_variance(submission, sd.powi(2) + VARIANCE_FLOOR)
        };
        let assignment_prior =
            AssignmentPosterior { precision: PRIOR_ASSIGNMENT_SD.powi(-2), weighted_sum: LineVector::default() };
        let mut model = Self {
            ungraded: roster.submissions().map(stated_error).collect(),
            submission_count: roster.submissions().filter(|&submission| grades.get(submission).is_some()).count(),
            assignments: vec![assignment_prior; roster.assignments().len()],
            line_precision: LineMatrix { offset: PRIOR_OFFSET_SD.powi(-2), cross: 0.0, slope: PRIOR_SLOPE_SD.powi(-2) },
        };

        // Work that the teacher graded has no estimate of the model's, and is taken to have had the mean variance.
        let mean_variance = mean(model.errors().map(|error| error.individual_variance)).unwrap_or(1.0);
        for anchor in class.anchors().filter_map(|submission| error_with_variance(submission, mean_variance)) {
            model.observe(anchor);
        }
        model.deduct_shared_variances();
        model.shrink_shared_to_fit(mean_variance * model.errors().count() as f64);
        model
    }

    /// Takes each submission's shared variance out of its individual one.
    fn deduct_shared_variances(&mut self) {
        for index in 0..self.ungraded.len() {
            let Some(error) = self.ungraded[index] else { continue };
            let stated = error.individual_variance;
            let individual_variance = (stated - self.shared_variance(error)).max(MIN_INDIVIDUAL_SHARE * stated);
            self.ungraded[index] = Some(SubmissionError { individual_variance, ..error });
        }
    }

    /// Where the grading model is surer than the priors allow, shrinks the shared variances until the total is the one
    /// that it states. So the forecast starts at the grading model's own error.
    fn shrink_shared_to_fit(&mut self, stated_total: f64) {
        let TotalVariance { individual, shared } = self.total_variance();
        let factor =
            if shared > 0.0 { ((stated_total - individual) / shared).clamp(MIN_SHRINK_FACTOR, 1.0) } else { 1.0 };
        self.line_precision = self.line_precision.divided_by(factor);
        for assignment in &mut self.assignments {
            assignment.precision /= factor;
            assignment.weighted_sum = assignment.weighted_sum.divided_by(factor);
        }
    }

    /// Leaves out the errors of all other assignments.
    pub fn restrict_to(&mut self, assignment: AssignmentId, grades: &Grades) {
        for error in &mut self.ungraded {
            *error = error.filter(|error| error.assignment == assignment);
        }
        let roster = grades.roster();
        let in_assignment = roster.submissions().filter(|&submission| roster.assignment_of(submission) == assignment);
        self.submission_count = in_assignment.filter(|&submission| grades.get(submission).is_some()).count();
    }

    /// Takes it that the teacher has graded a submission.
    pub fn reveal(&mut self, submission: SubmissionId) {
        if let Some(error) = self.ungraded.get_mut(submission.index()).and_then(Option::take) {
            self.observe(error);
        }
    }

    /// The expected root of the mean squared error, as a share of the scale.
    pub fn rmse(&self) -> f64 {
        let TotalVariance { individual, shared } = self.total_variance();
        ((individual + shared) / self.submission_count.max(1) as f64).sqrt()
    }

    /// Prepares, in one pass over the class, to tell for any submission how much its grade would teach.
    pub fn reductions(&self) -> Reductions<'_> {
        let mut loading_products = LineMatrix::default();
        let mut by_assignment = vec![LoadingSum::default(); self.assignments.len()];
        for error in self.errors() {
            let Loading { on_line, .. } = self.loading(error);
            loading_products.add_outer_product(1.0, on_line);
            let sum = &mut by_assignment[error.assignment.index()];
            sum.count += 1.0;
            sum.on_line = sum.on_line.plus(on_line);
        }
        Reductions { model: self, loading_products, by_assignment }
    }

    fn errors(&self) -> impl Iterator<Item = SubmissionError> {
        self.ungraded.iter().flatten().copied()
    }

    fn loading(&self, error: SubmissionError) -> Loading {
        let AssignmentPosterior { precision, weighted_sum } = self.assignments[error.assignment.index()];
        let absorbed = weighted_sum.divided_by(precision);
        Loading {
            on_line: LineVector { offset: 1.0 - absorbed.offset, slope: error.centred_peer_mean - absorbed.slope },
            assignment_variance: 1.0 / precision,
        }
    }

    /// The variance of the shared parts of one error.
    fn shared_variance(&self, error: SubmissionError) -> f64 {
        let Loading { on_line, assignment_variance } = self.loading(error);
        on_line.dot(self.line_precision.solve(on_line)) + assignment_variance
    }

    /// Conditions the shared parts on an error that a teacher's grade has shown.
    fn observe(&mut self, error: SubmissionError) {
        let Loading { on_line, assignment_variance } = self.loading(error);
        self.line_precision.add_outer_product(1.0 / (error.individual_variance + assignment_variance), on_line);

        let predictors = LineVector { offset: 1.0, slope: error.centred_peer_mean };
        let assignment = &mut self.assignments[error.assignment.index()];
        assignment.precision += 1.0 / error.individual_variance;
        assignment.weighted_sum = assignment.weighted_sum.plus(predictors.divided_by(error.individual_variance));
    }

    fn total_variance(&self) -> TotalVariance {
        let mut total = TotalVariance { individual: 0.0, shared: 0.0 };
        for error in self.errors() {
            total.individual += error.individual_variance;
            total.shared += self.shared_variance(error);
        }
        total
    }
}

/// The number of an assignment's ungraded submissions, and the sum of their loadings on the line.
#[derive(Clone, Copy, Default)]
struct LoadingSum {
    count: f64,
    on_line: LineVector,
}

/// Sums over the ungraded submissions, from which the worth of any one grade follows in constant time.
pub(super) struct Reductions<'a> {
    model: &'a ErrorModel,
    /// The sum of the outer products of their loadings on the line.
    loading_products: LineMatrix,
    by_assignment: Vec<LoadingSum>,
}

/// How much the teacher's grade of one submission would take off the sum of the class's variances.
#[derive(Default)]
pub(super) struct Reduction {
    /// The submission's own variance.
    pub own: f64,
    /// Σ covariance² / its own variance, over the other submissions.
    pub of_others: f64,
}

impl Reductions<'_> {
    pub fn of(&self, submission: SubmissionId) -> Reduction {
        let Some(error) = self.model.ungraded[submission.index()] else { return Reduction::default() };
        let Loading { on_line, assignment_variance } = self.model.loading(error);
        let covariance_with_line = self.model.line_precision.solve(on_line);
        let same_assignment = self.by_assignment[error.assignment.index()];
        // The squared covariances of the shared parts, summed over all ungraded work, this submission included.
        let squared_covariances = self.loading_products.quadratic_form(covariance_with_line)
            + 2.0 * assignment_variance * covariance_with_line.dot(same_assignment.on_line)
            + same_assignment.count * assignment_variance * assignment_variance;

        let shared_variance = self.model.shared_variance(error);
        let variance = error.individual_variance + shared_variance;
        Reduction { own: variance, of_others: (squared_covariances - shared_variance * shared_variance) / variance }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mean, Model, Run, Scale};

    #[test]
    fn a_reduction_is_the_fall_in_total_variance_when_the_grade_is_revealed() {
        // Forty submissions in three assignments have one review each, and the teacher grades four.
        let mut builder = Class::builder(Scale::TEN);
        for index in 0..40_u32 {
            let assignment = (index % 3).to_string();
            let submission = (index % 17).to_string();
            builder.review(&assignment, &submission, "g", f64::from(index * 7 % 11)).unwrap();
            if index < 4 {
                builder.teacher_grade(&assignment, &submission, 5.0).unwrap();
            }
        }
        let class = builder.build().unwrap();
        let grades = Mean.fit(&class, &Run::default()).unwrap();

        let total_variance = |model: &ErrorModel| 40.0 * model.rmse().powi(2);
        let before = ErrorModel::new(&class, &grades);
        let stated_variance = 36.0 * 0.15_f64.powi(2);
        assert!((total_variance(&before) - stated_variance).abs() < 1e-6, "it starts at the model's own variances");
        for submission in class.roster().submissions() {
            let mut after = ErrorModel::new(&class, &grades);
            after.reveal(submission);
            let fall = total_variance(&before) - total_variance(&after);
            let reduction = before.reductions().of(submission);
            assert!((reduction.own + reduction.of_others - fall).abs() < 1e-12);
        }
    }
}
