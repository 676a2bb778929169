//! A gradient beside a hand-written one, PAAS's updates, and each model's fit.

use std::hint::black_box;

use anyhow::{Result, ensure};
use bayes_core::LogDensity;
use criterion::{BenchmarkId, Criterion};
use gradus_core::{Class, Model, Run, Scale, SubmissionId, stream};
use gradus_grade::{Method, Settings};
use paas::{Grader, Paas};
use pg1_bias::Pg1;
use rand::seq::SliceRandom;
use sim::{Design, Pg1Population, Reading};

/// Reviews of each submission, as in the paper's experiments.
const REVIEWS: usize = 5;
/// The weight of one review in a submission's mean.
const REVIEW_WEIGHT: f64 = 1.0 / REVIEWS as f64;
/// The prior mean of a true grade in `Pg1::default()`, on 0..10.
const GRADE_MEAN: f64 = 5.0;
/// The prior variance of a true grade in `Pg1::default()`.
const GRADE_VARIANCE: f64 = 100.0;
/// The shape of the gamma prior on the reviews' precision in `Pg1::default()`.
const PRECISION_SHAPE: f64 = 0.01;
/// The rate of the gamma prior on the reviews' precision in `Pg1::default()`.
const PRECISION_RATE: f64 = 0.01;

/// An invented class with a tenth of the grades known.
fn class(students: usize) -> Result<Class> {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, REVIEWS)?.pg1(&population, &mut stream(1, 0))?;
    let known = invented.class().roster().submissions().take(students / 10);
    Ok(invented.revealing(known)?)
}

/// One submission's data, laid out for a scalar loop.
struct Submission {
    teacher_grade: Option<f64>,
    graders: [u32; REVIEWS],
    grades: [f64; REVIEWS],
}

/// The density that `Pg1::density` records, with a hand-written gradient that takes one pass over the submissions.
struct ByHand {
    submissions: Vec<Submission>,
}

impl ByHand {
    fn new(class: &Class) -> Self {
        let submission = |id| {
            let reviews = class.reviews_of(id);
            Submission {
                teacher_grade: class.teacher_grade(id),
                graders: std::array::from_fn(|k| reviews[k].grader.index() as u32),
                grades: std::array::from_fn(|k| reviews[k].grade),
            }
        };
        Self { submissions: class.roster().submissions().map(submission).collect() }
    }

    /// The position is each grader's bias, and then the logarithm of the reviews' variance.
    fn gradient(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let biases = &position[..position.len() - 1];
        let ln_noise = position[position.len() - 1];
        let precision = (-ln_noise).exp();
        // The variance of a submission's mean review, with its unknown true grade integrated out.
        let marginal_variance = GRADE_VARIANCE + ln_noise.exp() / REVIEWS as f64;

        let mut bias_squares = 0.0;
        for (partial, bias) in gradient.iter_mut().zip(biases) {
            *partial = -bias;
            bias_squares += bias * bias;
        }

        let mut within_squares = 0.0;
        let mut between_squares = 0.0;
        let mut unknown_count = 0.0;
        let deviation_weight = REVIEW_WEIGHT / marginal_variance;
        for Submission { teacher_grade, graders, grades } in &self.submissions {
            let corrected: [f64; REVIEWS] = std::array::from_fn(|k| grades[k] - biases[graders[k] as usize]);
            let centre = teacher_grade.unwrap_or_else(|| corrected.iter().sum::<f64>() * REVIEW_WEIGHT);
            let deviation = if teacher_grade.is_some() { 0.0 } else { centre - GRADE_MEAN };
            between_squares += deviation * deviation;
            unknown_count += f64::from(teacher_grade.is_none());
            within_squares += corrected.iter().map(|grade| (grade - centre).powi(2)).sum::<f64>();
            for (&grader, grade) in graders.iter().zip(corrected) {
                gradient[grader as usize] += (grade - centre) * precision + deviation * deviation_weight;
            }
        }

        let degrees_of_freedom = REVIEWS as f64 * self.submissions.len() as f64 - unknown_count;
        let shape = 0.5 * degrees_of_freedom + PRECISION_SHAPE;
        let exponent = (0.5 * within_squares + PRECISION_RATE) * precision;
        let standardised_squares = between_squares / marginal_variance;
        let through_marginal =
            0.5 * REVIEW_WEIGHT / precision * (standardised_squares - unknown_count) / marginal_variance;
        gradient[biases.len()] = exponent - shape + through_marginal;
        -0.5 * (bias_squares + standardised_squares + unknown_count * marginal_variance.ln())
            - shape * ln_noise
            - exponent
    }
}

