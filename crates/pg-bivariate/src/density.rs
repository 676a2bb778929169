//! Eq. 15 as a log-density: a bivariate normal for each two marks of one submission, the teacher's included.
//!
//! A student's standardised mark is x = (mark − μ)/σ, and the teacher's is t. With a = 1/(1 − ρ²), where ρ is a
//! student's correlation with the teacher, the reviews of one submission add this to the pairs of two students:
//!
//! Σ (½ ln a − ½ a x²) − ½ P t² + L t, where P = Σ a is the *precision* of t, and L = Σ a ρ x is its *linear term*.

use bayes_core::{Builder, Model, Var};
use gradus_core::{Class, FitError, GraderId, Roster, SubmissionId};
use gradus_nuts::{distinct_labels, fit_error};

use crate::pairs::PairedClass;
use crate::priors::Parameters;
use crate::settings::{BivariateSettings, Form};

/// Where the values are in one draw. The teacher's unknown marks come first, in the order of [`PairedClass::ungraded`].
#[derive(Clone, Copy)]
pub(crate) struct DrawIndices {
    first_mean: usize,
    first_spread: usize,
    first_correlation: usize,
}

impl DrawIndices {
    pub fn new(paired: &PairedClass) -> Self {
        let students_and_teacher = paired.student_count() + 1;
        let first_mean = paired.ungraded.len();
        let first_spread = first_mean + students_and_teacher;
        Self { first_mean, first_spread, first_correlation: first_spread + students_and_teacher }
    }

    pub fn mean(self, student: GraderId) -> usize {
        self.first_mean + student.index()
    }

    /// The teacher's mean is the last of the means.
    pub fn teacher_mean(self) -> usize {
        self.first_spread - 1
    }

    pub fn spread(self, student: GraderId) -> usize {
        self.first_spread + student.index()
    }

    /// The teacher's spread is the last of the spreads.
    pub fn teacher_spread(self) -> usize {
        self.first_correlation - 1
    }

    pub fn teacher_correlation(self, student: GraderId) -> usize {
        self.first_correlation + student.index()
    }

    /// The correlation of the two students at this index of [`Meetings::pairs`](crate::pairs::Meetings::pairs).
    pub fn pair_correlation(self, pair: usize) -> usize {
        let students = self.first_spread - self.first_mean - 1;
        self.first_correlation + students + pair
    }
}

/// The students' names in the order of their ids, and then `teacher`. A student of that name gives way to the teacher.
pub(crate) fn grader_labels(roster: &Roster) -> Vec<String> {
    let students = roster.graders().map(|student| roster.grader_name(student));
    let mut labels = distinct_labels(["teacher"].into_iter().chain(students).map(str::to_owned));
    labels.rotate_left(1);
    labels
}

/// The posterior of a class, as [`Bivariate::density`](crate::Bivariate::density) describes it.
pub(crate) fn build(settings: &BivariateSettings, class: &Class, paired: &PairedClass) -> Result<Model, FitError> {
    Model::build(|builder| write(builder, settings, class, paired)).map_err(fit_error)
}

fn write(builder: &Builder, settings: &BivariateSettings, class: &Class, paired: &PairedClass) {
    let parameters = Parameters::declare(builder, settings, paired);
    let centred_marks = builder.constant(&paired.marks) - parameters.student_means.gather(&paired.graders);
    let standardised_marks = centred_marks * parameters.student_spreads.recip().gather(&paired.graders);
    let mut review_counts = vec![0.0; paired.student_count()];
    for &grader in &paired.graders {
        review_counts[grader] += 1.0;
    }

    let likelihood =
        Likelihood { builder, form: settings.form, class, paired, parameters, standardised_marks, review_counts };
    likelihood.add_pairs_of_students();
    likelihood.add_student_jacobians();
    let review_terms = likelihood.add_terms_without_teachers_mark();
    let ungraded_marks = likelihood.add_terms_with_teachers_mark(review_terms);
    likelihood.report(ungraded_marks);
}

/// What every part of the likelihood reads.
struct Likelihood<'g, 'a> {
    builder: &'g Builder,
    form: Form,
    class: &'a Class,
    paired: &'a PairedClass,
    parameters: Parameters<'g>,
    /// x, for each review.
    standardised_marks: Var<'g>,
    /// For each student, the number of their reviews.
    review_counts: Vec<f64>,
}

/// What a review adds to its submission's P and L.
#[derive(Clone, Copy)]
struct ReviewTerms<'g> {
    /// a, for each student.
    precision_by_student: Var<'g>,
    /// a·ρ·x, for each review.
    linear_by_review: Var<'g>,
}

/// The coefficients of the teacher's standardised mark t, for some submissions.
struct TeacherTerms<'g> {
    /// P, for each submission.
    precision: Var<'g>,
    /// L, for each submission.
    linear: Var<'g>,
    /// How many times the teacher's own density counts, over all those submissions.
    density_count: f64,
}

