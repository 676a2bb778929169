//! What a fifth of the class gains by marking each other up, and whom the flags name.

use anyhow::{Context, Result};
use gradus_core::graders::records;
use gradus_core::measures::mean;
use gradus_core::{Class, stream};
use gradus_grade::Method;
use gradus_io::Table;
use sim::{Design, Pg1Population, Trouble};

use super::context::Study;
use super::invented::{REVIEWS, STUDENTS, rough_grades, with_a_tenth_known};
use crate::repeats::{Band, repeat};

/// The size of the coalition. Its members are the first students of the class.
const MEMBERS: usize = STUDENTS / 5;
/// Classes for each row of the table of gains. Few, because every model is fitted to each.
const GAIN_RUNS: usize = 20;
/// Classes for each row of the table of flags.
const FLAG_RUNS: usize = 200;

/// A kind of class, with its name in the tables.
struct Population {
    name: &'static str,
    settings: Pg1Population,
}

impl Population {
    /// The simulator's default class.
    fn middling() -> Self {
        Self { name: "marks about 5", settings: Pg1Population::default() }
    }

    /// A class like most real ones: whole marks, crowded at the top. Its figures were chosen by hand.
    fn crowded_at_the_top() -> Self {
        let mut settings = Pg1Population::default();
        settings.grade_mean = 7.5;
        settings.grade_sd = 1.5;
        settings.bias_sd = 0.7;
        settings.step = 1.0;
        Self { name: "marks about 7.5", settings }
    }

    /// The class of one run, in which `members` students make trouble.
    fn class(&self, study: &Study, trouble: Trouble, members: usize, run: u64) -> Result<Class> {
        let design = Design::new(STUDENTS, REVIEWS)?;
        let invented = design.troubled(&self.settings, trouble, members, &mut stream(study.seed, run))?;
        with_a_tenth_known(&invented)
    }
}

/// The mean grade of the members whom the teacher has not graded.
fn members_grade(method: Method, class: &Class, seed: u64) -> Result<f64> {
    let grades = rough_grades(method, class, seed)?;
    let estimates = class.roster().submissions().take(MEMBERS).filter_map(|id| grades.get(id));
    let predicted = estimates.filter(|estimate| !estimate.is_teachers());
    mean(predicted.map(|estimate| estimate.grade())).context("no member")
}

/// For each model, how much higher the members' grades are than in the same class with no coalition.
fn gain_by_model(study: &Study, population: &Population, trouble: Trouble, run: u64) -> Result<Vec<f64>> {
    let honest = population.class(study, trouble, 0, run)?;
    let colluding = population.class(study, trouble, MEMBERS, run)?;
    let gain = |&method: &Method| {
        Ok(members_grade(method, &colluding, study.seed)? - members_grade(method, &honest, study.seed)?)
    };
    Method::ALL.iter().map(gain).collect()
}

/// Prints what the members gain under each model.
fn gains(study: &Study) -> Result<()> {
    let peer_mean_index = Method::ALL.iter().position(|&method| method == Method::MEAN).context("no mean")?;
    let mut rows = Vec::new();
    for (population, trouble, favour) in [
        (Population::middling(), Trouble::Colluding, "the top mark"),
        (Population::crowded_at_the_top(), Trouble::Colluding, "the top mark"),
        (Population::middling(), Trouble::Inflating, "3 marks more"),
    ] {
        let label = format!("gains, {}, {favour}", population.name);
        let runs = repeat(&label, study.runs(GAIN_RUNS), |run| gain_by_model(study, &population, trouble, run))?;
        let gain_under = |model: usize| Band::of(runs.iter().map(|gains| gains[model]));
        let peer_mean_gain = gain_under(peer_mean_index).mean;
        for (index, method) in Method::ALL.iter().enumerate() {
            let gain = gain_under(index);
            rows.push([
                population.name.into(),
                favour.into(),
                method.name().into(),
                gain.mean.into(),
                gain.margin().into(),
                (gain.mean / peer_mean_gain).into(),
            ]);
        }
    }
    let columns = ["class", "favour", "model", "gain", "margin", "of_the_means"];
    study.folder.show_table("coalition", &Table::new(columns, rows))
}

/// The percentages of the members and of the honest graders who are flagged.
struct Flagged {
    members: Option<f64>,
    honest: Option<f64>,
}

impl Flagged {
    fn in_class(class: &Class, seed: u64) -> Result<Self> {
        let records = records(class, &rough_grades(Method::default(), class, seed)?);
        let is_flagged: Vec<f64> = records.iter().map(|record| f64::from(!record.flags.is_empty())).collect();
        let (members, honest) = is_flagged.split_at(MEMBERS);
        let percent = |group: &[f64]| mean(group.iter().copied()).map(|share| 100.0 * share);
        Ok(Self { members: percent(members), honest: percent(honest) })
    }
}

/// Prints how many of the members, and of the honest graders, are flagged.
fn flags(study: &Study) -> Result<()> {
    let mut rows = Vec::new();
    for population in [Population::middling(), Population::crowded_at_the_top()] {
        for (trouble, kind) in [(Trouble::Colluding, "colluding"), (Trouble::Lazy, "lazy"), (Trouble::Random, "random")]
        {
            let label = format!("flags, {}, {kind}", population.name);
            let runs = repeat(&label, study.runs(FLAG_RUNS), |run| {
                let class = population.class(study, trouble, MEMBERS, run)?;
                Flagged::in_class(&class, study.seed)
            })?;
            let members = mean(runs.iter().filter_map(|flagged| flagged.members));
            let honest = mean(runs.iter().filter_map(|flagged| flagged.honest));
            rows.push([population.name.into(), kind.into(), members.into(), honest.into()]);
        }
    }
    let columns = ["class", "a_fifth_are", "percent_of_them", "percent_of_honest"];
    study.folder.show_table("flags", &Table::new(columns, rows))
}

pub(super) fn run(study: &Study) -> Result<()> {
    gains(study)?;
    flags(study)
}