/// PG1-bias's gradient by autodiff and by hand, up to the size of the largest published class.
fn gradients(criterion: &mut Criterion) -> Result<()> {
    let mut group = criterion.benchmark_group("gradient");
    for students in [50, 500, 5000, 12_640] {
        let class = class(students)?;
        let model = Pg1::default().density(&class)?;
        let by_hand = ByHand::new(&class);
        let position: Vec<f64> = (0..model.dim()).map(|index| (index as f64).sin()).collect();
        let mut workspace = model.workspace();
        let mut autodiff_gradient = position.clone();
        let mut hand_gradient = position.clone();
        model.gradient(&mut workspace, &position, &mut autodiff_gradient);
        by_hand.gradient(&position, &mut hand_gradient);
        let agree = autodiff_gradient.iter().zip(&hand_gradient).all(|(a, b)| (a - b).abs() < 1e-8 * (1.0 + a.abs()));
        ensure!(agree, "the gradients differ");
        group.bench_function(BenchmarkId::new("autodiff", students), |bench| {
            bench.iter(|| model.gradient(&mut workspace, black_box(&position), &mut autodiff_gradient))
        });
        group.bench_function(BenchmarkId::new("by hand", students), |bench| {
            bench.iter(|| by_hand.gradient(black_box(&position), &mut hand_gradient))
        });
    }
    Ok(())
}

/// One mark as it reaches PAAS.
struct Mark<'a> {
    submission: SubmissionId,
    grader: Grader<'a>,
    value: f64,
}

/// Fifty students' 250 reviews and five teacher's marks arrive in random order, with all trusts settled after each.
fn paas_updates(criterion: &mut Criterion) -> Result<()> {
    for top_mark in [3, 10] {
        let invented = Design::new(50, REVIEWS)?.half_accurate(Reading::Mixed, top_mark, &mut stream(1, 0))?;
        let roster = invented.class().roster();
        let peer_marks = invented.class().reviews().iter().map(|review| Mark {
            submission: review.submission,
            grader: roster.grader_name(review.grader).into(),
            value: review.grade,
        });
        let mut marks: Vec<Mark<'_>> = peer_marks.collect();
        marks.shuffle(&mut stream(1, 1));
        // The teacher's marks come first: without them there is no indirect trust to update.
        let teacher_mark = |submission| Mark { submission, grader: Grader::Teacher, value: invented.truth(submission) };
        marks.splice(0..0, roster.submissions().take(5).map(teacher_mark));
        let add_all = || -> Result<_> {
            let mut classroom = Paas::default().classroom(top_mark as usize)?;
            for mark in &marks {
                let (_, name) = roster.submission_name(mark.submission);
                classroom.add(name, mark.grader, mark.value as usize, None)?;
            }
            Ok(classroom)
        };
        add_all()?;
        criterion.bench_function(&format!("paas/250 updates, marks 0..{top_mark}"), |bench| bench.iter(add_all));
    }
    Ok(())
}

/// Each model's whole fit. A rough fit comes first, so that a failure is an error and not a fast result.
fn fits(criterion: &mut Criterion) -> Result<()> {
    let class = class(50)?;
    let mut group = criterion.benchmark_group("fit, 50 students");
    group.sample_size(10);
    for &method in Method::ALL {
        let model = Settings::new(method).model()?;
        model.fit(&class, &Run::new(1).rough())?;
        group.bench_function(method.name(), |bench| bench.iter(|| model.fit(&class, &Run::new(1))));
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    gradients(&mut criterion)?;
    paas_updates(&mut criterion)?;
    fits(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