impl<'g> Likelihood<'g, '_> {
    fn add_pairs_of_students(&self) {
        let meetings = &self.paired.meetings;
        let first_marks = self.standardised_marks.gather(&meetings.first_reviews);
        let second_marks = self.standardised_marks.gather(&meetings.second_reviews);
        let factors = self.parameters.pair_factors.gather(&meetings.pair_indices);
        self.builder.pair_normal_cholesky(first_marks, second_marks, factors);
    }

    /// Standardising a mark adds −ln σ: once for each meeting that it is in, and once with the teacher.
    fn add_student_jacobians(&self) {
        let meetings = &self.paired.meetings;
        let mut meeting_counts = vec![0.0; self.paired.student_count()];
        for &review in meetings.first_reviews.iter().chain(&meetings.second_reviews) {
            meeting_counts[self.paired.graders[review]] += 1.0;
        }
        let ln_spreads = self.parameters.student_spreads.ln();
        let standardisations = self.builder.constant(&meeting_counts) + &self.review_counts;
        self.builder.add_dot(ln_spreads, -standardisations);
    }

    /// Adds Σ (½ ln a − ½ a x²) over all reviews.
    fn add_terms_without_teachers_mark(&self) -> ReviewTerms<'g> {
        let graders = &self.paired.graders;
        let factors = self.parameters.teacher_factors;
        let rho = factors.correlations();
        let x = self.standardised_marks;
        let a = factors.conditional_variances().recip();
        self.builder.add_dot(a.ln(), self.builder.constant(&self.review_counts) * 0.5);
        self.builder.add_dot(x.square(), (a * -0.5).gather(graders));
        ReviewTerms { precision_by_student: a, linear_by_review: x * (a * rho).gather(graders) }
    }

    /// Adds −½ P t² + L t for each submission, and returns an exact draw of the teacher's unknown marks.
    fn add_terms_with_teachers_mark(&self, review_terms: ReviewTerms<'g>) -> Var<'g> {
        let Parameters { teacher_mean, teacher_spread, .. } = self.parameters;
        let builder = self.builder;

        let graded = self.teacher_terms(&self.paired.graded, review_terms);
        let known_t = (builder.constant(&self.paired.teacher_marks) - teacher_mean) / teacher_spread;
        builder.add_dot(known_t, graded.linear - graded.precision * known_t * 0.5);

        // An unknown t is Normal(L/P, 1/P). Integrating it out leaves L²/2P − ½ ln P.
        let ungraded = self.teacher_terms(&self.paired.ungraded, review_terms);
        let expected_t = ungraded.linear / ungraded.precision;
        builder.add((expected_t * ungraded.linear - ungraded.precision.ln()) * 0.5);

        // Each count of the teacher's density has a factor 1/σ, and each integral gives one σ back.
        let spread_power = self.paired.ungraded.len() as f64 - graded.density_count - ungraded.density_count;
        builder.add_dot(teacher_spread.ln(), spread_power);

        let drawn_t = expected_t + builder.noise(expected_t.len()) / ungraded.precision.sqrt();
        drawn_t * teacher_spread + teacher_mean
    }

    fn teacher_terms(&self, submissions: &[SubmissionId], review_terms: ReviewTerms<'g>) -> TeacherTerms<'g> {
        // For each review of those submissions: its submission's row, and its own index in the class.
        let rows_and_reviews = || {
            submissions.iter().enumerate().flat_map(|(row, &id)| {
                let first = self.class.reviews().partition_point(|review| review.submission < id);
                let end = first + self.class.reviews_of(id).len();
                (first..end).map(move |review| (row, review))
            })
        };
        let student_entries = rows_and_reviews().map(|(row, review)| (row, self.paired.graders[review], 1.0));
        let review_entries = rows_and_reviews().map(|(row, review)| (row, review, 1.0));
        let precision = review_terms.precision_by_student.linear(submissions.len(), student_entries);
        let linear = review_terms.linear_by_review.linear(submissions.len(), review_entries);
        if self.form == Form::Paper {
            return TeacherTerms { precision, linear, density_count: rows_and_reviews().count() as f64 };
        }
        // The repair: the paper counts the teacher's density once a review, and all but one are taken back.
        let extra_counts: Vec<f64> =
            submissions.iter().map(|&id| self.class.reviews_of(id).len() as f64 - 1.0).collect();
        let precision = precision - self.builder.constant(&extra_counts);
        TeacherTerms { precision, linear, density_count: submissions.len() as f64 }
    }

    /// Names the values of a draw, in the order that [`DrawIndices`] expects.
    fn report(&self, ungraded_marks: Var<'g>) {
        let roster = self.class.roster();
        let submission_labels = distinct_labels(self.paired.ungraded.iter().map(|&id| roster.label(id)));
        let grader_labels = grader_labels(roster);
        let label = |student: GraderId| &grader_labels[student.index()];
        let with_teacher = roster.graders().map(|student| format!("{}:teacher", label(student)));
        let pairs = self.paired.meetings.pairs.iter();
        let among_students = pairs.map(|&(first, second)| format!("{}:{}", label(first), label(second)));
        let pair_labels = distinct_labels(with_teacher.chain(among_students));

        let builder = self.builder;
        let parameters = &self.parameters;
        let means = builder.concat(&[parameters.student_means, parameters.teacher_mean]);
        let spreads = builder.concat(&[parameters.student_spreads, parameters.teacher_spread]);
        let correlations =
            builder.concat(&[parameters.teacher_factors.correlations(), parameters.pair_factors.correlations()]);
        builder.report(("s", submission_labels), ungraded_marks);
        builder.report(("mu", grader_labels.clone()), means);
        builder.report(("sigma", grader_labels), spreads);
        builder.report(("rho", pair_labels), correlations);
    }
}
