//! What a fifth of the class gains by marking each other up, and whom the flags name.

use anyhow::{Context, Result};
use gradus_core::graders::records;
use gradus_core::measures::mean;
use gradus_core::{Class, stream};
use gradus_course::Method;
use gradus_io::Table;
use sim::{Design, Pg1Population, Trouble};

use super::Study;
use super::invented::{REVIEWS, STUDENTS, rough_grades, with_a_tenth_known};
use crate::repeats::{Band, repeat};

const MEMBERS: usize = STUDENTS / 5;

/// The default class, and one like most real ones: whole marks, crowded at the top.
fn populations() -> [(&'static str, Pg1Population); 2] {
    let mut high = Pg1Population::default();
    (high.grade_mean, high.grade_sd, high.bias_sd, high.step) = (7.5, 1.5, 0.7, 1.0);
    [("marks about 5", Pg1Population::default()), ("marks about 7.5", high)]
}

/// The same class with `members` making trouble.
fn class(study: &Study, population: &Pg1Population, trouble: Trouble, members: usize, run: u64) -> Result<Class> {
    let design = Design::new(STUDENTS, REVIEWS)?;
    with_a_tenth_known(&design.troubled(population, trouble, members, &mut stream(study.seed, run))?)
}

/// The mean grade of the members whom the teacher has not graded.
fn members_grade(method: Method, class: &Class, seed: u64) -> Result<f64> {
    let grades = rough_grades(method, class, seed)?;
    let estimates = class.roster().submissions().take(MEMBERS).filter_map(|id| grades.get(id));
    mean(estimates.filter(|estimate| !estimate.is_teachers()).map(|estimate| estimate.grade())).context("no member")
}

fn gains(study: &Study) -> Result<()> {
    let mut rows = Vec::new();
    let [(middling, usual), (high, crowded)] = populations();
    for (name, population, trouble, kind) in [
        (middling, usual, Trouble::Colluding, "the top mark"),
        (high, crowded, Trouble::Colluding, "the top mark"),
        (middling, usual, Trouble::Inflating, "3 marks more"),
    ] {
        let runs = repeat(&format!("gains, {name}, {kind}"), study.runs(20), |run| {
            let [honest, colluding] = [0, MEMBERS].map(|members| class(study, &population, trouble, members, run));
            let (honest, colluding) = (honest?, colluding?);
            let gain = |&method: &Method| {
                Ok(members_grade(method, &colluding, study.seed)? - members_grade(method, &honest, study.seed)?)
            };
            Method::ALL.iter().map(gain).collect::<Result<Vec<f64>>>()
        })?;
        let band = |index: usize| Band::of(runs.iter().map(|run| run[index]));
        let under_mean = band(Method::ALL.iter().position(|&method| method == Method::MEAN).context("no mean")?).mean;
        rows.extend(Method::ALL.iter().enumerate().map(|(index, method)| {
            let Band { mean, error, .. } = band(index);
            [
                name.into(),
                kind.into(),
                method.name().into(),
                mean.into(),
                (2.0 * error).into(),
                (mean / under_mean).into(),
            ]
        }));
    }
    study.folder.show("coalition", &Table::new(["class", "favour", "model", "gain", "margin", "of_the_means"], rows))
}

fn flags(study: &Study) -> Result<()> {
    let mut rows = Vec::new();
    for (name, population) in populations() {
        for (trouble, kind) in [(Trouble::Colluding, "colluding"), (Trouble::Lazy, "lazy"), (Trouble::Random, "random")]
        {
            let runs = repeat(&format!("flags, {name}, {kind}"), study.runs(200), |run| {
                let class = class(study, &population, trouble, MEMBERS, run)?;
                let records = records(&class, &rough_grades(Method::default(), &class, study.seed)?);
                let (members, honest) = records.split_at(MEMBERS);
                Ok([members, honest].map(|group| mean(group.iter().map(|record| f64::from(!record.flags.is_empty())))))
            })?;
            let [members, honest] = [0, 1].map(|group| mean(runs.iter().filter_map(|run| Some(100.0 * run[group]?))));
            rows.push([name.into(), kind.into(), members.into(), honest.into()]);
        }
    }
    study.folder.show("flags", &Table::new(["class", "a_fifth_are", "percent_of_them", "percent_of_honest"], rows))
}

pub(super) fn run(study: &Study) -> Result<()> {
    gains(study)?;
    flags(study)
}
