//! A gradient beside a hand-written one, PAAS's updates, and each model's fit.

use std::hint::black_box;

use anyhow::{Result, ensure};
use bayes_core::LogDensity;
use criterion::{BenchmarkId, Criterion};
use gradus_core::{Class, Model, Run, Scale, stream};
use gradus_course::{Method, Options};
use paas::{Grader, Paas};
use pg1_bias::Pg1;
use rand::seq::SliceRandom;
use sim::{Design, Pg1Population, Reading};

/// Five reviews each, and a tenth of the grades known.
fn class(students: usize) -> Result<Class> {
    let mut population = Pg1Population::default();
    population.scale = Scale::TEN.open();
    let invented = Design::new(students, 5)?.pg1(&population, &mut stream(1, 0))?;
    Ok(invented.revealing(invented.class().roster().submissions().take(students / 10))?)
}

/// The density that `Pg1::density` records, as one pass over five reviews a submission.
struct ByHand(Vec<(Option<f64>, [u32; 5], [f64; 5])>);

impl ByHand {
    fn new(class: &Class) -> Self {
        let row = |id| {
            let reviews = class.reviews_of(id);
            let graders = std::array::from_fn(|k| reviews[k].grader.index() as u32);
            (class.teacher_grade(id), graders, std::array::from_fn(|k| reviews[k].grade))
        };
        Self(class.roster().submissions().map(row).collect())
    }

    fn gradient(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (biases, ln_noise) = (&position[..position.len() - 1], position[position.len() - 1]);
        let (precision, variance) = ((-ln_noise).exp(), 100.0 + ln_noise.exp() / 5.0);
        let [mut prior, mut scatter, mut gaps, mut unknown] = [0.0; 4];
        for (slope, bias) in gradient.iter_mut().zip(biases) {
            (*slope, prior) = (-bias, prior + bias * bias);
        }
        let gap_weight = 0.2 / variance;
        for (known, graders, grades) in &self.0 {
            let corrected: [f64; 5] = std::array::from_fn(|k| grades[k] - biases[graders[k] as usize]);
            let centre = known.unwrap_or_else(|| corrected.iter().sum::<f64>() * 0.2);
            let gap = if known.is_some() { 0.0 } else { centre - 5.0 };
            (gaps, unknown) = (gaps + gap * gap, unknown + f64::from(known.is_none()));
            scatter += corrected.iter().map(|x| (x - centre).powi(2)).sum::<f64>();
            for (&grader, x) in graders.iter().zip(corrected) {
                gradient[grader as usize] += (x - centre) * precision + gap * gap_weight;
            }
        }
        let (power, rate) = (0.5 * (5.0 * self.0.len() as f64 - unknown) + 0.01, (0.5 * scatter + 0.01) * precision);
        gradient[biases.len()] = rate - power + 0.1 / precision * (gaps / variance - unknown) / variance;
        -0.5 * (prior + gaps / variance + unknown * variance.ln()) - power * ln_noise - rate
    }
}

fn gradients(criterion: &mut Criterion) -> Result<()> {
    let mut group = criterion.benchmark_group("gradient");
    for students in [50, 500, 5000, 12_640] {
        let class = class(students)?;
        let (model, by_hand) = (Pg1::default().density(&class)?, ByHand::new(&class));
        let position: Vec<f64> = (0..model.dim()).map(|index| (index as f64).sin()).collect();
        let (mut workspace, mut ours, mut theirs) = (model.workspace(), position.clone(), position.clone());
        model.gradient(&mut workspace, &position, &mut ours);
        by_hand.gradient(&position, &mut theirs);
        ensure!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-8 * (1.0 + a.abs())), "the gradients differ");
        group.bench_function(BenchmarkId::new("autodiff", students), |bench| {
            bench.iter(|| model.gradient(&mut workspace, black_box(&position), &mut ours))
        });
        group.bench_function(BenchmarkId::new("by hand", students), |bench| {
            bench.iter(|| by_hand.gradient(black_box(&position), &mut theirs))
        });
    }
    Ok(())
}

/// Fifty students' 250 reviews and five teacher's marks arrive in random order, with all trusts settled after each.
fn paas_updates(criterion: &mut Criterion) -> Result<()> {
    for top_mark in [3, 10] {
        let invented = Design::new(50, 5)?.half_accurate(Reading::Mixed, top_mark, &mut stream(1, 0))?;
        let roster = invented.class().roster();
        let peers = invented.class().reviews().iter();
        let mut marks: Vec<_> = peers.map(|r| (r.submission, roster.grader_name(r.grader).into(), r.grade)).collect();
        marks.shuffle(&mut stream(1, 1));
        // The teacher's marks come first: without them there is no indirect trust to update.
        marks.splice(0..0, roster.submissions().take(5).map(|id| (id, Grader::Teacher, invented.truth(id))));
        let play = || -> Result<_> {
            let mut classroom = Paas::default().classroom(top_mark as usize)?;
            for &(id, grader, mark) in &marks {
                classroom.add(roster.submission_name(id).1, grader, mark as usize, None)?;
            }
            Ok(classroom)
        };
        play()?;
        criterion.bench_function(&format!("paas/250 updates, marks 0..{top_mark}"), |bench| bench.iter(play));
    }
    Ok(())
}

fn fits(criterion: &mut Criterion) -> Result<()> {
    let (class, mut group) = (class(50)?, criterion.benchmark_group("fit, 50 students"));
    group.sample_size(10);
    for method in Method::ALL {
        let model = method.model(&Options::default())?;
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
