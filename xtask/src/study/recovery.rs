//! Whether each model finds the graders' true parameters in classes that were drawn from it.

use anyhow::{Context, Result};
use gradus_core::measures::{mean, rmse};
use gradus_core::{Class, Fit, Grades, Model, Run, Scale, Stream, stream};
use gradus_io::{Cell, Table};
use paas::{Paas, PaasFit};
use pg_bivariate::{Bivariate, BivariateFit, Form, Grader, Interval};
use pg_linked::Linked;
use pg1_bias::Pg1;
use sim::{BivariatePopulation, Design, Invented, PaasPopulation, Pg1Population, TrueGrader};

use super::context::Study;
use crate::repeats::repeat;

const STUDENTS: usize = 50;
/// The reviews that each student gives: the paper's number, and four times that.
const REVIEW_COUNTS: [usize; 2] = [5, 20];
/// The number of the teacher's grades.
const KNOWN: usize = 15;
/// The one assignment of an invented class.
const ASSIGNMENT: &str = "hw1";

/// One grader's true parameter, and what a model made of it.
#[derive(Clone, Copy)]
struct Recovered {
    truth: f64,
    estimate: f64,
    /// Whether the 90% interval holds the truth, if there is one.
    holds: Option<bool>,
}

/// A parameter, and how it is read from a fit, given the grader's name and truth.
struct Parameter<F> {
    name: &'static str,
    read: fn(&F, &str, TrueGrader) -> Option<Recovered>,
}

fn bias_of(grades: &Grades, grader: &str, truth: TrueGrader) -> Option<Recovered> {
    let bias = grades.find_bias(ASSIGNMENT, grader)?;
    let (low, high) = bias.interval();
    Some(Recovered { truth: truth.bias, estimate: bias.mean, holds: Some((low..=high).contains(&truth.bias)) })
}

fn habit_of(fit: &BivariateFit, grader: &str, truth: f64, habit: fn(Grader) -> Interval) -> Option<Recovered> {
    let interval = habit(fit.find_grader(ASSIGNMENT, grader)?);
    Some(Recovered { truth, estimate: interval.mean, holds: Some(interval.holds(truth)) })
}

fn habits() -> [Parameter<BivariateFit>; 3] {
    [
        Parameter { name: "bias", read: |fit, grader, truth| habit_of(fit, grader, truth.bias, |it| it.bias) },
        Parameter { name: "spread", read: |fit, grader, truth| habit_of(fit, grader, truth.spread, |it| it.spread) },
        Parameter {
            name: "correlation",
            read: |fit, grader, truth| habit_of(fit, grader, truth.correlation, |it| it.correlation),
        },
    ]
}

/// The mean of PAAS's trust in a grader, which is a distribution of the teacher's mark less theirs.
fn trusted_bias(fit: &PaasFit, grader: &str, truth: TrueGrader) -> Option<Recovered> {
    Some(Recovered { truth: truth.bias, estimate: fit.find_bias(ASSIGNMENT, grader)?, holds: None })
}

// The scales are open, since a grade that is cut at an end no longer has its grader's parameters.

fn pg1_class(design: Design, rng: &mut Stream) -> Result<Invented, sim::Error> {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    design.pg1(&population, rng)
}

fn bivariate_class(design: Design, rng: &mut Stream) -> Result<Invented, sim::Error> {
    let mut population = BivariatePopulation::default();
    population.scale = Scale::TEN.open();
    design.bivariate(&population, rng)
}

fn paas_class(design: Design, rng: &mut Stream) -> Result<Invented, sim::Error> {
    design.paas(&PaasPopulation::default(), rng)
}

/// A row for each parameter and each number of reviews.
fn measure<M: Model>(
    study: &Study,
    name: &'static str,
    model: &M,
    invent: fn(Design, &mut Stream) -> Result<Invented, sim::Error>,
    parameters: &[Parameter<M::Fit>],
) -> Result<Vec<[Cell<'static>; 7]>> {
    let mut rows = Vec::new();
    for reviews in REVIEW_COUNTS {
        let fits = repeat(name, if study.quick { 4 } else { 20 }, |index| {
            let invented = invent(Design::new(STUDENTS, reviews)?, &mut stream(study.seed, index))?;
            let class: Class = invented.revealing(invented.class().roster().submissions().take(KNOWN))?;
            Ok((model.fit(&class, &Run::new(study.seed.wrapping_add(index)))?, invented))
        })?;
        for parameter in parameters {
            let mut cases = Vec::new();
            for (fit, invented) in &fits {
                let roster = invented.class().roster();
                for grader in roster.graders() {
                    let truth = invented.true_grader(grader).context("the class has no true graders")?;
                    cases.extend((parameter.read)(fit, roster.grader_name(grader), truth));
                }
            }
            let truth_mean = mean(cases.iter().map(|case| case.truth)).context("the model gave no estimate")?;
            rows.push([
                name.into(),
                parameter.name.into(),
                reviews.into(),
                rmse(cases.iter().map(|case| case.truth - truth_mean)).into(),
                rmse(cases.iter().map(|case| case.estimate - case.truth)).into(),
                correlation(&cases).into(),
                mean(cases.iter().filter_map(|case| case.holds).map(f64::from)).into(),
            ]);
        }
    }
    Ok(rows)
}

/// Pearson's correlation of the estimates with the truth.
fn correlation(cases: &[Recovered]) -> Option<f64> {
    let truth_mean = mean(cases.iter().map(|case| case.truth))?;
    let estimate_mean = mean(cases.iter().map(|case| case.estimate))?;
    let covariance = mean(cases.iter().map(|case| (case.truth - truth_mean) * (case.estimate - estimate_mean)))?;
    let truth_sd = rmse(cases.iter().map(|case| case.truth - truth_mean))?;
    Some(covariance / (truth_sd * rmse(cases.iter().map(|case| case.estimate - estimate_mean))?))
}

pub(super) fn run(study: &Study) -> Result<()> {
    fn bias<F: Fit>() -> [Parameter<F>; 1] {
        [Parameter { name: "bias", read: |fit, grader, truth| bias_of(fit.grades(), grader, truth) }]
    }
    let rows = [
        measure(study, "pg1", &Pg1::default(), pg1_class, &bias())?,
        measure(study, "auto", &Linked::default(), pg1_class, &bias())?,
        measure(study, "bivariate", &Bivariate::default(), bivariate_class, &habits())?,
        measure(study, "bivariate-pooled", &Bivariate::from(Form::Pooled), bivariate_class, &habits())?,
        measure(study, "paas", &Paas::default(), paas_class, &[Parameter { name: "bias", read: trusted_bias }])?,
    ];
    let columns = ["model", "parameter", "reviews_each", "true_sd", "rmse", "correlation", "interval_holds"];
    study.folder.show_table("recovery", &Table::new(columns, rows.into_iter().flatten()))
}
